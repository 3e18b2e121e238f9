"""The solver from end to end: start, exact finish, certificate."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import EPS, Floats, hashes, largest
from svmviz.learning.kernels import Linear
from svmviz.learning.kernels.standard import FEW_AXES
from svmviz.learning.solver.batch.problem import Batch, Shared
from svmviz.learning.solver.batch.solve import solve_batch
from svmviz.learning.solver.batch.steps import Iterates
from svmviz.learning.solver.certificate import bias_and_violation, certify
from svmviz.learning.solver.exact.active_set import SUSPECT
from svmviz.learning.solver.exact.block_steps import block_steps
from svmviz.learning.solver.exact.finish import MAX_FREE, finish
from svmviz.learning.solver.gram.gram import FeatureGram, ProductGram
from svmviz.learning.solver.gram.matrix import MAX_HELD, FeatureMatrix, MatrixGram
from svmviz.learning.solver.problem import TOLERANCE, Method, Problem, Solution, Unbounded, WarmStart
from svmviz.learning.solver.start.cold import cold_start

# With more free variables than this, block steps are quicker than single ones.
MANY_FREE = 150
MAX_BLOCK_ROUNDS = 200
# A step on explicit features costs the cube of their number. With more than this, one on K is tried first.
FEW_FEATURES = 24
# With so many points to a feature, K's rank is too low for SMO.
POINTS_PER_FEATURE = 5
# On few axes k is cheap, and mostly 0 or of low rank. Past these, the starts that use that are the quicker.
MAX_HELD_ON_FEW_AXES, MOST_C_ON_FEW_AXES = 1500, 30
# A start with more variables wrongly on a bound is no small edit.
FEW_MISPLACED = 8
# Up to this rounding error in K's sums, the explicit features have nothing to add.
NEGLIGIBLE = 1e-10


def solve(
    problem: Problem, start: WarmStart | None = None, only_cvxopt: bool = False, is_table: bool = False
) -> Solution:
    """Go on from `start` if there is one. A cold start takes over if that stalls or fails its certificate.

    Unless it `is_table`, a small problem is started by cvxopt. Raises Unbounded if the weights grow without end.
    """
    count, is_table = len(problem.target), is_table and not only_cvxopt and problem.second is None
    if is_table and _suits_matrix(problem) and (solution := _with_matrix(problem, start)):
        return solution
    if start and is_table and isinstance(problem.gram, FeatureGram) and not problem.ridge:
        # Single steps would take each of the surplus in turn.
        start = None if problem.gram.has_few_features(len(problem.free(start.coefficients)) - MANY_FREE, 2) else start
    if start is not None and not only_cvxopt:
        # About as many steps as a cold fit would cost.
        steps = 300 + count // 2
        solution = _finished_quickly(problem, WarmStart(start.coefficients) if start.matrix else start, steps)
        if solution.certificate.holds:
            return solution
    if is_table and (solution := _with_features(problem)):
        return solution
    method, coefficients = cold_start(problem, only_cvxopt)
    # cvxopt leaves more variables free than K has rank, which single steps cope with best.
    many = MAX_FREE if method == Method.CVXOPT and not problem.ridge else MANY_FREE
    return replace(_finished_quickly(problem, WarmStart(coefficients), 2000 + 10 * count, many), method=method)


def optima(batch: Batch, start: Floats | None) -> tuple[Iterates, Method] | None:
    """What the batch's own steps leave undone is finished one by one. None if that fails for any."""
    found, optimal, method = solve_batch(batch, start)
    for row in np.flatnonzero(~optimal | _has_suspects(batch, found.coefficients)).tolist():
        if batch.totals.shape[1] > 1 or not batch.convex:
            return (found, method) if optimal.all() else None
        problem, own = batch.single(row)
        try:
            coefficients = solve(problem, WarmStart(found.coefficients[row, own])).coefficients
        except Unbounded:
            return None
        found.coefficients[row, own], one = coefficients, batch.only(np.array([row]))
        found.sums[row], found.noise[row] = one.times(found.coefficients[[row]]), one.noise(coefficients)[0]
    return found, method


def _features(problem: Problem) -> Floats | None:
    """Of each point."""
    if not isinstance(gram := problem.gram, FeatureGram):
        return None
    return gram.all_features(problem.origin_is_free)


def _finished_quickly(problem: Problem, start: WarmStart, max_steps: int, many: int = MANY_FREE) -> Solution:
    """Wide features are finished on their K, and on themselves only where that has lost too many digits."""
    features = _features(problem)
    if features is not None and features.shape[1] > (len(features) / 2 if problem.ridge else FEW_FEATURES):
        with suppress(Unbounded):  # only the features can prove that
            near = _improved(replace(problem, gram=ProductGram(Linear(), features)), start, max_steps, many)
            if _is_exact(solution := carried_back(problem, near)):
                return solution
            start = WarmStart(near.coefficients)
    return finished(problem, start, max_steps, many)


def _suits_matrix(problem: Problem) -> bool:
    gram, points = problem.gram, len(problem.gram.points)
    if isinstance(gram, FeatureGram):
        is_low = gram.has_few_features(points, 2 if problem.ridge else POINTS_PER_FEATURE)
        return points <= MAX_HELD and not is_low
    if gram.points.shape[1] > FEW_AXES:
        return points <= MAX_HELD
    return points <= MAX_HELD_ON_FEW_AXES and (problem.ridge > 0 or largest(problem.upper) <= MOST_C_ON_FEW_AXES)


def _alone(problem: Problem, matrix: Shared, slots: np.ndarray) -> Batch:
    return Batch.of(matrix, slots[None], problem, np.ones((1, len(slots)), dtype=bool))


