"""A drag that outruns the fit still gets boundaries."""

import threading

import pytest

from svmviz.learning.progress import checkpoint
from svmviz.scene.scene import Scene
from tests.ui.driver import scene_of


@pytest.fixture
def slow_fits(app, monkeypatch):
    """Gives the places of the first point at which fits began and ended, and the gate that each waits at."""
    app.open(scene_of([(0, 1)], [(0, -1), (2, -2)]))
    began, ended, gate, train = [], [], threading.Event(), Scene.train

    def slow(scene, *start):
        began.append(scene.projection.points[0].tolist())
        gate.wait(30)
        checkpoint()
        ended.append(scene.projection.points[0].tolist())
        return train(scene, *start)

    monkeypatch.setattr(Scene, "train", slow)
    yield began, ended, gate
    gate.set()


def test_a_move_lets_the_running_fit_finish_and_replaces_the_waiting_one(app, slow_fits):
    began, ended, gate = slow_fits
    shown = []
    app.state.fitter.changed.connect(lambda: shown.append(app.state.fitter.result.scene.projection.points[0].tolist()))
    with app.dragging((0, 1)) as move:
        with app.hurried():
            move((0.3, 1))
            app.wait_until(lambda: began)
            move((0.6, 1))
            move((0.9, 1))
        gate.set()
        app.settle()
        assert ended == [began[0], app.scene.projection.points[0].tolist()]
        assert shown[0] == began[0] != shown[-1]


def test_a_release_interrupts_the_fit_of_an_earlier_place(app, slow_fits):
    began, ended, gate = slow_fits
    with app.hurried(), app.dragging((0, 1)) as move:
        move((0.3, 1))
        app.wait_until(lambda: began)
        move((0.9, 1))
    gate.set()
    app.settle()
    assert (began[0] in ended, ended[-1]) == (False, app.scene.projection.points[0].tolist())
