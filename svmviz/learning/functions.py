"""The function a machine learns, f(x) = Σ cᵢk(x, xᵢ) + b, in its two forms."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels.features import Features
from svmviz.learning.kernels.kernel import BLOCK_ENTRIES, Kernel
from svmviz.learning.kernels.tiles import tiles
from svmviz.learning.lattice import Lattice
from svmviz.learning.progress import checkpoint

# A sum on a lattice takes this many centres at a time.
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
    shared, part = None, np.zeros(0)
    for rows, columns, values in tiles(kernel, centres, points):
        if isinstance(columns, slice):
            total += coefficients[rows] @ values
        elif columns is shared:  # scattering costs as much as a row of k, so a group's tiles are summed first
            part += coefficients[rows] @ values
        else:
            if shared is not None:
                total[shared] += part
            shared, part = columns, coefficients[rows] @ values
    if shared is not None:
        total[shared] += part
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
    """w·(Φ(x) − Φ(origin)) + f(origin). On raw units the sum over α cancels away its digits; this does not."""

    features: Features
    origin: Floats
    weights: Floats
    at_origin: float
    constant: float = 0.0  # Σcᵢk(0, xᵢ): the part of f(0) that is not b, where the cᵢ do not sum to 0

    @property
    def bias(self) -> float:
        return float(self.at_origin - self.features.offset(self.origin) @ self.weights) - self.constant

    def __call__(self, points: Floats) -> Floats:
        return self.features(points, self.origin) @ self.weights + self.at_origin

    def on(self, lattice: Lattice) -> Floats:
        if not self.features.linear:
            return lattice.evaluate(self, len(self.weights))
        across, up = lattice.steps @ (self.weights * self.features.factors)
        return np.asarray(self(lattice.origin[None]) + across * lattice.xs + up * lattice.ys[:, None])
