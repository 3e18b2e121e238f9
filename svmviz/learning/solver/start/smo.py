"""Sequential minimal optimisation, choosing pairs by second-order gain as LIBSVM does, unless K is nearly diagonal.

It is the cold start where K has high rank, in single precision, and the search for a stationary point where K is
indefinite. A step takes microseconds, so it is written to make few calls to numpy.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.linalg.blas import get_blas_funcs

from svmviz.learning.arrays import Bools, Floats
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.problem import Problem

MAX_CACHED_BYTES = 150_000_000
STEPS_PER_VARIABLE = 4
BATCH = 64
# Violations of the KKT conditions, in units of f.
COARSE, FINE = 0.05, 1e-4
# Shares of the variables that are wrongly on a bound. With so many almost on the margin, SMO will never sort them out.
FEW, HOPELESS = 0.015, 0.125
PATIENCE = 1000  # steps
LEAST_RIDGE = 5e-3
NEARLY_DIAGONAL = 2e-3
# Added to the gain of a variable that cannot move that way.
BARRED = 1e30


def near_optimum(problem: Problem, start: Floats | None = None, sums: Floats | None = None) -> Floats:
    """Goes on until few variables are wrongly on a bound, which is what the exact finish would spend its time on."""
    count = len(problem.target)
    if np.isinf(problem.upper).any():  # K in single precision is not quite semi-definite, and no bound would stop c
        problem = replace(problem, ridge=max(problem.ridge, LEAST_RIDGE * problem.gram.largest))
    start = problem.balanced(np.zeros(count), np.zeros(count)) if start is None else start
    search = Smo(problem, start, np.float32, sums)
    batch = min(count // 8 + 8, BATCH)
    for steps in range(0, STEPS_PER_VARIABLE * count, batch):
        violation = search.run(batch)
        misplaced = search.misplaced() / count if violation <= COARSE else None
        hopeless = misplaced is not None and misplaced > HOPELESS and steps >= PATIENCE
        if violation <= FINE or hopeless or (misplaced is not None and misplaced <= FEW):
            break
    return search.coefficients


def nu_margin(problem: Problem, nu: float) -> float:
    """Roughly the ν-SVM's ρ, for a box with C = 1. Each class keeps its share of Σα, so a pair is from one class."""
    sides, start = (problem.upper > 0, problem.lower < 0), np.zeros(len(problem.target))
    for sign, side in zip((1, -1), sides, strict=True):
        start[side] = sign * np.clip(nu * len(start) / 2 - np.arange(np.count_nonzero(side)), 0, 1)
    search, biases = Smo(replace(problem, target=0 * start), start, np.float32), [0.0, 0.0]
    for _ in range(STEPS_PER_VARIABLE * len(start) // BATCH + 1):
        violation = 0.0
        for index, side in enumerate(sides):
            search.allow(side)
            violation, biases[index] = max(violation, search.run(BATCH // 2)), search.bias()
        if violation <= COARSE / 10 * (biases[1] - biases[0]):
            break
    return (biases[1] - biases[0]) / 2


class Smo:
    def __init__(
        self, problem: Problem, start: Floats, precision: type[np.floating[Any]], sums: Floats | None = None
    ) -> None:
        gram, self._problem = problem.gram, problem
        self._kernel_row = gram.kernel.rows_of(gram.points, precision)
        self._diagonal = (problem.combine(gram.kernel.diagonal(gram.points)) + problem.ridge).astype(precision)
        # Stands in for a curvature that is not positive, which sends the step to a bound.
        self._least_curvature = 16 * float(np.finfo(precision).eps) * (gram.largest + problem.ridge or 1.0)
        self._rows: dict[int, Any] = {}
        self._reciprocals: dict[int, Any] = {}
        self._values, self._lower, self._upper = start.tolist(), problem.lower.tolist(), problem.upper.tolist()
        self.downhill = (problem.target - (0 if sums is None else sums)).astype(precision)  # minus the gradient
        self._add_multiple = get_blas_funcs("axpy", [self.downhill])
        for index in start.nonzero()[0].tolist() if sums is None else ():
            checkpoint()
            self._add_multiple(self.row(index), self.downhill, len(start), -self._values[index])
        # Where K is nearly diagonal all pairs curve alike, so the most violating one is as good, and cheaper to find.
        some = range(0, len(start), len(start) // 4 + 1)
        self._second_order = (
            np.mean([np.abs(self.row(index)).mean() for index in some]) > NEARLY_DIAGONAL * gram.largest
        )
        self.allow(np.ones(len(start), dtype=bool))

    @property
    def coefficients(self) -> Floats:
        return np.array(self._values)

    def allow(self, movable: Bools) -> None:
        values, problem, precision = self.coefficients, self._problem, self.downhill.dtype
        self._cannot_rise = BARRED * ((values == problem.upper) | ~movable).astype(precision)
        self._cannot_fall = BARRED * ((values == problem.lower) | ~movable).astype(precision)

    def _extremes(self) -> tuple[float, float]:
        """The bias should be at least the first, and at most the second."""
        least, most = (self.downhill - self._cannot_rise).max(), (self.downhill + self._cannot_fall).min()
        return (max(least, 0.0), min(most, 0.0)) if self._problem.total is None else (float(least), float(most))

    def bias(self) -> float:
        free = self.downhill[self._cannot_rise + self._cannot_fall == 0]
        if self._problem.total is None:
            return 0.0
        return float(free.mean()) if len(free) else sum(self._extremes()) / 2

    def misplaced(self) -> int:
        """How many variables on a bound would gain by leaving it."""
        inwards = np.sign(self._cannot_fall - self._cannot_rise)
        return int(np.count_nonzero((self.downhill - self.bias()) * inwards > 0))

    def run(self, steps: int) -> float:
        """Returns the worst violation of the KKT conditions."""
        checkpoint()
        downhill, scratch, values = self.downhill, self.downhill.copy(), self._values
        for _ in range(steps):
            rising = int(np.subtract(downhill, self._cannot_rise, out=scratch).argmax())
            height = scratch.item(rising)
            np.add(downhill, self._cannot_fall, out=scratch)
            if self._problem.total is None:  # so one variable can move alone
                falling = int(scratch.argmin())
                if not max(height, -scratch.item(falling)) > 0:
                    break
                index = rising if height > -scratch.item(falling) else falling
                self._move(index, downhill.item(index) / max(self._diagonal.item(index), self._least_curvature))
                continue
            if self._second_order:
                scratch -= height
                reciprocals = self._reciprocal_lengths(rising)
                falling = int(np.multiply(scratch, reciprocals, out=scratch).argmin())
                step = -scratch.item(falling) * reciprocals.item(falling)
            else:
                falling, diagonal = int(scratch.argmin()), self._diagonal
                curvature = diagonal.item(rising) + diagonal.item(falling) - 2 * self.row(rising).item(falling)
                step = (height - scratch.item(falling)) / max(curvature, self._least_curvature)
            step = min(step, self._upper[rising] - values[rising], values[falling] - self._lower[falling])
            if not step > 0:
                break
            self._move(rising, step)
            self._move(falling, -step)
        least, most = self._extremes()
        return least - most

    def _move(self, index: int, step: float) -> None:
        value, lower, upper = self._values[index], self._lower[index], self._upper[index]
        if step >= upper - value:
            step, self._values[index] = upper - value, upper
            self._cannot_rise[index], self._cannot_fall[index] = BARRED, 0
        elif step <= lower - value:
            step, self._values[index] = lower - value, lower
            self._cannot_rise[index], self._cannot_fall[index] = 0, BARRED
        else:
            self._values[index] = value + step
            if not lower < value < upper:
                self._cannot_rise[index] = self._cannot_fall[index] = 0
        self._add_multiple(self.row(index), self.downhill, len(self._values), -step)

    def row(self, index: int) -> Any:
        if (row := self._rows.get(index)) is None:
            problem = self._problem
            row = problem.combine(self._kernel_row(index if problem.first is None else problem.first[index]))
            if problem.ridge:
                row[index] += problem.ridge
            _remember(self._rows, index, row)
        return row

    def _reciprocal_lengths(self, index: int) -> Any:
        """1/√curvature along each pair with this variable."""
        if (row := self._reciprocals.get(index)) is None:
            row = self._diagonal - 2 * self.row(index)
            row += self._diagonal[index]
            np.reciprocal(np.sqrt(np.maximum(row, self._least_curvature, out=row), out=row), out=row)
            _remember(self._reciprocals, index, row)
        return row


def _remember(cache: dict[int, Any], index: int, row: Any) -> None:
    if len(cache) * row.nbytes > MAX_CACHED_BYTES:
        del cache[next(iter(cache))]
    cache[index] = row
