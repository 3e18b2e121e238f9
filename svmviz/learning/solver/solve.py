"""The solver from end to end: start, exact finish, certificate."""

from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import Floats, largest
from svmviz.learning.solver import interior
from svmviz.learning.solver.certificate import certified
from svmviz.learning.solver.combined import CombinedGram
from svmviz.learning.solver.finish import MAX_FREE, finish, free_variables
from svmviz.learning.solver.gram import FeatureGram, KernelGram
from svmviz.learning.solver.problem import TOLERANCE, Guess, Problem, Solution
from svmviz.learning.solver.sweep import sweep

# Up to these sizes cvxopt gets all of K: at once, and when no low-rank factor will do.
ALWAYS_DENSE = 150
MAX_DENSE = 2500
MAX_FACTOR_ENTRIES = 16_000_000


def solve(problem: Problem, guess: Guess | None = None) -> Solution:
    """Go on from `guess` if there is one. cvxopt takes over if that stalls or fails its certificate.

    Raises Unbounded if there is no optimum.
    """
    count = len(problem.target)
    if guess is not None:
        # About as many steps as a cold fit would cost.
        solution = _finished(problem, guess, 300 + count // 2)
        if solution.certificate.holds:
            return solution
    return _finished(problem, _cold_guess(problem), 2000 + 10 * count)


def _finished(problem: Problem, guess: Guess, max_steps: int) -> Solution:
    def crowded(guess: Guess) -> bool:
        return len(problem.target) > MAX_FREE and len(free_variables(problem, guess.coefficients)) > MAX_FREE

    guess = finish(problem, guess, max_steps)
    if isinstance(problem.gram, KernelGram) and crowded(guess):
        guess = sweep(problem, problem.gram, guess)
        if not crowded(guess):
            guess = finish(problem, guess, max_steps)
    return certified(problem, _shared_equally(problem, guess))


def _cold_guess(problem: Problem) -> Guess:
    gram, count = problem.gram, len(problem.target)
    hessian: interior.Hessian
    if isinstance(gram, CombinedGram):
        return Guess(_cold_combination(problem, gram))
    if isinstance(gram, FeatureGram):
        hessian = interior.LowRank(np.ascontiguousarray(gram.features.T))
    elif count <= ALWAYS_DENSE:
        hessian = interior.Dense(gram.block(np.arange(count)))
    else:
        # An error e in K moves f by about C·e.
        tolerance = float(np.clip(1e-2 / (problem.upper.max() * gram.largest), 1e-11, 3e-3))
        rows, error = interior.pivoted_cholesky(gram, tolerance, min(count // 2, 1000, MAX_FACTOR_ENTRIES // count))
        if error <= max(10 * tolerance, 1e-6):
            hessian = interior.LowRank(rows)
        elif count <= MAX_DENSE:
            hessian = interior.Dense(gram.block(np.arange(count)))
        else:
            del rows
            return sweep(problem, gram, Guess(np.zeros(count)))
    return Guess(interior.approximate(hessian, problem.target, problem.lower, problem.upper))


def _cold_combination(problem: Problem, gram: CombinedGram) -> Floats:
    """cvxopt needs room inside the box, so a last variable that only makes up Σc is set aside."""
    extra = int(gram.first[-1] == len(gram.matrix) - 1)
    own = np.arange(len(problem.target) - extra)
    target, lower, upper = problem.target[own], problem.lower[own], problem.upper[own]
    balanced = not extra or problem.lower[-1] == problem.upper[-1]
    hessian: interior.Hessian
    if gram.ridge or len(own) <= ALWAYS_DENSE:
        hessian = interior.Dense(gram.block(own))
    else:
        factor, order, rank, _ = lapack.dpstrf(gram.matrix, tol=1e-9 * gram.largest)
        columns = np.triu(factor[: max(min(rank, MAX_FACTOR_ENTRIES // len(own)), 1)])[:, np.argsort(order)].T
        hessian = interior.LowRank(np.ascontiguousarray(gram.combine(columns, own).T), centred=balanced)
    # Measured from an even spread of the total, the variables sum to 0.
    even = np.append(np.full(len(own), -problem.lower[-1] / len(own) if extra and balanced else 0.0), [0.0] * extra)
    shift = even[own]
    found = interior.approximate(hessian, target - gram.times(even)[own], lower - shift, upper - shift, balanced)
    found = np.where(found == upper - shift, upper, np.clip(found + shift, lower, upper))
    return np.clip(np.append(found, [-found.sum()] * extra), problem.lower, problem.upper)


def _shared_equally(problem: Problem, guess: Guess) -> Guess:
    """Coincident points of one class can split their weight in any way; the even split is the one shown."""
    assert guess.field is not None
    coefficients, gradient = guess.coefficients, guess.field - problem.target
    # Only points on the margin can differ from their twins.
    level = largest(np.where(coefficients > problem.lower, gradient, -np.inf))
    tied = (np.abs(gradient - level) <= 2 * TOLERANCE).nonzero()[0]
    if len(tied) < 2:
        return guess
    places = problem.gram.points[tied]
    if len(set(places[:, 0].tolist())) == len(tied):
        return guess
    keys = np.column_stack([places + 0.0, problem.target[tied]])
    _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    # Averaging differences from the first keeps a group that is all on one bound exactly there.
    reference = coefficients[tied[first]][group]
    shared = coefficients.copy()
    shared[tied] = reference + (np.bincount(group, coefficients[tied] - reference) / np.bincount(group))[group]
    return replace(guess, coefficients=shared)
