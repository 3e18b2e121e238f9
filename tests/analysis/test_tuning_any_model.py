"""The search for other kernels, machines and scores than the Gaussian SVM's error."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest
from scipy.stats import sem
from sklearn import svm
from sklearn.datasets import make_blobs, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit

from svmviz import SVM, SVR, Logistic, NuSVM, OneClass, Perceptron
from svmviz.analysis import cross_validation
from svmviz.analysis.cross_validation import Score, folds_of
from svmviz.analysis.tuning import Map, Search, grid_for, mappable, tuned_settings
from svmviz.learning.kernels import KERNELS, Gaussian, Linear, Polynomial, Sigmoid
from svmviz.learning.machines.multiclass import Multiclass
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.parameters import Parameter, setting
from svmviz.learning.preparation import scaler_for
from svmviz.learning.sample import Sample

POINTS, LABELS = make_moons((41, 22), noise=0.3, random_state=0)
SIGNS = 2.0 * LABELS - 1


def sample_for(machine, kernel, points=POINTS, targets=SIGNS):
    return Sample(points, np.asarray(targets, dtype=float), kernel, scaler_for(points, "none"), machine.task)


def check_against(rival, scorings, machine, kernel, points=POINTS, targets=SIGNS, columns=slice(None), within=1e-9):
    """For a model with one setting. `scorings` gives scikit-learn's name for each score."""
    sample, shared = sample_for(machine, kernel, points, targets), {}
    (steps,) = grid_for(sample, machine)
    folds = PredefinedSplit(folds_of(sample.targets))
    grid = GridSearchCV(rival, {steps.name: steps.values[columns]}, scoring=list(scorings.values()), cv=folds)
    results = grid.set_params(refit=False).fit(points, targets).cv_results_
    for name, theirs in scorings.items():
        found = Search(sample, machine, name, held_out=shared).run()
        means = results[f"mean_test_{theirs}"]
        splits = np.array([results[f"split{fold}_test_{theirs}"] for fold in range(5)]).T
        scores = [found.scores[0, column] for column in range(15)[columns]]
        assert np.array([score.folds for score in scores]) == pytest.approx(splits, abs=within), name
        assert [score.value for score in scores] == pytest.approx(means, abs=within), name
        assert [score.standard_error for score in scores] == pytest.approx(sem(splits, axis=1), abs=within), name
        if columns == slice(None):
            best = found.best[1]
            assert means[best] == pytest.approx(means.max(), abs=within), name
            assert found.simplest[1] == np.flatnonzero(means >= means[best] - sem(splits[best]) - within)[0], name


TWO_CLASS_SCORES = {"balanced_accuracy": "balanced_accuracy", "f1": "f1", "auc": "roc_auc"}


def test_two_class_scores_and_both_choices_are_grid_search_s():
    check_against(LogisticRegression(solver="newton-cholesky", tol=1e-10), TWO_CLASS_SCORES, Logistic(), Linear())


def test_many_class_scores_are_grid_search_s():
    points, labels = make_blobs((20, 12, 9), cluster_std=1.5, random_state=0)
    rival = svm.SVC(kernel="linear", tol=1e-9, break_ties=True)
    scorings = {"balanced_accuracy": "balanced_accuracy", "f1": "f1_macro"}
    check_against(rival, scorings, Multiclass(SVM(), "ovo"), Linear(), points, labels, slice(3, 9))


def test_the_warm_path_gives_grid_search_s_auc():
    found = Search(sample_for(SVM(), Gaussian()), SVM(), "auc").run()
    penalties, sigmas = (steps.values for steps in found.grid)
    tried = {"C": penalties[4:11:3], "gamma": 0.5 / sigmas[4:11:3] ** 2}
    grid = GridSearchCV(svm.SVC(tol=1e-9), tried, scoring="roc_auc", cv=PredefinedSplit(folds_of(SIGNS)))
    assert found.values[4:11:3, 4:11:3].T.ravel() == pytest.approx(
        grid.fit(POINTS, SIGNS).cv_results_["mean_test_score"]
    )
    assert found.values[found.best] == found.values.max()


