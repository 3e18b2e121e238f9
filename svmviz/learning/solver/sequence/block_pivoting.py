"""The method of `exact.block_steps` on a K that is held whole, where a step needs no kernel values worked out."""

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, smallest
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.problem import Problem, WarmStart, negligible
from svmviz.learning.solver.sequence.shared_gram import BlockSolver, SharedGram

MAX_ROUNDS = 60
# Points with a larger kernel value can do each other's work, so only one of them is moved at a time.
ALIKE_ENTERING, ALIKE_LEAVING = 0.75, 0.55
# Added to a block's diagonal, so that more points can be free than K has rank. The next step undoes it.
JITTER = 1e-13


def pivoted(problem: Problem, gram: SharedGram, start: WarmStart) -> Floats | None:
    """Drop members that meet a bound and take in violators, several at a time. None if that does not settle."""
    assert start.sums is not None
    lower, upper, solver = problem.lower, problem.upper, BlockSolver(gram, JITTER)
    coefficients, residuals = start.coefficients, start.sums - problem.target
    free = problem.free(coefficients)
    for _ in range(MAX_ROUNDS):
        if not len(free):
            before, coefficients = coefficients, problem.balanced(coefficients, residuals + problem.target)
            residuals += gram.times(coefficients - before)
            free = problem.free(coefficients)
            if not len(free):  # any point will do to set a bias by
                free = np.abs(residuals).argmin(axis=0, keepdims=True)
        if not (optimum := _optimise(problem, solver, coefficients, free, residuals)):
            return None
        before, (coefficients, free, rise) = coefficients, optimum
        residuals += gram.times(coefficients - before) + rise
        sizes, noise = np.abs(residuals), negligible(problem.noise(coefficients))
        violates = (sizes > noise) & (coefficients != np.where(residuals > 0, lower, upper))
        if not violates.any():
            return coefficients
        if len(free):
            violates[free] = False
            violators = violates.nonzero()[0]
            entering = violators[_foremost(gram, violators, sizes[violators], ALIKE_ENTERING)]
            free = np.sort(np.concatenate([free, entering]))
    return None


def _optimise(
    problem: Problem, solver: BlockSolver, coefficients: Floats, free: Ints, residuals: Floats
) -> tuple[Floats, Ints, float] | None:
    """The optimum of the free variables, those of them that no bound has stopped, and the rise in the bias."""
    gram, coefficients, shortfall, rise = solver.gram, coefficients.copy(), -residuals[free], 0.0
    while len(free):
        checkpoint()
        if not (answer := solver.onto_margin(free, shortfall, coefficients.sum())):
            return None
        step, rise = answer
        current, lower, upper = coefficients[free], problem.lower[free], problem.upper[free]
        goal = current + step
        allowed = _clipped(goal, lower, upper)
        stopped = (allowed != goal).nonzero()[0]
        if not len(stopped):
            coefficients[free] = goal
            break
        lengths = (allowed - current)[stopped] / step[stopped]
        length, leaving = smallest(lengths), stopped[_foremost(gram, free[stopped], -lengths, ALIKE_LEAVING)]
        moved = _clipped(current + length * step, lower, upper)
        jumps = (allowed - moved)[leaving]
        moved[leaving] = allowed[leaving]
        coefficients[free] = moved
        # Until the last step, the sums are needed only where the variables are free.
        stays = np.ones(len(free), dtype=bool)
        stays[leaving] = False
        gone, free = free[leaving], free[stays]
        shortfall = (1 - length) * shortfall[stays] + length * rise - jumps @ gram.between(gone, free)
    return coefficients, free, rise


def _foremost(gram: SharedGram, members: Ints, urgency: Floats, alike: float) -> Bools:
    """Those with no more urgent point like them."""
    if len(members) < 2:
        return np.ones(len(members), dtype=bool)
    return np.asarray(~((gram.block(members) > alike) & (urgency > urgency[:, None])).any(axis=1))


def _clipped(values: Floats, lower: Floats, upper: Floats) -> Floats:
    return np.minimum(np.maximum(values, lower), upper)  # np.clip takes longer to start than this takes to run
