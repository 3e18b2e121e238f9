"""Where several optima have the same f, the one whose coefficients have the least norm."""

from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import Floats, unit_columns
from svmviz.learning.kernels import Kernel
from svmviz.learning.kernels.mercer import centred
from svmviz.learning.solver.problem import TOLERANCE, Solution, negligible

MOST_WITHOUT_FEATURES = 300
STEPS = 200
ROUNDING = 1e-10


def keeping_f(kernel: Kernel, points: Floats, keeps_sum: bool) -> Floats | None:
    """Orthonormal rows: a change of the points' c keeps w, and Σc if asked, if it is at right angles to them.

    None if there is no such change, or if that cannot be told."""
    count, inputs = points.shape
    if count < 2:
        return None
    if features := kernel.feature_map(inputs):
        keeps_sum = keeps_sum or bool(features.constant)
        rows = features(points, points[0] if keeps_sum else np.zeros(inputs))
        rows = unit_columns(rows - rows[0] if keeps_sum else rows).T
    elif count > MOST_WITHOUT_FEATURES:
        return None
    elif kernel.separates_everything:  # only points that coincide are dependent
        if np.diff(np.sort(points[:, 0])).all():
            return None
        places = np.unique(points, axis=0, return_inverse=True)[1].ravel()
        rows = 1.0 * (places == np.arange(places.max() + 1)[:, None])
    else:
        matrix = kernel(points, points)
        values, vectors = np.linalg.eigh(centred(matrix) if keeps_sum else matrix)
        shares = np.abs(values) / (count * np.abs(matrix).max() or 1.0)
        if ((shares > 1e-14) & (shares < 1e-9)).any():  # no gap parts its rank from rounding
            return None
        rows = vectors[:, shares > 1e-14].T
    _, sizes, directions = np.linalg.svd(np.vstack([rows, np.full(count, float(keeps_sum))]), full_matrices=False)
    conditions = np.asarray(directions[sizes > 1e-11 * sizes[0]])
    return conditions if len(conditions) < count else None


def nearest_optimum(conditions: Floats, known: Floats, lower: Floats, upper: Floats, goal: Floats) -> Floats:
    """The c nearest to `goal`, within the bounds, with the same conditions @ c as `known`, or failing that `known`.

    It is clip(goal + conditionsᵀλ), and damped Newton steps on the dual find λ."""
    unit = float(np.abs(known).max()) or 1.0
    wanted, low, high, start = conditions @ known / unit, lower / unit, upper / unit, goal / unit

    def at(multipliers: Floats) -> tuple[Floats, Floats, float]:
        plain = start + multipliers @ conditions
        inside = plain.clip(low, high)
        return inside, conditions @ inside - wanted, float(inside @ (plain - inside / 2) - wanted @ multipliers)

    multipliers = wanted - conditions @ start
    for _ in range(STEPS):
        found, excess, value = at(multipliers)
        if (size := float(np.linalg.norm(excess))) < 1e-14 * len(known):
            found = np.where(found - low < ROUNDING, lower, np.where(high - found < ROUNDING, upper, found * unit))
            return np.asarray(found + 0.0)
        free = conditions[:, (found > low) & (found < high)]
        step = np.linalg.solve(free @ free.T + max(min(size, 1) / 100, 1e-13) * np.eye(len(wanted)), excess)
        for _ in range(50):
            if at(multipliers - step)[2] <= value - 1e-4 * step @ excess + 1e-14 * abs(value):
                break
            step /= 2
        multipliers = multipliers - step
    return known


def of_least_norm(solution: Solution) -> Solution:
    """Only the variables whose gradient is 0 can differ between optima."""
    problem, known = solution.problem, solution.coefficients
    if problem.first is not None or problem.ridge or not solution.certificate.holds:
        return solution
    noise = min(max(negligible(solution.noise), ROUNDING), TOLERANCE)
    tied = np.flatnonzero(np.abs(problem.target - solution.sums - solution.bias) <= noise)
    conditions = keeping_f(problem.gram.kernel, problem.gram.points[tied], problem.total is not None)
    if conditions is None:
        return solution
    least = known.copy()
    least[tied] = nearest_optimum(
        conditions, known[tied], problem.lower[tied], problem.upper[tied], np.zeros(len(tied))
    )
    change = least - known
    if np.abs(change).max() <= ROUNDING * np.abs(known).max():
        return solution
    if problem.total is not None and abs(change.sum()) > TOLERANCE**2 * np.abs(known).sum():
        return solution
    moved = problem.times(change) if problem.features is None else problem.features @ (change @ problem.features)
    return replace(solution, coefficients=least) if np.abs(moved).max() <= noise else solution
