from types import SimpleNamespace

import numpy as np

from svmviz import SVM
from svmviz.figures.charts.lines import polygon
from svmviz.learning.kernels import Sigmoid
from tests.ui.driver import scene_of


def test_an_error_in_painting_is_reported_and_the_window_lives_on(app, qtbot):
    scene = app.open("xor").scene
    view = app.shown_panels[0].view
    figure, view.figure = view.figure, SimpleNamespace(paint=lambda *_: 1 / 0)
    with qtbot.captureExceptions() as errors:
        view.viewport().repaint()
    view.figure = figure
    assert [kind for kind, _, _ in errors] == [ZeroDivisionError]
    app.click((0.5, 0))
    assert len(app.model.alpha) == len(scene.rows) + 1


def test_a_plane_that_misses_the_feature_box_is_an_empty_polygon(app):
    assert polygon(np.zeros((0, 2))).isEmpty()
    app.open(scene_of([(-1, 1)], [(1, 1), (-1, -1)], kernel=Sigmoid(), machine=SVM(0.3))).command(
        "View", "Layout", "Kernels"
    )
    app.window.grab()
