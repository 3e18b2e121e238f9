"""SMO and block steps, where K has high rank: against the KKT conditions, cvxopt's route and plain linear algebra."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn import svm

from svmviz import SVM, SVR, Gaussian, LeastSquares, NuSVM, OneClass, SquaredSVM, fit
from svmviz.io.presets import PRESETS, preset
from svmviz.learning.preparation import scaler_for
from svmviz.learning.sample import Sample
from svmviz.learning.solver.exact.block_steps import block_steps
from svmviz.learning.solver.gram import factors, held, matrix
from svmviz.learning.solver.gram.gram import gram_of
from svmviz.learning.solver.problem import Problem, WarmStart
from svmviz.learning.solver.start.smo import near_optimum
from svmviz.learning.training import train_on
from tests.learning.oracle import assert_kkt, gram, moons

MACHINES = [SVM(10), SVM(10, no_bias=True), SquaredSVM(10), LeastSquares(10), NuSVM(), SVR(), OneClass(0.3)]


def sample_of(machine, X, y, sigma):
    return Sample(
        X,
        np.ones(len(y)) if isinstance(machine, OneClass) else 1.0 * y,
        Gaussian(sigma),
        scaler_for(X, "none"),
        machine.task,
    )


@pytest.mark.parametrize(("sigma", "C"), [(0.02, 100), (0.05, 1), (0.1, 1), (0.01, math.inf)])
def test_a_narrow_kernel_is_solved_exactly(sigma, C):
    X, y = moons(700)
    assert_kkt(fit(X, y, Gaussian(sigma), SVM(C)), X, y, Gaussian(sigma), C)


def test_block_steps_reach_the_optimum_without_help():
    X, y = moons(700)
    problem = Problem(gram_of(Gaussian(0.08), X), 1.0 * y, np.minimum(5.0 * y, 0), np.maximum(5.0 * y, 0))
    peer = svm.SVC(C=5, gamma=Gaussian(0.08).gamma, tol=1e-10).fit(X, y)
    exact = np.bincount(peer.support_, peer.dual_coef_[0], len(y))
    rough = near_optimum(problem)
    assert np.abs(rough - exact).sum() < 0.2 * np.abs(exact).sum()
    assert block_steps(problem, WarmStart(rough), 50).coefficients == pytest.approx(exact, abs=1e-3)


@pytest.mark.parametrize("machine", MACHINES, ids=repr)
@pytest.mark.parametrize("most_held", [519, 520])
def test_every_machine_gets_cvxopts_answer_cold_and_through_a_run_of_edits(machine, most_held, monkeypatch):
    monkeypatch.setattr("svmviz.learning.solver.solve.MAX_HELD_ON_FEW_AXES", most_held)
    (X, y), random = moons(520), np.random.default_rng(0)
    X[-5:] = X[:5]
    model = train_on(sample_of(machine, X, y, 0.05), machine).model
    assert model.method == ("newton" if isinstance(machine, LeastSquares) else "smo")
    for step in range(max(held.MAX_MOVED, matrix.SPARE) + 4):
        X = X.copy()
        X[random.choice(model.support)] += 0.02 * random.normal(size=2)
        X, y = (X[1:], y[1:]) if step == 2 else (X, y)
        sample = sample_of(machine, X, y, 0.05 if step else 0.051)
        model = train_on(sample, machine, model).model
        assert (model.certified, model.method) == (True, "warm-start")
    afresh = train_on(replace(sample, only_cvxopt=True), machine, model).model
    assert (afresh.certified, afresh.method) == (True, "cvxopt")
    assert model.decide(X) == pytest.approx(afresh.decide(X), abs=1e-6)


@pytest.mark.parametrize(
    ("machine", "peer"), [(SVR(), svm.SVR()), (NuSVM(), svm.NuSVC()), (OneClass(), svm.OneClassSVM(nu=0.1))], ids=repr
)
def test_past_two_thousand_points_other_machines_match_scikit_learn(machine, peer):
    X, y = moons(2100)
    peer = peer.set_params(gamma=Gaussian(0.7).gamma, tol=1e-6).fit(X, y)
    expected = peer.predict(X) if isinstance(machine, SVR) else peer.decision_function(X)
    assert fit(X, y, Gaussian(0.7), machine).decision_function(X) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("sigma", "most_dense"), [(0.005, 0), (0.1, 1000), (1, 0), (0.1, 0)])
@pytest.mark.parametrize("most_in_strips", [0, 1000])
def test_a_factor_solves_on_sets_near_its_own(monkeypatch, sigma, most_dense, most_in_strips):
    """Banded, dense, of low rank, and in strips or by conjugate gradients."""
    monkeypatch.setattr(factors, "MAX_IN_STRIPS", most_in_strips)
    monkeypatch.setattr(factors, "MAX_DENSE", most_dense)
    monkeypatch.setattr(factors, "MAX_FACTOR_ENTRIES", 300 * 100)
    X, random = moons(320)[0], np.random.default_rng(0)
    operator, free = gram_of(Gaussian(sigma), X), np.arange(300)
    factor, solved = factors.factorised(operator, operator.block, free, 0.01), 0
    for _ in range(4):
        sides = random.normal(size=(len(free), 2))
        if (answer := factor.solve(operator, free, sides)) is not None:
            block = gram(Gaussian(sigma), X[free], X[free]) + 0.01 * np.eye(len(free))
            assert block @ answer == pytest.approx(sides, abs=1e-7)
            solved += 1
        moved, X = random.choice(free, 1), X.copy()
        X[moved] += sigma
        free = np.setxor1d(free, [random.integers(300), random.integers(300, 320)])
        operator, factor = gram_of(Gaussian(sigma), X), factor.without(moved)
    assert solved == (
        4 if most_dense or sigma < 0.01 or (most_in_strips and sigma < 1) else 1
    )  # the rest take no borders


@pytest.mark.parametrize("sigma", [0.01, 0.1, 1])
def test_held_rows_give_the_true_product_when_room_runs_out(monkeypatch, sigma):
    monkeypatch.setattr(held, "MAX_HELD_BYTES", 400 * 8 * 150)
    X, random = moons(400)[0], np.random.default_rng(0)
    rows = held.HeldGram(gram_of(Gaussian(sigma), X))
    for used in (120, 130, 3, 400, 10):
        vector = random.permutation(np.arange(400) < used) * random.normal(size=400)
        assert rows.times(vector) == pytest.approx(gram(Gaussian(sigma), X, X) @ vector, abs=1e-10)
        moved, X = vector.nonzero()[0][:2], X.copy()
        X[moved] += sigma
        rows = rows.after_moving(gram_of(Gaussian(sigma), X), moved)


@pytest.mark.parametrize("name", PRESETS)
def test_no_preset_is_started_by_smo(name):
    model = preset(name).train().model
    assert model is None or model.method != "smo"


def test_a_tube_of_no_width_is_reached_and_left():
    (X, y), result = moons(200), None
    for epsilon in (0.1, 0, 0, 0.1):
        result = fit(X, y + X[:, 0], Gaussian(0.1), SVR(1, epsilon), start=result)
        peer = svm.SVR(gamma=Gaussian(0.1).gamma, epsilon=epsilon, tol=1e-8).fit(X, y + X[:, 0])
        assert (result.status, result.predict(X)) == ("optimal", pytest.approx(peer.predict(X), abs=1e-5))


def test_a_tiny_ridge_copes_with_both_classes_in_one_place():
    X, y = moons(626)
    assert fit(np.round(X, 1), y, Gaussian(0.096), SquaredSVM(1e5)).status == "optimal"
