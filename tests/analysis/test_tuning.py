from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from svmviz import SVM
from svmviz.analysis.cross_validation import CrossValidation, Score, folds_of
from svmviz.analysis.obstacles import Unavailable
from svmviz.analysis.tuning import Map, Search
from svmviz.learning.kernels import Gaussian
from svmviz.learning.preparation import scaler_for
from svmviz.learning.progress import Cancelled, watched_by
from svmviz.learning.sample import Sample
from svmviz.report.sentences import why_unavailable

POINTS, LABELS = make_moons(63, noise=0.3, random_state=0)
SIGNS = 2.0 * LABELS - 1


def sample_of(points=POINTS, signs=SIGNS, scaling="none"):
    points = np.array(points, dtype=float)
    return Sample(points, np.array(signs, dtype=float), Gaussian(), scaler_for(points, scaling))


def libsvm(penalty, sigma):
    return SVC(C=penalty, gamma=0.5 / sigma**2, tol=1e-9)


def libsvm_error(penalty, sigma):
    return np.mean(
        cross_val_predict(libsvm(penalty, sigma), POINTS, SIGNS, cv=PredefinedSplit(folds_of(SIGNS))) != SIGNS
    )


def test_folds_share_out_each_class_evenly():
    for positives in (2, 7, 20):
        signs = np.where(np.arange(43) < positives, 1.0, -1.0)
        folds = folds_of(signs)
        for members in (folds, folds[signs > 0], folds[signs < 0]):
            assert np.ptp(np.bincount(members, minlength=5)) <= 1


def test_a_map_fills_in_coarse_to_fine_resumes_and_equals_scikit_learn():
    search = Search(sample_of(), SVM())

    def stop_after_nine(_):
        if search.map.done.sum() == 9:
            raise Cancelled

    with pytest.raises(Cancelled), watched_by(stop_after_nine):
        search.run()
    assert search.map.done[2::5, 2::5].all()
    assert (search.map.sketch() == np.kron(search.map.values[2::5, 2::5], np.ones((5, 5)))).all()

    found = search.run()
    assert not np.isnan(found.values).any()
    assert found.values[found.best] == found.values.min()
    for cell in list(np.ndindex(15, 15))[::4]:
        assert found.values[cell] == libsvm_error(*found.setting(cell).values()), cell


def test_many_points_get_the_same_errors_without_gram_matrices(monkeypatch):
    monkeypatch.setattr("svmviz.analysis.shared_folds.MAX_HELD", 10)
    validation = CrossValidation(replace(sample_of(), kernel=Gaussian(0.4)), SVM())
    for penalty in (0.1, 1, 100):
        assert np.mean(validation.predictions(SVM(penalty)).predicted != SIGNS) == libsvm_error(penalty, 0.4)


def test_test_error_is_mapped_in_scaled_units():
    tests, labels = make_moons(50, noise=0.3, random_state=1)
    sample = sample_of(POINTS * (1, 50), scaling="standard")
    found = Search(sample, SVM(), "test_error", (tests * (1, 50), 2.0 * labels - 1)).run()
    for cell in ((5, 5), (8, 9), (12, 13)):
        rival = libsvm(*found.setting(cell).values()).fit(sample.scaled, LABELS)
        assert found.values[cell] == pytest.approx(1 - rival.score(sample.scaler(tests * (1, 50)), labels))


def test_sigmas_follow_the_spread():
    square = np.array([(3, 4), (-3, 4), (3, -4), (-3, -4)]) * 200 + 1e6
    assert Search(sample_of(square, [1, 1, -1, -1]), SVM()).map.grid[1].values[[0, 7, 14]].tolist() == [50, 500, 5000]


def test_a_tie_goes_to_the_middle_of_the_plateau():
    values, grid = np.full((15, 15), 0.3), Search(sample_of(), SVM()).map.grid
    values[0, 0] = values[9:12, 3:8] = 0.1
    scores = {cell: Score(value) for cell, value in np.ndenumerate(values)} | {(14, 14): None}
    assert Map("cv_error", grid, scores).best == (10, 5)


@pytest.mark.parametrize(
    ("points", "signs", "reason"),
    [
        (np.zeros((0, 2)), [], "two points of each class"),
        (POINTS[:4], [1, 1, 1, -1], "two points of each class"),
        (np.full((6, 2), 0.1), [1, -1] * 3, "one place"),
        (POINTS * 1e200, SIGNS, "Scale the axes"),
        (np.zeros((50_002, 2)), [1, -1] * 25_001, "subsample"),
    ],
)
def test_points_that_cannot_be_tuned_get_the_reason(points, signs, reason):
    with pytest.raises(Unavailable) as raised:
        Search(sample_of(points, signs), SVM())
    assert reason in why_unavailable(raised.value)
