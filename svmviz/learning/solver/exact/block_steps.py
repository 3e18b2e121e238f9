"""An active-set method for many free variables. Each Newton step solves for all of them, and moves many on and off
their bounds. The factorisation outlives the fit, so a drag costs a few triangular solves."""

import math

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, largest
from svmviz.learning.functions import kernel_sum
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.exact.active_set import SUSPECT
from svmviz.learning.solver.exact.finish import MAX_DRIFT
from svmviz.learning.solver.gram.factors import Singular, factorised
from svmviz.learning.solver.gram.held import HeldGram
from svmviz.learning.solver.problem import Problem, WarmStart, negligible

# Added to a block's diagonal, as a share of it, so that coincident points can both be free. The next step undoes it.
JITTER = 1e-12
# Points with a larger cosine in feature space can do each other's work, so only one of them is moved at a time.
ALIKE = 0.5
MAX_COMPARED = 1500
# A ridge keeps every block well conditioned, so for this many rounds alike points move together.
BOLD_ROUNDS = 30


def block_steps(problem: Problem, start: WarmStart, max_rounds: int) -> WarmStart:
    """The optimum, or the point reached after `max_rounds` of taking in violators."""
    iterate = _Iterate(problem, start)
    is_free = (start.coefficients > problem.lower) & (start.coefficients < problem.upper)
    tried_on_bound = False
    for rounds in range(max_rounds):
        bold = problem.ridge > 0 and rounds < BOLD_ROUNDS
        try:
            free = iterate.optimise(is_free.nonzero()[0], bold)
        except Singular:
            break
        is_free = np.zeros_like(is_free)
        is_free[free] = True
        coefficients, residuals = iterate.coefficients, iterate.residuals()
        sizes, noise = np.abs(residuals), negligible(iterate.noise)
        pressed = coefficients == np.where(residuals > 0, problem.lower, problem.upper)
        violators = (~is_free & ~pressed & (sizes > noise)).nonzero()[0]
        if len(violators):
            is_free[violators if bold else violators[_foremost(problem, violators, sizes[violators])]] = True
        elif largest(sizes[free]) <= max(noise, 1e-10):
            # A point can lie on the margin with no weight, which rounding turns into 1e-17.
            below, above = coefficients - problem.lower, problem.upper - coefficients
            suspects = is_free & (np.minimum(below, above) < SUSPECT * largest(np.abs(coefficients)))
            if tried_on_bound or not np.count_nonzero(suspects):
                break
            iterate.move_to(np.where(suspects, np.where(below < above, problem.lower, problem.upper), coefficients))
            is_free, tried_on_bound = is_free & ~suspects, True
    return iterate.warm_start()


class _Iterate:
    def __init__(self, problem: Problem, start: WarmStart) -> None:
        self._problem, self._held = problem, start.held or HeldGram(problem.gram)
        self.coefficients, self._bias = start.coefficients, 0.0
        if start.sums is None:
            self._refresh()
        else:
            self._sums, self.noise = start.sums, start.noise

    def _refresh(self) -> None:
        # Only the free variables' rows are worth holding.
        problem, varying = self._problem, np.zeros(len(self.coefficients))
        free = problem.free(self.coefficients)
        varying[free] = self.coefficients[free]
        self._sums = problem.times(varying, self._held) + problem.times(self.coefficients - varying)
        self.noise = self._problem.noise(self.coefficients)

    def warm_start(self) -> WarmStart:
        if self.noise > MAX_DRIFT * self._problem.noise(self.coefficients):
            self._refresh()
        return WarmStart(self.coefficients, self._sums, self.noise, held=self._held)

    def residuals(self) -> Floats:
        return self._sums - self._problem.target + self._bias

    def move_to(self, coefficients: Floats) -> None:
        change, self.coefficients = coefficients - self.coefficients, coefficients
        self._sums = self._sums + self._problem.times(change, self._held)
        self.noise = math.hypot(self.noise, self._problem.noise(change))

    def optimise(self, free: Ints, bold: bool) -> Ints:
        """Step to the optimum of the free variables, dropping those that a bound stops. Returns the rest."""
        problem, coefficients, residuals = self._problem, self.coefficients.copy(), self.residuals()[free]
        while True:
            checkpoint()
            current, lower, upper = coefficients[free], problem.lower[free], problem.upper[free]
            step, rise = self._newton_step(free, residuals, float(coefficients.sum()))
            allowed = np.minimum(np.maximum(current + step, lower), upper)
            stopped = (allowed != current + step).nonzero()[0]
            if not len(stopped):
                break
            lengths = (allowed - current)[stopped] / step[stopped]
            length = float(lengths.min())
            leaving = stopped if bold else stopped[_foremost(problem, free[stopped], -lengths)]
            moved = np.minimum(np.maximum(current + length * step, lower), upper)
            jumps, moved[leaving] = allowed[leaving] - moved[leaving], allowed[leaving]
            coefficients[free], self._bias = moved, self._bias + length * rise
            # Until the last step, the residuals are needed only where the variables are free.
            gone, free = _places(problem, free[leaving]), np.delete(free, leaving)
            residuals = (1 - length) * np.delete(residuals, leaving)
            residuals += kernel_sum(problem.gram.kernel, _places(problem, free), gone, jumps)
        coefficients[free], self._bias = allowed, self._bias + rise
        self.move_to(coefficients)
        return free

    def _newton_step(self, free: Ints, residuals: Floats, total: float) -> tuple[Floats, float]:
        """Solves (K + ridge·I)·step + rise = −residuals, taking Σc from `total` to the problem's. Raises Singular."""
        problem, held = self._problem, self._held
        points, sides = free if problem.first is None else problem.first[free], np.ones((len(free), 2))
        if not len(free) or (problem.first is not None and len(problem.points_of(free)) < len(free)):
            raise Singular
        sides[:, 0], shift = -residuals, problem.ridge + JITTER * problem.gram.largest
        answers = held.factor.solve(held.gram, points, sides) if held.factor and held.factor.shift == shift else None
        if answers is None:
            held.factor = None  # or two would be held at once
            held.factor = factorised(held.gram, held.block, points, shift)
            answers = held.factor.solve(held.gram, points, sides)
        if answers is None or not np.isfinite(answers).all():
            raise Singular
        step, response = answers.T
        rise = 0.0 if problem.total is None else float((step.sum() + total - problem.total) / response.sum())
        return step - rise * response, rise


def _places(problem: Problem, members: Ints) -> Floats:
    return problem.gram.points[members if problem.first is None else problem.first[members]]


def _foremost(problem: Problem, members: Ints, urgency: Floats) -> Ints:
    """The positions of those with no more urgent point like them."""
    order = np.argsort(-urgency, kind="stable")[:MAX_COMPARED]
    if len(order) == 1:
        return order
    points = _places(problem, members[order])
    sizes = np.sqrt(problem.gram.kernel.diagonal(points))
    alike: Bools = problem.gram.kernel.near(points, points) > np.multiply.outer(ALIKE * sizes, sizes)
    return np.asarray(order[alike.argmax(axis=1) >= np.arange(len(order))])
