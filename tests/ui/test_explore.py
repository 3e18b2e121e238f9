"""`svmviz.explore` returns what the user left in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QTimer
from sklearn.svm import SVC

import svmviz
from svmviz.io.presets import preset
from svmviz.scene.scene import Scene
from svmviz.ui.shell.window import Window
from svmviz.ui.widgets import dialogs
from tests.ui.driver import Driver

FRAME = pd.DataFrame({"a": [0.0, 2, 0, 2], "b": [0.0, 0, 2, 2]}, index=list("pqrs"))
Y = [3, 7, 3, 7]


@pytest.fixture
def explored(qapp, qtbot, monkeypatch):
    monkeypatch.setattr(dialogs, "ask", lambda *question: dialogs.Answer.Discard)

    def explored(act, *arguments, **options):
        def work():
            app = Driver(qtbot)
            (app.window,) = [each for each in qapp.topLevelWidgets() if isinstance(each, Window) and each.isVisible()]
            app.state, app.canvas = app.window.state, app.window.canvas
            try:
                app.window.activateWindow()
                app.settle()
                act(app)
            finally:
                app.window.close()

        QTimer.singleShot(0, work)
        return svmviz.explore(*arguments, **options)

    return explored


def test_the_fit_has_the_user_s_points_and_settings(explored):
    def act(app):
        app.click((1.5, 1))
        app.type_into("C", "20")

    fit = explored(act, FRAME, Y, like=SVC(gamma=2))
    assert (fit.kernel, fit.machine) == (svmviz.Gaussian(0.5), svmviz.SVM(20))
    assert (fit.y.tolist(), fit.names.tolist()) == ([*Y, 7], [*"pqrs", ""])
    assert fit.X[-1] == pytest.approx([1.5, 1], abs=0.02)
    expected = SVC(gamma=2, C=20, tol=1e-9).fit(fit.X, fit.y).decision_function(FRAME.to_numpy() + 0.2)
    assert fit.decision_function(FRAME[["b", "a"]] + 0.2) == pytest.approx(expected, abs=1e-5)


def test_a_fit_that_was_running_is_finished_on_first_use(explored):
    fit = explored(lambda app: app.state.document.change(machine=svmviz.SVM(0.1)), FRAME, Y)
    assert "unfinished" in repr(fit)
    assert (fit.alpha.tolist(), fit.status) == ([0.1] * 4, "optimal")
    assert "optimal" in repr(fit)


def test_asking_about_other_unsaved_work_does_not_change_what_is_returned(explored):
    def act(app):
        app.click((1.5, 1))
        app.state.document.load(preset("xor"))

    assert np.array_equal(explored(act, FRAME, Y).X, preset("xor").inputs)


def test_an_emptied_window_gives_a_fit_that_says_so(explored):
    fit = explored(lambda app: app.state.document.load(Scene()), FRAME, Y)
    assert (fit.status, len(fit.X), len(fit.y)) == ("needs-two-classes", 0, 0)
