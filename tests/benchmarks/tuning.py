"""The five-fold C–σ map against `GridSearchCV`, on the same folds and grid. The two take turns."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC

from svmviz import SVM
from svmviz.analysis.cross_validation import folds_of
from svmviz.analysis.tuning import Search
from svmviz.learning.kernels import Gaussian
from svmviz.learning.preparation import scaler_for
from svmviz.learning.sample import Sample
from svmviz.learning.threads import use_one_blas_thread
from tests.benchmarks.timing import heading, moons, report, seconds

COUNT, ROUNDS, LARGE = 500, 3, 2000


def run(sizes):
    heading("Tuning", "GridSearchCV")
    use_one_blas_thread()
    compare(COUNT)
    if max(sizes) >= LARGE:
        print(f"\nA map of {LARGE:,} points takes {seconds(Search(sample_of(*moons(LARGE)), SVM()).run):.0f} s.")


def sample_of(X, y):
    return Sample(X, 2.0 * y - 1, Gaussian(), scaler_for(X, "none"))


def compare(count):
    X, y = moons(count)
    sample = sample_of(X, y)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        search = Search(sample, SVM())
        penalties, sigmas = (steps.values for steps in search.map.grid)
        grid = {"C": penalties, "gamma": 0.5 / sigmas**2}
        rival = GridSearchCV(SVC(), grid, cv=PredefinedSplit(folds_of(sample.signs)), refit=False)
        ours.append(seconds(search.run))
        theirs.append(seconds(partial(rival.fit, X, y)))
    assert not np.isnan(search.map.values).any(), "a fit was not certified"
    agree = np.isclose(search.map.values.T.ravel(), 1 - rival.cv_results_["mean_test_score"])
    report(f"map, with equal errors in {agree.sum()} of {agree.size} cells", count, ours, theirs)
