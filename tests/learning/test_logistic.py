import json
import math

import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression

from svmviz import Gaussian, Linear, Logistic, Polynomial, Sigmoid, fit
from svmviz.cli import main
from tests.learning.oracle import gram, moons


def reference(features, y, penalty):
    return LogisticRegression(C=penalty, solver="newton-cholesky", tol=1e-12, max_iter=1000).fit(features, y)


@pytest.mark.parametrize("penalty", [0.01, 1, 1000])
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3), Gaussian(0.5)], ids=repr)
def test_it_matches_scikit_learn_on_a_factor_of_the_gram_matrix(kernel, penalty):
    X, y = moons(60)
    values, vectors = np.linalg.eigh(gram(kernel, X, X))
    features = vectors * np.sqrt(values.clip(0))
    found = fit(X, y, kernel, Logistic(penalty))
    decision = found.decision_function(X)
    assert found.status == "optimal"
    assert decision == pytest.approx(reference(features, y, penalty).decision_function(features), abs=1e-5)
    assert found.alpha == pytest.approx(penalty / (1 + np.exp(y * decision)), abs=1e-7 * penalty)


def test_two_points_by_hand():
    """By symmetry b = 0, and w/2 = C/(1 + exp(w))."""
    found, w = fit([[1.0], [-1.0]], [1, 0], machine=Logistic(3)), brentq(lambda w: w / 2 - 3 / (1 + math.exp(w)), 0, 9)
    assert [*found.w, found.bias, found.dual] == pytest.approx([w, 0, w * w / 2 + 6 * math.log1p(math.exp(-w))])


def test_thirty_columns_in_raw_units():
    X, y = load_breast_cancer(return_X_y=True)
    found, theirs = fit(X, y, machine=Logistic()), reference(X, y, 1)
    assert found.status == "optimal"
    assert [*found.w, found.bias] == pytest.approx([*theirs.coef_[0], *theirs.intercept_], rel=1e-5, abs=1e-7)


@pytest.mark.parametrize("penalty", [1e-3, 1e6])
@pytest.mark.parametrize("noise", [0, 1], ids=["separable", "overlapping"])
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(5), Gaussian(0.02), Gaussian(1), Gaussian(20)], ids=repr)
def test_it_is_certified_at_the_ends_of_the_sliders(kernel, noise, penalty):
    X, y = moons(80)
    assert fit(X + (1 - noise) * 2 * y[:, None], y, kernel, Logistic(penalty), scale="range").status == "optimal"


def test_a_kernel_that_breaks_mercer_is_refused():
    assert fit(*moons(30), Sigmoid(), Logistic()).status == "not-convex"


def test_no_margin_and_no_support_vector_is_claimed(capsys):
    words = ["fit", "--preset", "blobs", "--machine", "logistic"]
    assert main(words) == 0
    assert not {"margin", "support"} & set(capsys.readouterr().out.lower().split())
    main([*words, "--json"])
    report = json.loads(capsys.readouterr().out)
    assert (report["support"], min(report["alpha"]) > 0, report["accuracy"]) == (None, True, 1)
