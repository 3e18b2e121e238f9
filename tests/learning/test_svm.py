import json
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from svmviz import SVM, Gaussian, Linear, Polynomial, fit
from svmviz.learning.kernels import KERNELS
from svmviz.learning.solver import solve
from svmviz.learning.solver.certificate import certify
from svmviz.learning.solver.gram.gram import gram_of
from svmviz.learning.solver.problem import Problem, WarmStart
from svmviz.learning.solver.start import interior
from svmviz.learning.training import MAX_POINTS
from tests.learning.oracle import assert_kkt, gram, moons

# Answers worked in exact fractions, rounded to twelve figures.
CASES = json.loads((Path(__file__).parent / "exact_cases.json").read_text())
SOME_KERNELS = [Linear(), Polynomial(2), Polynomial(3, 0), Gaussian(0.1), Gaussian(0.7)]


@pytest.mark.parametrize("variant", ["as listed", "reversed", "axes swapped", "classes swapped"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_exact_answers(case, variant):
    table, options, expect = np.array(case["points"], float), dict(case["options"]), case["expect"]
    machine, kernel = SVM(float(options.pop("C"))), KERNELS[options.pop("kernel")](**options)
    order = slice(None, None, -1 if variant == "reversed" else 1)
    sign = -1 if variant == "classes swapped" else 1
    X = table[order, 1::-1] if variant == "axes swapped" else table[order, :2]
    result = fit(X, sign * table[order, 2], kernel, machine)
    assert result.status == expect["status"]
    # No absolute tolerance: a 0 must be exactly 0.
    if "alpha" in expect:
        np.testing.assert_allclose(result.alpha, expect["alpha"][order], rtol=1e-9)
    if "decision" in expect:
        np.testing.assert_allclose(sign * result.decision_function(X), expect["decision"][order], rtol=1e-9)
        np.testing.assert_allclose([sign * result.bias, result.dual], [expect["bias"], expect["dual"]], rtol=1e-9)


@pytest.mark.parametrize("seed", range(120))
def test_random_problems_meet_the_kkt_conditions(seed):
    random = np.random.default_rng(seed)
    X, y = moons(int(random.choice([2, 3, 5, 12, 60, 250])), seed)
    if seed % 3 == 0:
        X = np.round(X * 2) / 2  # coincident and collinear points, and ties on the margin
    kernel, C = SOME_KERNELS[seed % 5], float(random.choice([1e-3, 1, 100, 1e4]))
    assert_kkt(fit(X, y, kernel, SVM(C)), X, y, kernel, C)


@pytest.mark.parametrize("seed", range(60))
def test_a_hard_margin_exists_exactly_when_a_linear_programme_finds_one(seed):
    X, y = moons([4, 7, 12, 30][seed % 4], seed)
    X = np.round(X * 2) / 2 if seed % 2 else X
    degree = 1 + seed % 3
    features = PolynomialFeatures(degree).fit_transform(X)
    feasible = linprog(np.zeros(features.shape[1]), -y[:, None] * features, -np.ones(len(y)), bounds=(None, None))
    result = fit(X, y, Polynomial(degree), SVM(math.inf))
    if feasible.success:
        assert_kkt(result, X, y, Polynomial(degree), math.inf)
    else:
        assert result.status == "not-separable"


@pytest.mark.parametrize("kernel", SOME_KERNELS, ids=repr)
def test_agrees_with_libsvm(kernel):
    (X, y), (elsewhere, _) = moons(200), moons(50, seed=1)
    reference = SVC(C=3, kernel="precomputed", tol=1e-9).fit(gram(kernel, X, X), y)
    expected = reference.decision_function(gram(kernel, elsewhere, X))
    np.testing.assert_allclose(fit(X, y, kernel, SVM(3)).decision_function(elsewhere), expected, atol=1e-3)


@pytest.mark.parametrize(("scale", "scaler"), [("standard", StandardScaler()), ("range", MinMaxScaler((-1, 1)))])
def test_scaling_matches_scikit_learn_and_w_is_in_the_datas_units(scale, scaler):
    X, y = moons(60)
    X = X * [10, 2e4] + [40, 7e4]
    result, scaled = fit(X, y, scale=scale), scaler.fit_transform(X)
    np.testing.assert_allclose(result.decision_function(X), fit(scaled, y).decision_function(scaled), atol=1e-9)
    np.testing.assert_allclose(X @ result.w + result.bias, result.decision_function(X), atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_raw_units_close_the_duality_gap_in_exact_arithmetic(seed):
    X, y = moons(40, seed)
    X = np.round(X * [10, 2e4] + [40, 7e4])
    result = fit(X, y)
    assert result.status == "optimal"
    exact = np.vectorize(Fraction, otypes=[object])
    points, signs, alpha, w = exact(X), exact(y), exact(result.alpha), exact(result.w)
    primal = w @ w / 2 + np.maximum(1 - signs * (points @ w + Fraction(result.bias)), 0).sum()
    pull = (alpha * signs) @ points
    assert abs(primal - (alpha.sum() - pull @ pull / 2)) < 1e-9 * primal


def test_coincident_points_share_their_weight_equally():
    for kernel in (Linear(), Gaussian(1)):
        alpha = fit([[0, 0], [2, 0], [0, 0], [0, 0]], [0, 1, 0, 0], kernel, SVM(math.inf)).alpha
        assert alpha[0] == alpha[2] == alpha[3] == pytest.approx(alpha[1] / 3)


def test_what_rounding_cannot_vouch_for_is_called_inexact():
    X, y = moons(60, noise=1)
    thin = fit(X, y, Gaussian(100), SVM(math.inf))
    assert (thin.status, "finite C" in thin.message) == ("inexact", True)
    assert fit(X * [10, 2e4] + [40, 7e4], y, Polynomial(6)).status == "inexact"
    assert fit(X * 1e90, y, Polynomial(9)).status == "inexact"


def test_the_certificate_rejects_a_wrong_answer():
    X, y = moons(30)
    problem = Problem(gram_of(Gaussian(1), X), y, np.minimum(y, 0), np.maximum(y, 0))
    best = solve.solve(problem).coefficients
    for coefficients, right in ((best, True), (best * 0.9999, False), (y * 1.0, False)):
        assert certify(problem, WarmStart(coefficients, problem.gram.times(coefficients))).certificate.holds == right


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(0.5), Gaussian(0.02)], ids=repr)
def test_cvxopt_solves_every_cold_fit_of_a_drawing_nearly_to_the_end(monkeypatch, kernel):
    monkeypatch.setattr("svmviz.learning.sample.MOST_IN_EXERCISE", 500)
    answers, run = [], interior.approximate
    monkeypatch.setattr(interior, "approximate", lambda *given: answers.append(run(*given)) or answers[-1])
    X, y = moons(400)
    result = fit(X, y, kernel, SVM(10))
    assert np.abs(answers[0] * y - result.alpha).sum() < 0.02 * result.alpha.sum()


def test_too_many_points_are_refused_with_a_way_out():
    result = fit(*moons(MAX_POINTS + 2))
    assert (result.status, "subsample" in result.message) == ("too-large", True)
