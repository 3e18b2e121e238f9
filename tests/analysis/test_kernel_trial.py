import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from svmviz import SVM, SVR, Gaussian, Linear
from svmviz.analysis import kernel_trial
from svmviz.analysis.cross_validation import folds_of
from svmviz.analysis.kernel_trial import clearly_better
from svmviz.learning.machines.multiclass import for_classes
from svmviz.learning.training import train

X = np.random.default_rng(0).normal(size=(120, 2))
NOISE = np.random.default_rng(1).normal(size=120)
RING = np.sign(np.hypot(*X.T) - 1.15)


def tried(targets, machine):
    return clearly_better(train(X, targets, Linear(), machine).model.sample, machine, Gaussian(1))


def test_a_ring_is_better_with_the_gaussian_by_the_numbers_given():
    trial, folds = tried(RING, SVM()), PredefinedSplit(folds_of(RING))
    assert trial.after == np.mean(cross_val_predict(SVC(gamma=0.5, tol=1e-9), X, RING, cv=folds) == RING)
    assert (trial.score, trial.points, trial.before < 0.7) == ("accuracy", 120, True)


@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_so_is_a_curve_in_any_units(unit):
    trial = tried(unit * np.sin(3 * X[:, 0]), SVR(unit, unit / 10))
    assert (trial.score, trial.after < trial.before) == ("rms_error", True)


@pytest.mark.parametrize(
    ("targets", "machine"),
    [(np.sign(X[:, 0] + NOISE / 3), SVM()), (np.sign(NOISE), SVM()), (X[:, 0] + NOISE, SVR()), (0 * NOISE, SVR())],
)
def test_a_line_or_noise_is_not(targets, machine):
    assert tried(targets, machine) is None


def test_a_large_table_is_tried_in_part(monkeypatch):
    monkeypatch.setattr(kernel_trial, "MOST_POINTS", 100)
    monkeypatch.setattr(kernel_trial, "MOST_CLASSES", 2)
    trial = tried(np.append([3, 3, 4], RING[3:] + 1), for_classes(SVM(), "ovo"))
    assert (trial.points, trial.every_class, trial.after > 0.9) == (100, False, True)
