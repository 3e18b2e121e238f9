"""K held whole. Each value is worked out once, however many problems and refits come back to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, largest
from svmviz.learning.kernels import Linear, Precomputed
from svmviz.learning.kernels.tiles import fill_matrix
from svmviz.learning.solver.gram.gram import Gram, gram_of

# In 128 MB.
MAX_HELD = 4000
SPARE = 24
FEW_FEATURES = 100
# Nanoseconds for each entry of K that a product uses: in a dense product, along a whole row, and picked out singly.
DENSE, ALONG, SINGLY = 0.05, 0.22, 2.2
THROUGH_FEATURES = 0.5  # for each feature of each point
SPARSE_OVERHEAD = 30_000
MAX_PICKED = 500_000
# Where each problem uses few of K's strips of so many rows, they are multiplied one by one.
STRIP = 128


@dataclass(frozen=True, eq=False)
class FeatureMatrix:
    """K = ZZᵀ for few features, with the methods of a KernelMatrix. A point's slot is its row of Z."""

    values: Floats

    @staticmethod
    def of(features: Sequence[Floats], slots: int) -> "FeatureMatrix":
        """Stacked, with so many slots for each."""
        values = np.zeros((len(features), slots, max(each.shape[1] for each in features)))
        for each, own in zip(features, values, strict=True):
            own[: len(each), : each.shape[1]] = each
        return FeatureMatrix(values.reshape(-1, values.shape[2]))

    @property
    def rank(self) -> int:
        return int(self.values.shape[1])

    def diagonal(self, slots: Ints) -> Floats:
        return np.asarray(np.vecdot(self.values, self.values).take(slots))

    def between(self, down: Ints, across: Ints) -> Floats:
        return self.values.take(down, 0) @ self.values.take(across, 0).mT

    def times(self, slots: Ints, vectors: Floats, at: Ints | None = None) -> Floats:
        features = self.values.take(slots, 0)
        weights = vectors[:, None] @ features
        return ((features if at is None else self.values.take(at, 0)) @ weights.mT)[..., 0]

    def gram(self, slots: Ints) -> Gram:
        return gram_of(Linear(), self.values[slots])


