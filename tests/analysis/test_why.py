"""Importance, a row's parts and probabilities, against scikit-learn and brute force."""

from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR

import svmviz
from svmviz.analysis import importance, shapley
from svmviz.analysis.cross_validation import folds_of
from svmviz.analysis.probabilities import Reliability, coupled, platt
from svmviz.learning.machines.registry import MACHINES
from svmviz.scene.why import AlongColumn, RowParts, importance_in, pixel_columns, typical_row

KERNELS = [svmviz.Linear(), svmviz.Gaussian(1.5), svmviz.Polynomial(3), svmviz.Formula("exp(-dist/sigma)")]


def mixed(count=80):
    """Four columns of numbers, of which two matter, and one of text."""
    random = np.random.default_rng(0)
    X, kind = random.normal(size=(count, 4)), random.choice(list("abc"), count)
    signal = X[:, 0] + 0.5 * X[:, 1] ** 2 + 1.5 * (kind == "a") - 1
    return [[*row, text] for row, text in zip(X.tolist(), kind.tolist(), strict=True)], signal


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)
def test_a_rows_parts_are_its_shapley_values(kernel):
    rows, signal = mixed()
    fit = svmviz.fit(rows, signal > 0, kernel, scale="standard")
    scene = fit._scene
    typical = [scene.data.cell(column, value) for column, value in enumerate(typical_row(scene))]
    index = next(at for at, row in enumerate(rows) if row[4] != typical[4])
    orders = np.array(list(permutations(range(5))))
    paths = [[rows[index][j] if turns[j] < k else typical[j] for j in range(5)] for turns in orders for k in range(6)]
    steps = np.diff(fit.decision_function(paths).reshape(-1, 6))
    parts = RowParts.of(scene, fit._model, index)
    np.testing.assert_allclose(parts.parts, np.take_along_axis(steps, orders, 1).mean(axis=0), atol=1e-10)
    assert parts.base + parts.parts.sum() == pytest.approx(fit.decision_function([rows[index]])[0], abs=1e-10)


@pytest.mark.parametrize(
    ("kernel", "tolerance"),
    [(svmviz.Gaussian(3), 1e-12), (svmviz.Polynomial(2), 1e-9), (svmviz.Formula("exp(-dist/9)"), 0.01)],
)
def test_past_ten_columns_the_parts_add_up_and_match_every_subset(kernel, tolerance, monkeypatch):
    X, y = load_wine(return_X_y=True)
    X, sources = scale(X), np.arange(13)
    function = svmviz.fit(X, y == 1, kernel)._model.function
    parts = shapley.shapley_parts(function, X[0], X[100], sources)
    monkeypatch.setattr(shapley, "MOST_ENUMERATED", 13)
    np.testing.assert_allclose(parts, shapley.shapley_parts(function.__call__, X[0], X[100], sources), atol=tolerance)
    assert parts.sum() == pytest.approx(np.diff(function(X[[100, 0]]))[0], abs=1e-10)


@pytest.mark.parametrize("sigma", [0.3, 3, 30])
def test_the_gaussians_few_nodes_give_what_the_exact_rule_does(sigma, monkeypatch):
    X, y = load_digits(return_X_y=True)
    X = X[:200] / 16 + np.random.default_rng(0).normal(size=(200, 64)) / 100
    function = svmviz.fit(X, y[:200] % 2, svmviz.Gaussian(sigma))._model.function
    quick = shapley.shapley_parts(function, X[0], X[1], np.arange(64))
    monkeypatch.setattr(shapley, "FIRST_NODES", 32)
    np.testing.assert_allclose(quick, shapley.shapley_parts(function, X[0], X[1], np.arange(64)), atol=1e-10)


