import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC, SVR
from sklearn.utils.estimator_checks import parametrize_with_checks

import svmviz
from svmviz.estimators import Classifier, Regressor


@parametrize_with_checks([Classifier(), Regressor(), Classifier(svmviz.Gaussian(), svmviz.SVM(10))])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_search_over_a_pipeline_finds_what_it_does_with_svc():
    X, y = load_wine(return_X_y=True)
    grid = {"classifier__machine__C": [0.1, 10], "classifier__kernel__sigma": [1, 4]}
    ours = GridSearchCV(make_pipeline(StandardScaler(), Classifier(svmviz.Gaussian())), grid).fit(X, y)
    theirs = [
        cross_val_score(make_pipeline(StandardScaler(), SVC(C=C, gamma=0.5 / sigma**2, break_ties=True)), X, y).mean()
        for sigma in (1, 4)
        for C in (0.1, 10)
    ]
    np.testing.assert_allclose(ours.cv_results_["mean_test_score"], theirs)


def test_the_regressor_scores_as_svr_does():
    X, y = map(scale, load_diabetes(return_X_y=True))
    ours = cross_val_score(Regressor(svmviz.Gaussian(2)), X, y)
    np.testing.assert_allclose(ours, cross_val_score(SVR(gamma=1 / 8), X, y), atol=1e-3)


def test_a_precomputed_kernel_is_split_both_ways():
    X, y = load_wine(return_X_y=True)
    X = scale(X)
    matrix = cross_val_score(Classifier(svmviz.Precomputed()), X @ X.T, y)
    np.testing.assert_allclose(matrix, cross_val_score(Classifier(), X, y))


def test_probabilities_are_there_when_asked_for():
    X, y = load_wine(return_X_y=True)
    assert not hasattr(Classifier(), "predict_proba")
    said = Classifier(scale="standard", probability=True).fit(X, y).predict_proba(X)
    assert np.mean(said.argmax(axis=1) == y) > 0.98


def test_a_wrong_setting_or_machine_is_named():
    with pytest.raises(ValueError, match="kernel__sigma"):
        Classifier().set_params(kernel__sigma=1)
    with pytest.raises(ValueError, match="cannot take SVR"):
        Classifier(machine=svmviz.SVR()).fit([[0], [1]], [0, 1])


def test_nothing_else_loads_scikit_learn():
    code = "import sys, svmviz, svmviz.cli; svmviz.fit([[0], [1]], [0, 1]); assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
