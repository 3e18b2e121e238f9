"""Balanced class weights mean what scikit-learn's class_weight="balanced" does."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

import svmviz
from svmviz.analysis.leave_one_out import leave_one_out, refit_without
from svmviz.analysis.risk import curve_names
from svmviz.io.arrays import scene_from_arrays
from svmviz.io.writing.script import as_cvxopt_script, as_script
from svmviz.learning.kernels import Gaussian, Linear
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Role
from svmviz.learning.textbook import Programme
from svmviz.report.scores import advice_on_fit
from svmviz.scene.advice import on_balance
from svmviz.scene.result import fitted
from svmviz.scene.spec import ModelSpec

BALANCED = SVM(0.7, balance=True)
NEW = np.random.default_rng(9).normal(size=(30, 2))


def uneven(classes):
    random = np.random.default_rng(classes)
    labels = np.repeat(np.arange(classes), [40, *random.integers(5, 14, classes - 1)])
    return random.normal(size=(classes, 2))[labels] + 0.8 * random.normal(size=(len(labels), 2)), labels


def scene_of(classes, machine=BALANCED, **spec):
    return scene_from_arrays(*uneven(classes), ModelSpec(kernel=Gaussian(1.0), machine=machine, **spec))


def svc(**more):
    return SVC(C=0.7, gamma=0.5, class_weight="balanced", tol=1e-9, **more)


@pytest.mark.parametrize("classes", [2, 3, 12])
def test_each_problem_has_scikit_learn_s_f(classes):
    model = scene_of(classes).train().model
    theirs = svc(decision_function_shape="ovo").fit(*uneven(classes)).decision_function(NEW)
    ours = np.column_stack([-one.model.decide(NEW) for one in model.members]) if model.members else model.decide(NEW)
    assert model.certified
    # With no free vector b has a range, and the rounding of LIBSVM's caps decides where in it that lands.
    pinned = [Role.FREE in one.model.roles for one in model.members] or [True]
    differences = (ours - theirs).reshape(len(NEW), -1)
    assert np.ptp(differences, axis=0).max() < 1e-5
    assert np.abs(differences[:, pinned]).max() < 1e-5


def test_where_every_point_is_bound_b_is_in_the_middle_of_its_range():
    for seed in range(60):
        random = np.random.default_rng(seed)
        labels = np.repeat([0, 1], random.integers(3, 200, 2))
        points = random.normal(size=(len(labels), 2)) + labels[:, None] / 2
        spec = ModelSpec(kernel=Gaussian(1.0), machine=SVM(1e-3 * random.random(), balance=True))
        model = scene_from_arrays(points, labels, spec).train().model
        assert model.certified
        assert model.decision[labels == 1].max() == pytest.approx(-model.decision[labels == 0].min())


def test_against_the_rest_each_problem_balances_its_own_two_sides():
    theirs = OneVsRestClassifier(svc()).fit(*uneven(4)).decision_function(NEW)
    assert scene_of(4, multiclass="ovr").train().model.decide(NEW) == pytest.approx(theirs, abs=1e-5)


def test_each_tag_balances_its_own_two_sides():
    points, labels = uneven(4)
    flags = np.column_stack([labels % 2, labels // 2])
    ours = svmviz.fit(points, flags, Gaussian(1.0), BALANCED).decision_function(NEW)
    assert ours == pytest.approx(OneVsRestClassifier(svc()).fit(points, flags).decision_function(NEW), abs=1e-5)


def test_an_opened_problem_keeps_the_weights_of_the_whole():
    scene, labels = scene_of(3), uneven(3)[1]
    part = fitted(scene.but(opened=(2, 1))).part
    caps = 0.7 * len(labels) / (3 * np.bincount(labels))
    assert Programme.of(part.scene.sample, BALANCED).caps == pytest.approx(caps[labels[labels > 0]])
    assert part.scene.train().model.decide(NEW) == pytest.approx(part.model.decide(NEW))


def test_the_weights_are_exact_and_the_plus_one_weight_multiplies_them():
    sample = scene_from_arrays(NEW[:5], np.array([0, 0, 0, 1, 1]), ModelSpec()).sample
    assert BALANCED.balancing(sample) == (Fraction(5, 6), Fraction(5, 4))
    assert SVM(positive_weight=2, balance=True).point_weights(sample).tolist() == [5 / 6] * 3 + [2.5] * 2


@pytest.mark.parametrize("classes", [2, 3])
def test_leaving_a_point_out_balances_afresh(classes):
    points, labels = uneven(classes)
    others = ~np.eye(len(labels), dtype=bool)
    theirs = [svc(break_ties=True).fit(points[kept], labels[kept]).predict(points[~kept])[0] for kept in others]
    assert leave_one_out(scene_of(classes).train().model).tolist() == (theirs != labels).tolist()


@pytest.mark.parametrize("C", [1e-100, 1e-12, 1e-3, 0.05, 30])
def test_leaving_out_by_fixed_weights_is_the_same_as_refitting(C):
    model = scene_of(2, SVM(C, balance=True)).train().model
    points, signs = model.sample.points, model.sample.signs
    refitted = [refit_without(model, at).model.predict(points[[at]])[0] for at in range(len(signs))]
    assert leave_one_out(model).tolist() == (refitted != signs).tolist()


def test_balancing_keeps_the_curves_that_a_class_weight_has():
    assert curve_names(BALANCED, False) == curve_names(SVM(positive_weight=2), False)


@pytest.mark.parametrize(
    ("classes", "scheme", "machine"),
    [(2, "", BALANCED), (2, "", SVM(1, 3, balance=True)), (4, "ovo", BALANCED), (4, "ovr", BALANCED)],
)
def test_the_script_predicts_the_same(classes, scheme, machine):
    scene, names = scene_of(classes, machine, multiclass=scheme), {}
    model = scene.train().model
    exec(as_script(scene, model), names)
    assert names["model"].predict(NEW).tolist() == model.predict(NEW).tolist()


def test_the_cvxopt_script_of_an_opened_problem_has_its_caps():
    part, names = fitted(scene_of(3).but(opened=(1, 0))).part, {}
    exec(as_cvxopt_script(part.scene, part.model), names)
    assert names["alpha"] == pytest.approx(part.model.alpha, abs=1e-4)


def test_like_takes_it_for_many_classes():
    estimator = svc(break_ties=True).fit(*uneven(5))
    assert svmviz.fit(*uneven(5), like=estimator).predict(NEW).tolist() == estimator.predict(NEW).tolist()


@pytest.mark.parametrize("machine", [SVM(), svmviz.SquaredSVM(), svmviz.Structured()])
def test_rare_classes_that_are_given_up_are_told_and_balanced(machine):
    labels = np.repeat([0, 1, 2], [84, 8, 8])
    points = np.random.default_rng(0).normal(size=(100, 2)) + 0.4 * np.eye(3)[labels, 1:]
    scene = scene_from_arrays(points, labels, ModelSpec(kernel=Linear(), machine=machine))
    result = fitted(scene)
    assert "every point one class" in result.outcome.message
    assert "balance" in result.outcome.message.lower()
    advice = advice_on_fit(result)
    assert advice.flags.endswith("--balance")
    assert len(np.unique(advice.followed.train().model.predicted)) == 3
    assert on_balance(advice.followed) is None
