"""The Gram matrix as an operator. No n × n array is held."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import EPS, Floats, Ints
from svmviz.learning.features import Monomials
from svmviz.learning.functions import FeatureFunction, KernelExpansion, kernel_sum
from svmviz.learning.kernels import Kernel
from svmviz.learning.solver.problem import Solution


@dataclass(frozen=True, eq=False)
class KernelGram:
    kernel: Kernel
    points: Floats

    @cached_property
    def largest(self) -> float:
        return float(self.kernel.diagonal(self.points).max())

    def block(self, members: Ints) -> Floats:
        points = np.asfortranarray(self.points[members])
        return self.kernel(points, points)

    def times(self, vector: Floats) -> Floats:
        """K·vector, at a cost in proportion to the entries that are not 0."""
        used = vector.nonzero()[0]
        return kernel_sum(self.kernel, self.points, self.points[used], vector[used])

    def noise(self, vector: Floats) -> float:
        """The size of the rounding error in K·vector."""
        return 4 * EPS * self.largest * math.sqrt(vector @ vector)

    def function(self, solution: Solution) -> KernelExpansion:
        used = np.flatnonzero(solution.coefficients) if solution.norm_squared else np.arange(0)
        level = solution.level if abs(solution.level) > solution.resolution else 0.0
        return KernelExpansion(self.kernel, self.points[used], solution.coefficients[used], level)


@dataclass(frozen=True, eq=False)
class FeatureGram:
    """K = ZZᵀ, with Z centred. Working on Z keeps digits that K, which squares the scales, has lost."""

    feature_map: Monomials
    points: Floats

    @cached_property
    def origin(self) -> Floats:
        return np.array([(along.min() + along.max()) / 2 for along in self.points.T])

    @cached_property
    def features(self) -> Floats:
        return self.feature_map(self.points, self.origin)

    @cached_property
    def extent(self) -> Floats:
        """The largest magnitude of each feature."""
        return np.abs(self.features).max(axis=0)

    def noise(self, vector: Floats) -> float:
        """The size of the rounding error in Z·vector."""
        return 4 * EPS * float(self.extent @ np.abs(vector))

    def function(self, solution: Solution) -> FeatureFunction:
        assert solution.weights is not None
        return FeatureFunction(self.feature_map, self.origin, solution.weights, solution.level)


Gram = KernelGram | FeatureGram


def gram_of(kernel: Kernel, points: Floats) -> Gram:
    feature_map = kernel.feature_map(points.shape[1])
    return FeatureGram(feature_map, points) if feature_map else KernelGram(kernel, np.asfortranarray(points))
