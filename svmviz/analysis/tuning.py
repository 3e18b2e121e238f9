"""A quantity over a grid of C and σ, computed coarse to fine."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.analysis.bounds import QUANTITIES, quantities
from svmviz.analysis.cross_validation import CrossValidation
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.kernels import Gaussian
from svmviz.learning.model import Model, Sample
from svmviz.learning.parameters import parameters_of
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.svm import SVM
from svmviz.learning.training import MAX_POINTS, train

CV_ERROR = "cv_error"
# The radius–margin bound needs a hard margin, which no cell has.
MAPPED = {CV_ERROR: "Cross-validation error"} | {
    name: title for name, title in QUANTITIES.items() if name != "radius_margin_bound"
}
SIDE = 15
PENALTIES = (1e-2, 1e4)
# In units of the points' spread: from about the gap between neighbours among hundreds, to a nearly flat kernel.
SIGMAS = (1 / 20, 5)
COARSE = (2, 7, 12)
ROW_ORDER = (7, 2, 12, 4, 10, 0, 14, 5, 9, 3, 11, 6, 8, 1, 13)
MIDDLE = np.array([[SIDE // 2, SIDE // 2]])
SURROUNDINGS = 2  # in cells

Cell = tuple[int, int]  # the positions of σ and of C


class CannotTune(Exception):
    """The message says why, and what to do."""


@dataclass(frozen=True, eq=False)
class Map:
    """A row for each σ and a column for each C."""

    quantity: str
    sigmas: Floats
    penalties: Floats
    values: Floats  # NaN where there is none
    done: Bools

    @cached_property
    def best(self) -> Cell | None:
        """The lowest cell. Among equals, the one with the lowest surroundings: a plateau's edge is a fragile choice."""
        known = ~np.isnan(self.values)
        if not known.any():
            return None
        values = self.values[known]
        lowest = np.argwhere(self.values == values.min())
        nearness = np.exp(-_squared_distances(lowest, np.argwhere(known)) / (2 * SURROUNDINGS**2))
        surroundings = nearness @ (values - values.max())  # so that whatever is off the map counts as the worst
        row, column = lowest[np.lexsort((_squared_distances(lowest, MIDDLE)[:, 0], surroundings))[0]]
        return int(row), int(column)

    def setting(self, cell: Cell) -> tuple[float, float]:
        """C and σ."""
        return float(self.penalties[cell[1]]), float(self.sigmas[cell[0]])

    def sketch(self) -> Floats:
        """`values`, with each cell that is still to come filled in from the nearest that is done."""
        known, cells = np.argwhere(self.done), np.argwhere(np.ones_like(self.done))
        if not len(known):
            return self.values
        nearest = _squared_distances(cells, known).argmin(axis=1)
        return np.asarray(self.values[self.done][nearest].reshape(self.values.shape))


class Search:
    """`map` is replaced after every cell, so another thread can show it. A cancelled `run` can be run again."""

    def __init__(
        self, sample: Sample, quantity: str = CV_ERROR, test_points: tuple[Floats, Floats] | None = None
    ) -> None:
        """The sample's own kernel plays no part. `test_points` come with their signs. Raises CannotTune."""
        self._points, self._signs = sample.scaled, sample.signs
        self._test = (sample.scaler(test_points[0]), test_points[1]) if test_points and len(test_points[1]) else None
        if min(np.count_nonzero(self._signs > 0), np.count_nonzero(self._signs < 0)) < 2:
            raise CannotTune("Choosing C and σ needs at least two points of each class.")
        if len(self._signs) > MAX_POINTS:
            raise CannotTune(f"A fit can take at most {MAX_POINTS:,} points. Use a random subsample.")
        if quantity == "test_error" and self._test is None:
            raise CannotTune("There are no test points. Hold some out, or choose another quantity.")
        empty = np.full((SIDE, SIDE), np.nan)
        self.map = Map(quantity, _sigmas_for(self._points), _steps(*PENALTIES), empty, ~np.isnan(empty))

    def run(self) -> Map:
        # Within a row C rises, because each fit goes on from the one before.
        passes = [(row, COARSE) for row in COARSE] + [(row, tuple(range(SIDE))) for row in ROW_ORDER]
        for row, columns in passes:
            if self.map.done[row, columns].all():
                continue
            measure = self._measure(Gaussian(self.map.sigmas[row]))
            for column in columns:
                checkpoint(float(self.map.done.mean()))
                if not self.map.done[row, column]:
                    with as_substep():
                        self._record((row, column), measure(float(self.map.penalties[column])))
            del measure  # or two rows' Gram matrices would be held at once
        return self.map

    def _record(self, cell: Cell, value: float | None) -> None:
        old = self.map
        values, done = old.values.copy(), old.done.copy()
        values[cell], done[cell] = math.nan if value is None else value, True
        self.map = Map(old.quantity, old.sigmas, old.penalties, values, done)

    def _measure(self, kernel: Gaussian) -> Callable[[float], float | None]:
        name = self.map.quantity
        if name == CV_ERROR:
            return CrossValidation(kernel, self._points, self._signs).error
        model: Model | None = None

        def measure(penalty: float) -> float | None:
            nonlocal model
            machine = SVM(penalty)
            model = train(self._points, self._signs, kernel, machine, start=model).model
            if model is None:
                return None
            return quantities(model, machine, [name], model.accuracy_on(*self._test) if self._test else None)[name]

        return measure


def _squared_distances(cells: Ints, others: Ints) -> Ints:
    return np.asarray(((cells[:, None] - others) ** 2).sum(axis=2))


def _sigmas_for(points: Floats) -> Floats:
    if (points == points[0]).all():
        raise CannotTune("All the points are in one place, so σ changes nothing.")
    with np.errstate(all="ignore"):
        spread = math.sqrt(points.var(axis=0).sum())
    low, high = (spread * share for share in SIGMAS)
    least, most = parameters_of(Gaussian)["sigma"].limits
    if not least <= low < high <= most:
        raise CannotTune("The points' spread is outside the range that σ can take. Scale the axes.")
    return _steps(low, high)


def _steps(low: float, high: float) -> Floats:
    """To three figures, so that the setting that is printed is the very one that was tried."""
    return np.array([float(f"{value:.3g}") for value in np.geomspace(low, high, SIDE)])
