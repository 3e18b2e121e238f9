"""Checks an answer against the KKT conditions and the duality gap. No solver's word is taken for it."""

import math
from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import EPS, largest, smallest
from svmviz.learning.solver.problem import TOLERANCE, Certificate, Problem, Solution, WarmStart


def certify(problem: Problem, answer: WarmStart) -> Solution:
    """The answer with its certificate, which may fail. A w that is only rounding noise becomes exactly 0."""
    assert answer.sums is not None
    coefficients, features = answer.coefficients, problem.features
    ridged = problem.ridge * coefficients if problem.ridge else 0.0
    if features is not None and answer.weights is not None:
        sizes = np.abs(coefficients) @ np.abs(features)
        may_be_flat = bool((np.abs(coefficients @ features) <= 64 * EPS * sizes).all())
    else:
        plain = problem.without_ridge(answer.sums, coefficients)
        may_be_flat = largest(plain) - smallest(plain) <= 16 * answer.noise
        may_be_flat = may_be_flat and (problem.total == 0 or abs(plain[0]) <= 16 * answer.noise)
    if may_be_flat:
        weights = None if answer.weights is None else np.zeros_like(answer.weights)
        flat = _solution_of(problem, replace(answer, sums=np.zeros_like(answer.sums) + ridged, weights=weights))
        if flat.certificate.holds:
            return flat
    return _solution_of(problem, answer)


def _solution_of(problem: Problem, answer: WarmStart) -> Solution:
    coefficients, sums, weights, noise = answer.coefficients, answer.sums, answer.weights, answer.noise
    assert sums is not None
    asked = problem.target - sums  # the bias that would put each point on the margin
    can_rise, can_fall = coefficients < problem.upper, coefficients > problem.lower
    least, most = largest(np.where(can_rise, asked, -np.inf)), smallest(np.where(can_fall, asked, np.inf))
    free = (can_rise & can_fall).nonzero()[0]
    on_margin = asked[free]
    bias = float(on_margin.sum() / len(on_margin) if len(on_margin) else (least + most) / 2)
    if problem.total is None:
        bias = 0.0
    elif math.isinf(bias):  # every weight is on the same bound, so the bias is limited on one side only
        bias = least if bias > 0 else most
    violation = float(max(least - bias, bias - most, 0.0))

    sizes = np.abs(coefficients)
    plain = problem.without_ridge(sums, coefficients)
    ridged = problem.ridge * float(coefficients.dot(coefficients)) if problem.ridge else 0.0
    norm_squared = max(float(coefficients.dot(plain) if weights is None else weights @ weights), 0.0)
    # Primal minus dual is Σ residual × distance to the bound it presses on. A bound that is infinite or far
    # off counts as twice the largest weight, or C would multiply the last bit of y·f into a gap.
    residuals, far = bias - asked, 2 * largest(sizes)
    wall = np.where(residuals > 0, np.maximum(problem.lower, -far), np.minimum(problem.upper, far))
    gap = float(residuals.dot(coefficients - wall))
    if weights is not None and problem.features is not None:
        mismatch = np.abs(weights - coefficients @ problem.features)
        if problem.ridge:  # each c is a residual, so c's last bit is f's, and the violation already counts that
            mismatch = np.maximum(mismatch - 16 * EPS * (sizes @ np.abs(problem.features)), 0)
        gap += float(mismatch @ mismatch) / 2
    dual = abs(float(problem.target.dot(coefficients)) - (norm_squared + ridged) / 2)

    certificate = Certificate(
        violation + noise,
        gap / (dual or 1.0),
        0.0 if problem.total is None else abs(float(coefficients.sum()) - problem.total) / float(sizes.sum() or 1.0),
    )
    resolution = min(16 * noise + 1e-12 * largest(np.abs(sums + bias)), TOLERANCE)
    rows = problem.gram.rows_to_keep(problem.points_of(free)) if weights is None and not answer.held else None
    return Solution(
        problem, coefficients, sums, bias, weights, norm_squared, noise, resolution, certificate, rows, answer.held
    )
