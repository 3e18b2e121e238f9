"""A kernel that is looked up in a matrix, for objects that have no coordinates.

An object's input is the number, from 1, of its own column, and then its row of the matrix. So any subset of the inputs
still finds its own entries. A new object has a row but no column, and the number 0.
"""

from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats, frozen, largest
from svmviz.learning.kernels.kernel import Kernel
from svmviz.learning.numerals import X, Z


@dataclass(frozen=True)
class Precomputed(Kernel):
    """k is given: X is the n × n matrix, and a new object is its row of k against the n training objects."""

    name = "precomputed"
    title = "Precomputed"
    always_mercer = False
    optimal_needs_mercer = True
    has_coordinates = False

    def training_inputs(self, rows: Floats) -> Floats:
        """Objects with equal rows share a number, and so are seen to coincide."""
        first: dict[bytes, int] = {}
        numbers = [first.setdefault((row + 0.0).tobytes(), number) for number, row in enumerate(rows, 1)]
        return frozen(np.asfortranarray(np.column_stack([np.array(numbers, dtype=float), rows])))

    def new_inputs(self, rows: Floats) -> Floats:
        return np.column_stack([np.zeros(len(rows)), rows])

    def as_given(self, inputs: Floats) -> Floats:
        return inputs[:, 1:]

    def __call__(self, left: Floats, right: Floats) -> Floats:
        """NaN between two new objects."""
        down, across = left[:, 0].astype(np.intp), right[:, 0].astype(np.intp)
        values = np.ascontiguousarray(left[:, across])
        if len(new := np.flatnonzero(across == 0)):
            values[:, new] = np.where(down > 0, right[np.ix_(new, down)], np.nan).T
        return values

    def diagonal(self, points: Floats) -> Floats:
        own = points[:, 0].astype(np.intp)
        return np.where(own > 0, points[np.arange(len(points)), own], np.nan)

    def largest_value(self, points: Floats) -> float:
        # Only Mercer's condition puts the largest on the diagonal.
        return largest(self.diagonal(points) if self.always_mercer else np.abs(self(points, points)).ravel())

    def remark(self) -> str:
        return "The table is the matrix K."

    def formula(self) -> str:
        return "K[x, z]"

    def latex(self, other: str = Z) -> str:
        return f"k({X}, {other})"

    def code(self, left: str, right: str) -> str:
        return left

    def sklearn_arguments(self) -> str:
        return 'kernel="precomputed"'


@dataclass(frozen=True)
class MercerMatrix(Precomputed):
    """For a matrix that was found to have no negative eigenvalue. Then no subset of its objects has one."""

    always_mercer = True
