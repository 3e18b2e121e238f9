"""Checks an answer against the KKT conditions and the duality gap. No solver's word is taken for it."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.learning.arrays import EPS, Bools, Floats, largest, smallest
from svmviz.learning.solver.problem import TOLERANCE, Certificate, Problem, Solution, WarmStart

BOUNDLESS = 1e300


def certify(problem: Problem, answer: WarmStart, keeps_rows: bool = True) -> Solution:
    """The answer with its certificate, which may fail. A w that is only rounding noise becomes exactly 0."""
    assert answer.sums is not None
    coefficients, features = answer.coefficients, None if answer.matrix else problem.features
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
        flat = _solution_of(
            problem, replace(answer, sums=np.zeros_like(answer.sums) + ridged, weights=weights), keeps_rows
        )
        if flat.certificate.holds:
            return flat
    return _solution_of(problem, answer, keeps_rows)


def bias_and_violation(asked: Floats, can_rise: Bools, can_fall: Bools, has_bias: bool = True) -> tuple[Any, Any]:
    """Along the last axis, from the bias that would put each point on the margin."""
    least = np.maximum.reduce(np.where(can_rise, asked, -BOUNDLESS), axis=-1)
    most = np.minimum.reduce(np.where(can_fall, asked, BOUNDLESS), axis=-1)
    is_free = can_rise & can_fall
    free = np.add.reduce(is_free, axis=-1)
    # With every weight on the same bound, the bias is limited on one side only.
    has_least, has_most = least > -BOUNDLESS, most < BOUNDLESS
    middle = (least * has_least + most * has_most) / (1 + (has_least & has_most))
    bias = (np.vecdot(asked, is_free) + middle * (free == 0)) / (free + (free == 0)) * has_bias
    return bias, np.maximum(np.maximum(least - bias, bias - most), 0.0)


def checked(
    box: tuple[Floats, Floats], target: Floats, total: float | None, coefficients: Floats, sums: Floats, noise: Any
) -> tuple[Any, Certificate, Any]:
    """The bias, the certificate and the dual value: of one problem, or as arrays for a row each of many."""
    (lower, upper), asked, sizes = box, target - sums, np.abs(coefficients)
    bias, violation = bias_and_violation(asked, coefficients < upper, coefficients > lower, total is not None)
    # Primal minus dual is Σ residual × distance to the bound it presses on. A bound that is infinite or far
    # off counts as twice the largest weight, or C would multiply the last bit of y·f into a gap.
    residuals, far = bias[..., None] - asked, 2 * np.maximum.reduce(sizes, axis=-1, keepdims=True)
    wall = np.where(residuals > 0, np.maximum(lower, -far), np.minimum(upper, far))
    gap, dual = np.vecdot(residuals, coefficients - wall), np.vecdot(coefficients, target + asked) / 2
    size = np.add.reduce(sizes, axis=-1)
    excess = 0 * size if total is None else abs(np.add.reduce(coefficients, axis=-1) - total)
    return bias, Certificate(violation + noise, gap / (abs(dual) + (dual == 0)), excess / (size + (size == 0))), dual


def resolution_of(noise: Any, extent: Any) -> Any:
    """The size below which an f counts as 0, given the largest."""
    return np.minimum(16 * noise + 1e-12 * extent, TOLERANCE)


def _solution_of(problem: Problem, answer: WarmStart, keeps_rows: bool) -> Solution:
    coefficients, sums, weights, noise = answer.coefficients, answer.sums, answer.weights, answer.noise
    assert sums is not None
    box = problem.lower, problem.upper
    bias, found, dual = checked(box, problem.target, problem.total, coefficients, sums, noise)
    plain, gap = problem.without_ridge(sums, coefficients), float(found.gap)
    norm_squared = max(float(coefficients.dot(plain) if weights is None else weights @ weights), 0.0)
    if weights is not None and not answer.matrix and problem.features is not None:
        mismatch = np.abs(weights - coefficients @ problem.features)
        if problem.ridge:  # each c is a residual, so c's last bit is f's, and the violation already counts that
            mismatch = np.maximum(mismatch - 16 * EPS * (np.abs(coefficients) @ np.abs(problem.features)), 0)
        gap += float(mismatch @ mismatch) / 2 / (abs(float(dual)) or 1.0)
    has_rows = keeps_rows and weights is None and not answer.held and not answer.matrix
    return Solution(
        problem,
        coefficients,
        sums,
        float(bias) + 0.0,
        weights,
        norm_squared,
        noise,
        float(resolution_of(noise, largest(np.abs(sums + bias)))),
        Certificate(float(found.violation), gap, float(found.imbalance)),
        problem.gram.rows_to_keep(problem.points_of(problem.free(coefficients))) if has_rows else None,
        answer.held,
        answer.matrix,
    )
