import threading
from dataclasses import dataclass, field

import pytest

from svmviz.learning.machines.svm import SVM
from svmviz.learning.progress import checkpoint
from svmviz.scene.view import View
from tests.ui.driver import scene_of


@dataclass(frozen=True)
class Gate:
    open: threading.Event = field(default_factory=threading.Event)
    reached: threading.Event = field(default_factory=threading.Event)


@pytest.fixture
def gate(app):
    """Opens a fitted scene, whose later fits wait at 40% until the gate opens."""
    gate = Gate()

    class HeldSVM(SVM):
        def train(self, sample, start):
            assert threading.current_thread() is not threading.main_thread()
            while not gate.open.wait(0.002):
                checkpoint(0.4)
                gate.reached.set()
            return super().train(sample, start)

    gate.open.set()
    app.open(scene_of([(0, 1)], [(0, -1)], machine=HeldSVM(C=100), view=View(-3, 3, -3, 3)))
    gate.open.clear()
    return gate


def test_the_last_edit_wins(app, gate):
    shown = []
    with app.hurried():
        app.click((1, 2))
        app.wait_until(gate.reached.is_set)
        app.state.fitter.changed.connect(lambda: shown.append(app.state.fitter.result.scene))
        app.click((2, 2))
        app.drag((0, 1), (0, 0))
        gate.open.set()
    app.settle()
    assert shown[-1] is app.scene
    assert {len(scene.projection.points) for scene in shown} == {4}
    assert app.model.width == pytest.approx(1, abs=0.02)
    assert all(panel.result.scene is app.scene for panel in app.shown_panels)


def test_a_long_fit_shows_progress_and_can_be_stopped_and_started_again(app, gate):
    status = app.window.status
    with app.hurried():
        app.click((0, 0))
        app.wait_until(lambda: status.progress.isVisible() and status.progress.value() == 40)
        app.wait_until(lambda: app.canvas.figure.behind)
    assert app.result_line == "Fitting 3 points…"
    app.click_on("Stop")
    assert app.model is None
    assert "stopped" in app.banner
    assert not status.progress.isVisible()
    gate.open.set()
    app.click_on("Fit again")
    assert app.model.width == pytest.approx(1, abs=0.02)
    assert app.banner == ""


def test_undo_abandons_a_long_fit(app, gate):
    with app.hurried():
        app.click((0, 0))
        app.wait_until(gate.reached.is_set)
    app.press("Ctrl+Z")
    assert "margin width 2 " in app.result_line


def test_closing_the_window_ends_a_long_fit(app, gate):
    with app.hurried():
        app.click((0, 0))
        app.wait_until(gate.reached.is_set)
    app.close()
    assert not [thread for thread in threading.enumerate() if thread.name == "svmviz worker"]
