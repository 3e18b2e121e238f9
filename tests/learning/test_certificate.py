"""Each condition of a certificate, alone, on answers that are just right and just wrong. All figures are by hand."""

import math

import numpy as np
import pytest

from svmviz.learning.kernels import Linear
from svmviz.learning.machines.structured import _is_certified
from svmviz.learning.solver.certificate import certify
from svmviz.learning.solver.gram.gram import gram_of
from svmviz.learning.solver.problem import WarmStart, svm_dual
from svmviz.learning.solver.structured.problem import Answer, OutputProblem

# The error, as a multiple of what the manual allows.
just_right_and_just_wrong = pytest.mark.parametrize(("times", "holds"), [(0, True), (0.9, True), (1.1, False)])


def certificate(places, signs, coefficients, cap=math.inf, weight=None, noise=0.0):
    """For points on a line, with the linear kernel."""
    points, coefficients = np.array(places, dtype=float)[:, None], np.array(coefficients)
    problem = svm_dual(gram_of(Linear(), points), np.array(signs, dtype=float), cap)
    w = coefficients @ points if weight is None else np.array([weight])
    return certify(problem, WarmStart(coefficients, points @ w, noise, None if weight is None else w)).certificate


def breached(found):
    limits = {"violation": 1e-6, "gap": 1e-6, "imbalance": 1e-12}
    return [name for name, limit in limits.items() if getattr(found, name) > limit]


@just_right_and_just_wrong
def test_margins_that_are_too_narrow_breach_the_kkt_conditions(times, holds):
    """The pair at ±1 has α = ½. A little more puts both at y·f = 1 + e, and leaves a gap of 2e."""
    error = times * 1e-6
    # A third and a fourth point, at one place and both at the cap, make the objective large beside that gap.
    alpha = (1 + error) / 2
    found = certificate([1, -1, 0, 0], [1, -1, 1, -1], [alpha, -alpha, 100, -100], cap=100)
    assert found.violation == pytest.approx(error, abs=1e-14)
    assert (found.holds, breached(found)) == (holds, [] if holds else ["violation"])


@just_right_and_just_wrong
def test_rounding_error_counts_against_the_kkt_conditions(times, holds):
    found = certificate([1, -1], [1, -1], [0.5, -0.5], noise=times * 1e-6)
    assert (found.holds, breached(found)) == (holds, [] if holds else ["violation"])


@just_right_and_just_wrong
def test_a_gap_fails_though_every_point_is_near_enough_to_its_margin(times, holds):
    """With w = 1 + e and no slack, primal − dual = w² − w, and the dual is ½: the gap is twice the violation."""
    alpha = (1 + times * 1e-6 / 2) / 2
    found = certificate([1, -1], [1, -1], [alpha, -alpha])
    assert found.gap == pytest.approx(times * 1e-6, abs=1e-11)
    assert (found.holds, breached(found)) == (holds, [] if holds else ["gap"])


@just_right_and_just_wrong
def test_a_w_that_is_not_the_sum_of_its_terms_leaves_a_gap(times, holds):
    """w = 1 is right, and α gives 1 − d. That costs d²/2 of a dual of about ½."""
    alpha = (1 - math.sqrt(times * 1e-6)) / 2
    found = certificate([1, -1], [1, -1], [alpha, -alpha], weight=1.0)
    assert found.gap == pytest.approx(times * 1e-6, rel=0.01)
    assert (found.holds, breached(found)) == (holds, [] if holds else ["gap"])


@pytest.mark.parametrize("side", [1, -1])
@just_right_and_just_wrong
def test_weights_that_do_not_balance_fail_though_f_is_right(times, holds, side):
    shift = side * times * 1e-12 / 2
    found = certificate([1, -1], [1, -1], [0.5 + shift, -0.5 + shift])
    assert found.imbalance == pytest.approx(times * 1e-12, abs=1e-15)
    assert (found.holds, breached(found)) == (holds, [] if holds else ["imbalance"])


def structured(alpha, C, gram):
    """Two classes, which the points have in turn. `alpha` has a row for each point: its own class, then the other."""
    truth = np.arange(len(alpha)) % 2
    alpha = np.array([row[::-1] if own else row for row, own in zip(alpha, truth, strict=True)], dtype=float)
    return Answer.of(OutputProblem(np.array(gram, dtype=float), np.eye(2), 2, truth, 1 - np.eye(2)[truth], C), alpha)


# With K + 1 = I, a point with weight a on the other class leads by 2a. So a = ½, and each adds ¼ to the objective.


@just_right_and_just_wrong
def test_structured_weight_on_an_output_that_is_not_the_most_violated(times, holds):
    """The second point lies at the origin, so that it adds C to the objective, beside which the gap is small."""
    a = (1 + times * 1e-6) / 2
    answer = structured([[10 - a, a], [0, 10]], 10, [[1, 0], [0, 0]])
    assert answer.residual == pytest.approx(times * 1e-6, abs=1e-14)
    assert answer.primal - answer.dual < 1e-7 * answer.primal
    assert _is_certified(answer) == holds


@just_right_and_just_wrong
def test_a_structured_gap_fails_though_the_residual_is_small(times, holds):
    """A lead of 1 − e leaves a gap of (C − ½)e to each point, which with C = 3 is 10e of the objective."""
    a = (1 - times * 1e-7) / 2
    answer = structured([[3 - a, a]] * 2, 3, np.eye(2))
    assert 1 - answer.dual / answer.primal == pytest.approx(times * 1e-6, abs=1e-11)
    assert answer.residual < 2e-7
    assert _is_certified(answer) == holds


@pytest.mark.parametrize("side", [1, -1])
@just_right_and_just_wrong
def test_structured_weights_must_sum_to_c(times, holds, side):
    answer = structured([[0.5 + side * times * 1e-9, 0.5], [0.5, 0.5]], 1, np.eye(2))
    assert (answer.residual, answer.primal) == (0, answer.dual)
    assert _is_certified(answer) == holds


@pytest.mark.parametrize(("own", "holds"), [(0, True), (-1e-15, False)])
def test_no_structured_weight_may_be_negative(own, holds):
    assert _is_certified(structured([[own, 0.25]] * 2, 0.25, np.eye(2))) == holds
