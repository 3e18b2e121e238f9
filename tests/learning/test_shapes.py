"""Whichever way a table's shape sends it, the answer is scikit-learn's, and is certified."""

import numpy as np
import pytest
from sklearn import svm
from sklearn.linear_model import Ridge

import svmviz
from svmviz.learning.machines import multiclass, together

KERNELS = {
    "linear": (svmviz.Linear(), {"kernel": "linear"}),
    "cubic": (svmviz.Polynomial(3, 1), {"kernel": "poly", "gamma": 1, "coef0": 1}),
    "gaussian": (svmviz.Gaussian(1), {"gamma": 0.5}),
}
MACHINES = {
    "svm": (svmviz.SVM(2), lambda **kernel: svm.SVC(C=2, **kernel)),
    "nu": (svmviz.NuSVM(0.57), lambda **kernel: svm.NuSVC(nu=0.57, **kernel)),
    "svr": (svmviz.SVR(2, 0.2), lambda **kernel: svm.SVR(C=2, epsilon=0.2, **kernel)),
    "one-class": (svmviz.OneClass(0.3), lambda **kernel: svm.OneClassSVM(nu=0.3, **kernel)),
}


def table(rows, columns, classes=2):
    random = np.random.default_rng(rows + columns)
    y = np.arange(rows) % classes
    X = (random.normal(size=(rows, columns)) + 0.7 * random.normal(size=(classes, columns))[y] + 0.5) / columns**0.5
    X[-2:] = X[(rows - 2) % classes], X[(rows - 1) % classes]  # coincident points make K singular
    return X, y


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("shape", [(24, 6), (120, 8), (240, 24), (240, 25), (150, 60), (60, 900)], ids=str)
def test_any_shape_gets_scikit_learn_s_f(shape, kernel, machine):
    (X, y), (ours, theirs) = table(*shape), MACHINES[machine]
    y = y + X[:, 0] if machine == "svr" else y
    fit, peer = svmviz.fit(X, y, KERNELS[kernel][0], ours), theirs(tol=1e-9, **KERNELS[kernel][1]).fit(X, y)
    expected = peer.predict(X) if machine == "svr" else peer.decision_function(X)
    assert fit.status == "optimal"
    assert fit.decision_function(X) == pytest.approx(expected, abs=2e-4 * np.abs(expected).max())
    X[0] += 0.01
    warm, cold = (svmviz.fit(X, y, KERNELS[kernel][0], ours, start=start) for start in (fit, None))
    assert warm.decision_function(X) == pytest.approx(cold.decision_function(X), abs=1e-7)


def test_a_wide_table_has_a_w_and_its_copies_share_their_weight():
    X, y = table(40, 3000)
    fit = svmviz.fit(X, y, machine=svmviz.SVM(np.inf))
    assert fit.w == pytest.approx((fit.alpha * (2 * y - 1)) @ X, abs=1e-12)
    assert fit.alpha[-2:] == pytest.approx(fit.alpha[:2], rel=1e-12)
    ridge = svmviz.fit(X, X[:, 0], machine=svmviz.Ridge(2))
    assert ridge.w == pytest.approx(Ridge(0.25).fit(X, X[:, 0]).coef_, abs=1e-12)


def test_wide_features_in_unlike_units_are_still_exact():
    X, y = table(300, 40)
    X *= 10.0 ** np.linspace(-2, 5, 40)
    fit = svmviz.fit(X, y)
    margins, free = (2 * y - 1) * fit.decision_function(X), (fit.alpha > 0) & (fit.alpha < 1)
    assert (fit.status, margins[free]) == ("optimal", pytest.approx(1, abs=1e-8))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("balance", [False, True])
def test_pairs_that_start_together_end_as_they_would_alone(kernel, balance, monkeypatch):
    X, y = table(200, 9, 6)
    y[:20] = 0

    def fitted():
        return svmviz.fit(X, y, KERNELS[kernel][0], svmviz.SVM(2, balance=balance))

    fit, peer = fitted(), svm.SVC(C=2, tol=1e-9, class_weight="balanced" if balance else None, **KERNELS[kernel][1])
    assert (fit.status, fit._model.method) == ("optimal", "smo")
    assert np.array_equal(fit.predict(X), peer.set_params(break_ties=True).fit(X, y).predict(X))
    for name, value in (("MAX_VARIABLES", 100), ("MAX_HELD", 190), ("MAX_ENTRIES", 5)):
        monkeypatch.setattr(together, name, value)
        monkeypatch.setattr(multiclass, "MAX_CELLS_KEPT", 4000)
        other = fitted()
        assert (other._model.together is None) == (name == "MAX_ENTRIES")
        assert other.decision_function(X) == pytest.approx(fit.decision_function(X), abs=1e-8)
        assert other._model.alpha == pytest.approx(fit._model.alpha, abs=1e-7)
