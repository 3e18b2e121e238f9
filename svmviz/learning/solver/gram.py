"""The Gram matrix as an operator. No n × n array is held."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import EPS, Floats, Ints
from svmviz.learning.functions import FeatureFunction, KernelExpansion, kernel_sum
from svmviz.learning.kernels.features import Monomials
from svmviz.learning.kernels.kernel import BLOCK_ENTRIES, Kernel
from svmviz.learning.solver.combined import CombinedGram
from svmviz.learning.solver.problem import Rows, Solution

MAX_KEPT_ENTRIES = 4_000_000
# Gathering the kept rows afresh costs about as much as computing this many.
MAX_UNKEPT = 4


@dataclass(frozen=True, eq=False)
class KernelGram:
    kernel: Kernel
    points: Floats
    kept: Rows | None = None

    @cached_property
    def largest(self) -> float:
        return self.kernel.largest_value(self.points)

    def rows_to_keep(self, free: Ints) -> Rows | None:
        """The free variables' rows. Any edit changes all their weights, so the next fit will need every one."""
        if len(free) * len(self.points) > MAX_KEPT_ENTRIES:
            return None
        if self.kept and len(set(free.tolist()).difference(self.kept.indices.tolist())) <= MAX_UNKEPT:
            return self.kept
        slots = np.full(len(self.points), -1)
        if self.kept:
            slots[self.kept.indices] = np.arange(len(self.kept.indices))
        slots = slots[free]
        values = (
            self.kept.values[slots] if self.kept and len(self.kept.indices) else np.empty((len(free), len(self.points)))
        )
        missing, step = (slots < 0).nonzero()[0], max(BLOCK_ENTRIES // len(self.points), 1)
        for first in range(0, len(missing), step):
            some = missing[first : first + step]
            values[some] = self.kernel(self.points[free[some]], self.points)
        return Rows(free, values)

    def block(self, members: Ints) -> Floats:
        points = self.points.take(members, 0)
        return self.kernel(points, points)

    def times(self, vector: Floats) -> Floats:
        """K·vector, at a cost in proportion to the entries that are not 0."""
        total: Floats | float = 0.0
        if self.kept:
            total, vector = vector[self.kept.indices].dot(self.kept.values), vector.copy()
            vector[self.kept.indices] = 0
        used = vector.nonzero()[0]
        if isinstance(total, float) or len(used):
            return total + kernel_sum(self.kernel, self.points, self.points[used], vector[used])
        return total

    def noise(self, vector: Floats) -> float:
        """The size of the rounding error in K·vector."""
        return 4 * EPS * self.largest * math.sqrt(vector.dot(vector))

    def function(self, solution: Solution) -> KernelExpansion:
        varies = solution.norm_squared or (not self.kernel.always_mercer and solution.field.any())
        used = solution.coefficients.nonzero()[0] if varies else np.arange(0)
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


Gram = KernelGram | FeatureGram | CombinedGram


def gram_of(kernel: Kernel, points: Floats) -> KernelGram | FeatureGram:
    feature_map = kernel.feature_map(points.shape[1])
    return FeatureGram(feature_map, points) if feature_map else KernelGram(kernel, np.asfortranarray(points))
