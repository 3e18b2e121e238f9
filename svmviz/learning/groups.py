"""Rows that are no independent evidence of one another, and so stay on one side of every split and fold."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints

# Equal rows are copies if there are this many times more pairs of them than chance would give.
BEYOND_CHANCE = 10


def _equal_pairs(codes: Ints) -> float:
    counts = np.bincount(codes).astype(float)
    return float(counts @ (counts - 1)) / 2


def copies_among(values: Floats, measured: list[int]) -> Ints | None:
    """A number for each row, which its copies share. None if there are none.

    Rows of a few words or small counts are often equal by chance, so only the `measured` columns can prove a copy."""
    if len(values) < 2 or not measured:
        return None
    rows = np.ascontiguousarray(np.nan_to_num(values, nan=np.inf) + 0.0)
    codes = np.unique(rows.view(np.dtype((np.void, rows[0].nbytes)))[:, 0], return_inverse=True)[1]
    if not (found := _equal_pairs(codes)):
        return None
    pairs = len(rows) * (len(rows) - 1) / 2
    chances = [_equal_pairs(np.unique(rows[:, at], return_inverse=True)[1]) / pairs for at in measured]
    return codes if found > BEYOND_CHANCE * pairs * np.prod(chances) else None


def _joined(one: Ints, other: Ints) -> Ints:
    """Rows that share a number in either share one in the result."""
    # Imported here because scipy would delay the first window.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    offset = int(one.max()) + 1
    size = offset + int(other.max()) + 1
    links = coo_array((np.ones(len(one)), (one, other + offset)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1][one])


@dataclass(frozen=True, eq=False)
class Grouping:
    """Nothing is worked out until `groups` is read, so a drag does not pay for it."""

    table: Floats
    subject: int | None  # the column whose value a subject's rows share
    compared: tuple[int, ...]  # the columns in which a copy equals its original
    measured: tuple[int, ...]  # those of them that hold numbers
    rows: Ints  # of the table

    def only(self, kept: Bools | Ints) -> "Grouping":
        return replace(self, rows=self.rows[kept])

    @cached_property
    def groups(self) -> Ints | None:
        """A number from 0 for each of `rows`. None if each is in a group of its own."""
        place = {column: at for at, column in enumerate(self.compared)}
        groups = copies_among(self.table[:, self.compared], [place[column] for column in self.measured])
        if self.subject is not None and len(self.table):
            subjects = np.unique(self.table[:, self.subject], return_inverse=True, equal_nan=False)[1]
            groups = subjects if groups is None else _joined(subjects, groups)
        if groups is None:
            return None
        distinct, numbers = np.unique(groups[self.rows], return_inverse=True)
        return numbers if len(distinct) < len(numbers) else None
