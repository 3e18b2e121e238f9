"""A score over a grid of a model's one or two settings, computed coarse to fine."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.analysis.bounds import ESTIMATES, Generalisation, estimates_for
from svmviz.analysis.cross_validation import CV_ERROR, CrossValidation, Score, cross_validated, over_folds, score_names
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel
from svmviz.learning.model import Machine, Model, Outcome
from svmviz.learning.parallel import in_parallel
from svmviz.learning.parameters import Parameter, Unit
from svmviz.learning.progress import as_substep
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import LOWER_IS_BETTER, Predictions
from svmviz.learning.training import MAX_POINTS, train_on

SIDE = 15
TEST_ERROR = "test_error"
COARSE = (2, 7, 12)
ROW_ORDER = (7, 2, 12, 4, 10, 0, 14, 5, 9, 3, 11, 6, 8, 1, 13)
FINE: list[tuple[int, tuple[int, ...]]] = [(row, tuple(range(SIDE))) for row in ROW_ORDER]
SURROUNDINGS = 2  # in cells

Cell = tuple[int, int]  # the positions of the second setting, or 0 if there is none, and of the first


def tuned_settings(kernel: Kernel, machine: Machine) -> dict[str, Parameter]:
    """The machine's first and the kernel's first. Where one has none, the other gives two if it can."""
    of_machine = list(machine.tunable().items())
    of_kernel = list(kernel.tunable().items()) if machine.heeds_settings_of(kernel) else []
    return dict((of_machine[:1] + of_kernel[:1] + of_machine[1:] + of_kernel[1:])[:2])


@dataclass(frozen=True, eq=False)
class Steps:
    """One setting's values, in rising order."""

    name: str
    parameter: Parameter
    values: Floats
    log: bool  # they are in equal ratios, and not equally far apart
    smooths: bool  # the last is the simplest, and not the first


def grid_for(sample: Sample, machine: Machine) -> tuple[Steps, ...]:
    """Raises Unavailable."""
    return tuple(steps_of(name, each, sample) for name, each in tuned_settings(sample.kernel, machine).items())


def steps_of(name: str, parameter: Parameter, sample: Sample) -> Steps:
    tuning = parameter.tuning
    assert tuning
    with np.errstate(all="ignore"):
        size = _size_of(tuning.unit, sample)
    low, high = (size * end for end in tuning.between or parameter.slider)
    if not parameter.limits[0] <= low < high <= parameter.limits[1]:
        raise Unavailable(Obstacle.SPREAD_OUT_OF_RANGE)
    log = parameter.log or (tuning.between is not None and not parameter.whole)
    values = np.geomspace(low, high, SIDE) if log else np.linspace(low, high, SIDE)
    # To three figures, so that the setting that is printed is the very one that was tried.
    rounded = values.round() if parameter.whole else [float(f"{value:.3g}") for value in values]
    return Steps(name, parameter, np.unique(rounded), log, tuning.smooths)


def _size_of(unit: Unit, sample: Sample) -> float:
    if unit == Unit.NONE:
        return 1.0
    if unit == Unit.TARGET:
        return float(sample.targets.std()) if np.ptp(sample.targets) else 1.0
    points = sample.scaled
    if (points == points[0]).all():
        raise Unavailable(Obstacle.ONE_PLACE)
    if unit == Unit.SPREAD:
        return math.sqrt(points.var(axis=0).sum())
    return float(1 / (points**2).sum(axis=1).mean())


def by_folds(quantity: str) -> bool:
    return quantity == CV_ERROR or quantity not in ESTIMATES


def mappable(machine: Machine) -> list[str]:
    """The first is the default. The radius–margin bound needs a hard margin, which no cell has."""
    estimates = [name for name in estimates_for(machine) if name != "radius_margin_bound"]
    return sorted([*estimates, *score_names(machine.task)], key=lambda name: not by_folds(name))


