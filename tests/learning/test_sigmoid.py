import numpy as np
import pytest
from sklearn.metrics.pairwise import sigmoid_kernel
from sklearn.svm import SVC

from svmviz import SVM, Perceptron, Sigmoid, fit
from svmviz.io.presets import preset
from svmviz.io.writing.script import as_script
from svmviz.learning.progress import Cancelled, watched_by
from tests.learning.oracle import moons


@pytest.mark.parametrize(("slope", "coef0", "C"), [(1, 0, 1), (0.5, -1, 10), (2, 1, 100)])
def test_an_indefinite_kernel_gives_a_stationary_point_and_names_the_eigenvalue(slope, coef0, C):
    X, y = moons(80)
    K, centring = sigmoid_kernel(X, gamma=slope, coef0=coef0), np.eye(80) - 1 / 80
    result = fit(X, y, Sigmoid(slope, coef0), SVM(C))
    assert result.status == "not-convex"
    assert f"−{-np.linalg.eigvalsh(centring @ K @ centring)[0]:.4g}:" in result.message
    assert "stationary point, not certified" in result.message
    c = result.alpha * y
    f = K @ c + result.bias
    np.testing.assert_allclose(result.decision_function(X), f, atol=1e-9)
    assert abs(c.sum()) < 1e-9
    assert (y * f)[result.alpha < C].min() > 1 - 1e-6
    assert (y * f)[result.alpha > 0].max() < 1 + 1e-6
    assert result.dual == pytest.approx(result.alpha.sum() - c @ K @ c / 2)
    assert (result._model.width is None) == (c @ K @ c <= 0)
    assert not result._model.flat
    assert not result._model.certified


def test_an_indefinite_hard_margin_has_no_model():
    result = fit(*moons(40), Sigmoid(), SVM(np.inf))
    assert result.status == "not-convex"
    with pytest.raises(ValueError, match="negative eigenvalue"):
        result.decision_function([[0, 0]])


@pytest.mark.parametrize("C", [1, np.inf])
def test_a_concave_dual_is_certified_although_mercer_fails(C):
    X, y = np.array([(1, 0), (0, 1), (-1, -1.0)]), np.array([1, -1, -1])
    assert np.linalg.eigvalsh(sigmoid_kernel(X, gamma=0.5, coef0=-1))[0] < 0
    result = fit(X, y, Sigmoid(0.5, -1), SVM(C))
    assert result.status == "optimal"
    oracle = SVC(kernel="sigmoid", gamma=0.5, coef0=-1, C=min(C, 1e6), tol=1e-9).fit(X, y)
    np.testing.assert_allclose(result.decision_function(X), oracle.decision_function(X), atol=1e-6)


@pytest.mark.parametrize("count", [30, 200])
def test_a_saturated_kernel_sees_every_point_alike(count):
    X, y = moons(count)
    assert "w = 0" in fit(X + 100, y, Sigmoid()).message
    assert fit(X + 100, y, Sigmoid(), SVM(np.inf)).status == "inexact"  # tanh has only been rounded to 1


def test_a_perceptron_with_no_norm_still_has_a_boundary():
    model = fit(*moons(40), Sigmoid(2, 1), Perceptron())._model
    assert np.ptp(model.decision) > 0
    assert not model.flat


def test_the_script_reproduces_a_concave_fit_and_warns_of_any_other():
    scene = preset("xor").but(kernel=Sigmoid(0.5, 1), machine=SVM(1))
    assert "another stationary point" in as_script(scene, scene.train().model)
    scene, names = scene.but(kernel=Sigmoid(0.5, -1)), {}
    model = scene.train().model
    assert model.certified
    exec(as_script(scene, model), names)
    np.testing.assert_allclose(names["decision"], model.decision, atol=1e-6)


def test_the_search_can_be_stopped():
    calls = iter(range(20))

    def stop_soon(_):
        if next(calls, None) is None:
            raise Cancelled

    with watched_by(stop_soon), pytest.raises(Cancelled):
        fit(*moons(5000), Sigmoid())
