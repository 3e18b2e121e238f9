"""A kernel that is looked up in a matrix, for objects that have no coordinates.

An object's input is the number, from 1, of its own column, and then its row of the matrix. So any subset of the inputs
still finds its own entries. A new object has a row but no column, and the number 0.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Bools, Floats, frozen, largest
from svmviz.learning.kernels.kernel import Kernel
from svmviz.learning.kernels.mercer import is_semi_definite, meets_mercer
from svmviz.learning.numerals import X, Z
from svmviz.learning.plurals import counted

# Numbers with fewer decimals, or more coarsely rounded against the largest, are taken to be meant as they stand.
FEWEST_DECIMALS = 3
COARSEST = 1e-3
MOST_DIGITS = 12
# Single precision errs in making a cell, and not only in keeping it.
SINGLE_PRECISION = 2.0**-20
# As a share of the largest cell: what double precision may leave between a cell and its mirror image.
UNNOTICED = 1e-11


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


@dataclass(frozen=True, eq=False)
class CheckedMatrix:
    values: Floats  # exactly symmetric
    kernel: Precomputed
    note: str = ""


def checked_matrix(matrix: Floats, name_of: Callable[[int, int], str], mend: bool = True) -> CheckedMatrix:
    """Checks a matrix that was made elsewhere, and mends what rounding it for a file has done to it.
    `name_of` a row and a column says where a cell is. Raises ValueError unless it is square, whole and symmetric."""
    if matrix.shape[0] != matrix.shape[1]:
        shape = f"{counted(len(matrix), 'row')} of {counted(matrix.shape[1], 'number')}"
        raise ValueError(f"a kernel matrix is square, and this has {shape}")
    if np.isnan(matrix).any():
        raise ValueError(f"a kernel matrix needs every cell, and {name_of(*_first(np.isnan(matrix)))} has no number")
    if not matrix.any():
        return CheckedMatrix(matrix, MercerMatrix())
    if (uneven := asymmetric_cells(matrix)).any():
        row, column = _first(uneven)
        one, other = (f"{name_of(*cell)} is {matrix[cell]:.12g}" for cell in ((row, column), (column, row)))
        raise ValueError(f"a kernel matrix is symmetric, but {one} and {other}")
    values, notes = (matrix + matrix.T) / 2, []
    if np.abs(values - matrix).max() > UNNOTICED * np.abs(matrix).max():
        notes.append("Cells that differ from their mirror images in the last digit are averaged.")
    if meets_mercer(values):
        return CheckedMatrix(values, MercerMatrix(), " ".join(notes))
    # Independent errors of up to half a unit move an eigenvalue by about 0.6 of this.
    explained = float(np.linalg.norm(_last_places(matrix), axis=1).max()) if mend else 0.0
    if explained and is_semi_definite(values, explained):
        values, note = _without_negative_eigenvalues(values)
        return CheckedMatrix(values, MercerMatrix(), " ".join([*notes, note]))
    if not values.diagonal().any():
        notes.append("The diagonal is all 0, as it is for distances. A kernel is large where two objects are alike.")
    return CheckedMatrix(values, Precomputed(), " ".join(notes))


def asymmetric_cells(matrix: Floats) -> Bools:
    """Those that differ from their mirror images by more than one in the last place."""
    gaps, noise = np.abs(matrix - matrix.T), UNNOTICED * np.abs(matrix).max(initial=0)
    if not (gaps > noise).any():
        return gaps > noise
    places = _last_places(matrix)
    return np.asarray(gaps > noise + np.maximum(places, places.T))


def _first(cells: Bools) -> tuple[int, int]:
    return divmod(int(cells.argmax()), cells.shape[1])


def _last_places(matrix: Floats) -> Floats:
    """One unit in each cell's last place, whether it was cut to decimals or to figures; 0 where it counts as exact."""
    sizes = np.abs(matrix)
    top = float(sizes.max())
    decimals = _digits_of(sizes)
    if decimals is not None and decimals < FEWEST_DECIMALS:
        return np.zeros_like(sizes)
    leading = 10.0 ** np.floor(np.log10(np.maximum(sizes, 1e-300)))
    figures = _digits_of(np.where(sizes > 1e-300, sizes / leading, 0.0))
    places = np.full_like(sizes, 0.0 if decimals is None else 10.0**-decimals)
    if figures is not None and figures >= FEWEST_DECIMALS:
        places = np.maximum(places, leading * 10.0**-figures)
    if decimals is None and top < 1e38 and np.array_equal(sizes.astype(np.float32), sizes):
        places = np.maximum(places, SINGLE_PRECISION * top)
    return places if places.max() <= COARSEST * top else np.zeros_like(sizes)


def _digits_of(sizes: Floats) -> int | None:
    """The fewest decimals that spell all of them, or None if there are too many to tell."""
    for digits in range(MOST_DIGITS):
        # One row rules most counts out at little cost.
        if all((np.abs(some - some.round(digits)) <= 1e-15 * some).all() for some in (sizes[0], sizes)):
            return digits
    return None


def _without_negative_eigenvalues(matrix: Floats) -> tuple[Floats, str]:
    values, vectors = np.linalg.eigh(matrix)
    negative = vectors[:, values < 0]
    change = (negative * values[values < 0]) @ negative.T
    change = (change + change.T) / 2
    return matrix - change, (
        f"Rounding of its cells explains the matrix's negative eigenvalue −{-values[0]:.2g}, so the nearest matrix "
        f"with none is used. The largest change to a cell is {np.abs(change).max():.2g}."
    )
