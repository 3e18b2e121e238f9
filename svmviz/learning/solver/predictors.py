"""Two ways to move many variables on and off their bounds at once, where the active-set method moves one.

Both need all of K and a finite box. Neither is trusted: what they return is only ever a guess.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import Bools, Floats, Ints, largest
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.active_set import SUSPECT
from svmviz.learning.solver.gram import KernelGram
from svmviz.learning.solver.problem import TOLERANCE, Guess, Problem

MAX_NEWTON_STEPS = 25
MAX_PIVOTS = 200
# The hinge's corner is rounded over about this range of f.
ROUNDING = 0.03
STEP_LENGTHS = np.array([0, 1 / 64, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1])
# Points with a larger Gaussian kernel value can do each other's work, so only one of them is moved at a time.
ALIKE = 0.5


@dataclass(frozen=True, eq=False, kw_only=True)
class HeldGram(KernelGram):
    """A Gram matrix that is held whole, because many problems share it."""

    matrix: Floats

    def rows_to_keep(self, free: Ints) -> None:
        return None

    def block(self, members: Ints) -> Floats:
        return self.matrix.take(members, 0).take(members, 1)

    def times(self, vector: Floats) -> Floats:
        used = vector.nonzero()[0]
        return vector[used] @ self.matrix.take(used, 0) if 3 * len(used) < len(vector) else self.matrix @ vector


def smoothed(problem: Problem, gram: HeldGram, centre: Floats, point: Floats, level: float) -> Floats:
    """Near the optimum once ½·ridge·‖c − centre‖² is added, by Newton's method on the primal from `point`.

    The ridge keeps every system solvable, however smooth the kernel is.
    """
    lower, upper = problem.lower, problem.upper
    ridge = ROUNDING / largest(np.abs(centre))
    target, field = problem.target + ridge * centre, gram.times(point)
    goal, goal_field = point, field
    for _ in range(MAX_NEWTON_STEPS):
        checkpoint()
        wanted = (target - field - level) / ridge
        previous, goal = goal, _clipped(wanted, lower, upper)
        free = (goal == wanted).nonzero()[0]
        if not len(free):
            free = np.abs(goal - wanted).argmin(axis=0, keepdims=True)
        goal_field = goal_field + gram.times(goal - previous)
        rows = gram.matrix.take(free, 0)
        block = rows.take(free, 1)
        block.ravel()[:: len(free) + 1] += ridge
        if not (answer := _onto_margin(block, (target - goal_field - ridge * goal)[free], goal.sum())):
            break
        step, goal_level = answer
        goal[free] += step
        goal_field += step @ rows

        field_change = goal_field - field
        change = field_change + (goal_level - level)
        along = _clipped(wanted - np.multiply.outer(STEP_LENGTHS / ridge, change), lower, upper)
        if largest(np.abs(along[-1] - goal)) * ridge < TOLERANCE * ROUNDING:
            break
        slopes = field_change @ point + STEP_LENGTHS * (field_change @ (goal - point)) - along @ change
        length = float(np.interp(0, slopes, STEP_LENGTHS)) or 1.0
        point, field = point + length * (goal - point), field + length * field_change
        level += length * (goal_level - level)
    return _clipped(goal, lower, upper)


def pivoted(problem: Problem, gram: HeldGram, coefficients: Floats) -> Guess | None:
    """Drop members that meet a bound and take in violators, several at a time. None if that does not settle."""
    lower, upper, coefficients = problem.lower, problem.upper, coefficients.copy()
    is_free = (coefficients > lower) & (coefficients < upper)
    gradient = gram.times(coefficients) - problem.target
    for _ in range(MAX_PIVOTS):
        checkpoint()
        free = is_free.nonzero()[0]
        rows = gram.matrix.take(free, 0)
        if not len(free) or not (answer := _onto_margin(rows.take(free, 1), -gradient[free], coefficients.sum())):
            return None
        step, level = answer
        current, low, high = coefficients[free], lower[free], upper[free]
        goal = current + step
        allowed = _clipped(goal, low, high)
        stopped = (allowed != goal).nonzero()[0]
        if len(stopped):
            lengths = (allowed - current)[stopped] / step[stopped]
            leaving = stopped[_foremost(gram, free[stopped], -lengths)]
            goal = _clipped(current + lengths.min() * step, low, high)
            goal[leaving] = allowed[leaving]
            is_free[free[leaving]] = False
        coefficients[free] = goal
        gradient += (goal - current) @ rows
        if len(stopped):
            continue

        residuals = gradient + level
        sizes, settled = np.abs(residuals), is_free | (coefficients == np.where(residuals > 0, lower, upper))
        violators = (~settled & (sizes > 16 * gram.noise(coefficients))).nonzero()[0]
        if not len(violators):
            # Whether a weight this near its bound is on it decides the level, so that is left to the exact finish.
            if np.minimum(goal - low, high - goal).min() < SUSPECT * largest(np.abs(coefficients)):
                return None
            return Guess(coefficients, gram.times(coefficients), gram.noise(coefficients))
        is_free[violators[_foremost(gram, violators, sizes[violators])]] = True
    return None


def _onto_margin(block: Floats, shortfall: Floats, excess: float) -> tuple[Floats, float] | None:
    """The step and level with block·step + level = shortfall and Σstep = −excess. None if `block` is singular."""
    sides = np.ones((2, len(block)))
    sides[0] = shortfall
    _, answers, singular = lapack.dposv(block.T, sides.T, lower=1, overwrite_a=1)
    if singular:
        return None
    step, response = answers.T
    level = (step.sum() + excess) / response.sum()
    return step - level * response, level


def _foremost(gram: HeldGram, members: Ints, urgency: Floats) -> Bools:
    """Those with no more urgent point like them."""
    return np.asarray(~((gram.block(members) > ALIKE) & (urgency > urgency[:, None])).any(axis=1))


def _clipped(values: Floats, lower: Floats, upper: Floats) -> Floats:
    return np.minimum(np.maximum(values, lower), upper)  # np.clip takes longer to start than this takes to run
