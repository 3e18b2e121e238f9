"""Newton's method on which variables are on their bounds, for a K of high rank that is held whole.

Each step guesses every variable's place from its gradient, and solves for the free ones. A ridge steadies the first
steps, and shrinks as the guesses settle. It need not converge, and is then soon given up."""

import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import Floats
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.problem import Problem, WarmStart

MAX_STEPS = 24
# As shares of K's spread.
FIRST_RIDGE, JITTER = 1.0, 1e-13
SHRINKING = 0.3
SETTLING = 0.1  # the share of variables that may change places while the ridge shrinks


def pivoted(problem: Problem, matrix: Floats) -> WarmStart | None:
    """The optimum, or None if the guesses do not settle. `matrix` is the points' K."""
    count, lower, upper = len(problem.target), problem.lower, problem.upper
    spread = float(matrix.diagonal().mean() - (0 if problem.total is None else matrix[:: len(matrix) // 16 + 1].mean()))
    coefficients = problem.clipped(np.full(count, (problem.total or 0) / count))
    is_bounded = np.isfinite(lower).any() or np.isfinite(upper).any()
    ridge = spread * FIRST_RIDGE if is_bounded else 0.0
    gradient, bias, before, fewest = problem.times(coefficients) - problem.target, 0.0, None, count
    for _ in range(MAX_STEPS):
        checkpoint()
        wanted = coefficients - (gradient + bias) / (spread + problem.ridge + ridge)
        places = (wanted >= upper).astype(np.int8) - (wanted <= lower)
        if before is not None:
            changes = int(np.count_nonzero(places != before))
            if not changes and not ridge:
                return WarmStart(coefficients, problem.times(coefficients), problem.noise(coefficients))
            if changes > 3 * fewest + 10:
                return None
            ridge = ridge if changes >= SETTLING * count else ridge * SHRINKING if changes else 0.0
            fewest = min(fewest, max(changes, count // 50))
        before, free = places, (places == 0).nonzero()[0]
        if not len(free):  # the one that is nearest to leaving its bound sets the bias
            free = np.maximum(wanted - upper, lower - wanted).argmin(axis=0, keepdims=True)
        change = problem.clipped(wanted) - coefficients
        change[free] = 0
        coefficients = np.where(change == 0, coefficients, problem.clipped(wanted))
        gradient = gradient + problem.times(change)
        block, sides = problem.block(free), np.ones((2, len(free)))
        block.flat[:: len(free) + 1] += ridge + JITTER * spread
        sides[0] = -gradient[free]
        _, answers, singular = lapack.dposv(block.T, sides.T, lower=1, overwrite_a=1, overwrite_b=1)
        if singular:
            return None
        step, response = answers.T
        if problem.total is not None:
            bias = float(step.sum() + coefficients.sum() - problem.total) / float(response.sum())
        change = np.zeros(count)
        change[free] = step - bias * response
        coefficients, gradient = coefficients + change, gradient + problem.times(change)
    return None