class KernelMatrix:
    """A point is known by its slot. Several matrices of one size can be stacked, and their slots then run on.

    A moved point takes a spare slot, so no entry that an earlier fit can read is ever changed."""

    def __init__(self, values: Floats, used: int, rank: int, features: FeatureMatrix | None) -> None:
        """`rank` is the most that it can be. With few `features`, products are quicker through them."""
        self.features = features
        self.values, self.width, self.rank = values, values.shape[1], rank
        self.spare = iter(range(used, self.width))

    @staticmethod
    def of(grams: Sequence[Gram]) -> "KernelMatrix":
        count = len(grams[0].points)
        values = np.zeros((len(grams), count + SPARE, count + SPARE))
        for gram, own in zip(grams, values, strict=True):
            fill_matrix(gram.kernel, gram.points, own[:count, :count])
        maps = [gram.kernel.feature_map(gram.points.shape[1]) for gram in grams]
        rank, features = max(len(each.factors) if each else count for each in maps), None
        if grams[0].kernel.is_linear and rank <= FEW_FEATURES:
            features = FeatureMatrix.of([gram.points for gram in grams], count + SPARE)
        return KernelMatrix(values.reshape(-1, count + SPARE), count, rank, features)

    def columns(self, slots: Ints) -> Ints:
        return slots if len(self.values) == self.width else slots % self.width

    def diagonal(self, slots: Ints) -> Floats:
        return self.values.take(self.width * slots + self.columns(slots))

    def between(self, down: Ints, across: Ints) -> Floats:
        """With a row of each for every problem, a block for every problem."""
        return self.values.take((self.width * down)[..., None] + self.columns(across)[..., None, :])

    def times(self, slots: Ints, vectors: Floats, at: Ints | None = None) -> Floats:
        """Each problem's kernel sums at its own slots, or `at` some others."""
        columns, used = self.columns(slots if at is None else at), vectors.ravel().nonzero()[0]
        (count, wanted), height = columns.shape, len(self.values)
        owners, rows, weights = used // slots.shape[1], slots.take(used), vectors.take(used)
        dense = (count + 4) * height * self.width * DENSE
        along, singly = len(used) * self.width * ALONG + SPARSE_OVERHEAD, len(used) * wanted * SINGLY
        if self.features and count * wanted * self.rank * THROUGH_FEATURES < min(dense, along, singly):
            return self.features.times(slots, vectors, at)
        if singly < min(dense, along):
            return self._picked(owners, rows, weights, columns)
        users = np.zeros((height // STRIP + 1, count), dtype=bool)
        users[rows // STRIP, owners] = True
        stripwise = (2 * np.count_nonzero(users) + 4 * len(users)) * STRIP * self.width * DENSE
        if min(dense, stripwise) < along:
            spread = np.bincount(owners * height + rows, weights, count * height).reshape(count, -1)
            sums = spread @ self.values if dense < stripwise else self._stripwise(spread, users)
        else:
            from scipy.sparse import csr_array  # it would delay the first window

            starts = owners.searchsorted(np.arange(count + 1))
            sums = csr_array((weights, rows, starts), shape=(count, height)) @ self.values
        return np.asarray(sums.take(columns + self.width * np.arange(count)[:, None]))

    def _stripwise(self, spread: np.ndarray, users: Bools) -> Floats:
        sums = np.zeros((len(spread), self.width))
        for first, uses in zip(range(0, len(self.values), STRIP), users, strict=False):
            sums[uses] += spread[uses, first : first + STRIP] @ self.values[first : first + STRIP]
        return sums

    def _picked(self, owners: Ints, rows: Ints, weights: Floats, columns: Ints) -> Floats:
        sums, step = np.zeros(columns.shape), MAX_PICKED // columns.shape[1] + 1
        for first in range(0, len(rows), step):
            own, some = owners[first : first + step], slice(first, first + step)
            places = columns.take(own, 0)
            places += (self.width * rows[some])[:, None]
            terms = self.values.take(places)
            terms *= weights[some, None]
            starts = np.append(0, (own[1:] != own[:-1]).nonzero()[0] + 1)
            sums[own[starts]] += np.add.reduceat(terms, starts)
        return sums

    def gram(self, slots: Ints) -> "MatrixGram":
        return MatrixGram(_Lookup(self), slots[:, None].astype(float), matrix=self, slots=slots)


@dataclass(frozen=True, eq=False)
class _Lookup(Precomputed):
    """A point is its slot."""

    matrix: KernelMatrix
    always_mercer = True

    def __call__(self, left: Floats, right: Floats) -> Floats:
        return self.matrix.between(left[:, 0].astype(np.intp), right[:, 0].astype(np.intp))

    def diagonal(self, points: Floats) -> Floats:
        return self.matrix.diagonal(points[:, 0].astype(np.intp))

    def rows_of(self, points: Floats, precision: type[np.floating[Any]]) -> Callable[[int], Any]:
        slots = points[:, 0].astype(np.intp)
        values, rows, columns = self.matrix.values, slots.tolist(), self.matrix.columns(slots)
        if np.array_equal(columns, np.arange(len(slots))):
            return lambda index: values[rows[index], : len(rows)].astype(precision)
        return lambda index: values[rows[index]].take(columns).astype(precision, copy=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class MatrixGram(Gram):
    """One problem's view of a KernelMatrix."""

    matrix: KernelMatrix
    slots: Ints

    @staticmethod
    def of(gram: Gram) -> "MatrixGram":
        return KernelMatrix.of([gram]).gram(np.arange(len(gram.points)))

    @cached_property
    def largest(self) -> float:
        return largest(np.abs(self.matrix.diagonal(self.slots)))

    def rows_to_keep(self, free: Ints) -> None:
        return None

    def block(self, members: Ints) -> Floats:
        slots = self.slots[members]
        return self.matrix.between(slots, slots)

    def times(self, vector: Floats) -> Floats:
        return self.matrix.times(self.slots[None], vector[None])[0]

    def edited(self, gram: Gram, source: Ints, unchanged: Bools) -> "MatrixGram | None":
        """For `gram`'s points, of which the `unchanged` are these points at `source`. None if too many are new."""
        fresh, slots, matrix = (~unchanged).nonzero()[0], self.slots[source], self.matrix
        if len(fresh) > SPARE:
            return None
        if len(fresh):
            taken = [slot for _, slot in zip(fresh, matrix.spare, strict=False)]
            if len(taken) < len(fresh):
                padded = np.append(slots, np.zeros(SPARE, dtype=np.intp))
                features = matrix.features and FeatureMatrix(matrix.features.values[padded])
                matrix = KernelMatrix(matrix.values.take(padded, 0).take(padded, 1), len(slots), matrix.rank, features)
                slots, taken = np.arange(len(slots)), fresh.tolist()
            slots[fresh] = taken
            if matrix.features:
                matrix.features.values[taken] = gram.points[fresh]
            rows = gram.kernel(gram.points[fresh], gram.points)
            for slot, row in zip(taken, rows, strict=True):
                matrix.values[slot, slots] = matrix.values[slots, slot] = row
        return matrix.gram(slots)
