from dataclasses import replace

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import LeaveOneGroupOut, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.svm import SVR as LibsvmSVR

from svmviz import SVM, SVR, Gaussian
from svmviz.analysis.bounds import Caveat, Generalisation
from svmviz.analysis.cross_validation import CV_ERROR, CrossValidation, cross_validated, folds_of, over_folds
from svmviz.analysis.leave_one_out import leave_one_out
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.analysis.tuning import Search
from svmviz.learning.tasks.scores import Predictions
from svmviz.learning.tasks.tags import tagging
from svmviz.scene.dataset import Dataset
from svmviz.scene.sampling import Draws, split, with_groups
from svmviz.scene.scene import InputError, Scene


def table(values, labels, **fields):
    columns = tuple("abcdef"[: values.shape[1]])
    return Scene(Dataset(values, labels, np.zeros_like(labels), columns, ("p", "q", "r"), **fields))


def mixed():
    """Two skewed columns with gaps, one of text with a value that only one row has, and a target."""
    random = np.random.default_rng(0)
    values = np.column_stack([random.lognormal(size=(70, 2)) * (1, 90), random.integers(0, 3, 70), np.zeros(70)])
    values[:, 3] = values[:, 0] + values[:, 2] + random.normal(size=70)
    values[0, 2], values[3::7, 0], values[5::9, 1] = 3, np.nan, np.nan
    scene = table(values, (values[:, 3] > 2.2).astype(int), levels={2: tuple("wxyz")})
    return scene.but(train_on=(0, 1, 2), target=3, scaling="standard", kernel=Gaussian(2))


def pipeline(machine):
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer((SimpleImputer(strategy="median"), [0, 1]), (encoder, [2]))
    return make_pipeline(columns, StandardScaler(), machine)


def repeats(subjects=20):
    """Each is measured one to four times, and its label is random."""
    random = np.random.default_rng(1)
    subject = np.repeat(np.arange(subjects), random.integers(1, 5, subjects))
    values = random.normal(size=(subjects, 3))[subject] + 0.02 * random.normal(size=(len(subject), 3))
    scene = table(np.column_stack([values, subject]), random.permutation(np.arange(subjects) % 2)[subject])
    return scene.but(train_on=(0, 1, 2), kernel=Gaussian(0.7), machine=SVM(10), grouped=True, groups=3)


@pytest.mark.parametrize("together", [False, True])
def test_each_fold_is_prepared_as_a_scikit_learn_pipeline_prepares_it(together, monkeypatch):
    monkeypatch.setattr("svmviz.analysis.shared_folds.MAX_HELD", 4000 * together)
    scene = mixed()
    validation = CrossValidation(scene.sample, SVM())
    for penalty in (0.5, 5):
        found, peer = validation.predictions(SVM(penalty)), pipeline(SVC(C=penalty, gamma=1 / 8, tol=1e-9))
        folds = PredefinedSplit(found.folds)
        f = cross_val_predict(peer, scene.values, scene.signs, cv=folds, method="decision_function")
        np.testing.assert_allclose(found.decision, f, atol=1e-5)


def test_so_is_a_regression_s():
    scene = mixed().but(machine=SVR(2, 0.1))
    found, peer = cross_validated(scene.sample, scene.machine), pipeline(LibsvmSVR(C=2, gamma=1 / 8, tol=1e-9))
    f = cross_val_predict(peer, scene.values, scene.sample.targets, cv=PredefinedSplit(found.folds))
    np.testing.assert_allclose(found.decision, f, atol=1e-5)


def test_the_error_of_tags_counts_each_tag():
    said = Predictions(np.array([3.0, 0]), np.zeros(2), np.array([1.0, 0]), folds=np.arange(2))
    assert over_folds(CV_ERROR, tagging(2), said).value == 1 / 4


@pytest.mark.parametrize("kinds", [2, 7, 150])
def test_folds_hold_whole_groups_in_like_numbers(kinds):
    random = np.random.default_rng(kinds)
    groups = np.repeat(np.arange(150), random.integers(1, 5, 150))
    targets = (groups % kinds).astype(float)
    folds = folds_of(targets, groups)
    assert len(set(zip(groups, folds, strict=True))) == 150
    assert np.ptp(np.bincount(folds, minlength=5)) <= 4
    for target in range(kinds % 150):
        assert np.ptp(np.bincount(folds[targets == target], minlength=5)) <= 2


def test_a_subject_cannot_vouch_for_itself():
    scene = repeats(60)
    honest, leaky = (cross_validated(one.sample, one.machine) for one in (scene, scene.but(grouped=False)))
    assert np.mean(honest.predicted != honest.targets) > 0.35 > 0.15 > np.mean(leaky.predicted != leaky.targets)


def test_leave_one_out_leaves_out_the_whole_group_and_the_bounds_say_that_they_do_not():
    scene = repeats()
    model, peer = scene.train().model, SVC(C=10, gamma=0.5 / 0.7**2, tol=1e-9)
    said = cross_val_predict(peer, scene.inputs, scene.signs, groups=scene.values[:, 3], cv=LeaveOneGroupOut())
    assert leave_one_out(model).tolist() == (said != scene.signs).tolist()
    assert Generalisation(model).estimates()["sv_bound"].caveat is Caveat.GROUPED


def test_one_group_has_no_folds_and_no_split():
    scene = repeats()
    scene = scene.but(data=replace(scene.data, values=scene.values * (1, 1, 1, 0)))
    assert cross_validated(scene.sample, scene.machine) is None
    with pytest.raises(Unavailable, match=Obstacle.ONE_GROUP.name):
        Search(scene.sample, scene.machine)
    with pytest.raises(InputError, match="in 1 group"):
        split(scene, 0.3, 0)


def test_a_split_keeps_subjects_whole_and_classes_in_proportion():
    scene = repeats(60)
    regrouped = with_groups(split(scene.but(grouped=False), 0.3, 0), 3)
    splits = [regrouped, *(split(scene, 0.3, seed) for seed in (1, 2))]
    for one in splits:
        assert not set(one.values[:, 3]) & set(one.data.values[one.test_rows, 3])
        assert np.abs(np.bincount(one.data.labels[one.test_rows]) - 0.3 * np.bincount(scene.labels)).max() <= 1
    assert len({tuple(one.test_rows) for one in splits}) == 3


def test_a_learning_curve_is_tested_on_other_subjects():
    sample, (points, _) = Draws(repeats(60).but(train_on=(0, 3))).draw(50, 1)
    assert not set(sample.points[:, 1]) & set(points[:, 1])


def test_copied_rows_stay_together():
    values = np.tile(np.random.default_rng(0).normal(size=(30, 2)), (2, 1))
    scene = table(values, np.arange(60) % 2).but(grouped=True)
    folds, parts = cross_validated(scene.sample, scene.machine).folds, split(scene, 0.3, 0).data.parts
    assert (folds[:30].tolist(), parts[:30].tolist()) == (folds[30:].tolist(), parts[30:].tolist())


@pytest.mark.parametrize("grouped", [False, True])
def test_the_test_set_keeps_its_share_when_other_inputs_bring_rows_back(grouped):
    values = np.column_stack([np.random.default_rng(0).normal(size=(100, 2)), np.arange(100) // 2])
    values[20:, 1] = np.nan
    scene = table(values, np.arange(100) // 2 % 2).but(train_on=(0, 1), gaps="skip", grouped=grouped, groups=2)
    scene = split(scene, 0.2, 0)
    assert (len(scene.test_rows), len(scene.but(train_on=(0,)).test_rows)) == (4, 20)
