"""The scene that `svmviz.explore` opens has the fit that `svmviz.fit` gives."""

from types import SimpleNamespace

import numpy as np
import pytest

import svmviz
from svmviz.io.scene_file import scene_from_text, scene_to_text
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.registry import MACHINES
from svmviz.ui.shell import application

X = np.random.default_rng(0).normal(size=(18, 4)) * [1, 2, 3, 4]


@pytest.fixture
def explored(monkeypatch):
    def explored(*arguments, **options):
        seen = []
        monkeypatch.setattr(application, "explore", lambda scene, block: seen.append(scene))
        svmviz.explore(*arguments, **options)
        return scene_from_text(scene_to_text(seen[0]))

    return explored


@pytest.mark.parametrize("labels", [["b", "a"], [10, 9, 2]], ids=["two", "three"])
@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.parametrize("name", MACHINES)
def test_the_scene_trains_as_fit_does(explored, name, width, labels):
    machine = MACHINES[name]()
    y = X.sum(axis=1) if machine.has(Capability.TARGET) else np.resize(labels, len(X))
    arguments = X[:, :width], y, svmviz.Gaussian(0.3), machine
    fit, outcome = svmviz.fit(*arguments, scale="standard"), explored(*arguments, scale="standard").train()
    assert outcome.message == fit.message
    if outcome.model:
        assert outcome.model.decide(X[:, :width] + 0.1) == pytest.approx(fit.decision_function(X[:, :width] + 0.1))


def test_a_hundred_classes_are_told_apart_and_more_are_refused(explored):
    points = np.arange(202.0).reshape(101, 2)
    assert len(explored(points[:100], np.arange(100)).labelling.legend) == 100
    with pytest.raises(ValueError, match=r"101 different values.*100 is the most"):
        explored(points, np.arange(101))


class Named(SimpleNamespace):
    """As much of a DataFrame or a Series as is looked at."""

    def __array__(self, dtype=None, copy=None):
        return np.array(self.values, dtype=dtype)


def test_a_frame_s_names_are_used(explored):
    frame, series = Named(values=X, columns=["age", "pay", "pay", 7]), Named(values=X[:, 0] ** 2, name="age")
    scene = explored(frame, series, machine=svmviz.SVR())
    assert (scene.input_names, scene.projection.axis_names) == (["age", "pay", "pay (3)", "7"], ("age", "age (5)"))
    assert scene.sample.targets.tolist() == series.values.tolist()


def test_one_class_needs_no_labels(explored):
    machine = svmviz.OneClass()
    assert explored(X, machine=machine).train().model.alpha == pytest.approx(svmviz.fit(X, machine=machine).alpha)
