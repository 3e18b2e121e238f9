"""A matrix gives what its kernel gives on the points, and what scikit-learn makes of it."""

import math

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import svmviz
from svmviz import SVM, Gaussian, Precomputed, fit
from svmviz.learning.machines.registry import MACHINES

RANDOM = np.random.default_rng(0)
X, NEW = RANDOM.normal(size=(24, 2)), RANDOM.normal(size=(5, 2))
Y = (X[:, 0] + RANDOM.normal(size=24) > 0).astype(int)
K, NEW_ROWS = rbf_kernel(X, gamma=0.5), rbf_kernel(NEW, X, gamma=0.5)
SMOOTH = rbf_kernel(X, gamma=0.02)  # its least eigenvalues are lost in any rounding


@pytest.mark.parametrize("name", MACHINES)
def test_every_machine_learns_what_it_does_with_the_gaussian(name):
    given, made = fit(K, Y, Precomputed(), MACHINES[name]()), fit(X, Y, Gaussian(1), MACHINES[name]())
    assert (given.status, given.kernel) == (made.status, Precomputed())
    assert given.decision_function(NEW_ROWS) == pytest.approx(made.decision_function(NEW), abs=1e-6)
    assert given.decision_function(K) == pytest.approx(made.decision_function(X), abs=1e-6)


@pytest.mark.parametrize("labels", [Y, np.arange(24) % 3], ids=["two", "three"])
def test_it_agrees_with_scikit_learn_and_survives_saving(labels, tmp_path):
    peer = SVC(kernel="precomputed", C=5, tol=1e-9, break_ties=True).fit(K, labels)
    fit(K, labels, like=peer).save(tmp_path / "k.svmviz")
    expected = peer.decision_function(NEW_ROWS)
    if expected.ndim == 2:  # votes plus a fraction, which scikit-learn keeps below 1/3 and svmviz below 1/5
        expected = expected.round() + (expected - expected.round()) * 3 / 5
    for result in (fit(K, labels, Precomputed(), SVM(5)), svmviz.load(tmp_path / "k.svmviz")):
        assert result.decision_function(NEW_ROWS) == pytest.approx(expected, abs=1e-5)
        assert result.predict(NEW_ROWS).tolist() == peer.predict(NEW_ROWS).tolist()
        np.testing.assert_allclose(result.X, K)


def test_a_start_from_other_inputs_changes_nothing():
    changed = K.copy()
    changed[3] *= 0.5
    changed[:, 3] *= 0.5
    cold = fit(changed, Y, Precomputed())
    assert fit(changed, Y, Precomputed(), start=fit(K, Y, Precomputed())).alpha == pytest.approx(cold.alpha, abs=1e-8)
    wide, machine = 100 * RANDOM.normal(size=(24, 25)), svmviz.Logistic()
    assert fit(wide, Y, machine=machine, start=fit(K, Y, Precomputed(), machine)).status == "optimal"


@pytest.mark.parametrize(
    "saved", [SMOOTH.round(3), np.char.mod("%.5g", 37 * SMOOTH).astype(float), SMOOTH.astype(np.float32)]
)
def test_a_negative_eigenvalue_that_rounding_explains_is_mended_aloud(saved):
    lowest = np.linalg.eigvalsh(saved.astype(float))[0]
    with pytest.warns(UserWarning, match=f"negative eigenvalue −{-lowest:.2g}, so the nearest matrix"):
        result = fit(saved, Y, Precomputed())
    assert result.status == "optimal"
    assert np.abs(result.X - saved).max() <= -lowest
    assert np.linalg.eigvalsh(result.X)[0] > -1e-12


@pytest.mark.parametrize(
    "matrix",
    [SMOOTH - 1e-8 * np.eye(24), (SMOOTH - 0.01 * np.eye(24)).round(4), SMOOTH.round(2), K - 2],
    ids=["exact", "beyond rounding", "coarse", "convex once centred"],
)
def test_any_other_is_never_optimal(matrix):
    for machine in (SVM(), SVM(math.inf), svmviz.NuSVM(), svmviz.OneNorm(), svmviz.Ridge()):
        result = fit(matrix, Y, Precomputed(), machine)
        assert result.status in ("not-convex", "not-mercer")
        assert "negative eigenvalue" in result.message
        assert np.array_equal(result.X, (matrix + matrix.T) / 2)


def test_equal_rows_are_objects_in_one_place():
    assert fit([[1, 1, 0], [1, 1, 0], [0, 0, 1]], [0, 1, 1], Precomputed(), SVM(math.inf)).status == "not-separable"


def test_what_is_no_kernel_matrix_is_refused_with_its_cause():
    with pytest.raises(ValueError, match="square, and this has 24 rows of 2 numbers"):
        fit(X, Y, Precomputed())
    with pytest.raises(ValueError, match=r"symmetric, but X\[0, 1\] is 1 and X\[1, 0\] is 2"):
        fit([[3, 1], [2, 3]], [0, 1], Precomputed())
    with pytest.raises(ValueError, match="cannot be scaled"):
        fit(K, Y, Precomputed(), scale="standard")
    with pytest.raises(ValueError, match="has 2 columns, but the fit was made with 24"):
        fit(K, Y, Precomputed()).predict(NEW)
    with pytest.warns(UserWarning, match="last digit are averaged"):
        assert fit([[1, 0.3334], [0.3333, 1]], [0, 1], Precomputed()).X[0, 1] == pytest.approx(0.33335)
