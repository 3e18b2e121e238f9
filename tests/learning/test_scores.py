"""Every score against scikit-learn's."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from svmviz.analysis.cross_validation import CV_ERROR, cross_validated, over_folds
from svmviz.io.presets import preset
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.tasks import MANY_CLASSES, REGRESSION, TWO_CLASSES
from svmviz.learning.tasks.scores import LOWER_IS_BETTER, Predictions, Sweep, class_scores
from svmviz.report.scores import TITLES


@pytest.mark.parametrize("shift", [0, 1.5, -9, 9])
def test_two_class_scores_and_curves_with_ties_and_with_one_class_predicted(shift):
    random = np.random.default_rng(0)
    y = np.where(random.random(80) < 0.2, 1.0, -1.0)
    f = np.round(random.normal(size=80) + y / 2, 1) + shift
    predictions = Predictions(y, f, said := np.where(f >= 0, 1.0, -1.0))
    assert TWO_CLASSES.scores(predictions) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(y, said),
            "balanced_accuracy": metrics.balanced_accuracy_score(y, said),
            "precision": metrics.precision_score(y, said, zero_division=0),
            "recall": metrics.recall_score(y, said),
            "f1": metrics.f1_score(y, said),
            "auc": metrics.roc_auc_score(y, f),
        }
    )
    sweep = Sweep.of(predictions)
    roc = metrics.roc_curve(y, f, drop_intermediate=False)
    np.testing.assert_allclose((sweep.false_positive_rate, sweep.recall, sweep.thresholds), roc)
    np.testing.assert_allclose((sweep.precision[::-1], sweep.recall[::-1]), metrics.precision_recall_curve(y, f)[:2])


def test_what_the_points_do_not_define_is_none():
    same = Predictions(np.ones(3), np.arange(3.0), np.ones(3))
    assert (TWO_CLASSES.scores(same)["auc"], REGRESSION.scores(same)["r2"]) == (None, None)


def test_many_classes_are_averaged_though_one_is_never_predicted():
    y, said = np.random.default_rng(1).integers([[4], [3]], size=(2, 60)).astype(float)
    scores = MANY_CLASSES.scores(Predictions(y, said, said))
    macro = metrics.precision_recall_fscore_support(y, said, average="macro", zero_division=0)[:3]
    wanted = metrics.accuracy_score(y, said), metrics.balanced_accuracy_score(y, said), *macro
    assert tuple(scores.values()) == pytest.approx(wanted)


def test_regression_scores():
    y, f = np.random.default_rng(2).normal(size=(2, 30))
    wanted = {"rms_error": metrics.root_mean_squared_error(y, f), "r2": metrics.r2_score(y, f)}
    assert REGRESSION.scores(Predictions(y, f, f)) == pytest.approx(wanted)


def test_cross_validated_predictions_are_those_of_scikit_learn_on_the_same_folds():
    scene = preset("moons")
    found = cross_validated(scene.sample, scene.machine)
    peer = SVC(C=scene.machine.C, gamma=0.5 / scene.kernel.sigma**2, tol=1e-8)
    f = cross_val_predict(peer, scene.inputs, scene.signs, cv=PredefinedSplit(found.folds), method="decision_function")
    np.testing.assert_allclose(found.decision, f, atol=1e-3)


@pytest.mark.parametrize("name", MACHINES)
def test_each_task_s_first_score_is_its_error_and_all_have_titles(name):
    scene = preset("iris-species")
    scene = scene.but(data=scene.data.only(np.arange(0, 150, 6)), machine=MACHINES[name]())
    model, learner = scene.train().model, scene.spec.learner
    cases = [(model.predictions(scene.sample.targets, model.decision), model.error)]
    held_out = cross_validated(scene.sample, learner)
    cases.append((held_out, over_folds(CV_ERROR, scene.task, held_out).value))
    for predictions, error in cases:
        scores = scene.task.scores(predictions)
        first, value = next(iter(scores.items()))
        assert (value if first in LOWER_IS_BETTER else 1 - value, scores.keys() <= TITLES.keys()) == (
            pytest.approx(error),
            True,
        )


def test_each_stop_of_a_sweep_has_a_threshold_that_gives_it():
    random = np.random.default_rng(0)
    decision = np.concatenate([random.normal(size=60).round(2), 1 + 1e-13 * random.normal(size=5), [1e-7, 3e8]])
    targets = random.choice([-1.0, 1.0], len(decision))
    sweep = Sweep.of(Predictions(targets, decision, np.sign(decision), 1e-10))
    for stop, wanted in enumerate(sweep.true_positives + sweep.false_positives):
        threshold = sweep.threshold_for(stop)
        assert (np.count_nonzero(decision >= threshold), sweep.stop_at(threshold)) == (wanted, stop)


def test_a_perfect_ranking_has_an_auc_of_exactly_1():
    for count in range(1, 70):
        f = np.arange(2 * count) - count + 0.5
        assert TWO_CLASSES.scores(Predictions(np.sign(f), f, np.sign(f)))["auc"] == 1


def test_balanced_accuracy_is_over_the_classes_that_occur():
    """A class that is only predicted, or that is the positive one and absent, has no recall to count."""
    true, said = np.array([0.0, 0, 1, 1]), np.array([0.0, 2, 1, 1])
    assert class_scores(Predictions(true, said, said))["balanced_accuracy"] == (1 / 2 + 1) / 2
    negatives = -np.ones(4)
    for said, expected in ((negatives, 1), (np.array([-1.0, -1, -1, 1]), 3 / 4)):
        assert TWO_CLASSES.scores(Predictions(negatives, said, said))["balanced_accuracy"] == expected
