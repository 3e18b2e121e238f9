"""Kernels. Each takes points of shape (n, d) and (m, d) to an (n, m) matrix."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from svmviz.learning.arrays import Floats, largest
from svmviz.learning.features import Monomials, monomials
from svmviz.learning.parameters import Configurable, Parameter, setting

# Kernel values are made in blocks of this many, which stay in the processor's cache and need no new pages.
BLOCK_ENTRIES = 12_000


@dataclass(frozen=True)
class Kernel(Configurable, ABC):
    # True if any labelling of distinct points is separable.
    separates_everything: ClassVar[bool] = False
    # True if no points can give K a negative eigenvalue.
    always_mercer: ClassVar[bool] = True

    @abstractmethod
    def __call__(self, left: Floats, right: Floats) -> Floats: ...

    @abstractmethod
    def diagonal(self, points: Floats) -> Floats:
        """k(x, x) for each point."""

    def largest_value(self, points: Floats) -> float:
        return largest(self.diagonal(points))

    @abstractmethod
    def formula(self) -> str:
        """The right-hand side of k(x, z) = …"""

    def remark(self) -> str:
        """The settings as other tools spell them."""
        return ""

    def reach(self) -> float:
        """The distance past which k is too small to change any sum."""
        return math.inf

    def feature_map(self, dimensions: int) -> Monomials | None:
        """An explicit Φ with k(x, z) = Φ(x)·Φ(z), where a short one exists."""
        return None

    def on_grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        """Σ cᵢk(x, xᵢ) at the nodes of a grid, with shape (len(ys), len(xs))."""
        rows = [self(np.column_stack([xs, np.full_like(xs, y)]), centres) @ coefficients for y in ys]
        return np.array(rows)


@dataclass(frozen=True)
class Linear(Kernel):
    """k(x, z) = x·z"""

    name = "linear"
    title = "Linear"

    def __call__(self, left: Floats, right: Floats) -> Floats:
        return left @ right.T

    def diagonal(self, points: Floats) -> Floats:
        return np.einsum("ij,ij->i", points, points)

    def formula(self) -> str:
        return "x·z"

    def feature_map(self, dimensions: int) -> Monomials | None:
        return monomials(dimensions, 1, 0.0)


@dataclass(frozen=True)
class Polynomial(Kernel):
    """k(x, z) = (x·z + coef0) ** degree"""

    name = "polynomial"
    title = "Polynomial"

    degree: int = setting(
        2, Parameter("Degree", "The highest power: a higher one can bend more", (1, 10), (1, 10), whole=True)
    )
    coef0: float = setting(
        1.0, Parameter("Offset", "The weight of the lower powers: 0 leaves only the highest", (0, 1e12), (0, 5))
    )

    def __call__(self, left: Floats, right: Floats) -> Floats:
        return (left @ right.T + self.coef0) ** self.degree

    def diagonal(self, points: Floats) -> Floats:
        return (np.einsum("ij,ij->i", points, points) + self.coef0) ** self.degree

    def formula(self) -> str:
        power = str(self.degree).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return f"(x·z + {self.coef0:g}){power}" if self.coef0 else f"(x·z){power}"

    def feature_map(self, dimensions: int) -> Monomials | None:
        return monomials(dimensions, self.degree, self.coef0)


@dataclass(frozen=True)
class Gaussian(Kernel):
    """k(x, z) = exp(−‖x − z‖² / 2σ²). Other tools take γ = 1/(2σ²)."""

    name = "gaussian"
    title = "Gaussian"
    separates_everything = True

    sigma: float = setting(
        1.0,
        Parameter(
            "σ", "How far a point's influence reaches: a small σ hugs the points", (1e-12, 1e12), (0.02, 20), log=True
        ),
    )

    @property
    def gamma(self) -> float:
        return 0.5 / self.sigma**2

    def __call__(self, left: Floats, right: Floats) -> Floats:
        # Differences, not ‖x‖² + ‖z‖² − 2x·z, which cancels far from the origin.
        exponent = left[:, :1] - right[:, 0]
        exponent *= exponent
        for axis in range(1, left.shape[1]):
            difference = left[:, axis, None] - right[:, axis]
            difference *= difference
            exponent += difference
        exponent *= -self.gamma
        return np.exp(exponent, out=exponent)

    def diagonal(self, points: Floats) -> Floats:
        return np.ones(len(points))

    def largest_value(self, points: Floats) -> float:
        return 1.0

    def formula(self) -> str:
        return "exp(−‖x − z‖² / 2σ²)"

    def remark(self) -> str:
        return f"γ = 1/(2σ²) = {self.gamma:.4g}"

    def reach(self) -> float:
        return 10 * self.sigma  # k = 2e-22

    def on_grid(self, centres: Floats, coefficients: Floats, xs: Floats, ys: Floats) -> Floats:
        # k is a product of one factor per axis, so the grid is one matrix product.
        across = self(centres[:, :1], xs[:, None])
        up = self(ys[:, None], centres[:, 1:])
        return (up * coefficients) @ across


@dataclass(frozen=True)
class Sigmoid(Kernel):
    """k(x, z) = tanh(slope x·z + coef0). It can break Mercer's condition."""

    name = "sigmoid"
    title = "Sigmoid"
    always_mercer = False

    slope: float = setting(
        1.0,
        Parameter(
            "Slope", "How soon tanh levels off: a small slope is almost linear", (1e-12, 1e12), (1e-3, 10), log=True
        ),
    )
    coef0: float = setting(0.0, Parameter("Offset", "What is added to x·z inside tanh", (-1e12, 1e12), (-5, 5)))

    def __call__(self, left: Floats, right: Floats) -> Floats:
        return np.tanh(self.slope * (left @ right.T) + self.coef0)

    def diagonal(self, points: Floats) -> Floats:
        return np.tanh(self.slope * np.einsum("ij,ij->i", points, points) + self.coef0)

    def largest_value(self, points: Floats) -> float:
        # The largest need not be on the diagonal.
        return math.tanh(self.slope * largest(np.einsum("ij,ij->i", points, points)) + abs(self.coef0))

    def formula(self) -> str:
        offset = f" {'−' if self.coef0 < 0 else '+'} {abs(self.coef0):g}" if self.coef0 else ""
        return f"tanh({self.slope:g} x·z{offset})"


KERNELS: dict[str, type[Kernel]] = {kind.name: kind for kind in (Linear, Polynomial, Gaussian, Sigmoid)}
