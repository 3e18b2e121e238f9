"""The function a machine learns, f(x) = Σ cᵢk(x, xᵢ) + b, in its two forms."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.features import Monomials
from svmviz.learning.kernels import BLOCK_ENTRIES, Kernel
from svmviz.learning.progress import checkpoint

# Sums over more centres than this are split into strips, each of which reaches fewer points.
STRIP = 256


class Function(Protocol):
    @property
    def bias(self) -> float: ...

    def __call__(self, points: Floats) -> Floats: ...

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """f at the nodes of a grid, with shape (len(ys), len(xs))."""


def grid_nodes(xs: Floats, ys: Floats) -> Floats:
    return np.array([np.tile(xs, len(ys)), np.repeat(ys, len(xs))]).T


def kernel_sum(kernel: Kernel, points: Floats, centres: Floats, coefficients: Floats) -> Floats:
    """Σ cⱼk(x, zⱼ) at each point, without ever holding the whole matrix."""
    if len(points) * len(centres) <= BLOCK_ENTRIES:
        return coefficients.dot(kernel(centres, points))
    total = np.zeros(len(points))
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

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        total = np.full((len(ys), len(xs)), self.bias)
        for first in range(0, len(self.centres), STRIP):
            checkpoint()
            part = slice(first, first + STRIP)
            total += self.kernel.on_grid(self.centres[part], self.coefficients[part], xs, ys)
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

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self(grid_nodes(xs, ys)).reshape(len(ys), len(xs))
