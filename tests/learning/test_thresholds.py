"""A size at which the solver changes its method changes no answer, and one that stops a fit is named as the cause."""

import sys

import numpy as np
import pytest

import svmviz
from svmviz.analysis import bounds
from svmviz.analysis.leave_one_out import leave_one_out
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.model import Role
from svmviz.learning.solver import solve  # noqa: F401, so that its constants are there to be lowered

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(90, 5))
HEIGHT = np.sin(2 * X[:, 0]) + X[:, 1] + RANDOM.normal(size=90) / 3
DUALS = ["svm", "squared-svm", "nu-svm", "least-squares", "svr", "ridge", "one-class"]
UNHELD = {"solve.MAX_HELD": 5}
BLOCKS = UNHELD | {"solve.MANY_FREE": 5, "exact.finish.MAX_FREE": 5}
LARGE = BLOCKS | {"gram.factors.MAX_DENSE": 5, "gram.factors.MAX_FACTOR_ENTRIES": 900}
LOWERED = {
    "block steps": BLOCKS,
    "numpy's factor": BLOCKS | {"gram.factors.BRIEF": 5},
    "few compared": BLOCKS | {"exact.block_steps.MAX_COMPARED": 8},
    "no rows held": BLOCKS | {"gram.held.MAX_HELD_BYTES": 1, "gram.gram.MAX_KEPT_ENTRIES": 1},
    "strips": LARGE | {"gram.factors.WIDE_STRIP": 16},
    "conjugate gradients": LARGE | {"gram.factors.MAX_IN_STRIPS": 5, "gram.factors.SQUARE": 50},
    "cvxopt": UNHELD,
    "smo on a held K": {"batch.solve.FEW_MISPLACED": 0},
    "smo in a batch": {"batch.solve.FEW_MISPLACED": 0, "batch.solve.FEW_PROBLEMS": 0, "batch.solve.FEW_VARIABLES": 0},
    "newton steps from 0": {"batch.solve.FEW_MISPLACED": 1e9},
    "interior point": {"batch.solve.FEW_MISPLACED": 1e9, "batch.steps.MAX_ROUNDS": 2},
    "handed over": {"batch.solve.FEW_MISPLACED": 1e9, "batch.solve.MOST_FREE": 0},
    "thin factor": UNHELD | {"start.cold.ALWAYS_DENSE": 5, "start.cold.MAX_FACTOR_ENTRIES": 900},
    "smo": UNHELD | {"start.cold.ALWAYS_DENSE": 5, "start.cold.ALWAYS_CVXOPT": 5, "start.smo.MAX_CACHED_BYTES": 4000},
    "few candidates": UNHELD | {"exact.finish.MAX_CANDIDATES": 2},
}


def lower(monkeypatch, path, value):
    """In its own module, and in each that has imported it."""
    home, _, name = f"svmviz.learning.{path}".rpartition(".")
    old = getattr(sys.modules[home], name)
    for key, module in list(sys.modules.items()):
        if key.startswith("svmviz.learning") and getattr(module, name, None) is old:
            monkeypatch.setattr(module, name, value)


def fitted(name, kernel, points=X):
    height = HEIGHT[: len(points)]
    return svmviz.fit(points, height if name in ("svr", "ridge") else height > 0, kernel, MACHINES[name]())


@pytest.mark.parametrize("name", DUALS)
@pytest.mark.parametrize(("columns", "sigma"), [(5, 1.5), (2, 0.15)], ids=["wide", "local"])
def test_each_method_gives_the_same_f(monkeypatch, name, columns, sigma):
    points, kernel = X[:, :columns], svmviz.Gaussian(sigma)
    expected = fitted(name, kernel, points).decision_function(points + 0.05)
    for route, constants in LOWERED.items():
        with monkeypatch.context() as patch:
            for path, value in constants.items():
                lower(patch, f"solver.{path}", value)
            fit = fitted(name, kernel, points)
        assert fit.status == "optimal", route
        assert fit.decision_function(points + 0.05) == pytest.approx(expected, abs=1e-7), route


