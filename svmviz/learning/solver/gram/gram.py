"""The Gram matrix as an operator, which holds no n × n array, and the other forms of it that can be quicker."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats, Ints, laid_out
from svmviz.learning.functions import kernel_sum
from svmviz.learning.kernels import Linear
from svmviz.learning.kernels.features import Features
from svmviz.learning.kernels.kernel import BLOCK_ENTRIES, Kernel
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.learning.progress import checkpoint

MAX_KEPT_ENTRIES = 4_000_000
# Gathering the kept rows afresh costs about as much as computing this many.
MAX_UNKEPT = 4
MANY_COLUMNS = 24

# The rank is estimated on so many points, the fewer first.
PROBES = (150, 600)


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of K."""

    indices: Ints
    values: Any  # dense, or sparse in a HeldGram


@dataclass(frozen=True, eq=False)
class Gram:
    """K, from the kernel itself. It is exact, and slow where a subclass has a short cut."""

    kernel: Kernel
    points: Floats
    kept: Rows | None = None

    @cached_property
    def largest(self) -> float:
        return self.kernel.largest_value(self.points)

    def rows_to_keep(self, free: Ints) -> Rows | None:
        """The free points' rows. Any edit changes all their weights, so the next fit will need every one."""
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

    def to_hold(self, centred: bool) -> "Gram":
        """What to work out a whole K from. `centred` allows one that differs by a change of the bias."""
        return self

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

    def has_low_rank(self, tolerance: float, most: float = math.inf) -> bool:
        """True if two thirds of a few points, and no more than `most`, span the rest of them."""
        from scipy.linalg import lapack  # it would delay the first window

        for size in sorted({min(len(self.points) // 5, size) for size in PROBES}):
            some = self.points[evenly_spaced(len(self.points), size)]
            rank = lapack.dpstrf(self.kernel.near(some, some), tol=tolerance * self.largest)[2]
            if rank > most or 3 * rank <= 2 * size:
                return bool(rank <= most)
        return False

    def factor(self, tolerance: float, max_rank: int) -> tuple[Floats, float]:
        """By pivoted Cholesky: rows R with K ≈ RᵀR, and the largest entry of K − RᵀR as a share of K's largest."""
        points, remainder = self.points, self.kernel.diagonal(self.points)
        rows = np.empty((max_rank, len(points)))
        for rank in range(max_rank):
            checkpoint()
            pivot = int(remainder.argmax())
            if rank and remainder[pivot] <= tolerance * self.largest:
                rows = rows[:rank]
                break
            column = self.kernel(points[pivot : pivot + 1], points)[0] - rows[:rank, pivot] @ rows[:rank]
            rows[rank] = column / math.sqrt(remainder[pivot] or 1.0)
            remainder -= rows[rank] ** 2
        return rows, float(remainder.max()) / (self.largest or 1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class FeatureGram(Gram):
    """K = ZZᵀ. Working on Z keeps digits that K, which squares the scales, has lost."""

    feature_map: Features

    @property
    def middle(self) -> Floats:
        return np.asarray(self.points.min(axis=0) + self.points.max(axis=0)) / 2

    @cached_property
    def origin(self) -> Floats:
        points = laid_out(self.points)
        if points.shape[1] > MANY_COLUMNS and self.feature_map.linear:
            some = points[:: len(points) // 8 + 1]
            # Moving the origin would save under a digit, and cost a copy of a large table.
            if np.vdot(some, some) <= 8 * np.square(some - some.mean(axis=0)).sum():
                return np.zeros(points.shape[1])
        # A round number near the middle seldom changes when a point moves, so the next fit can keep K.
        low, high = points.min(axis=0), points.max(axis=0)
        step = np.ldexp(0.5, np.frexp(high - low)[1])
        return np.where(high > low, np.round((low + high) / (2 * step)) * step, low)

    @cached_property
    def features(self) -> Floats:
        """Φ(x) − Φ(origin), which is all that matters where the coefficients sum to 0."""
        return self.features_of(self.points, centred=True)

    def features_of(self, points: Floats, centred: bool) -> Floats:
        if centred:
            return self.feature_map(points, self.origin)
        features = self.feature_map(points, np.zeros(len(self.origin)))
        return np.column_stack([features, np.full(len(features), self.constant)])

    def all_features(self, centred: bool) -> Floats:
        return self.features if centred else self.uncentred

    def to_hold(self, centred: bool) -> Gram:
        return Gram(Linear(), self.all_features(centred)) if self.feature_map.linear else self

    def has_few_features(self, points: int, per_feature: float) -> bool:
        return per_feature * len(self.feature_map.factors) < points

    @cached_property
    def constant(self) -> float:
        """The feature that is the same everywhere, and that `feature_map` leaves out."""
        return self.feature_map.constant

    @cached_property
    def uncentred(self) -> Floats:
        """Φ(x) itself, with the constant feature last."""
        return self.features_of(self.points, centred=False)


def gram_of(kernel: Kernel, points: Floats) -> Gram:
    feature_map = kernel.feature_map(points.shape[1])
    if feature_map:
        return FeatureGram(kernel, points, feature_map=feature_map)
    return Gram(kernel, laid_out(points))


@dataclass(frozen=True, eq=False)
class ProductGram(Gram):
    """The linear kernel's, with features for points. Steps on a block of K cost nothing more for being wide."""

    def rows_to_keep(self, free: Ints) -> None:
        return None

    def times(self, vector: Floats) -> Floats:
        used = vector.nonzero()[0]
        return self.points @ (vector[used] @ self.points[used] if 4 * len(used) < len(vector) else vector @ self.points)
