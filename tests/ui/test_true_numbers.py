"""No number on the screen is cut, stale or of another row."""

import re
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import QLabel, QLineEdit

from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.charts.text import elided
from svmviz.figures.layouts import LAYOUTS
from svmviz.io.presets import preset
from svmviz.learning.kernels import Gaussian, Linear
from svmviz.learning.machines.svm import SVM
from svmviz.scene import sampling
from svmviz.scene.generators import Recipe, generate
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.point_model import ACROSS, ALPHA, DECISION, MARGIN, NUMBER, SLACK, UP, PointModel
from tests.ui.driver import LEFT, SHIFT, scene_of
from tests.ui.recording import STYLE, Axes, assert_at, record, show, value_of
from tests.ui.test_panel_contract import few_settings  # noqa: F401


def with_tests(scene, *rows):
    rows = np.array(rows, dtype=float)
    return sampling.with_test_rows(scene, rows[:, :2], rows[:, 2].astype(int))


# f = x₁, so the second test point is on the wrong side.
TESTED = with_tests(scene_of([(1, 0)], [(-1, 0)]), (2, 1, 1), (0.5, -1, 0))


def test_text_is_never_cut_within_a_number(qapp):
    text, metrics = "C = 12,345.5 and b = −6.25e-7 give 98.8%", QFontMetrics(QFont())
    cuts = {elided(text, metrics, width) for width in range(20, 400)}
    words = {word for cut in cuts for word in cut.removesuffix("…").split() if re.search(r"\d|−", word)}
    assert (words, text in cuts) == ({"12,345.5", "−6.25e-7", "98.8%"}, True)


@pytest.mark.parametrize(("width", "kernel"), [(1024, Linear()), (1152, Gaussian(12345.678))])
def test_a_narrow_window_cuts_no_number(app, width, kernel):
    moons = preset("moons")
    data = generate(replace(moons.recipe, size=24))
    data = replace(data, values=data.values * -12345.678, numbers=data.numbers + 19_000)
    scene = replace(moons, data=data).but(kernel=kernel, machine=SVM(1.23456e-11 if width == 1024 else 123456.789))
    app.open(sampling.split(scene, 0.3, 0)).window.resize(width, 600)
    app.state.selection.select(np.arange(1))
    for layout in ("Margins", "Why", "Kernels", "Perceptron", "Generalisation", "Path"):
        app.window.workspace.show_panels(list(LAYOUTS[layout]))
        app.settle()
        for view in (app.canvas, *(panel.view for panel in app.shown_panels)):
            for mark in record(view, view.area).all("text"):
                inside = mark.left > -1 and mark.right < view.area.right() + 1
                assert inside or not re.search(r"\d", mark.text), (view.accessibleName(), mark.text)
        for widget in (*app.window.findChildren(QLabel), *app.window.findChildren(QLineEdit)):
            wraps = isinstance(widget, QLabel) and widget.wordWrap()
            if widget.isVisible() and not wraps and re.search(r"\d", widget.text()):
                assert widget.fontMetrics().horizontalAdvance(widget.text()) <= widget.width(), widget.text()
    assert app.window.status.line.text().endswith(("certified optimal", " ms", " s"))
    table, model = app.panels["alpha"].table, app.model
    assert not table.horizontalScrollBar().isVisible()
    true = {ACROSS: app.scene.projection.all_points[:, 0], UP: app.scene.projection.all_points[:, 1]}
    true[DECISION] = model.decide(app.scene.projection.all_points)
    true |= {ALPHA: model.alpha, MARGIN: model.margins, SLACK: model.slack}
    for row, point in enumerate(table.points.order):
        assert table.points.index(row, NUMBER).data() == str(app.scene.all_numbers[point])
        for column, values in true.items():
            if table.isColumnHidden(column) or point >= len(values):
                continue
            text = table.points.index(row, column).data()
            assert table.fontMetrics().horizontalAdvance(text) < table.columnWidth(column)
            assert value_of(text) == pytest.approx(values[point], rel=0.34)


def test_an_entry_keeps_its_exponent(app):
    entry = app.open(preset("blobs").but(machine=SVM(1.23456e-5))).control("C")
    entry.setFixedWidth(64)
    app.settle()
    assert entry.text() in ("1.2e-05", "1e-05")


def test_a_row_keeps_its_number_when_others_are_held_out_or_deleted(app):
    places = app.open("moons").scene.projection.points
    app.command("Data", "Hold out 30% for testing")
    app.press("N", "Del")
    table = app.panels["alpha"].table.points
    for row in range(table.rowCount()):
        shown = int(table.index(row, NUMBER).data())
        assert float(table.index(row, ACROSS).data(Qt.ItemDataRole.EditRole)) == places[shown - 1, 0]


