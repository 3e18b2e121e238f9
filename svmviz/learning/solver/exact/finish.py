"""Takes a warm start to the exact optimum with active-set steps on the true kernel."""

import math
from functools import partial

import numpy as np
from scipy.linalg import lapack, solve_triangular

from svmviz.learning.arrays import EPS, Bools, Floats, Ints, largest
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.exact.active_set import FeatureBasis, KernelBasis, descend
from svmviz.learning.solver.problem import Problem, Unbounded, WarmStart, negligible

# Each round works on the free variables and at most this many more that want to rise, and to fall.
MAX_CANDIDATES = 200
# With more free variables than this, their block of K is too large to factorise.
MAX_FREE = 2500
# Kernel sums carried from fit to fit are made afresh once their error is this many times that of fresh ones.
MAX_DRIFT = 16
MAX_PRIMAL_STEPS = 200
MANY_POINTS, WELL_CONDITIONED = 300, 1e-6


def finish(problem: Problem, start: WarmStart, max_steps: int) -> WarmStart:
    """The optimum, or the point reached after `max_steps`. Raises Unbounded."""
    if problem.features is None:
        return _finish_on_kernel(problem, start, max_steps)
    if problem.ridge:
        return _finish_in_primal(problem, problem.features, start)
    return _finish_on_features(problem, problem.features, start, max_steps)


def with_sums(problem: Problem, start: WarmStart) -> tuple[Floats, float]:
    """The start's kernel sums and their rounding error."""
    fresh_noise = problem.noise(start.coefficients)
    if start.sums is None or start.noise > MAX_DRIFT * fresh_noise:
        return problem.times(start.coefficients), fresh_noise
    return start.sums, start.noise


def _with_origin(problem: Problem, members: Ints | slice, coefficients: Floats) -> tuple[Floats, Floats, Floats]:
    """The members' values and bounds. The bases hold Σc still, so where it is free an unbounded variable at the
    origin of feature space goes first, and takes up any change. Being on the margin, it holds the bias at 0."""
    part, lower, upper = coefficients[members], problem.lower[members], problem.upper[members]
    if problem.total is not None:
        return part, lower, upper
    return np.append(0.0, part), np.append(-np.inf, lower), np.append(np.inf, upper)


def _finish_on_features(problem: Problem, features: Floats, start: WarmStart, max_steps: int) -> WarmStart:
    coefficients = problem.balanced(start.coefficients, features @ (start.coefficients @ features))
    part, lower, upper = _with_origin(problem, slice(None), coefficients)
    free, origin = ((part > lower) & (part < upper)).nonzero()[0], int(problem.total is None)
    if origin:
        basis = FeatureBasis(np.pad(features, ((1, 0), (0, 0))), np.append(0.0, problem.target), free)
    else:
        basis = FeatureBasis(features, problem.target, free)
    basis.total = float(part.sum()) if problem.total is None else problem.total
    try:
        descend(basis, part, lower, upper, max_steps)
    except Unbounded as error:
        raise Unbounded(None if error.ray is None else error.ray[origin:]) from error
    return WarmStart(part[origin:], features @ basis.weights, basis.noise, basis.weights)


