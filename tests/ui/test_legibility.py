"""The panels and the settings column at a laptop's size: nothing misleads, touches, jumps or is cut short."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF

from svmviz.io.presets import preset
from svmviz.learning.machines.classifiers import LeastSquares
from svmviz.learning.machines.one_class import OneClass
from svmviz.learning.machines.perceptron import Perceptron
from svmviz.learning.machines.svm import SVM
from svmviz.scene.dataset import Dataset
from svmviz.scene.scene import Scene
from svmviz.ui.panels.point_model import ALPHA, PREDICTED, SIDE
from svmviz.ui.widgets.stock import Chooser, ElidingBox
from tests.ui.driver import scene_of
from tests.ui.recording import STYLE, record, show, soft_scene


@pytest.mark.parametrize("panel", ["alpha", "steps"])
def test_a_highlighted_alpha_of_0_is_marked_on_the_axis(app, panel):
    view = show(app, soft_scene().but(machine=SVM(10)) if panel == "steps" else soft_scene(), panel)
    unused = np.flatnonzero(app.model.alpha == 0)[:1]
    app.state.selection.select(unused)
    drawing = record(view)
    axis = max((line for line in drawing.all("line", dashed=False) if line.height < 1), key=lambda line: line.width)
    marks = drawing.all(fill=STYLE.highlight)
    assert min(abs(mark.y - axis.y) for mark in marks) < 1
    assert max(mark.height for mark in marks) < 10


def test_more_options_stays_under_the_mouse(app):
    app.open("four-points")
    box = app.control("More options")
    before = box.mapToGlobal(QPoint())
    app.click_on(box)
    assert box.mapToGlobal(QPoint()) == before
    assert app.control("No bias").mapToGlobal(QPoint()).y() > before.y()
    app.click_on("No bias")
    app.click_on(box)
    assert (box.mapToGlobal(QPoint()), app.control("No bias").isChecked()) == (before, True)


def test_no_chooser_is_cut_short_and_no_two_cells_touch(app):
    app.open(preset("iris-all").but(scaling="range"))
    shown = [box.shown_text for box in app.window.findChildren(ElidingBox) if box.isVisible()]
    assert {"petal length", "petal width", "sepal length"} <= set(shown)
    assert {"Range", "Range [−1, 1]"} & set(shown)  # the font decides whether the ends have room
    assert not [text for text in shown if "…" in text]
    table = app.panels["alpha"].table
    for column in (at for at in range(table.points.columnCount()) if not table.isColumnHidden(at)):
        texts = [table.points.index(row, column).data() for row in range(30)]
        assert max(map(table.fontMetrics().horizontalAdvance, texts)) <= table.columnWidth(column) - 8
        assert "…" not in "".join(texts)


def test_a_chooser_keeps_a_unit_that_tells_two_options_apart(qtbot):
    chooser = Chooser("Column", "", print)
    qtbot.addWidget(chooser)
    chooser.setFixedWidth(110)
    chooser.show_options({0: "length (centimetres)", 1: "length (inches)"}, 0)
    assert chooser.shown_text.startswith("length (")


def test_the_whole_readout_of_the_map_is_on_show(app):
    view = show(app, scene_of([(1, 0), (2, 1), (1, 1)], [(-1, 0), (-2, 1), (0.9, 0.5)]), "map")
    app.hover_over(view.viewport(), QPointF(view.figure.frame(view.area, view.figure_style).rect.center()).toPoint())
    readout = app.window.status.readout
    assert "folds" in app.readout
    assert readout.text() == app.readout
    assert readout.geometry().right() <= app.window.width()


def test_the_perceptron_panel_says_why_the_svm_does_worse_on_separable_points(app):
    """At C = 1, f = x₁ − 1, and the first point has ξ = 1."""
    line = scene_of([(1, 0), (3, 0), (2, 0)], [(0, 0), (0, 1), (0, -1)], machine=SVM(1))
    view = show(app, line, "perceptron")
    assert (app.model.width, app.model.geometric_margin) == pytest.approx((2, 0))
    why = "At C = 1 the SVM pays slack for a wider margin. That leaves #1 on the boundary, which sets the geometric"
    assert why in record(view).prose
    overlapping = scene_of([(0, 0), (2, 0)], [(1, 0), (3, 0)])
    negative = "A negative margin measures only the worst mistake, which neither machine tries to keep small."
    for scene, ending in (
        (line.but(machine=SVM(100)), "(listed order).\n0.5 on each side makes the margin width of 1."),
        (line.but(machine=Perceptron()), "(listed order)."),
        (overlapping, f"(listed order).\n{negative}"),
    ):
        app.state.document.load(scene)
        app.settle()
        assert view.figure.footnote.endswith(ending)


def test_with_tags_each_point_shows_its_largest_alpha_and_its_predicted_tags(app):
    view = show(app, preset("tags"), "alpha")
    largest = np.max([member.model.alpha for member in app.model.members], axis=0)
    drawing, table = record(view), app.panels["alpha"].table
    assert {"largest α for any tag", "C = 10"} <= set(drawing.texts)
    heights = np.sort([bar.height for bar in drawing.all("box", fill=STYLE.muted)])
    assert heights / heights.max() == pytest.approx(np.sort(largest[largest > 0]) / 10, abs=0.01)
    cells = [[table.points.index(row, at).data() for at in (SIDE, PREDICTED, ALPHA)] for row in range(100)]
    assert [float(alpha) for _, _, alpha in cells] == pytest.approx(np.sort(largest)[::-1], abs=0.01)
    assert sum(own != said for own, said, _ in cells) == app.model.wrong.sum()


def test_the_height_goes_to_the_panels_that_have_use_for_it(app):
    app.open("four-points")
    heights = {panel.name: panel.height() for panel in app.shown_panels}
    app.state.document.change(machine=OneClass())
    app.settle()
    assert app.panels["perceptron"].height() < 100 < heights["perceptron"]
    assert app.panels["alpha"].height() > heights["alpha"]
    app.press("Ctrl+Z")
    assert {panel.name: panel.height() for panel in app.shown_panels} == heights

    labels = np.arange(10)
    data = Dataset(np.column_stack([labels, labels % 2.0]), labels, 0 * labels, classes=tuple("0123456789"))
    app.state.document.load(Scene(data).but(multiclass="ovr", machine=LeastSquares()))
    app.settle()
    view = app.panels["confusion"].view
    assert min(cell.height for cell in record(view, view.area).all("box")) >= 17
