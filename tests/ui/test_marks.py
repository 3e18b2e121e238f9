"""The plot's legend, marks, labels and banners: that they say what is there, and keep out of each other's way."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QRectF

from svmviz import SVM
from svmviz.scene.presets import preset
from svmviz.scene.result import Result
from svmviz.ui.canvas.plot import PlotFigure, grid_over
from tests.ui.driver import scene_of
from tests.ui.recording import LOOK, PAGE, SOFT, record, show, soft_scene

pytestmark = pytest.mark.usefixtures("qapp")


def figure_of(scene, rect=PAGE, **fields):
    result = Result.of(scene, scene.train())
    figure = PlotFigure(scene, scene.view or scene.home_view, scene.unit, result, **fields)
    return replace(figure, result=result.with_surface(grid_over(figure.layout(rect, LOOK)[1])))


def drawn(figure, rect=PAGE):
    return record(SimpleNamespace(figure=figure, look=LOOK), rect)


def listed(figure):
    return [entry.name for entry in figure.layout(PAGE, LOOK)[0].placed]


def test_the_legend_lists_what_is_drawn_and_no_more():
    lines = ["+1", "−1", "f = 0", "f = ±1", "free support vector"]
    assert listed(figure_of(preset("four-points"), toggles=frozenset({"slack"}))) == lines
    assert listed(figure_of(soft_scene())) == [*lines, "bound (α = C)", "misclassified"]
    assert listed(figure_of(scene_of([(1, 1), (1, 1)]))) == ["+1", "points coincide"]
    assert listed(figure_of(scene_of())) == []


def test_only_the_window_keeps_room_for_entries_to_come():
    narrow = QRectF(0, 0, 420, 400)
    exported, live = (figure_of(preset("four-points"), narrow, keeps_room=keeps) for keeps in (False, True))
    legend, frame = exported.layout(narrow, LOOK)
    assert frame.rect.top() - legend.placed[-1].y < 20 < live.layout(narrow, LOOK)[1].rect.top() - legend.placed[-1].y


def test_entries_come_and_go_during_a_drag_and_the_plot_holds_still(app):
    show(app, soft_scene().but(machine=SVM(10)), None)
    rect = app.canvas.frame.rect
    with app.dragging(SOFT[1]) as move:
        move((-1.1, 1))
        before = record(app.canvas).texts
        move((-2.2, 1.2))
        assert app.canvas.frame.rect == rect
        assert "misclassified" in set(record(app.canvas).texts) - set(before)
