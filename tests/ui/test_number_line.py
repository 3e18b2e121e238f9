"""One input: points on a line, the graph of f, and a typed Φ."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmviz.course.lesson_file import course_lesson
from svmviz.figures.panels.feature_plane import FeaturePlaneFigure
from svmviz.io.presets import preset
from svmviz.learning.kernels import FeatureMap
from tests.ui.recording import record


def test_points_are_added_to_the_line_and_dragged_along_it(app):
    app.open().command("File", "New number line")
    app.click((-0.5, 2))
    app.click((0.5, -1), button=Qt.MouseButton.RightButton)
    app.drag((0.5, 0), (0.75, 3))
    assert app.scene.projection.points == pytest.approx(np.array([[-0.5, 0], [0.75, 0]]), abs=0.02)
    assert app.scene.signs.tolist() == [1, -1]
    lines = record(app.canvas, app.canvas.viewport().rect()).all(stroke=app.state.theme.figure_style.accents[0])
    graph = max(lines, key=lambda mark: mark.width)
    corner, step = (np.array(app.pixel(place).toTuple()) for place in ((0, 0), (1, 1)))
    places = (graph.points - corner) / (step - corner)
    assert places[:, 1] == pytest.approx(app.model.decide(places[:, :1]), abs=0.1)


def test_a_typed_map_is_lifted_flat_with_its_line(app):
    app.open(preset("on-a-line")).window.workspace.show_layout("Kernels")
    app.settle()
    box = app.control("Feature map")
    box.selectAll()
    QTest.keyClicks(box, "x, abs(x)")
    app.settle()
    assert app.scene.kernel == FeatureMap("x, abs(x)")
    figure = app.panels["feature-space"].view.figure
    assert isinstance(figure, FeaturePlaneFigure)
    assert figure.lift.names == ("x", "abs(x)")
    assert figure.lift.plane == pytest.approx([0, 2, 0, -3])


def test_page_down_goes_on_into_the_next_lesson(app):
    app.open().window.player.open(lesson := course_lesson("slack"))
    for _ in lesson.steps:
        app.press("PgDown")
    assert app.window.player.step.title == "Lifting a line"
