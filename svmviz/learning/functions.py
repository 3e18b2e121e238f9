"""The function a machine learns, f(x) = Σ cᵢk(x, xᵢ) + b, in its two forms."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels.features import Monomials
from svmviz.learning.kernels.kernel import BLOCK_ENTRIES, Kernel
from svmviz.learning.kernels.standard import FEW_AXES
from svmviz.learning.lattice import Lattice
from svmviz.learning.progress import checkpoint

# Sums over more centres than this are split into strips, each of which reaches fewer points.
STRIP = 256


class Function(Protocol):
    @property
    def bias(self) -> float: ...

    def __call__(self, points: Floats) -> Floats: ...

    def on(self, lattice: Lattice) -> Floats:
        """f at the lattice's nodes, with shape (len(ys), len(xs))."""


def kernel_sum(kernel: Kernel, points: Floats, centres: Floats, coefficients: Floats) -> Floats:
    """Σ cⱼk(x, zⱼ) at each point, without ever holding the whole matrix."""
    if len(points) * len(centres) <= BLOCK_ENTRIES:
        return coefficients.dot(kernel(centres, points))
    total = np.zeros(len(points))
    if points.shape[1] > FEW_AXES:  # a strip along one of many axes reaches nearly every point
        for first in range(0, len(points), STRIP):
            checkpoint()
            total[first : first + STRIP] = kernel(points[first : first + STRIP], centres) @ coefficients
        return total
    order = np.argsort(centres[:, 0])
    reach = kernel.reach()
    for first in range(0, len(order), STRIP):
        strip, weights = centres[order[first : first + STRIP]], coefficients[order[first : first + STRIP]]
        within = np.ones(len(points), dtype=bool)
        for along, low, high in zip(points.T, strip.min(axis=0), strip.max(axis=0), strict=True):
            within &= (along >= low - reach) & (along <= high + reach)
        rows = np.flatnonzero(within)
        near = np.asfortranarray(points[rows])
        step = max(BLOCK_ENTRIES // max(len(rows), 1), 1)
        part = np.zeros(len(rows))
        for start in range(0, len(strip), step):
            checkpoint()
            part += weights[start : start + step] @ kernel(strip[start : start + step], near)
        total[rows] += part
    return total


@dataclass(frozen=True, eq=False)
class KernelExpansion:
    kernel: Kernel
    centres: Floats
    coefficients: Floats
    bias: float

    def __call__(self, points: Floats) -> Floats:
        return kernel_sum(self.kernel, points, self.centres, self.coefficients) + self.bias

    def on(self, lattice: Lattice) -> Floats:
        total = np.full((len(lattice.ys), len(lattice.xs)), self.bias)
        for first in range(0, len(self.centres), STRIP):
            checkpoint()
            part = slice(first, first + STRIP)
            total += self.kernel.sum_on(lattice, self.centres[part], self.coefficients[part])
        return total


@dataclass(frozen=True, eq=False)
class FeatureFunction:
    """w·(Φ(x) − Φ(origin)) + level. On raw units the sum over α cancels away its digits; this does not."""

    features: Monomials
    origin: Floats
    weights: Floats
    level: float
    constant: float = 0.0  # Σcᵢk(0, xᵢ): the part of f(0) that is not b, where the cᵢ do not sum to 0

    @property
    def bias(self) -> float:
        return float(self(np.zeros((1, len(self.origin))))[0]) - self.constant

    def __call__(self, points: Floats) -> Floats:
        return self.features(points, self.origin) @ self.weights + self.level

    def on(self, lattice: Lattice) -> Floats:
        if not self.features.linear:
            return lattice.evaluate(self, len(self.weights))
        across, up = lattice.steps @ (self.weights * self.features.factors)
        return np.asarray(self(lattice.origin[None]) + across * lattice.xs + up * lattice.ys[:, None])
