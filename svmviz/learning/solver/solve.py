"""The solver from end to end: start, exact finish, certificate."""

from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import largest
from svmviz.learning.solver.certificate import certify
from svmviz.learning.solver.exact.block_steps import block_steps
from svmviz.learning.solver.exact.finish import MAX_FREE, finish
from svmviz.learning.solver.problem import TOLERANCE, Method, Problem, Solution, WarmStart
from svmviz.learning.solver.start.cold import cold_start

# With more free variables than this, block steps are quicker than single ones.
MANY_FREE = 150
MAX_BLOCK_ROUNDS = 200


def solve(problem: Problem, start: WarmStart | None = None, only_cvxopt: bool = False) -> Solution:
    """Go on from `start` if there is one. A cold start takes over if that stalls or fails its certificate.

    Raises Unbounded if the weights grow without end.
    """
    count = len(problem.target)
    if start is not None and not only_cvxopt:
        # About as many steps as a cold fit would cost.
        solution = finished(problem, start, 300 + count // 2)
        if solution.certificate.holds:
            return solution
    method, coefficients = cold_start(problem, only_cvxopt)
    # cvxopt leaves more variables free than K has rank, which single steps cope with best.
    many = MAX_FREE if method == Method.CVXOPT and not problem.ridge else MANY_FREE
    return replace(finished(problem, WarmStart(coefficients), 2000 + 10 * count, many), method=method)


def finished(problem: Problem, start: WarmStart, max_steps: int, many: int = MANY_FREE) -> Solution:
    """By block steps if more than `many` variables are free, and by single steps for whatever is left to do."""
    # Only a ridge lets a variable be free at 0.
    may_be_many = problem.ridge or np.count_nonzero(start.coefficients) > many
    on_kernel = problem.features is None and problem.second is None
    if may_be_many and on_kernel and len(problem.free(start.coefficients)) > many:
        start = block_steps(problem, start, MAX_BLOCK_ROUNDS)
        solution = certify(problem, _shared_equally(problem, start))
        if solution.certificate.holds and solution.certificate.violation <= 1e-9 + 64 * solution.noise:
            return solution
    elif start.held:
        start = replace(start, held=None)
    return certify(problem, _shared_equally(problem, finish(problem, start, max_steps)))


def _shared_equally(problem: Problem, start: WarmStart) -> WarmStart:
    """Coincident points of one class can split their weight in any way; the even split is the one shown."""
    assert start.sums is not None
    coefficients, gradient = start.coefficients, start.sums - problem.target
    # Only points on the margin can differ from their twins.
    on_margin = 0.0 if problem.total is None else largest(np.where(coefficients > problem.lower, gradient, -np.inf))
    tied = (np.abs(gradient - on_margin) <= 2 * TOLERANCE).nonzero()[0]
    if len(tied) < 2 or problem.ridge:  # a ridge has made the split unique
        return start
    ends = (
        [tied] if problem.first is None else [end[tied] for end in (problem.first, problem.second) if end is not None]
    )
    places = problem.gram.points[ends[0]] if len(ends) == 1 else np.hstack([problem.gram.points[end] for end in ends])
    if len(set(places.cumsum(axis=1)[:, -1].tolist())) == len(tied):  # equal points have equal sums
        return start
    keys = np.column_stack([places + 0.0, problem.target[tied], problem.upper[tied]])
    _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    # Averaging differences from the first keeps a group that is all on one bound exactly there.
    reference = coefficients[tied[first]][group]
    shared = coefficients.copy()
    shared[tied] = reference + (np.bincount(group, coefficients[tied] - reference) / np.bincount(group))[group]
    return replace(start, coefficients=shared)