@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
def test_among_many_classes_a_wrong_row_is_set_against_its_true_class(scheme):
    X, y = load_iris(return_X_y=True)
    fit = svmviz.fit(X, y, machine=svmviz.SVM(0.05), multiclass=scheme)
    index = int(np.argmax(fit.predict(X) != y))
    parts, said = RowParts.of(fit._scene, fit._model, index), fit.predict(X)[index]
    assert set(parts.contest.sides) == {str(said), str(y[index])}
    assert parts.contest.sides[parts.value > 0] == str(said)
    assert parts.base + parts.parts.sum() == pytest.approx(parts.value)
    distances = np.linalg.norm(X - X[index], axis=1)
    distances[index] = np.inf
    assert sorted(parts.distances) == pytest.approx(sorted(distances[y == label].min() for label in range(3)))


@pytest.mark.parametrize("name", MACHINES)
def test_every_machine_can_be_asked_why(name):
    rows, signal = mixed(100)
    fit = svmviz.fit(rows, signal if name in ("svr", "ridge") else signal > 0, svmviz.Gaussian(2), MACHINES[name]())
    parts, found = RowParts.of(fit._scene, fit._model, 3), importance_in(fit._scene, fit._model)
    assert parts.base + parts.parts.sum() == pytest.approx(parts.value, abs=1e-9)
    assert found.falls.shape == (5, 5)
    assert name == "one-class" or found.means[0] > found.means[2:4].max()


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_importance_is_scikit_learns_on_test_rows_and_on_folds(regression, kernel, monkeypatch):
    monkeypatch.setattr(importance, "SHUFFLES", 30)
    X = np.random.default_rng(1).normal(size=(400, 4))
    y = X[:, 0] + 0.5 * X[:, 1] + 0.3 * X[:, 2] ** 2 - 0.3
    y = y if regression else np.where(y > 0, 1.0, -1.0)
    ours = svmviz.Linear() if kernel == "linear" else svmviz.Gaussian(2), svmviz.SVR() if regression else svmviz.SVM()

    def theirs(held_out):
        model = (SVR if regression else SVC)(kernel=kernel, gamma=1 / 8).fit(X[~held_out], y[~held_out])
        return permutation_importance(model, X[held_out], y[held_out], n_repeats=12, random_state=0).importances_mean

    found = importance.importance_of(svmviz.fit(X[:200], y[:200], *ours)._model, (X[200:], y[200:]))
    np.testing.assert_allclose(found.means, theirs(np.arange(400) >= 200), rtol=0.08, atol=0.02)
    found = importance.importance_of(svmviz.fit(X, y, *ours)._model, (X[:0], y[:0]))
    by_fold = [theirs(folds_of(y) == fold) for fold in range(5)]
    np.testing.assert_allclose(found.means, np.mean(by_fold, axis=0), rtol=0.08, atol=0.02)


def test_a_column_that_only_helps_to_memorise_has_no_importance():
    random = np.random.default_rng(0)
    fit = svmviz.fit(random.normal(size=(300, 3)), random.integers(2, size=300), svmviz.Gaussian(0.2), svmviz.SVM(100))
    assert fit._model.accuracy > 0.99
    assert np.abs(importance_in(fit._scene, fit._model).means).max() < 0.08


def test_f_along_a_column_is_the_models_at_that_row():
    rows, signal = mixed()
    fit = svmviz.fit(rows, signal > 0, svmviz.Gaussian(2))
    along = AlongColumn.of(fit._scene, fit._model, 1, 7)
    np.testing.assert_allclose(along.own, fit.decision_function([[rows[7][0], x, *rows[7][2:]] for x in along.stops]))
    along = AlongColumn.of(fit._scene, fit._model, 4, 7)
    np.testing.assert_allclose(along.own, fit.decision_function([[*rows[7][:4], text] for text in "abc"]))


def test_only_pixels_are_taken_for_an_image():
    X, y = load_digits(return_X_y=True)
    assert len(pixel_columns(svmviz.fit(X[:300], y[:300] % 2)._scene)) == 64
    noise = np.random.default_rng(0).normal(size=(300, 64))
    for table in (noise, noise.cumsum(axis=1), scale(load_breast_cancer().data[:300, :25])):
        assert pixel_columns(svmviz.fit(table, y[:300] % 2)._scene) == ()


