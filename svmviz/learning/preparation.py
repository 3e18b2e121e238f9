"""From a table's cells to a model's inputs: gaps are filled, text becomes indicators, and all is scaled."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, frozen, laid_out
from svmviz.learning.lattice import Lattice

SCALINGS = {"none": "None", "standard": "Standard (mean 0, sd 1)", "range": "Range [−1, 1]"}
# A cell of text is the position of its value among the column's values, or NaN for a gap.
GAP = -1  # which is a value of its own
UNSEEN = -2  # a new row's value that the table does not have
POOLED = -3

FEW_VALUES = 20  # up to so many, each has an indicator, however rare
FEWEST_ROWS = 3  # otherwise a value needs so many rows
MOST_INDICATORS = 100


@dataclass(frozen=True, eq=False)
class Scaler:
    """The step from the data's units to the units the model sees."""

    shift: Floats
    unit: Floats

    def __call__(self, points: Floats) -> Floats:
        if self.changes_nothing:
            return points
        scaled = points - self.shift
        scaled /= self.unit
        return scaled

    @cached_property
    def changes_nothing(self) -> bool:
        return not np.count_nonzero(self.shift) and not np.count_nonzero(self.unit != 1)

    def lattice(self, lattice: Lattice) -> Lattice:
        return Lattice(self(lattice.origin), lattice.steps / self.unit, lattice.xs, lattice.ys)

    def same_as(self, other: "Scaler") -> bool:
        return self.shift.tobytes() == other.shift.tobytes() and self.unit.tobytes() == other.unit.tobytes()


def scaler_for(points: Floats, scaling: str) -> Scaler:
    """The scaler of the training points. An axis with no spread keeps its unit."""
    if scaling not in SCALINGS:
        raise ValueError(f"scale must be one of {', '.join(SCALINGS)}, not {scaling!r}")
    if scaling == "none" or not len(points):
        return Scaler(np.zeros(points.shape[1]), np.ones(points.shape[1]))
    low, high = points.min(axis=0), points.max(axis=0)
    if scaling == "range":
        shift, unit = (low + high) / 2, (high - low) / 2
    else:
        shift, unit = points.mean(axis=0), points.std(axis=0)
    varies = (high > low) & (unit > 0)
    return Scaler(np.where(varies, shift, low), np.where(varies, unit, 1.0))


def _codes(cells: Floats) -> Ints:
    return np.nan_to_num(cells, nan=GAP).astype(np.intp)


def _indicated(cells: Floats) -> tuple[int, ...]:
    """The values that get an indicator, in their order, then the gap, and then the pool of rare ones."""
    values, firsts, counts = np.unique(_codes(cells), return_index=True, return_counts=True)
    own = values
    if np.count_nonzero(values != GAP) > FEW_VALUES:
        commonest = np.lexsort((firsts, -counts))[:MOST_INDICATORS]
        own = values[commonest[counts[commonest] >= FEWEST_ROWS]]
    return *sorted(own.tolist(), key=lambda code: (code == GAP, code)), *[POOLED] * (len(own) < len(values))


@dataclass(frozen=True, eq=False)
class Preparation:
    """It is learned from the training rows alone, and then applied to any row."""

    cells: Floats  # of the training rows, with a column for each of the model's columns
    scaling: str = "none"
    text: Mapping[int, int] = field(default_factory=dict)  # each column of text → how many values it has
    every_value: bool = False  # gives an indicator even to a value that no training row has

    def of_rows(self, kept: Bools | Ints) -> "Preparation":
        """Learned afresh from some of the rows."""
        return replace(self, cells=self.cells[kept])

    @cached_property
    def learns_nothing(self) -> bool:
        """True if any of the rows would be prepared just as all of them are."""
        return self.scaling == "none" and not self.text and not np.isnan(self.cells).any()

    @cached_property
    def indicators(self) -> dict[int, tuple[int, ...]]:
        """For each column of text, the value that each of its indicators stands for."""
        found = {}
        for at, count in self.text.items():
            cells = self.cells[:, at]
            if self.every_value or not len(cells):
                cells = np.append(cells, np.arange(min(count, FEW_VALUES)))
            found[at] = _indicated(cells)
        return found

    @cached_property
    def sources(self) -> Ints:
        """The column that each input comes from."""
        widths = np.ones(self.cells.shape[1], dtype=np.intp)
        widths[list(self.indicators)] = [len(values) for values in self.indicators.values()]
        return np.repeat(np.arange(len(widths)), widths)

    @cached_property
    def medians(self) -> Floats:
        """What fills a gap in each column: 0 where the training rows have no number, and NaN in one of text."""
        known = np.where(np.isnan(self.cells).all(axis=0), 0.0, self.cells)
        medians = np.nanmedian(known, axis=0) if len(known) else np.zeros(known.shape[1])
        medians[list(self.text)] = np.nan
        return np.asarray(medians)

    def filled(self, cells: Floats) -> Floats:
        """The very same array if it has no gap."""
        gaps = np.isnan(cells)
        return np.where(gaps, self.medians, cells) if gaps.any() else cells

    def encoded(self, cells: Floats) -> Floats:
        """Inputs in the data's units."""
        inputs = self.filled(cells)
        if self.text:
            inputs = inputs.T[self.sources].T
            for at, values in self.indicators.items():
                flags = _codes(cells[:, at])[:, None] == values
                if values[-1] == POOLED:
                    flags[:, -1] = ~flags.any(axis=1)
                inputs[:, self.sources == at] = flags
        return laid_out(inputs)

    @cached_property
    def inputs(self) -> Floats:
        return frozen(self.encoded(self.cells))

    @cached_property
    def scaler(self) -> Scaler:
        return scaler_for(self.inputs, self.scaling)