def test_a_click_on_a_test_point_selects_it_and_it_can_be_edited_like_any_other(app):
    before = app.open(TESTED).scene
    app.click((0.5, -1))
    assert (app.scene, app.selection) == (before, [3])
    assert app.canvas.figure.explanation == (
        "Point 4 is a test point, which the fit never sees. There f = 0.5 and it is classed as +1, which is wrong."
    )
    assert "100.0% correct on training points  ·  50.0% on test points" in app.result_line
    app.drag((0.5, -1), (-0.5, -1))
    assert "100.0% on test points" in app.result_line
    app.press("R")
    assert "50.0% on test points" in app.result_line
    app.press("Del")
    assert (app.scene.projection.test_points.tolist(), app.scene.projection.points.tolist()) == (
        [[2, 1]],
        before.projection.points.tolist(),
    )


def test_a_misclassified_test_point_gets_a_cross(app):
    axes = Axes(record(show(app, TESTED, None)))
    assert_at(axes.inside.all("cross", stroke=STYLE.alarm), axes.pixels([(0.5, -1)]))


@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
def test_an_opened_problem_crosses_only_the_test_points_that_it_gets_wrong(scheme):
    scene = sampling.split(preset("iris-species").but(multiclass=scheme, axes=(0, 1)), 0.3, 0)
    outcome, (inputs, labels) = scene.train(), scene.test
    for member in outcome.model.members:
        wanted = [
            (f < 0) if label == member.sides[0] else (f >= 0) and member.sides[1] in (label, -1)
            for f, label in zip(member.model.decide(inputs), labels, strict=True)
        ]
        assert Result.of(scene.but(opened=member.sides), outcome).test_wrong.tolist() == wanted


def test_the_value_under_the_cursor_is_never_of_an_earlier_scene(app):
    app.open("four-points").hover((0.5, 0.5))
    first = app.readout
    app.state.document.change(kernel=Gaussian())
    assert app.readout == ""
    app.settle()
    assert app.readout not in ("", first)
    app.hover_over(app.panels["alpha"].view.viewport())
    assert app.readout.startswith("α of #")
    app.press("Ctrl+Z")
    assert app.readout == ""


def test_curves_of_an_earlier_scene_are_dimmed_and_those_of_other_points_go(app, monkeypatch):
    view, release, train = show(app, "four-points", "risk"), threading.Event(), Scene.train
    bright = view.viewport().grab().toImage()
    monkeypatch.setattr(Scene, "train", lambda *arguments: release.wait(30) and train(*arguments))
    with app.hurried():
        app.click((0.5, 0.9))
        app.wait_until(lambda: view.dimmed)
        assert view.viewport().grab().toImage() != bright
        app.command("Presets", "XOR")
        app.wait_until(lambda: view.figure == Placeholder(""))
    release.set()
    app.settle()
    assert (view.dimmed, view.figure.curves.setting) == (False, "C")


def test_the_kernel_table_and_the_chooser_remember_the_same_settings(app):
    show(app, preset("xor").but(kernel=Gaussian(0.37)), "kernel-table")
    app.choose("Kernel", "Linear")
    for remembered in (Gaussian(0.37), preset("four-points").but(kernel=Gaussian()).kernel):
        assert remembered in app.panels["kernel-table"].value
        app.choose("Kernel", "Gaussian")
        assert app.scene.kernel == remembered
        app.type_into("σ", "0.25")
        app.command("Presets", "Four points")


def test_a_large_selection_asks_the_table_only_about_the_rows_in_sight(app, monkeypatch):
    asked, flags = [], PointModel.flags
    monkeypatch.setattr(PointModel, "flags", lambda model, index: asked.append(index.row()) or flags(model, index))
    table = app.open(replace(Scene(), data=generate(Recipe("blobs", 1000, 0.3, 0)))).panels["alpha"].table
    app.press("Ctrl+A", "Left")
    assert table.points.shaded.all()
    assert 0 < len(set(asked)) < 100


def test_rows_are_picked_with_shift_ctrl_and_the_arrows(app):
    table = app.open("moons").panels["alpha"].table
    order = table.points.order.tolist()

    def click(row, *modifier):
        app.click_on(table.viewport(), table.visualRect(table.points.index(row, ALPHA)).center(), LEFT, *modifier)
        return sorted(map(order.index, app.selection))

    assert (click(1), click(3, SHIFT), click(2, Qt.KeyboardModifier.ControlModifier)) == ([1], [1, 2, 3], [1, 3])
    app.press("Down", "Shift+Down")
    assert sorted(map(order.index, app.selection)) == [3, 4]
