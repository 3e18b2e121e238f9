"""A quantity over a grid of C and σ, computed coarse to fine."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.analysis.bounds import Generalisation, estimates_for
from svmviz.analysis.cross_validation import CrossValidation
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.machine import Machine
from svmviz.learning.model import Model
from svmviz.learning.parameters import parameters_of
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.training import MAX_POINTS, train_on

CV_ERROR = "cv_error"
SIDE = 15
PENALTIES = (1e-2, 1e4)
# In units of the points' spread: from about the gap between neighbours among hundreds, to a nearly flat kernel.
SIGMAS = (1 / 20, 5)
COARSE = (2, 7, 12)
ROW_ORDER = (7, 2, 12, 4, 10, 0, 14, 5, 9, 3, 11, 6, 8, 1, 13)
MIDDLE = np.array([[SIDE // 2, SIDE // 2]])
SURROUNDINGS = 2  # in cells

Cell = tuple[int, int]  # the positions of σ and of C


def can_tune(machine: Machine) -> bool:
    return machine.has(Capability.CROSS_VALIDATION) and machine.with_setting("C", 1) != machine.with_setting("C", 2)


def mappable(machine: Machine) -> list[str]:
    """The radius–margin bound needs a hard margin, which no cell has."""
    return [CV_ERROR, *(name for name in estimates_for(machine) if name not in (CV_ERROR, "radius_margin_bound"))]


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
        self, sample: Sample, machine: Machine, quantity: str = CV_ERROR, test: tuple[Floats, Floats] | None = None
    ) -> None:
        """The sample's kernel and the machine's C play no part. `test` is points and targets. Raises Unavailable."""
        self._sample, self._machine, self._test = sample, machine, test if test and len(test[1]) else None
        sizes = np.unique(sample.targets, return_counts=True)[1]
        if len(sample.targets) < 2 or (machine.has(Capability.CLASSES) and np.count_nonzero(sizes > 1) < 2):
            raise Unavailable(Obstacle.TOO_FEW_TO_TUNE)
        if len(sample.targets) > MAX_POINTS:
            raise Unavailable(Obstacle.TOO_LARGE_TO_FIT)
        if quantity == "test_error" and self._test is None:
            raise Unavailable(Obstacle.NO_TEST_POINTS)
        empty = np.full((SIDE, SIDE), np.nan)
        self.map = Map(quantity, _sigmas_for(sample.scaled), _steps(*PENALTIES), empty, ~np.isnan(empty))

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
                        self._record(
                            (row, column), measure(self._machine.with_setting("C", self.map.penalties[column]))
                        )
            del measure  # or two rows' Gram matrices would be held at once
        return self.map

    def _record(self, cell: Cell, value: float | None) -> None:
        old = self.map
        values, done = old.values.copy(), old.done.copy()
        values[cell], done[cell] = math.nan if value is None else value, True
        self.map = Map(old.quantity, old.sigmas, old.penalties, values, done)

    def _measure(self, kernel: Gaussian) -> Callable[[Machine], float | None]:
        name, sample = self.map.quantity, replace(self._sample, kernel=kernel)
        if name == CV_ERROR:
            return CrossValidation(sample, self._machine, rising_c=True).error
        model: Model | None = None

        def measure(machine: Machine) -> float | None:
            nonlocal model
            outcome = train_on(sample, machine, model)
            model = outcome.model
            if model is None or not outcome.sound:
                return None
            return (
                Generalisation(model, model.error_on(*self._test) if self._test else None).estimates([name])[name].value
            )

        return measure


def _squared_distances(cells: Ints, others: Ints) -> Ints:
    return np.asarray(((cells[:, None] - others) ** 2).sum(axis=2))


def _sigmas_for(points: Floats) -> Floats:
    if (points == points[0]).all():
        raise Unavailable(Obstacle.ONE_PLACE)
    with np.errstate(all="ignore"):
        spread = math.sqrt(points.var(axis=0).sum())
    low, high = (spread * share for share in SIGMAS)
    least, most = parameters_of(Gaussian)["sigma"].limits
    if not least <= low < high <= most:
        raise Unavailable(Obstacle.SPREAD_OUT_OF_RANGE)
    return _steps(low, high)


def _steps(low: float, high: float) -> Floats:
    """To three figures, so that the setting that is printed is the very one that was tried."""
    return np.array([float(f"{value:.3g}") for value in np.geomspace(low, high, SIDE)])
