"""The exact finish for a squared loss on explicit features: Newton's method in the primal.

With a ridge, cᵢ is the residual targetᵢ − f(xᵢ) over the ridge, or 0 where its bounds forbid that sign. Each step
is a least-squares fit to the points in use, by QR, which does not square the features' scales as K does.
"""

import math

import numpy as np
from scipy.linalg import solve_triangular

from svmviz.learning.arrays import EPS, Bools, Floats
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.problem import Problem, WarmStart, negligible

MAX_STEPS = 200


def finish_in_primal(problem: Problem, features: Floats, start: WarmStart) -> WarmStart:
    """For Σc = 0, and bounds that are 0 or infinite."""
    design = np.column_stack([features, np.ones(len(features))])
    extent = np.abs(design).max(axis=0)
    in_use = (start.coefficients != 0) | (problem.lower < 0) & (problem.upper > 0)
    point = None
    for _ in range(MAX_STEPS):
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
    rotation, triangle = np.linalg.qr(np.vstack([design[in_use], math.sqrt(problem.ridge) * np.eye(width - 1, width)]))
    residuals, along = np.append(problem.target[in_use], np.zeros(width - 1)), np.zeros(width)
    # The second projection keeps the residuals orthogonal to the features, however small they are.
    for _ in range(2):
        part = residuals @ rotation
        residuals, along = residuals - rotation @ part, along + part
    coefficients = np.zeros(len(design))
    coefficients[in_use] = residuals[:count] / problem.ridge
    return solve_triangular(triangle, along, check_finite=False), coefficients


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
