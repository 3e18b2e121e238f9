import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from svmviz import SVM, SVR, Gaussian, Linear, Polynomial
from svmviz.analysis import margin_view
from svmviz.analysis.margin_view import margin_places, margin_surface
from svmviz.analysis.surface import Grid
from svmviz.learning.machines.multiclass import Multiclass
from svmviz.learning.training import train
from tests.learning.oracle import gram

X, LABELS = load_wine(return_X_y=True)
X, SIGNS = scale(X), np.where(LABELS == 1, 1.0, -1.0)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2), Polynomial(3), Gaussian(3)], ids=repr)
def test_across_is_f_and_up_is_kernel_pca_without_w(kernel):
    model, K = train(X, SIGNS, kernel, SVM(1)).model, gram(kernel, X, X)
    across, up = margin_places(model, X, SIGNS).T
    assert across == pytest.approx(SVC(kernel="precomputed", tol=1e-9).fit(K, SIGNS).decision_function(K), abs=1e-4)
    g, centring = K @ model.dual.coefficients, np.eye(len(X)) - 1 / len(X)
    values, vectors = np.linalg.eigh(centring @ (K - np.outer(g, g) / (model.dual.coefficients @ g)) @ centring)
    expected = vectors[:, -1] * values[-1] ** 0.5
    assert up == pytest.approx(expected * np.sign(expected @ up), abs=1e-6)


def test_landmarks_give_nearly_the_same_heights(monkeypatch):
    model = train(X, SIGNS, Gaussian(3), SVM(1)).model
    exact = margin_places(model, X, SIGNS)
    monkeypatch.setattr(margin_view, "LANDMARKS", 60)
    rough = margin_places(model, X, SIGNS)
    assert rough[:, 0].tolist() == exact[:, 0].tolist()
    assert abs(np.corrcoef(rough[:, 1], exact[:, 1])[0, 1]) > 0.98


def test_the_lines_are_at_zero_and_plus_and_minus_one():
    surface = margin_surface(train(X, SIGNS, Gaussian(3), SVM(1)).model, Grid(-2.05, 3, -1, 1, 30, 5), 1)
    for line, level in zip(surface.boundary + surface.margins, (0, -1, 1), strict=True):
        assert line[:, 0] == pytest.approx(level)


def test_with_one_input_nothing_is_left_beside_w():
    assert not margin_places(train(X[:, :1], SIGNS, Linear(), SVM(1)).model, X[:, :1], SIGNS)[:, 1].any()


def test_regression_is_fitted_against_actual_in_its_tube():
    model = train(X[:, 1:], X[:, 0], Gaussian(3), SVR(1, 0.25)).model
    assert margin_places(model, X[:, 1:], X[:, 0]) == pytest.approx(np.column_stack([X[:, 0], model.decision]))
    surface = margin_surface(model, Grid(-2, 3, -2, 3, 9, 9), 0.25)
    assert [np.diff(line).mean() for line in surface.boundary + surface.margins] == pytest.approx([0, -0.25, 0.25])


def test_with_many_classes_across_is_the_tightest_of_a_points_own_problems():
    model = train(X, LABELS * 1.0, Linear(), Multiclass(SVM(0.02), "ovo")).model
    across, up = margin_places(model, X, LABELS * 1.0).T
    duels = SVC(kernel="linear", C=0.02, tol=1e-9, decision_function_shape="ovo").fit(X, LABELS).decision_function(X)
    own = np.array([duels[:, [0, 1]], duels[:, [0, 2]] * (-1, 1), -duels[:, [1, 2]]])
    assert across == pytest.approx(own[LABELS, np.arange(len(X))].min(axis=1), abs=1e-4)
    assert np.rint(up).tolist() == LABELS.tolist()