def _finish_on_kernel(problem: Problem, start: WarmStart, max_steps: int) -> WarmStart:
    """Solve exactly on a working set, bring the sums up to date everywhere, and repeat while any point objects."""
    sums, noise = with_sums(problem, start)
    settled = start.coefficients  # the coefficients that `sums` is for
    coefficients = problem.balanced(settled, sums)
    unlimited, origin = not problem.ridge and largest(problem.upper) == math.inf, int(problem.total is None)
    candidates = min(6 + len(sums) // 80, MAX_CANDIDATES)
    times = problem.times if start.held is None else partial(problem.times, held=start.held)
    rounds = 0
    while True:
        change = coefficients - settled
        moved = np.count_nonzero(change)
        if moved:
            sums, noise = sums + times(change), math.hypot(noise, problem.noise(change))
            settled = coefficients.copy()
        gradient = sums - problem.target
        gain_by_rising = np.where(coefficients < problem.upper, -gradient, -np.inf)
        gain_by_falling = np.where(coefficients > problem.lower, gradient, -np.inf)
        if rounds:
            rising, falling = largest(gain_by_rising), largest(gain_by_falling)
            if not moved or (max(rising, falling) if origin else rising + falling) <= negligible(noise):
                break
        free = problem.free(coefficients)
        if max_steps <= 0 or len(free) > MAX_FREE:
            break
        gain_by_rising[free] = gain_by_falling[free] = -np.inf
        chosen = np.zeros(len(sums), dtype=bool)
        chosen[_positions_of_largest(gain_by_rising, candidates)] = True
        chosen[_positions_of_largest(gain_by_falling, candidates)] = True
        chosen[free] = False
        working_set = np.concatenate([free, chosen.nonzero()[0]])

        part, lower, upper = _with_origin(problem, working_set, coefficients)
        block, slopes = problem.block(working_set), gradient[working_set]
        if origin:
            block, slopes = np.pad(block, (1, 0)), np.append(0.0, slopes)
        basis = KernelBasis(block, slopes, part, len(free) + origin, unlimited)
        if problem.total is not None:
            basis.total -= float(coefficients.sum()) - problem.total
        try:
            max_steps -= 1 + descend(basis, part, lower, upper, max_steps)
        except Unbounded as error:
            raise Unbounded from error  # K has lost the digits that would make its ray a proof
        coefficients[working_set] = part[origin:]
        rounds += 1
        if rounds > 1:  # this is no small edit
            candidates = min(2 * candidates, MAX_CANDIDATES)
    if (exact := _without_leftover(problem, coefficients)) is not coefficients:
        coefficients, sums = exact, sums + times(exact - coefficients)
    return WarmStart(coefficients, *with_sums(problem, WarmStart(coefficients, sums, noise)), held=start.held)


def _without_leftover(problem: Problem, coefficients: Floats) -> Floats:
    """Caps that cancel leave the rounding of Σc on one variable. If free, it would pin b to an end of its range."""
    free = problem.free(coefficients)
    if len(free) == 1:
        for wall in (problem.lower, problem.upper):
            if abs(wall[free[0]] - coefficients[free[0]]) <= 8 * EPS * np.abs(coefficients).sum():
                return np.where(np.arange(len(wall)) == free[0], wall, coefficients)
    return coefficients


def _positions_of_largest(values: Floats, count: int) -> Ints:
    return values.argpartition(-count)[-count:] if count < len(values) else np.arange(len(values))


def _finish_in_primal(problem: Problem, features: Floats, start: WarmStart) -> WarmStart:
    """Newton's method, for a squared loss on explicit features, with Σc = 0 and bounds that are 0 or infinite.

    With a ridge, cᵢ is the residual targetᵢ − f(xᵢ) over the ridge, or 0 where its bounds forbid that sign. Each step
    is a least-squares fit to the points in use, by QR, which does not square the features' scales as K does.
    """
    design = np.column_stack([features, np.ones(len(features))])
    extent = np.abs(design).max(axis=0)
    in_use = (start.coefficients != 0) | (problem.lower < 0) & (problem.upper > 0)
    point = None
    for _ in range(MAX_PRIMAL_STEPS):
        checkpoint()
        goal, coefficients = _least_squares(problem, design, in_use if in_use.any() else ~in_use)
        noise = 4 * EPS * float(extent @ np.abs(goal))
        least = negligible(noise)
        violation = np.abs(problem.clipped(problem.target - design @ goal)) * ~in_use
        wrong_way = np.abs(problem.clipped(coefficients) - coefficients)
        if violation.max() <= least and wrong_way.max() <= 16 * EPS * np.abs(coefficients).max():
            break
        point = goal if point is None else _lowest_between(problem, design, point, goal)
        residuals = problem.target - design @ point
        changes = (np.abs(residuals) > least) & (in_use != (problem.clipped(residuals) != 0))
        if not changes.any():
            # Near a hard margin the residuals in use are lost in rounding, and only c tells their signs.
            point, changes[(wrong_way if wrong_way.any() else violation).argmax()] = goal, True
        in_use ^= changes
    coefficients = problem.clipped(coefficients)
    return WarmStart(coefficients, features @ goal[:-1] + problem.ridge * coefficients, noise, goal[:-1])


def _least_squares(problem: Problem, design: Floats, in_use: Bools) -> tuple[Floats, Floats]:
    """w with the bias last, and c."""
    count, width = np.count_nonzero(in_use), design.shape[1]
    if count > MANY_POINTS and (quick := _by_normal_equations(problem, design, in_use)):
        return quick
    rotation, triangle = np.linalg.qr(np.vstack([design[in_use], math.sqrt(problem.ridge) * np.eye(width - 1, width)]))
    residuals, along = np.append(problem.target[in_use], np.zeros(width - 1)), np.zeros(width)
    # The second projection keeps the residuals orthogonal to the features, however small they are.
    for _ in range(2):
        part = residuals @ rotation
        residuals, along = residuals - rotation @ part, along + part
    coefficients = np.zeros(len(design))
    coefficients[in_use] = residuals[:count] / problem.ridge
    return solve_triangular(triangle, along, check_finite=False), coefficients


def _by_normal_equations(problem: Problem, design: Floats, in_use: Bools) -> tuple[Floats, Floats] | None:
    """The same in a fraction of QR's time. None unless they are so well conditioned that a correction mends them."""
    rows, prior = design if in_use.all() else design[in_use], np.append(np.full(design.shape[1] - 1, problem.ridge), 0)
    normal = rows.T @ rows + np.diag(prior)
    units = np.sqrt(normal.diagonal())
    factor, singular = lapack.dpotrf(normal / units / units[:, None])
    if singular or not lapack.dpocon(factor, 1.0)[0] > WELL_CONDITIONED:
        return None
    weights, residuals = np.zeros(len(prior)), problem.target[in_use]
    for _ in range(2):
        step = lapack.dpotrs(factor, (residuals @ rows - prior * weights) / units)[0] / units
        weights, residuals = weights + step, residuals - rows @ step
    coefficients = np.zeros(len(design))
    coefficients[in_use] = residuals / problem.ridge
    return weights, coefficients


def _lowest_between(problem: Problem, design: Floats, start: Floats, end: Floats) -> Floats:
    """Bisects on the primal objective's slope."""
    step = end - start
    residuals, change = problem.target - design @ start, design @ step
    short, long = 0.0, 1.0
    for _ in range(30):
        length = (short + long) / 2
        pull = problem.clipped(residuals - length * change) @ change
        rising = problem.ridge * (start + length * step)[:-1] @ step[:-1] > pull
        short, long = (short, length) if rising else (length, long)
    return start + long * step
