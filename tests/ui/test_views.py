"""A model of more inputs than axes: the slice and the margin view."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from svmviz import SVM, SVR
from svmviz.cli import main
from svmviz.io.presets import preset
from svmviz.scene.dataset import Dataset
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from tests.ui.driver import LEFT, PLAIN, RIGHT


def three_columns(**settings):
    """The hard margin is f = a + c. The last two points lie far off the plane c = 0, on the wrong side of a = 0."""
    rows = [(1, -1, 0), (1, 1, 0), (-1, -1, 0), (-1, 1, 0), (-2, 2, 3), (2, -2, -3)]
    labels = np.array([1, 1, 0, 0, 1, 0])
    data = Dataset(np.array(rows, dtype=float), labels, 0 * labels, ("a", "b", "c"))
    return Scene(data, view=View(-3, 3, -3, 3)).but(**{"train_on": (0, 1, 2), "machine": SVM(100)} | settings)


def boundary(app):
    return np.vstack(app.canvas.figure.surface(app.canvas.frame).boundary)


def through(app, position):
    menu = app.control("Through").menu()
    menu.popup(app.window.pos())
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(menu.actions()[position]).center())
    app.window.activateWindow()
    app.settle()


def test_the_views_are_offered_only_with_more_inputs_than_axes(app):
    assert not app.open("iris").window.view_bar.isVisible()
    app.command("Presets", "Iris, all four measurements")
    assert app.window.view_bar.isVisible()
    assert app.canvas.width() * app.canvas.height() > 0.48 * 1366 * 768


def test_the_slice_is_exact_and_slides_without_a_refit(app):
    model, ink = app.open(three_columns()).model, app.canvas.figure_style.ink
    assert model.w == pytest.approx([1, 0, 1])
    assert ink in app.colours_near((0, 0), 2)
    app.type_into("Held value", "1.5")
    assert boundary(app)[:, 0] == pytest.approx(-1.5)
    assert ink in app.colours_near((-1.5, 0), 2) - app.colours_near((0, 0), 2)
    app.slide("Held value", -20, -500)
    assert (app.control("Held value").text(), app.model) == ("-3", model)
    app.press("Ctrl+Z")
    assert boundary(app)[:, 0] == pytest.approx(-1.5)
    app.click((-2, 2))
    through(app, 1)
    assert app.control("Held value").text() == "3"
    through(app, 0)
    app.type_into("Held value", "x")
    assert "'x'" in app.window.notices.shown["news"].text
    assert (app.control("Held value").text(), app.model) == ("0", model)


def test_far_points_fade_and_are_marked_by_their_own_f(app):
    style = app.open(three_columns()).canvas.figure_style
    assert app.colours_near((1, 1)) == {style.sides[1]} != app.colours_near((-2, 2))
    assert style.alarm not in app.colours_near((-2, 2), 12)  # on the wrong side of the slice's boundary, and right
    app.hover((-2, 2))
    assert app.readout == "f(#5) = 1"
    app.type_into("Held value", "3")
    assert app.colours_near((-2, 2)) == {style.sides[1]} != app.colours_near((1, 1))


def test_a_drag_stays_in_the_plane_and_a_new_point_takes_the_held_values(app):
    app.open(three_columns()).press("G")
    app.drag((-2, 2), (-1, 2))
    app.type_into("Held value", "0.5")
    app.click((-2.5, 0), RIGHT)
    assert app.scene.data.values[4:].tolist() == [[-1, 2, 3], [2, -2, -3], [-2.5, 0, 0.5]]
    assert app.model.decision == pytest.approx(replace(app.scene).train().model.decision)


def test_principal_components_are_scikit_learns_and_hold_still_under_a_drag(app):
    model = app.open("iris-all").model
    app.choose("Slice along", "Principal components")
    places, before, theirs = app.scene.projection.points, app.scene.inputs, PCA(2).fit(scale(app.scene.inputs))
    assert np.abs(places) == pytest.approx(np.abs(theirs.transform(scale(before))))
    assert app.model is model
    assert model.decide(app.scene.projection.slice.inputs_at(boundary(app))) == pytest.approx(0, abs=2e-3)
    index = int(places[:, 1].argmax())
    app.drag(places[index], places[index] - (0, 0.7))
    assert np.delete(app.scene.projection.points, index, 0) == pytest.approx(np.delete(places, index, 0))
    change = (app.scene.inputs[index] - before[index]) / before.std(axis=0)
    assert np.abs(theirs.components_ @ change) == pytest.approx([0, 0.7], abs=0.02)
    assert np.linalg.norm(change) == pytest.approx(0.7, abs=0.02)


def test_the_margin_view_has_each_point_at_its_f_and_follows_c(app):
    model = app.open(three_columns()).model
    app.click_on("Margin view")
    assert app.model is model
    style, places = app.canvas.figure_style, app.canvas.figure.places
    assert places[:, 0] == pytest.approx([1, 1, -1, -1, 1, -1])
    assert app.colours_near(places[4]) == {style.sides[1]}
    assert style.ink in app.colours_near((0, 0), 2)
    app.click(places[4])
    assert app.panels["gram"].view.figure.highlighted.tolist() == app.selection == [4]
    app.type_into("C", "0.01")
    assert app.canvas.figure.places[:, 0] == pytest.approx(app.model.decision)
    assert np.abs(app.model.decision).max() < 0.3 < 1 < app.canvas.frame.view.right


def test_the_margin_view_takes_no_point_and_says_where_to_go(app):
    before = app.open(three_columns(mode="margin")).scene
    app.click((0.5, 0))
    app.drag(app.canvas.figure.places[0], (0, 0))
    app.press("Left", "Return")
    assert app.scene is before
    app.press("R")
    assert app.scene.signs[0] == -1
    app.click_on("Show the slice")
    assert (app.scene.projection.in_margin_view, app.window.notices.shown) == (False, {})


def test_slack_is_drawn_across_to_the_margin(app):
    app.open(three_columns(machine=SVM(0.02), mode="margin")).command("Explain", "Slack segments")
    starts, ends = app.state.fitter.result.slack_segments
    assert np.sort(np.abs(ends - starts)[:, 0]) == pytest.approx(np.sort(app.model.slack))
    assert ends[:, 1].tolist() == starts[:, 1].tolist()


def test_a_pinned_boundary_moves_with_the_slice(app):
    app.open(three_columns()).command("Explain", "Pin the boundaries")
    app.type_into("Held value", "2")
    ((_, lines),) = app.canvas.figure.overlays
    assert np.vstack(lines)[:, 0] == pytest.approx(-2)


def test_regression_is_a_curve_a_shaded_plane_or_fitted_against_actual(app):
    model = app.open(preset("iris-all").but(machine=SVR(10))).model
    assert app.scene.input_names == ["sepal length (cm)", "sepal width (cm)", "petal length (cm)"]
    curve = boundary(app)
    assert curve[:, 1] == pytest.approx(
        model.decide(np.column_stack([np.tile([5.8, 3], (len(curve), 1)), curve[:, 0]]))
    )
    app.choose("Vertical axis", "sepal width (cm)")
    low, high = (QColor(app.colours_near(place, 0).pop()) for place in ((1, 2), (6.5, 3.4)))
    assert (low.red() > low.blue(), high.blue() > high.red(), app.model) == (True, True, model)
    app.click_on("Margin view")
    assert app.canvas.figure.places == pytest.approx(np.column_stack([app.scene.values[:, 3], model.decision]))
    assert np.diff(boundary(app)) == pytest.approx(0)


def test_many_classes_have_lanes_and_open_one_problem(app):
    app.open(preset("iris-all").but(multiclass="ovo", mode="margin"))
    assert np.rint(app.canvas.figure.places[:, 1]).tolist() == app.scene.labels.tolist()
    app.choose("Two-class problem", "virginica against versicolor")
    assert app.canvas.figure.places[50:, 0] == pytest.approx(app.model.decision)


def test_one_column_is_drawn_in_lanes(app):
    labels = np.array([0, 0, 1, 1])
    data = Dataset(np.array([[1.0], [3], [6], [8]]), labels, 0 * labels, ("signal",))
    app.open(Scene(data).but(axes=(0, None), machine=SVM(100)))
    assert boundary(app)[:, 0] == pytest.approx(4.5)
    app.drag((3, 0), (4, 1.5))
    assert (app.scene.projection.points[1] == pytest.approx([4, 0], abs=0.03), app.window.view_bar.isVisible()) == (
        True,
        False,
    )


@pytest.mark.parametrize(("view", "text"), [("slice", "petal length (cm)"), ("margin", "f(x)")])
def test_the_command_line_draws_either_view(qapp, tmp_path, view, text):
    assert main(["plot", "--preset", "iris-all", "--view", view, "-o", str(tmp_path / "a.svg")]) == 0
    texts = [node.text for node in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")]
    assert text in texts
    assert any("trained on 4 columns" in line for line in texts)


def test_the_held_value_can_be_read_and_slid_in_a_narrow_window(app):
    scene = three_columns()
    values = np.column_stack([scene.data.values[:, :2], np.zeros(6), scene.data.values[:, 2] - 14.25])
    app.open(scene.but(data=replace(scene.data, values=values, columns=tuple("abcd")), train_on=(0, 1, 2, 3)))
    app.window.resize(1024, 700)
    entry = app.control("Held value")
    app.wait_until(lambda: entry.width() > entry.fontMetrics().horizontalAdvance("-14.25") + 20)
    assert (app.control("Held column").currentText(), entry.text(), entry.cursorPosition()) == ("d", "-14.25", 0)