def _with_matrix(problem: Problem, start: WarmStart | None) -> Solution | None:
    """A fit on K held whole. None if that does not reach the optimum."""
    held = (start and start.matrix) or MatrixGram.of(problem.gram.to_hold(problem.origin_is_free))
    inner, method, steps = replace(problem, gram=held), Method.WARM, 100 + 2 * len(problem.target)
    if start:
        start = replace(start, sums=inner.times(start.coefficients), noise=inner.noise(start.coefficients))
        start = replace(start, matrix=held, held=start.held if start.matrix else None)
    if start is None or _misplaced(inner, start) > FEW_MISPLACED:
        batch = _alone(problem, held.matrix, held.slots)
        found, optimal, method = solve_batch(batch, None if start is None else start.coefficients[None])
        start = WarmStart(found.coefficients[0], found.sums[0], float(found.noise[0]), matrix=held)
        steps *= not optimal[0] or bool(_has_suspects(problem, start.coefficients))
    try:
        solution = carried_back(problem, replace(_improved(inner, start, steps), matrix=held) if steps else start)
    except Unbounded:
        return None
    return replace(solution, method=method) if _is_exact(solution) else None


def _with_features(problem: Problem) -> Solution | None:
    """A cold fit on few explicit features. None if there are none, or it does not reach the optimum."""
    features = _features(problem)
    if features is None or problem.ridge or not np.isfinite(problem.upper - problem.lower).all():
        return None
    found, optimal, method = solve_batch(_alone(problem, FeatureMatrix(features), np.arange(len(features))))
    start = WarmStart(found.coefficients[0], found.sums[0], float(found.noise[0]))
    is_done = optimal[0] and not _has_suspects(problem, start.coefficients)
    if not is_done or not _is_exact(solution := carried_back(problem, start)):
        solution = _finished_quickly(problem, WarmStart(start.coefficients), 300, MAX_FREE)
    return replace(solution, method=method) if solution.certificate.holds else None


def _misplaced(problem: Problem, start: WarmStart) -> int:
    """How many variables on a bound would gain by leaving it."""
    assert start.sums is not None
    asked, can_rise, can_fall = (
        problem.target - start.sums,
        start.coefficients < problem.upper,
        start.coefficients > problem.lower,
    )
    bias = bias_and_violation(asked, can_rise, can_fall, problem.total is not None)[0]
    return int(np.count_nonzero(np.where(asked > bias, ~can_fall, ~can_rise)))


def _has_suspects(box: Problem | Batch, coefficients: Floats) -> np.ndarray:
    """True if a weight is so near its bound that it may belong on it."""
    distance = np.minimum(coefficients - box.lower, box.upper - coefficients)
    near = SUSPECT * np.abs(coefficients).max(axis=-1, keepdims=True)
    return np.asarray(((distance != 0) & (distance < near)).any(axis=-1))


def _is_exact(solution: Solution) -> bool:
    return solution.certificate.holds and solution.certificate.violation <= 1e-9 + 64 * solution.noise


def carried_back(problem: Problem, near: WarmStart, keeps_rows: bool = True) -> Solution:
    """Certifies an answer that was found on another form of the problem's K."""
    coefficients, gram = near.coefficients, problem.gram
    is_enough = near.matrix is not None and near.noise <= NEGLIGIBLE
    if isinstance(gram, FeatureGram) and (gram.feature_map.linear or not is_enough):
        features = gram.all_features(problem.origin_is_free)
        weights = problem.per_point(coefficients) @ features
        if is_enough:
            near = replace(near, weights=weights)
        else:
            sums = problem.combine(features @ weights) + problem.ridge * coefficients
            noise = 4 * EPS * float(np.abs(features).max(axis=0) @ np.abs(weights))
            near = WarmStart(coefficients, sums, noise, weights, matrix=near.matrix)
    return certify(problem, _shared_equally(problem, near), keeps_rows)


def finished(problem: Problem, start: WarmStart, max_steps: int, many: int = MANY_FREE) -> Solution:
    return certify(problem, _shared_equally(problem, _improved(problem, start, max_steps, many)))


def _improved(problem: Problem, start: WarmStart, max_steps: int, many: int = MANY_FREE) -> WarmStart:
    """By block steps if more than `many` variables are free, and by single steps for whatever is left to do."""
    # Only a ridge lets a variable be free at 0.
    may_be_many = problem.ridge or np.count_nonzero(start.coefficients) > many
    on_kernel = problem.features is None and problem.second is None
    if may_be_many and on_kernel and len(problem.free(start.coefficients)) > many:
        start = block_steps(problem, start, MAX_BLOCK_ROUNDS)
        if _is_exact(certify(problem, start)):
            return start
    elif start.held:
        start = replace(start, held=None)
    return finish(problem, start, max_steps)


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
    points = problem.gram.points
    if len(ends) == 1 and 4 * len(tied) > len(points):  # copying the rows would cost more
        keys = hashes(points)[ends[0]]
    else:
        keys = hashes(np.hstack([points[end] for end in ends]))
    if len(set(keys.tolist())) == len(tied):
        return start
    places = np.hstack([points[end] for end in ends])
    kinds = np.column_stack([keys, problem.target[tied], problem.upper[tied]])
    _, first, group = np.unique(kinds, axis=0, return_index=True, return_inverse=True)
    if not np.array_equal(places, places[first[group]]):  # two hashes have met
        _, first, group = np.unique(np.hstack([kinds, places + 0.0]), axis=0, return_index=True, return_inverse=True)
    # Averaging differences from the first keeps a group that is all on one bound exactly there.
    reference = coefficients[tied[first]][group]
    shared = coefficients.copy()
    shared[tied] = reference + (np.bincount(group, coefficients[tied] - reference) / np.bincount(group))[group]
    return replace(start, coefficients=shared)
