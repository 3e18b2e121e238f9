"""What the shipped lessons claim without a live number, and what their exercises promise."""

from dataclasses import replace

import numpy as np
import pytest

from svmviz.analysis.bounds import Generalisation
from svmviz.analysis.leave_one_out import leave_one_out
from svmviz.learning.kernels import Gaussian, Linear
from svmviz.learning.machines.perceptron import Perceptron
from svmviz.learning.machines.sparse import ZeroNorm
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Status
from svmviz.scene.lesson_file import course_lesson
from svmviz.scene.redrawing import redrawn


def fit(name, step, moved=None, **changes):
    scene = course_lesson(name).steps[step - 1].scene
    values = scene.data.values.copy()
    for row, place in (moved or {}).items():
        values[row] = place
    return scene.but(data=replace(scene.data, values=values), **changes).train()


def test_margin_and_slack():
    model = fit("margin", 3).model
    assert model.alpha.sum() == pytest.approx(model.norm**2)
    assert fit("slack", 1, machine=SVM(C=np.inf)).status == Status.NOT_SEPARABLE
    assert set(fit("slack", 2).model.roles) == {0, 1, 2}


def test_kernels():
    assert fit("kernel-trick", 1).status == Status.NOT_SEPARABLE
    assert fit("kernel-trick", 1, {2: (-0.2, -0.2)}).status == Status.OPTIMAL
    model = fit("kernel-trick", 2).model
    assert [*model.alpha, *model.decide(np.array([[2.0, 3.0]]))] == pytest.approx([1 / 8] * 4 + [-6])
    assert fit("kernel-trick", 3).model.slack.sum() == 0
    line = fit("iris", 1, kernel=Linear()).model
    assert (line.flat, line.bias < 0) == (True, True)
    tight, smooth = fit("iris", 3).model, fit("iris", 3, kernel=Gaussian(0.7)).model
    assert tight.wrong.sum() < smooth.wrong.sum()
    assert leave_one_out(tight).sum() > leave_one_out(smooth).sum()
    assert fit("iris", 4).status == Status.NOT_CONVEX


def test_perceptron():
    runs = [fit("perceptron", 1, machine=Perceptron(seed)).model for seed in range(4)]
    assert runs[0].alpha.sum() >= 5  # enough to watch
    assert len({run.geometric_margin for run in runs}) > 2
    assert all(0 < run.geometric_margin < fit("perceptron", 1).model.geometric_margin for run in runs)
    stopped = [fit("perceptron", 3, machine=Perceptron(seed)) for seed in range(3)]
    assert {outcome.status for outcome in stopped} == {Status.NOT_CONVERGED}
    assert len({outcome.model.wrong.sum() for outcome in stopped}) > 1


def test_losses():
    stray, outermost = {0: (2, 1)}, {12: (-2.8, -1.8)}
    assert fit("losses", 1, stray).model.alpha[0] > 5 * fit("losses", 1, stray, machine=SVM()).model.alpha[0] == 5
    assert fit("losses", 2, outermost).model.w != pytest.approx(fit("losses", 2).model.w, rel=0.01)
    assert fit("losses", 2, outermost, machine=SVM()).model.w == pytest.approx(fit("losses", 2, machine=SVM()).model.w)
    weights = fit("losses", 3, machine=ZeroNorm()).model.feature_weights
    assert [name[-3:] for name, weight in weights.items() if weight] == ["x₁²", "x₂²"]


def test_capacity():
    wide, best, narrow = (Generalisation(fit("capacity", 2, machine=SVM(C)).model) for C in (0.1, 2, 100))
    assert wide.vc_dimension < best.vc_dimension < narrow.vc_dimension
    assert best.vc_bound().value < 1 < min(wide.vc_bound().value, narrow.vc_bound().value)
    scene = course_lesson("capacity").steps[2].scene
    assert Generalisation(scene.train().model).vc_dimension < 10 < len(scene.rows) < len(scene.input_names)
    assert leave_one_out(redrawn(scene, noise_columns=200).train().model).sum() == 0
    assert leave_one_out(redrawn(scene, noise_columns=200, noise=1).train().model).sum() > 1
    assert leave_one_out(fit("capacity", 4).model).sum() == 1
