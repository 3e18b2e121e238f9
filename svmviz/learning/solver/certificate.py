"""Checks an answer against the KKT conditions and the duality gap. No solver's word is taken for it."""

import math

import numpy as np

from svmviz.learning.arrays import EPS, Floats, largest, smallest
from svmviz.learning.solver.gram import FeatureGram, KernelGram
from svmviz.learning.solver.problem import TOLERANCE, Certificate, Guess, Problem, Solution


def certified(problem: Problem, guess: Guess) -> Solution:
    """Judge a finished guess. One whose w is only rounding noise comes back with w = 0 exactly."""
    assert guess.field is not None
    coefficients, gram = guess.coefficients, problem.gram
    if isinstance(gram, FeatureGram):
        sizes = np.abs(coefficients) @ np.abs(gram.features)
        may_be_flat = bool((np.abs(coefficients @ gram.features) <= 64 * EPS * sizes).all())
    else:
        may_be_flat = largest(guess.field) - smallest(guess.field) <= 16 * guess.noise
    if may_be_flat:
        weights = None if guess.weights is None else np.zeros_like(guess.weights)
        flat = _judged(problem, coefficients, np.zeros_like(guess.field), weights, guess.noise)
        if flat.certificate.holds:
            return flat
    return _judged(problem, coefficients, guess.field, guess.weights, guess.noise)


def _judged(problem: Problem, coefficients: Floats, field: Floats, weights: Floats | None, noise: float) -> Solution:
    asked = problem.target - field  # the level that would put each point on the margin
    can_rise, can_fall = coefficients < problem.upper, coefficients > problem.lower
    least, most = largest(np.where(can_rise, asked, -np.inf)), smallest(np.where(can_fall, asked, np.inf))
    free = (can_rise & can_fall).nonzero()[0]
    on_margin = asked[free]
    level = float(on_margin.sum() / len(on_margin) if len(on_margin) else (least + most) / 2)
    if math.isinf(level):  # every weight is on the same bound, so the level is limited on one side only
        level = least if level > 0 else most
    violation = float(max(least - level, level - most, 0.0))

    sizes = np.abs(coefficients)
    norm_squared = max(float(coefficients.dot(field) if weights is None else weights @ weights), 0.0)
    # Primal minus dual is Σ residual × distance to the bound it presses on. A bound that is infinite or far
    # off counts as twice the largest weight, or C would multiply the last bit of y·f into a gap.
    residuals, far = level - asked, 2 * largest(sizes)
    wall = np.where(residuals > 0, np.maximum(problem.lower, -far), np.minimum(problem.upper, far))
    gap = float(residuals.dot(coefficients - wall))
    if weights is not None and isinstance(problem.gram, FeatureGram):
        mismatch = weights - coefficients @ problem.gram.features
        gap += float(mismatch @ mismatch) / 2
    dual = abs(float(problem.target.dot(coefficients)) - norm_squared / 2)

    certificate = Certificate(
        violation + noise,
        gap / dual if dual else 0.0 if gap <= 0 else math.inf,
        abs(float(coefficients.sum())) / float(sizes.sum() or 1.0),
    )
    resolution = min(16 * noise + 1e-12 * largest(np.abs(field + level)), TOLERANCE)
    rows = problem.gram.rows_to_keep(free) if isinstance(problem.gram, KernelGram) else None
    return Solution(coefficients, field, level, weights, norm_squared, noise, resolution, certificate, rows)
