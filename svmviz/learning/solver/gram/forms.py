"""Other forms of the same K, on which a problem is quicker to solve: held whole, or as a product of wide features."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.kernels import Precomputed
from svmviz.learning.kernels.tiles import matrix_of
from svmviz.learning.solver.gram.gram import Gram, Rows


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
