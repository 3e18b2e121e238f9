"""Chooses how a fit starts when there is no earlier one to go on from."""

from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import Floats, largest
from svmviz.learning.solver.exact.finish import MAX_FREE
from svmviz.learning.solver.problem import Method, Problem
from svmviz.learning.solver.start import interior
from svmviz.learning.solver.start.smo import near_optimum, nu_margin

# Up to this many points, which covers the presets and what is drawn by hand, SMO is never used.
ALWAYS_CVXOPT = 500
ALWAYS_DENSE = 150
MAX_FACTOR_ENTRIES = 16_000_000
# The most that a thin factor may leave out of K, as a share of its largest entry.
ROUGHEST = 3e-3
# cvxopt's steps cost the square of K's rank, while SMO's grow in number with C. At C = 1 they are level at this rank.
LEVEL_RANK = 40


def cold_start(problem: Problem, only_cvxopt: bool) -> tuple[Method, Floats]:
    """Coefficients near the optimum, and what found them."""
    zeros = np.zeros(len(problem.target))
    if not only_cvxopt and np.isinf(problem.lower).all() and np.isinf(problem.upper).all():
        return Method.NEWTON, zeros  # with no bounds it is one linear system
    if _needs_no_weight(problem):
        return Method.ACTIVE_SET, zeros
    if problem.features is None and not problem.gram.largest:
        return Method.ACTIVE_SET, zeros  # K is all 0, which gives the other starts no scale
    hessian = _hessian(problem, only_cvxopt)
    if hessian is None:
        return Method.SMO, near_optimum(problem)
    near = interior.approximate(hessian, problem)
    # An interior-point method shares out weight that could go either way, and pairs can have too much of that.
    if problem.second is not None and problem.features is None and len(problem.free(near)) > MAX_FREE // 2:
        return Method.ACTIVE_SET, zeros
    return Method.CVXOPT, near


def rough_nu_margin(problem: Problem, nu: float) -> float | None:
    """An estimate of the ν-SVM's ρ, to shorten its search. None for a problem whose exact fits are quick anyway."""
    if problem.features is not None or len(problem.target) <= ALWAYS_CVXOPT or problem.gram.has_low_rank(ROUGHEST):
        return None
    return nu_margin(problem, nu)


def _needs_no_weight(problem: Problem) -> bool:
    """As when every point lies inside the tube."""
    rising, falling = problem.target[problem.upper > 0], problem.target[problem.lower < 0]
    return problem.total == 0 and rising.max(initial=-np.inf) <= falling.min(initial=np.inf)


def _hessian(problem: Problem, only_cvxopt: bool) -> interior.Hessian | None:
    """K for cvxopt, as a thin factor if it has low rank. None where SMO is the better start."""
    gram, count, centred = problem.gram, len(problem.gram.points), problem.total == 0
    if problem.features is not None and problem.features.shape[1] > max(len(problem.target) / 2, ALWAYS_DENSE):
        return interior.Dense(problem.features @ problem.features.T)
    if problem.features is not None:
        return interior.LowRank(np.ascontiguousarray(problem.features.T), centred)
    everything = np.arange(len(problem.target))
    if len(everything) <= ALWAYS_DENSE:
        return interior.Dense(replace(problem, ridge=0.0).block(everything))
    # An error e in K moves f by about C·e.
    reach = 1 / problem.ridge if problem.ridge else largest(problem.upper)
    tolerance = float(np.clip(1e-2 / (reach * gram.largest), 1e-11, ROUGHEST))
    max_rank = min(count, 1000, MAX_FACTOR_ENTRIES // len(everything))
    if problem.second is not None:
        rows = gram.factor(min(tolerance, 1e-9), max_rank)[0]
        return interior.LowRank(np.ascontiguousarray(problem.combine(rows.T).T), centred)
    optional = count > ALWAYS_CVXOPT and not only_cvxopt
    level = LEVEL_RANK * (reach * gram.largest) ** 0.25 * len(everything) / count
    if optional and not gram.has_low_rank(tolerance, level):
        return None
    rows, error = gram.factor(tolerance, min(max_rank, len(everything) // 2))
    if error <= max(10 * tolerance, 1e-6):
        return interior.LowRank(rows if problem.first is None else rows.take(problem.first, 1), centred)
    return None if optional else interior.Dense(replace(problem, ridge=0.0).block(everything))
