"""The solver from end to end: start, exact finish, certificate."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import EPS, Floats, largest
from svmviz.learning.kernels import Linear
from svmviz.learning.kernels.standard import FEW_AXES
from svmviz.learning.solver.certificate import certify
from svmviz.learning.solver.exact.active_set import SUSPECT
from svmviz.learning.solver.exact.block_steps import block_steps
from svmviz.learning.solver.exact.finish import MAX_FREE, finish
from svmviz.learning.solver.gram.gram import MAX_KEPT_ENTRIES, FeatureGram, Gram, MatrixGram, ProductGram
from svmviz.learning.solver.problem import TOLERANCE, Method, Problem, Solution, Unbounded, WarmStart
from svmviz.learning.solver.start.cold import ALWAYS_CVXOPT, ALWAYS_DENSE, cold_start, is_drawing
from svmviz.learning.solver.start.pivoting import pivoted
from svmviz.learning.solver.start.smo import near_optimum

# With more free variables than this, block steps are quicker than single ones.
MANY_FREE = 150
MAX_BLOCK_ROUNDS = 200
# A step on explicit features costs the cube of their number. With more than this, one on K is tried first.
FEW_FEATURES = 24
# K is held whole for up to this many points, in 128 MB.
MAX_HELD = 4000
# With more points, SMO is the quicker start unless most of them are free.
MAX_PIVOTED = 1200
# With so few variables, single steps from 0 are quicker than any start.
FEW_VARIABLES = 30
# Of the points: with fewer features than this share, K's rank is too low for pivoting or SMO.
LOW_RANK = 1 / 6


def solve(
    problem: Problem, start: WarmStart | None = None, only_cvxopt: bool = False, one_of_many: bool = False
) -> Solution:
    """Go on from `start` if there is one. A cold start takes over if that stalls or fails its certificate.

    `one_of_many` says that a small problem is no drawing, so that cvxopt need not start it.
    Raises Unbounded if the weights grow without end.
    """
    count = len(problem.target)
    if start is not None and not only_cvxopt:
        # About as many steps as a cold fit would cost.
        solution = _finished_quickly(problem, start, 300 + count // 2)
        if solution.certificate.holds:
            return solution
    may_skip_cvxopt = not only_cvxopt and (one_of_many or not is_drawing(problem.gram))
    if may_skip_cvxopt and _suits_matrix(problem) and (held := _with_matrix(problem)):
        return held
    method, coefficients = cold_start(problem, only_cvxopt)
    # cvxopt leaves more variables free than K has rank, which single steps cope with best.
    many = MAX_FREE if method == Method.CVXOPT and not problem.ridge else MANY_FREE
    return replace(_finished_quickly(problem, WarmStart(coefficients), 2000 + 10 * count, many), method=method)


def finished_from_smo(problem: Problem, near: Floats) -> Solution:
    solution = solve(problem, WarmStart(near), one_of_many=True)
    return replace(solution, method=Method.SMO) if solution.method == Method.WARM else solution


def _features(problem: Problem) -> Floats | None:
    """Of each point."""
    if not isinstance(gram := problem.gram, FeatureGram):
        return None
    return gram.features if problem.origin_is_free else gram.uncentred


def _finished_quickly(problem: Problem, start: WarmStart, max_steps: int, many: int = MANY_FREE) -> Solution:
    """Wide features are finished on their K, and on themselves only where that has lost too many digits."""
    features = _features(problem)
    if features is not None and features.shape[1] > (len(features) / 2 if problem.ridge else FEW_FEATURES):
        with suppress(Unbounded):  # only the features can prove that
            near = finished(replace(problem, gram=ProductGram(Linear(), features)), start, max_steps, many)
            if _is_exact(solution := _carried_back(problem, near)):
                return solution
            start = WarmStart(near.coefficients)
    return finished(problem, start, max_steps, many)


def _suits_matrix(problem: Problem) -> bool:
    gram, features, points = problem.gram, _features(problem), len(problem.gram.points)
    if problem.second is not None or points > MAX_HELD:
        return False
    if features is not None:
        return (
            len(problem.target) <= FEW_VARIABLES or features.shape[1] >= (0.5 if problem.ridge else LOW_RANK) * points
        )
    if gram.points.shape[1] <= FEW_AXES:  # k is cheap, and mostly 0 or of low rank, which the other ways make use of
        return points <= ALWAYS_CVXOPT
    return points <= MAX_PIVOTED or (gram.kernel.has_coordinates and not problem.ridge)


def _with_matrix(problem: Problem) -> Solution | None:
    """A cold fit on K held whole. None if that does not reach the optimum."""
    gram, features, count = problem.gram, _features(problem), len(problem.target)
    points, is_tiny = len(gram.points), count <= FEW_VARIABLES
    held = MatrixGram.of(gram if features is None else Gram(Linear(), features))
    inner = replace(problem, gram=held)
    width = (gram.points if features is None else features).shape[1]
    try:
        may_pivot = width > FEW_AXES if is_tiny else points <= MAX_PIVOTED or width >= LOW_RANK * points
        if may_pivot and (found := pivoted(inner, held.matrix)):
            method, start = Method.NEWTON, found
            if _is_exact(solution := _carried_back(problem, certify(inner, found))) and not _has_suspects(solution):
                return replace(solution, method=method)
        elif is_tiny:
            method, start = Method.ACTIVE_SET, WarmStart(np.zeros(count))
        elif (width > FEW_AXES or points <= ALWAYS_DENSE) if features is None else 2 * width > points:
            method, start = Method.SMO, WarmStart(near_optimum(inner))
        else:
            return None
        solution = _carried_back(problem, finished(inner, start, 100 + 2 * count))
    except Unbounded:
        return None
    return replace(solution, method=method) if _is_exact(solution) else None


def _has_suspects(solution: Solution) -> bool:
    """True if a weight is so near its bound that it may belong on it."""
    problem, coefficients = solution.problem, solution.coefficients
    distance = np.minimum(coefficients - problem.lower, problem.upper - coefficients)
    return bool(np.count_nonzero((distance != 0) & (distance < SUSPECT * largest(np.abs(coefficients)))))


def _is_exact(solution: Solution) -> bool:
    return solution.certificate.holds and solution.certificate.violation <= 1e-9 + 64 * solution.noise


def _carried_back(problem: Problem, near: Solution) -> Solution:
    """Certifies an answer that was found on another form of the problem's K."""
    coefficients, gram = near.coefficients, near.problem.gram
    if (features := _features(problem)) is None:
        assert isinstance(gram, MatrixGram)
        free = problem.points_of(problem.free(coefficients))
        if len(free) * len(gram.points) <= MAX_KEPT_ENTRIES:
            problem = replace(problem, gram=replace(problem.gram, kept=gram.rows(free)))
        return certify(problem, _shared_equally(problem, WarmStart(coefficients, near.sums, near.noise)))
    weights = problem.per_point(coefficients) @ features
    sums = problem.combine(features @ weights) + problem.ridge * coefficients
    noise = 4 * EPS * float(np.abs(features).max(axis=0) @ np.abs(weights))
    return certify(problem, _shared_equally(problem, WarmStart(coefficients, sums, noise, weights)))


def finished(problem: Problem, start: WarmStart, max_steps: int, many: int = MANY_FREE) -> Solution:
    """By block steps if more than `many` variables are free, and by single steps for whatever is left to do."""
    # Only a ridge lets a variable be free at 0.
    may_be_many = problem.ridge or np.count_nonzero(start.coefficients) > many
    on_kernel = problem.features is None and problem.second is None
    if may_be_many and on_kernel and len(problem.free(start.coefficients)) > many:
        start = block_steps(problem, start, MAX_BLOCK_ROUNDS)
        solution = certify(problem, _shared_equally(problem, start))
        if _is_exact(solution):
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
    weighted = places * np.sqrt(np.arange(2, 2 + places.shape[1]))
    if len(set(weighted.cumsum(axis=1)[:, -1].tolist())) == len(tied):  # equal points have equal sums
        return start
    keys = np.column_stack([places + 0.0, problem.target[tied], problem.upper[tied]])
    _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    # Averaging differences from the first keeps a group that is all on one bound exactly there.
    reference = coefficients[tied[first]][group]
    shared = coefficients.copy()
    shared[tied] = reference + (np.bincount(group, coefficients[tied] - reference) / np.bincount(group))[group]
    return replace(start, coefficients=shared)
