"""The Gram matrix as an operator, which holds no n × n array, and the other forms of it that can be quicker."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.functions import kernel_sum
from svmviz.learning.kernels import Precomputed
from svmviz.learning.kernels.features import Monomials
from svmviz.learning.kernels.kernel import BLOCK_ENTRIES, Kernel
from svmviz.learning.kernels.tiles import matrix_of
from svmviz.learning.progress import checkpoint

MAX_KEPT_ENTRIES = 4_000_000
# Gathering the kept rows afresh costs about as much as computing this many.
MAX_UNKEPT = 4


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

    feature_map: Monomials

    @cached_property
    def origin(self) -> Floats:
        points = np.asfortranarray(self.points) if self.points.shape[1] < 8 else self.points  # for speed
        return np.asarray(points.min(axis=0) + points.max(axis=0)) / 2

    @cached_property
    def features(self) -> Floats:
        """Φ(x) − Φ(origin), which is all that matters where the coefficients sum to 0."""
        return self.feature_map(self.points, self.origin)

    @cached_property
    def constant(self) -> float:
        """The feature that is the same everywhere, and that `feature_map` leaves out."""
        return math.sqrt(self.kernel.diagonal(np.zeros((1, len(self.origin))))[0])

    @cached_property
    def uncentred(self) -> Floats:
        """Φ(x) itself, with the constant feature last."""
        features = self.feature_map(self.points, np.zeros(len(self.origin)))
        return np.column_stack([features, np.full(len(features), self.constant)])


def gram_of(kernel: Kernel, points: Floats) -> Gram:
    feature_map = kernel.feature_map(points.shape[1])
    if feature_map:
        return FeatureGram(kernel, points, feature_map=feature_map)
    return Gram(kernel, np.asfortranarray(points))


@dataclass(frozen=True, eq=False)
class _Lookup(Precomputed):
    """A point is its position in the matrix."""

    matrix: Floats
    always_mercer = True

    def __call__(self, left: Floats, right: Floats) -> Floats:
        down, across = left[:, 0].astype(np.intp), right[:, 0].astype(np.intp)
        if 2 * len(across) < len(self.matrix):
            return self.matrix.take((len(self.matrix) * down)[:, None] + across)
        return self.matrix.take(down, 0).take(across, 1)

    def diagonal(self, points: Floats) -> Floats:
        return self.matrix.diagonal()[points[:, 0].astype(np.intp)]

    def rows_of(self, points: Floats, precision: type[np.floating[Any]]) -> Callable[[int], Any]:
        return lambda index: self.matrix[index].astype(precision)


@dataclass(frozen=True, eq=False, kw_only=True)
class MatrixGram(Gram):
    """Each value is worked out once, by large matrix products, however often the solver comes back to it."""

    matrix: Floats

    @staticmethod
    def of(gram: Gram) -> "MatrixGram":
        matrix = matrix_of(gram.kernel, gram.points)
        return MatrixGram(_Lookup(matrix), np.arange(len(matrix), dtype=float)[:, None], matrix=matrix)

    def rows_to_keep(self, free: Ints) -> None:
        return None

    def rows(self, free: Ints) -> Rows:
        return Rows(free, self.matrix[free])

    def times(self, vector: Floats) -> Floats:
        used = vector.nonzero()[0]
        return vector[used] @ self.matrix.take(used, 0) if 4 * len(used) < len(vector) else self.matrix @ vector


@dataclass(frozen=True, eq=False)
class ProductGram(Gram):
    """The linear kernel's, with features for points. Steps on a block of K cost nothing more for being wide."""

    def rows_to_keep(self, free: Ints) -> None:
        return None

    def times(self, vector: Floats) -> Floats:
        used = vector.nonzero()[0]
        return self.points @ (vector[used] @ self.points[used] if 4 * len(used) < len(vector) else vector @ self.points)
