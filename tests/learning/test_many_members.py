"""A machine for many classes asks its members together, and says what they would one by one."""

import numpy as np
import pytest
from sklearn.svm import SVC

import svmviz
from svmviz import SVM, Gaussian, LeastSquares, Linear, NuSVM, OneNorm, Perceptron, Polynomial
from svmviz.io.arrays import scene_from_arrays
from svmviz.learning.machines import multiclass, together, vote
from svmviz.learning.machines.vote import tally_of
from svmviz.scene.spec import ModelSpec

RANDOM = np.random.default_rng(0)
LABELS = np.repeat(np.arange(11), 4)
POINTS = RANDOM.normal(size=(11, 3))[LABELS] * 2 + RANDOM.normal(size=(44, 3)) + 5
NEW = RANDOM.normal(size=(50, 3)) * 2 + 5


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(1, 2), Polynomial(2), Gaussian(2)], ids=str)
@pytest.mark.parametrize(
    "machine", [SVM(), SVM(no_bias=True), NuSVM(0.9), LeastSquares(), OneNorm(), Perceptron()], ids=str
)
def test_together_and_one_by_one(kernel, machine, monkeypatch):
    monkeypatch.setattr(vote, "MAX_ENTRIES", 1000)
    spec = ModelSpec(kernel=kernel, machine=machine, multiclass="ovo", scaling="standard")
    model = scene_from_arrays(POINTS, LABELS, spec).train().model
    singly = tally_of(model.members).one_by_one([member.model.decide(NEW) for member in model.members])[0]
    assert model.decide(NEW) == pytest.approx(singly, abs=1e-10)
    assert model.decide(NEW[:0]).shape == (0, 11)
    assert model.function.together or not isinstance(machine, SVM) or kernel == Polynomial(2)


def test_it_predicts_as_scikit_learn_does():
    theirs = SVC(gamma=1 / 8, break_ties=True, tol=1e-9).fit(POINTS, LABELS).predict(NEW)
    assert svmviz.fit(POINTS, LABELS, Gaussian(2)).predict(NEW).tolist() == theirs.tolist()


def test_a_multiclass_too_large_to_keep_its_solver_s_arrays_has_the_same_f(monkeypatch):
    scene = scene_from_arrays(POINTS, LABELS, ModelSpec(multiclass="ovo"))
    monkeypatch.setattr(together, "MAX_ENTRIES", 0)
    kept = scene.train().model
    monkeypatch.setattr(multiclass, "MAX_CELLS_KEPT", 100)
    lean = scene.train().model
    assert all(member.model.restart is None and "gram" not in vars(member.model.sample) for member in lean.members)
    assert lean.decide(NEW) == pytest.approx(kept.decide(NEW))
    dearer = scene.but(machine=SVM(3))
    assert dearer.train(lean).model.decide(NEW) == pytest.approx(dearer.train(kept).model.decide(NEW))
