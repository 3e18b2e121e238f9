"""Newton's method on the primal, which moves any number of variables on and off their bounds at once.

It needs all of K and a finite box, and what it returns is only ever a start.
"""

import numpy as np

from svmviz.learning.arrays import Floats, largest
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.gram.gram import Gram
from svmviz.learning.solver.problem import Problem, WarmStart
from svmviz.learning.solver.sequence.shared_gram import BlockSolver, SharedGram
from svmviz.learning.solver.start.smo import BATCH, FINE, Smo

MAX_STEPS = 25
# The hinge's kink is rounded over about this range of f.
SMOOTHING = 0.03
STEP_LENGTHS = np.array([0, 1 / 64, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1])
# Pivoting is the quicker once a step changes less than this share of the free set.
SETTLED = 0.15
# SMO repays its cost with this many free points, if on average the k of each with them all sums to CROWDED.
MIN_THINNED = 20
CROWDED = 10
SMO_STEPS_PER_FREE = 3
# Beyond this C, SMO converges too slowly to help.
MAX_THINNED_PENALTY = 100


def smoothed(problem: Problem, gram: SharedGram, centre: Floats, start: WarmStart, bias: float) -> WarmStart:
    """Near the optimum once ½·ridge·‖c − centre‖² is added, which keeps every system solvable however smooth K is."""
    assert start.sums is not None
    ridge = SMOOTHING / largest(np.abs(centre))
    target, solver = problem.target + ridge * centre, BlockSolver(gram, ridge)
    goal, goal_sums = point, sums = start.coefficients, start.sums
    for _ in range(MAX_STEPS):
        checkpoint()
        wanted = (target - sums - bias) / ridge
        previous, goal = goal, problem.clipped(wanted)
        is_free = goal == wanted
        free = is_free.nonzero()[0]
        if not len(free):
            free = np.abs(goal - wanted).argmin(axis=0, keepdims=True)
        goal_sums = goal_sums + gram.times(goal - previous)
        if not (answer := solver.onto_margin(free, (target - goal_sums - ridge * goal)[free], goal.sum())):
            break
        step, goal_bias = answer
        goal[free] += step
        goal_sums += gram.whole.combined(gram.indices[free], step)[gram.indices]

        sums_change = goal_sums - sums
        change = sums_change + (goal_bias - bias)
        unclipped = wanted - np.multiply.outer(STEP_LENGTHS / ridge, change)
        along = problem.clipped(unclipped)
        # A point that crosses the margin from one bound to the other counts too.
        changed = np.where(is_free, along[-1] != unclipped[-1], along[-1] != along[0])
        if np.count_nonzero(changed) < SETTLED * len(free):
            break
        slopes = sums_change @ point + STEP_LENGTHS * (sums_change @ (goal - point)) - along @ change
        length = float(np.interp(0, slopes, STEP_LENGTHS)) or 1.0
        point, sums = point + length * (goal - point), sums + length * sums_change
        bias += length * (goal_bias - bias)
    near = problem.clipped(goal)
    return WarmStart(near, goal_sums + gram.times(near - goal))


def thinned(problem: Problem, gram: SharedGram, start: WarmStart) -> WarmStart:
    """After some steps of SMO near the margin, which gather the weight that the ridge has spread over alike points."""
    assert start.sums is not None
    is_free = (start.coefficients > problem.lower) & (start.coefficients < problem.upper)
    free_count = np.count_nonzero(is_free)
    if free_count < MIN_THINNED or largest(problem.upper) > MAX_THINNED_PENALTY:
        return start
    if gram.times(is_free.astype(float))[is_free].mean() < CROWDED:
        return start
    asked = problem.target - start.sums
    near = (is_free | (np.abs(asked - asked[is_free].mean()) < SMOOTHING)).nonzero()[0]
    current, lower, upper = start.coefficients[near], problem.lower[near], problem.upper[near]
    # SMO is given the change to find, because from 0 it needs no rows of K for its gradient.
    part = Problem(Gram(gram.kernel, gram.points[near]), asked[near], lower - current, upper - current)
    search = Smo(part, np.zeros(len(near)), np.float32)
    for _ in range(0, SMO_STEPS_PER_FREE * free_count, BATCH):
        if search.run(BATCH) <= FINE:
            break
    change, coefficients = search.coefficients, start.coefficients.copy()
    inside = np.clip(current + change, lower, upper)
    coefficients[near] = np.where(change == part.lower, lower, np.where(change == part.upper, upper, inside))
    return WarmStart(coefficients, start.sums + gram.times(coefficients - start.coefficients))
