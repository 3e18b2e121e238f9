"""Attempts at the primal and the dual, against the worked four points and weak duality."""

import math

import numpy as np
import pytest

from svmviz.analysis.attempts import DualAttempt, Line, PrimalAttempt
from svmviz.io.presets import preset
from svmviz.learning.kernels import Gaussian, Linear, Polynomial
from svmviz.learning.machines.svm import SVM
from svmviz.learning.textbook import Programme
from svmviz.learning.training import train
from svmviz.report.attempts import first_failure_sentence

FOUR = preset("four-points")


def line(w, b):
    return Line(np.array(w, dtype=float), b, np.zeros(2))


def dual(alpha, price=math.inf):
    return DualAttempt(Programme.of(FOUR.sample, SVM(price)), np.array(alpha, dtype=float))


def test_normalising_the_optimal_line_of_four_points_gives_the_optimum():
    wide = PrimalAttempt.of(FOUR.sample, 2.0, line((0, 1), -0.5))
    assert wide.slack == pytest.approx([0.5, 0.7, 0.7, 0.7])
    assert (wide.value, wide.errors, wide.width, wide.nearest) == pytest.approx((0.5 + 2 * 2.6, 0, 2, 0.3))
    assert PrimalAttempt.of(FOUR.sample, math.inf, wide.line).value == math.inf

    best = PrimalAttempt.of(FOUR.sample, math.inf, wide.line.normalised(FOUR.sample.points))
    assert (*best.line.w, best.line.b, best.value) == pytest.approx((0, 10 / 3, -5 / 3, 50 / 9))
    assert not best.violated.any()
    assert [best.from_origin(level) for level in (1, 0, -1)] == pytest.approx([0.8, 0.5, 0.2])


def test_a_point_on_the_line_is_an_error_and_cannot_be_normalised():
    attempt = PrimalAttempt.of(FOUR.sample, 1.0, line((0, 3), -0.6))
    assert (attempt.errors, attempt.slack.sum()) == (2, 2)
    assert attempt.line.normalised(FOUR.sample.points) is None


def test_lengths_and_slack_segments_are_those_of_the_scaled_axes():
    # Under range scaling x₂ = 0.6 + 0.4z₂ and x₁ = 0.5 + 0.5z₁, so this f is z₁ + 2z₂ + 1.
    attempt = PrimalAttempt.of(FOUR.but(scaling="range").sample, 1.0, line((2, 5), -3))
    assert (*attempt.scaled_w, attempt.scaled_b, attempt.from_origin(0)) == pytest.approx((1, 2, 1, 5**-0.5))
    # Only (1, 0.2) is short, by 1: that is −(1, 2)/5 in z.
    assert attempt.slack_segments[:, 0] == pytest.approx(np.array([(1, 0.2), (0.9, 0.04)]))


def test_the_dual_of_four_points():
    best = dual([0, 50 / 9, 0, 50 / 9])
    assert (best.value, best.primal, best.bias, best.imbalance) == pytest.approx((50 / 9, 50 / 9, -5 / 3, 0))
    assert best.first_failure is None
    assert dual([0, 0, 0, 0]).peak(1) == pytest.approx(50 / 9)
    assert dual([0, 0, 0, 0]).moved(1, 2, True).alpha.tolist() == [0, 2, 0, 2]
    assert dual([0, 2, 0, 2]).value == pytest.approx(4 - 1.2**2 / 2)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (dual([1, 2, 0, 2]), "must be 0, and is 1."),
        (dual([0, 2, 0, 2]), "#1: α = 0 needs y·f ≥ 1, but y·f = 0.6. Raise"),
        (dual([0, 10, 0, 10], 20), "#2: 0 < α < C needs y·f = 1, but y·f = 1.8. Lower"),
        (dual([0, 10, 0, 10], 10), "#2: α = C needs y·f ≤ 1, but y·f = 1.8. Lower"),
    ],
)
def test_the_first_failure_is_named(attempt, words):
    assert words in first_failure_sentence(attempt, np.arange(1, 5))


def test_partners_take_over_from_one_another_and_stop_the_move_when_they_run_out():
    assert dual([1, 0.5, 0.7, 0.8], 1).moved(1, 1, True).imbalance == 0
    assert dual([1, 0, 0.5, 0.5], 1).moved(0, 0, True).alpha[0] == 0
    lone = DualAttempt(Programme.of(FOUR.sample.only(np.arange(3)), SVM(1)), np.array([0.5, 0.5, 1]))
    assert lone.moved(2, 0, True).alpha.tolist() == [0, 0, 0]
    assert lone.moved(0, 5, True).alpha.tolist() == [1, 0, 1]


@pytest.mark.parametrize("seed", range(18))
def test_every_attempt_is_on_its_own_side_of_the_optimum_and_steps_close_the_gap(seed):
    random = np.random.default_rng(seed)
    kernel, scaling = (Linear(), Gaussian(), Polynomial())[seed % 3], ("standard", "range")[seed % 2]
    price, signs = (0.3, 5.0, math.inf)[seed // 6], np.array([1.0] * 4 + [-1.0] * 6)
    points = (random.normal(size=(10, 2)) + signs[:, None] * (3 if price == math.inf else 0.5)) * (1, 40) + 7
    model = train(points, signs, kernel, SVM(price), scaling).model
    assert model.certified
    low, high = model.dual.value * (1 - 1e-9), model.dual.value * (1 + 1e-9)

    attempt = DualAttempt(Programme.of(model.sample, model.machine), random.uniform(0, 0.3, 10)).balanced()
    for _ in range(30):
        attempt = attempt.moved(int(random.integers(10)), random.uniform(-0.2, 1.2) * min(price, 2), True)
        assert attempt.imbalance == 0
        assert 0 <= attempt.alpha.min() <= attempt.alpha.max() <= price
        assert attempt.value <= high
        assert attempt.primal >= low
        if model.w is not None:
            near = line(model.w * random.normal(1, 0.1, 2), model.bias * random.normal(1, 0.1))
            primal = PrimalAttempt.of(model.sample, price, near)
            assert primal.value >= low
            assert primal.errors <= primal.slack.sum()
    for _ in range(5000):
        if attempt.first_failure is None:
            break
        attempt = attempt.stepped()
    assert (attempt.value, attempt.primal) == pytest.approx((model.dual.value,) * 2, rel=1e-2)
    assert attempt.predictor(model.sample).decide(points) == pytest.approx(signs * attempt.margins)