@pytest.mark.parametrize(
    ("name", "theirs", "sign"), [("r2", "r2", 1), ("rms_error", "neg_root_mean_squared_error", -1)]
)
def test_regression_follows_the_targets_units_and_scores_as_grid_search(name, theirs, sign):
    points, targets = POINTS[:, :1], 1000 * POINTS[:, 1]
    search = Search(sample_for(SVR(), Linear(), points, targets), SVR(), name)
    assert search.map.setting((14, 0)) == pytest.approx({"C": targets.std() / 100, "epsilon": targets.std()}, rel=5e-3)
    tried = {key: [value] for key, value in search.map.setting((8, 5)).items()}
    grid = GridSearchCV(
        svm.SVR(kernel="linear", tol=1e-9), tried, scoring=theirs, cv=PredefinedSplit(folds_of(targets))
    )
    assert sign * search.cross_validated((8, 5), name).value == pytest.approx(
        grid.fit(points, targets).best_score_, 1e-5
    )


def test_another_score_needs_no_new_fit(monkeypatch):
    sample, shared = sample_for(SVM(), Linear()), {}
    Search(sample, SVM(), held_out=shared).run()
    monkeypatch.setattr(cross_validation, "train_on", None)
    assert not np.isnan(Search(sample, SVM(), "f1", held_out=shared).run().values).any()


@pytest.mark.parametrize(
    ("kernel", "machine", "names"),
    [
        (Linear(), SVM(positive_weight=2), ["C"]),
        (Polynomial(), NuSVM(), ["nu", "degree"]),
        (Sigmoid(), Multiclass(SVM(), "ovr"), ["C", "slope"]),
        (Gaussian(), SVR(), ["C", "sigma"]),
        (Linear(), SVR(), ["C", "epsilon"]),
        (Gaussian(), OneClass(), ["nu", "sigma"]),
        (Gaussian(), Perceptron(), ["sigma"]),
        (Linear(), Perceptron(), []),
    ],
)
def test_a_model_is_tuned_over_its_own_settings(kernel, machine, names):
    assert list(tuned_settings(kernel, machine)) == names


def test_a_new_kernel_joins_with_its_slider_s_range():
    @dataclass(frozen=True)
    class Newcomer(Linear):
        width: float = setting(1.0, Parameter("Width", "", (0, 100), (1, 15)))

    penalties, widths = grid_for(sample_for(SVM(), Newcomer()), SVM())
    assert (penalties.name, widths.name, widths.values.tolist()) == ("C", "width", list(range(1, 16)))


def test_every_machine_has_a_score_with_every_kernel_that_it_takes():
    points = POINTS[:15] + SIGNS[:15, None] / 2  # so that the classes leave ν a margin
    for machine, kernel in product(MACHINES.values(), KERNELS.values()):
        if tuned_settings(kernel(), machine()) and (kernel.always_mercer or machine is SVM):
            search = Search(sample_for(machine(), kernel(), points, SIGNS[:15]), machine())
            rows, columns = search.map.shape
            score = search.cross_validated((rows // 2, columns - 3), mappable(machine())[0])
            assert 0 <= min(score.folds) <= score.value <= max(score.folds), (machine.name, kernel.name)


@pytest.mark.parametrize(
    ("kernel", "machine", "simplest"), [(Gaussian(), SVM(), (4, 6)), (Polynomial(), NuSVM(), (1, 9))]
)
def test_the_simplest_has_the_smoothest_kernel_and_then_the_most_regularised_machine(kernel, machine, simplest):
    """The best is 0.1 ± 0.1, so 0.2 is just within reach."""
    scores = dict.fromkeys([(1, 2), (1, 9), (4, 6), (4, 12)], Score(0.2)) | dict.fromkeys([(0, 0), (5, 0)], Score(0.21))
    scores[3, 3] = Score(0.1, (0, 0, 0, 0, 0.5))
    found = Map("cv_error", grid_for(sample_for(machine, kernel), machine), scores)
    assert (found.best, found.simplest) == ((3, 3), simplest)