def test_two_class_probabilities_are_scikit_learns_on_the_same_folds():
    X, y = load_breast_cancer(return_X_y=True)
    X = scale(X)
    folds = PredefinedSplit(folds_of(2.0 * y - 1))
    theirs = CalibratedClassifierCV(SVC(gamma=1 / 32, tol=1e-8), cv=folds, ensemble=False).fit(X, y)
    ours = svmviz.fit(X, y, svmviz.Gaussian(4)).predict_proba(X)
    np.testing.assert_allclose(ours, theirs.predict_proba(X), atol=1e-4)


def test_a_model_that_memorises_noise_is_not_sure_of_itself():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 5))
    for classes in (2, 3):
        fit = svmviz.fit(X, random.integers(classes, size=300), svmviz.Gaussian(1), svmviz.SVM(1000))
        assert fit.predict_proba(X).max(axis=1).mean() < 0.6


@pytest.mark.parametrize(
    "options", [{}, {"multiclass": "ovr"}, {"machine": svmviz.Structured()}, {"machine": svmviz.Neighbours()}]
)
def test_probabilities_of_many_classes_sum_to_one_and_predict_new_rows(options):
    X, y = load_wine(return_X_y=True)
    X, names = scale(X), np.array(["c", "a", "b"])[y]
    fit = svmviz.fit(X[::2], names[::2], svmviz.Gaussian(), **options)
    said = fit.predict_proba(X[1::2])
    assert fit.classes.tolist() == ["a", "b", "c"]
    np.testing.assert_allclose(said.sum(axis=1), 1)
    assert log_loss(names[1::2], said) < 0.25


def test_a_class_of_one_row_has_a_probability_too():
    X, y = load_iris(return_X_y=True)
    said = svmviz.fit(X, np.append(y[:-1], 3)).predict_proba(X)
    assert said.shape == (150, 4)
    np.testing.assert_allclose(said.sum(axis=1), 1)


def test_coupling_minimises_wu_lin_and_wengs_objective():
    positive, negative = np.triu_indices(4, 1)
    wins = np.random.default_rng(0).uniform(0.1, 0.9, 6)
    best = minimize(
        lambda p: (((1 - wins) * p[positive] - wins * p[negative]) ** 2).sum(),
        np.full(4, 0.25),
        constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
        tol=1e-14,
    )
    np.testing.assert_allclose(coupled(wins[None], positive, negative)[0], best.x, atol=1e-6)


def test_logistic_regression_keeps_its_own_probabilities():
    X, y = load_iris(return_X_y=True)
    theirs = LogisticRegression(tol=1e-10, max_iter=10_000).fit(X, y == 1).predict_proba(X)
    np.testing.assert_allclose(svmviz.fit(X, y == 1, machine=svmviz.Logistic()).predict_proba(X), theirs, atol=1e-4)


def test_a_probability_never_falls_as_f_rises():
    assert platt(np.array([1.0, 2, -1, -2]), np.array([False, False, True, True])) == (0, 0)


def test_platt_ends_on_separable_and_on_constant_f():
    is_positive = np.arange(8) >= 4
    slope, intercept = platt(np.where(is_positive, 1.0, -1.0), is_positive)
    assert (slope, intercept) == pytest.approx((np.log(5), 0), abs=1e-5)  # the targets are 5/6 and 1/6
    assert platt(np.zeros(8), is_positive) == pytest.approx((0, 0))


def test_reliability_bins():
    stated = np.array([0.11, 0.13, 0.95, 1.0])
    bins = Reliability.of(np.column_stack([1 - stated, stated]), np.array([-1, 1, 1, 1]), np.array([-1, 1]))
    assert (bins.stated, bins.observed, bins.counts.tolist()) == (
        pytest.approx([0.12, 0.975]),
        pytest.approx([0.5, 1]),
        [2, 2],
    )


def test_regression_has_no_probabilities():
    with pytest.raises(ValueError, match="two or more classes"):
        svmviz.fit([[0], [1]], [0, 1], machine=svmviz.SVR()).predict_proba([[0]])