@dataclass(frozen=True, eq=False)
class Map:
    """A column for each value of the first setting, and a row for each of the second, or else just one."""

    quantity: str
    grid: tuple[Steps, ...]
    scores: Mapping[Cell, Score | None] = field(default_factory=dict)  # of the cells that are done

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.grid[1].values) if len(self.grid) > 1 else 1, len(self.grid[0].values)

    @cached_property
    def done(self) -> Bools:
        return np.array([cell in self.scores for cell in np.ndindex(self.shape)]).reshape(self.shape)

    @cached_property
    def values(self) -> Floats:
        """NaN where there is none."""
        values = np.full(self.shape, np.nan)
        for cell, score in self.scores.items():
            values[cell] = score.value if score else np.nan
        return values

    @property
    def sign(self) -> int:
        """What a value is multiplied by to make less of it better."""
        return 1 if self.quantity in ESTIMATES or self.quantity in LOWER_IS_BETTER else -1

    @cached_property
    def best(self) -> Cell | None:
        """Among equals, the one with the best surroundings: a plateau's edge is a fragile choice."""
        losses, known = self.sign * self.values, ~np.isnan(self.values)
        if not known.any():
            return None
        lowest, middle = np.argwhere(losses == losses[known].min()), np.array([self.shape]) // 2
        nearness = np.exp(-_squared_distances(lowest, np.argwhere(known)) / (2 * SURROUNDINGS**2))
        surroundings = nearness @ (losses[known] - losses[known].max())  # whatever is off the map counts as the worst
        row, column = lowest[np.lexsort((_squared_distances(lowest, middle)[:, 0], surroundings))[0]]
        return int(row), int(column)

    @cached_property
    def limit(self) -> float | None:
        """The value that is one standard error worse than the best."""
        score = self.scores[self.best] if self.best else None
        error = score.standard_error if score else None
        return None if score is None or error is None else score.value + self.sign * error

    @cached_property
    def near_best(self) -> list[Cell]:
        """The cells within one standard error of the best."""
        if self.limit is None:
            return []
        # With mistakes in one fold alone, the limit is exactly a count of mistakes, but for rounding.
        within = self.sign * (self.values - self.limit) <= 1e-11 * abs(self.limit)
        return [(row, column) for row, column in np.argwhere(within).tolist()]

    @cached_property
    def simplest(self) -> Cell | None:
        """Of `near_best`: by the second setting, which is the kernel's if both parts have one, then by the first."""

        def complexity(cell: Cell) -> list[int]:
            return [-place if steps.smooths else place for steps, place in self._places(cell)][::-1]

        return min(self.near_best, key=complexity, default=None)

    @property
    def on_edge(self) -> list[Steps]:
        """The settings whose best value is the first or the last that was tried, though they can go further."""
        places = self._places(self.best) if self.best else []
        ends = ((steps, steps.values[at]) for steps, at in places if at in (0, len(steps.values) - 1))
        return [steps for steps, value in ends if value not in steps.parameter.limits]

    def _places(self, cell: Cell) -> list[tuple[Steps, int]]:
        return list(zip(self.grid, cell[::-1], strict=False))

    def setting(self, cell: Cell) -> dict[str, float]:
        return {steps.name: steps.parameter.checked(steps.name, steps.values[at]) for steps, at in self._places(cell)}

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
        self,
        sample: Sample,
        machine: Machine,
        quantity: str = CV_ERROR,
        test: tuple[Floats, Floats] | None = None,
        held_out: dict[Cell, Predictions | None] | None = None,
    ) -> None:
        """For a model with a setting to tune, whose present value plays no part. Raises Unavailable.

        `test` is points and targets. `held_out` keeps the folds' predictions: searches that differ only in their
        quantity can share it, and so their fits."""
        self._sample, self._machine, self._test = sample, machine, test if test and len(test[1]) else None
        self._held_out = {} if held_out is None else held_out
        sizes = np.unique(sample.targets, return_counts=True)[1]
        if machine.has(Capability.CLASSES) and np.count_nonzero(sizes > 1) < 2:
            raise Unavailable(Obstacle.TOO_FEW_TO_TUNE)
        if len(sample.targets) < 2:
            raise Unavailable(Obstacle.TOO_FEW_FOR_FOLDS)
        if sample.groups is not None and not sample.groups.any():
            raise Unavailable(Obstacle.ONE_GROUP)
        if len(sample.targets) > MAX_POINTS:
            raise Unavailable(Obstacle.TOO_LARGE_TO_FIT)
        if quantity == TEST_ERROR and self._test is None:
            raise Unavailable(Obstacle.NO_TEST_POINTS)
        self.map = Map(quantity, grid_for(sample, machine))
        self.witness: Outcome | None = None  # if no cell has a value, the fit at the middle one, which may say why

    def run(self) -> Map:
        rows, columns = self.map.shape
        # Along a row C rises, because each fit goes on from the one before.
        coarse = [(row, COARSE) for row in COARSE]
        lines = [[(row, at) for at in wanted if at < columns] for row, wanted in coarse + FINE if row < rows]
        if by_folds(self.map.quantity):
            for cell in sorted(self._held_out.keys() - self.map.scores.keys()):
                self._note(cell, self.cross_validated(cell, self.map.quantity))
        planned, tasks = set(self.map.scores), []
        for line in lines:
            if cells := {cell: self._problem_at(cell) for cell in line if cell not in planned}:
                tasks.append((cells, self.map.quantity, self._test))
                planned.update(cells)
        with as_substep(lambda: len(self.map.scores) / (rows * columns)):
            for _, (cell, found) in in_parallel(_along_a_row, tasks):
                if by_folds(self.map.quantity):
                    self._held_out[cell] = found
                    found = self.cross_validated(cell, self.map.quantity)
                self._note(cell, found)
        if self.map.best is None and self.witness is None:
            with as_substep():
                self.witness = train_on(*self._problem_at((rows // 2, columns // 2)))
        return self.map

    def cross_validated(self, cell: Cell, quantity: str) -> Score | None:
        """Any quantity that is `by_folds`, at any cell."""
        if cell not in self._held_out:
            self._held_out[cell] = cross_validated(*self._problem_at(cell))
        predictions = self._held_out[cell]
        return over_folds(quantity, self._sample.task, predictions) if predictions else None

    def _problem_at(self, cell: Cell) -> tuple[Sample, Machine]:
        kernel, machine = self._sample.kernel, self._machine
        for name, value in self.map.setting(cell).items():
            kernel, machine = kernel.with_setting(name, value), machine.with_setting(name, value)
        return replace(self._sample, kernel=kernel), machine

    def _note(self, cell: Cell, score: Score | None) -> None:
        self.map = replace(self.map, scores={**self.map.scores, cell: score})


def _along_a_row(
    cells: dict[Cell, tuple[Sample, Machine]], quantity: str, test: tuple[Floats, Floats] | None
) -> Iterator[tuple[Cell, Any]]:
    """Each cell with its folds' predictions, or else its score."""
    fits: _Fits | None = None
    for cell, (sample, machine) in cells.items():
        if fits is None or fits.sample.kernel != sample.kernel:
            fits = _Fits(replace(sample), machine)  # a copy, so that what it works out goes with it
        yield (
            cell,
            fits.validation.predictions(machine) if by_folds(quantity) else fits.estimate(machine, quantity, test),
        )


class _Fits:
    """With one kernel, each going on from the last."""

    def __init__(self, sample: Sample, machine: Machine) -> None:
        self.sample, self._machine = sample, machine
        self._model: Model | None = None

    @cached_property
    def validation(self) -> CrossValidation:
        return CrossValidation(self.sample, self._machine)

    def estimate(self, machine: Machine, name: str, test: tuple[Floats, Floats] | None) -> Score | None:
        outcome = train_on(self.sample, machine, self._model)
        model = self._model = outcome.model
        # An error can be counted for any model, but the other estimates rest on an optimum.
        if model is None or not (outcome.comparable if name in ("training_error", TEST_ERROR) else outcome.sound):
            return None
        value = Generalisation(model, model.error_on(*test) if test else None).estimates([name])[name].value
        return None if value is None or np.isnan(value) else Score(value)


def _squared_distances(cells: Ints, others: Ints) -> Ints:
    return np.asarray(((cells[:, None] - others) ** 2).sum(axis=2))
