"""The five-fold C–σ map against `GridSearchCV`, on the same folds and grid. The two take turns."""

from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from svmviz import SVM
from svmviz.analysis.cross_validation import folds_of
from svmviz.analysis.tuning import Search
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.multiclass import Multiclass
from svmviz.learning.preparation import scaler_for
from svmviz.learning.sample import Sample
from svmviz.learning.threads import use_one_blas_thread
from tests.benchmarks.timing import heading, moons, report, seconds

COUNT, ROUNDS = 500, 3


def run(sizes):
    heading("Tuning", "GridSearchCV")
    use_one_blas_thread()
    compare("moons", *moons(COUNT))
    X, y = load_wine(return_X_y=True)
    compare("wine", scale(X), y, Multiclass(SVM(), "ovo"))
    X, y = load_breast_cancer(return_X_y=True)
    compare("breast cancer", scale(X), y)


def compare(name, X, y, machine=None):
    sample = Sample(X, y.astype(float) if machine else 2.0 * y - 1, Gaussian(), scaler_for(X, "none"))
    machine = machine or SVM()
    sample = replace(sample, task=machine.task)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        search = Search(sample, machine)
        penalties, sigmas = (steps.values for steps in search.map.grid)
        grid = {"C": penalties, "gamma": 0.5 / sigmas**2}
        rival = GridSearchCV(SVC(break_ties=True), grid, cv=PredefinedSplit(folds_of(sample.targets)), refit=False)
        ours.append(seconds(search.run))
        theirs.append(seconds(partial(rival.fit, X, y)))
    assert not np.isnan(search.map.values).any(), "a fit was not certified"
    sizes = np.bincount(folds_of(sample.targets))
    right = sizes @ [rival.cv_results_[f"split{fold}_test_score"] for fold in range(len(sizes))]
    agree = np.isclose(search.map.values.T.ravel(), 1 - right / len(X))
    report(f"{name}, with equal errors in {agree.sum()} of {agree.size} cells", len(X), ours, theirs)