@pytest.mark.parametrize("name", ["ridge", "least-squares"])
def test_a_squared_loss_on_more_points_than_single_steps_take_solves_its_linear_system(name):
    points = np.random.default_rng(1).normal(size=(2501, 2))
    y = np.sin(2 * points[:, 0]) if name == "ridge" else np.sign(points[:, 0] * points[:, 1])
    fit = svmviz.fit(points, y, svmviz.Gaussian(1), MACHINES[name](C=2))
    weights = fit.alpha if name == "ridge" else fit.alpha * y
    gram = np.exp(-((points[::10, None] - points) ** 2).sum(axis=2) / 2)
    assert fit.status == "optimal"
    assert weights.sum() == pytest.approx(0, abs=1e-9)
    assert gram @ weights + weights[::10] / 4 + fit.bias == pytest.approx(y[::10], abs=1e-8)


def test_too_many_free_weights_are_not_blamed_on_rounding(monkeypatch):
    for path, value in (LOWERED["conjugate gradients"] | {"gram.factors.MAX_ITERATIONS": 1}).items():
        lower(monkeypatch, f"solver.{path}", value)
    fit = fitted("ridge", svmviz.Gaussian(1))
    assert fit.status == "too-large"
    assert "90 weights are free" in fit.message


@pytest.mark.parametrize(
    ("path", "name", "kernel"),
    [
        *(("training.MAX_POINTS", name, svmviz.Linear()) for name in MACHINES),
        ("machines.sparse.MAX_KERNEL_TERMS", "one-norm", svmviz.Gaussian(1)),
        ("machines.sparse.MAX_KERNEL_TERMS", "zero-norm", svmviz.Gaussian(1)),
        ("machines.structured.MAX_POINTS", "structured", svmviz.Gaussian(1)),
        ("machines.reduction.MAX_DENSE_POINTS", "neighbours", svmviz.Polynomial(3)),
    ],
)
def test_a_limit_takes_its_own_size_and_names_itself_past_that(monkeypatch, path, name, kernel):
    lower(monkeypatch, path, 30)
    within, beyond = (fitted(name, kernel, X[:count]) for count in (30, 31))
    assert within.status != "too-large"
    assert within.decision_function(X).shape[0] == 90
    assert beyond.status == "too-large"
    assert " 30 " in beyond.message


@pytest.mark.parametrize("name", [*DUALS, "logistic", "ranking"])
def test_a_polynomial_with_too_many_features_to_list_gives_the_same_f(monkeypatch, name):
    expected = fitted(name, svmviz.Polynomial(2), X[:40]).decision_function(X)
    monkeypatch.setattr(svmviz.Polynomial, "feature_map", lambda *_: None)
    change = fitted(name, svmviz.Polynomial(2), X[:40]).decision_function(X) - expected
    assert change == pytest.approx(change[0] if name == "ranking" else 0, abs=1e-6)  # only differences rank


@pytest.mark.parametrize(
    ("path", "value", "name"),
    [
        ("machines.perceptron.CACHED_ENTRIES", 90, "perceptron"),
        ("machines.neighbours.MAX_TREE_AXES", 4, "neighbours"),
        ("machines.structured.MOST_WEIGHTS", 40, "structured"),
        ("kernels.standard.FEW_AXES", 5, "svm"),
    ],
)
def test_a_machine_s_own_short_cut_changes_no_f(monkeypatch, path, value, name):
    expected = fitted(name, svmviz.Gaussian(1)).decision_function(X + 0.05)
    monkeypatch.setattr(f"svmviz.learning.{path}", value)
    assert fitted(name, svmviz.Gaussian(1)).decision_function(X + 0.05) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("name", ["ridge", "least-squares"])
def test_leave_one_out_is_the_same_by_refits_as_by_its_formula(monkeypatch, name):
    model = fitted(name, svmviz.Gaussian(1), X[:30])._model
    expected = leave_one_out(model)
    lower(monkeypatch, "machines.reduction.MAX_DENSE_POINTS", 29)
    assert model.machine.left_out(model) is None
    assert leave_one_out(model) == pytest.approx(expected, abs=1e-8)


def test_spans_are_the_same_in_chunks_and_name_their_limit(monkeypatch):
    model = fitted("svm", svmviz.Gaussian(1))._model
    free, expected = np.count_nonzero(model.roles == Role.FREE), bounds.Generalisation(model).span_estimate()
    monkeypatch.setattr("svmviz.analysis.spans.CHUNK", 7)
    monkeypatch.setattr(bounds, "MAX_FREE", free)
    assert bounds.Generalisation(model).span_estimate() == expected
    monkeypatch.setattr(bounds, "MAX_FREE", free - 1)
    assert bounds.Generalisation(model).span_estimate().caveat == bounds.Caveat.TOO_MANY_FREE
