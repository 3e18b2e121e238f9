"""A table's own window: its picture, its columns, the reasons for a row, and its threshold."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from sklearn.datasets import load_breast_cancer, load_digits

from svmviz.figures.charts.listing import LINE_HEIGHT
from svmviz.io.reading import read_text
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.first import first_model
from tests.ui.recording import record

TUMOURS = load_breast_cancer()


def table_of(X, y, names):
    lines = [",".join(["id", *names, "class"])]
    lines += [
        ",".join([f"sample-number-{at}", *map(str, row), f"kind {label}"])
        for at, (row, label) in enumerate(zip(X, y, strict=True))
    ]
    return first_model(read_text("\n".join(lines)), Choice()).scene


@pytest.fixture
def table(app):
    return app.open(table_of(TUMOURS.data, TUMOURS.target, TUMOURS.feature_names))


def line_of(panel, line, x):
    return panel.view.viewport(), QPoint(x, round((2.5 + line) * LINE_HEIGHT))


def test_it_opens_on_the_models_plane_with_scores_columns_and_rows(table):
    assert [panel.heading.text() for panel in map(table.panels.get, table.window.workspace.shown)] == [
        "Scores",
        "Columns",
        "Rows",
    ]
    assert table.scene.projection.kind == "model"
    assert "agrees with the model on 100.0% of the points" in record(table.canvas).prose
    assert table.canvas.figure.axes.across.name.startswith("mostly")
    assert not table.state.document.history.can_undo
    assert not table.window.scene_file.unsaved
    points = table.panels["alpha"].table.points
    headings = [points.headerData(at, Qt.Orientation.Horizontal) for at in range(points.columnCount())]
    assert {"id", "class", "predicted", "mean radius", "worst area"} <= set(headings)
    assert points.data(points.index(0, 1)).startswith("sample-number-")


def test_drawing_tools_come_with_unlocking_and_the_plane_holds_still_until_it_is_aimed_again(table):
    actions = table.window.menus.actions
    assert not actions["Spray"].isVisible()
    assert not actions["Class +1"].isVisible()
    table.click_on("Locked")
    assert actions["Spray"].isVisible()
    before = table.scene.projection.points
    table.drag(before[before[:, 0].argmax()], (-1, 0))
    table.slide("C", -30, -60)
    assert np.count_nonzero(np.abs(table.scene.projection.points - before).max(axis=1) > 1e-9) == 1
    stale = table.state.fitter.result.agreement
    table.click_on("Aim again")
    assert table.state.fitter.result.agreement == 1 > stale


def test_another_kernel_gets_a_picture_of_its_own_unless_the_user_chose_one(table):
    aim = table.scene.plane.aim
    table.choose("Kernel", "Gaussian")
    assert table.scene.plane.aim is not aim
    table.press("Ctrl+Z")
    assert table.scene.plane.aim is aim
    table.choose("Slice along", "Principal components")
    table.choose("Kernel", "Gaussian")
    assert table.scene.projection.kind == "components"
    assert f"on {table.state.fitter.result.agreement:.1%} of the points" in record(table.canvas).prose


def test_a_selected_row_shows_its_parts_and_probability_and_leads_to_its_neighbours(table):
    table.click(table.scene.projection.points[table.scene.projection.points[:, 0].argmax()])
    panel, (index,) = table.panels["row"], table.selection
    assert table.window.workspace.shown[0] == "row"
    words = record(panel.view).prose
    assert f"#{index + 1} (sample-number-{index}) is predicted “kind 1”" in words
    assert "% “kind 1”" in words
    listing = panel.view.figure.listing(7, panel.figure_style)
    assert listing.values[:-1].sum() == pytest.approx(listing.values[-1]) == table.model.decision[index]
    nearest = panel.value.parts.nearest[0]
    table.click_on(panel.view.viewport(), QPoint(90, panel.view.viewport().height() - 10))
    assert table.selection == [nearest]
    table.press("Esc")
    assert table.window.workspace.shown[0] == "scores"


def test_a_column_can_be_followed_and_unticked(table):
    panel = table.panels["columns"]
    best = panel.view.figure.columns[0]
    table.click_on(*line_of(panel, 0, 12))
    assert best not in table.scene.input_columns
    assert panel.view.figure.score_line.endswith("with 30")
    assert panel.view.figure.columns[-1] == best
    name = table.scene.data.columns[panel.view.figure.columns[0]]
    table.click_on(*line_of(panel, 0, 50))
    assert name in record(panel.view).prose
    assert panel.value.along.column == table.scene.data.columns.index(name)


def test_tuning_and_reliability_are_one_click_away(table):
    table.click_on("Reliability curve")
    assert "probability of kind 1" in record(table.panels["scores"].view).prose
    assert table.panels["scores"].value.reliability.counts.sum() == 569
    table.click_on("Find the best settings")
    assert table.window.workspace.shown[0] == "map"


def test_digits_are_shown_as_images(app):
    X, y = load_digits(return_X_y=True)
    app.open(table_of(X[:200], y[:200], [f"p{at}" for at in range(64)])).press("N")
    assert len(app.panels["row"].value.pixels) == 64
    assert "its parts" in record(app.panels["row"].view).prose
