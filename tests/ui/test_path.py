import math

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from svmviz.analysis.path import path_of
from svmviz.figures.panels import path as path_panel
from tests.ui.driver import scene_of


@pytest.fixture
def panel(app):
    """Events at C = 1/24, 1/6 and 1/2."""
    app.open(scene_of([(1, 0), (3, 0)], [(-1, 0), (-3, 0)])).choose("Layout", "Path")
    return app.panels["path"]


def pixel(panel, limit, share):
    frame = panel.view.figure.curves.frame(panel.view.area, panel.view.figure_style)
    return QPointF(frame.x(math.log10(limit)), frame.y(share)).toPoint()


def test_dragging_sets_c_in_one_step_and_keeps_the_path(app, panel, monkeypatch):
    traced = []
    monkeypatch.setattr(path_panel, "path_of", lambda sample: traced.append(sample) or path_of(sample))
    with app.holding(panel.view.viewport(), pixel(panel, 2, 0.8)) as move:
        for limit in (0.01, 0.1, 0.3):
            move(pixel(panel, limit, 0.8))
            assert pytest.approx(limit, rel=0.03) == app.scene.machine.C
    limit = app.scene.machine.C
    assert app.model.w == pytest.approx([2 * limit, 0])
    assert str(panel.view.figure) == f"C = {limit}: 2 bound, 0 free, 2 with α = 0"
    app.press("Ctrl+Z")
    assert str(panel.view.figure) == "C = 1: 0 bound, 2 free, 2 with α = 0"
    assert not traced
    app.choose("Kernel", "Gaussian")
    assert len(traced) == 1


def test_curves_and_events_point_at_their_points(app, panel):
    app.hover_over(panel.view.viewport(), pixel(panel, 1 / 6, 0))
    assert app.readout == "#2 leaves the margin for the outside at C = 0.166667"
    app.click_on(panel.view.viewport(), pixel(panel, 1, 0.5))
    assert (app.selection, app.scene.machine.C) == ([0], 1)
    app.click((-3, 0))
    assert panel.view.figure.highlighted.tolist() == [3]
    app.click_on(panel.view.viewport(), pixel(panel, 0.01, 0.5))
    assert pytest.approx(0.01, rel=0.03) == app.scene.machine.C


def test_alpha_itself_levels_off_at_the_hard_margin(app, panel):
    app.click_on("Divide by C")
    assert 10 ** panel.view.figure.curves.lines[0][-1, 1] == pytest.approx(0.5)


def test_too_many_points_get_a_sentence(app):
    points = np.random.default_rng(0).normal(size=(501, 2))
    app.open(scene_of(points[:250] + 3, points[250:])).choose("Layout", "Path")
    assert "up to 500 points" in str(app.panels["path"].view.figure)
