import numpy as np
import pytest
from PySide6.QtCore import Qt

from svmviz.io.presets import preset
from svmviz.scene.dataset import Dataset
from svmviz.scene.scene import Scene
from svmviz.ui.panels.point_model import ACROSS, ALPHA, CELL_MARGINS, MARGIN, NUMBER, ROLE, SIDE, SLACK, UP


def type_over(app, text):
    app.press(*text, "Return")


def test_digits_and_signs_typed_over_a_cell_are_no_shortcuts(app):
    table = app.open("four-points").panels["alpha"].table
    view = app.state.viewport.view
    app.click_on(table.viewport(), table.visualRect(table.points.index(0, ACROSS)).center())
    (index,) = app.selection
    for text in ("-21.5", "1.25"):  # the first sorts the point to another row
        type_over(app, text)
        assert app.scene.projection.points[index, 0] == float(text)
    assert (app.state.viewport.view, app.state.tools.brush.side) == (view, True)


def test_the_headings_follow_the_task(app):
    table = app.open("sinc").panels["alpha"].table
    assert table.isColumnHidden(SIDE)
    assert [table.points.headerData(column, Qt.Orientation.Horizontal) for column in (UP, MARGIN)] == ["y", "y − f"]
    assert "curve" in table.points.headerData(MARGIN, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    app.choose("Machine", "SVM")
    assert not table.isColumnHidden(SIDE)


def headings(table):
    shown = [column for column in range(ROLE + 1) if not table.isColumnHidden(column)]
    return [table.points.headerData(column, Qt.Orientation.Horizontal) for column in shown]


def test_a_smooth_loss_has_no_slack_and_no_roles(app):
    table = app.open("blobs").panels["alpha"].table
    app.choose("Machine", "Logistic regression")
    assert headings(table) == ["#", "x₁", "x₂", "y", "α", "y·f", "loss"]
    assert "margin" not in table.points.headerData(SLACK, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)


def test_the_coordinates_are_the_plotted_columns_and_typing_changes_that_cell_alone(app):
    table = app.open(preset("iris-all").but(axes=(3, 1))).panels["alpha"].table
    assert headings(table)[1:3] == ["x₄", "x₂"]
    row, wanted = int(table.points.index(0, NUMBER).data()) - 1, app.scene.values.copy()
    assert [float(table.points.index(0, column).data()) for column in (ACROSS, UP)] == wanted[row, [3, 1]].tolist()
    app.click_on(table.viewport(), table.visualRect(table.points.index(0, ACROSS)).center())
    type_over(app, "1.25")
    wanted[row, 3] = 1.25
    assert (app.scene.values == wanted).all()


def test_a_table_of_one_column_has_one_coordinate(app):
    data = Dataset(np.array([[0.0], [2.0]]), np.array([0, 1]), np.zeros(2, dtype=int), ("age",))
    table = app.open(Scene(data).but(axes=(0, None))).panels["alpha"].table
    assert headings(table) == ["#", "x", "y", "α", "y·f", "ξ", "role"]


def test_a_narrow_table_drops_last_digits_and_never_first_ones(app):
    table = app.open("iris-all").panels["alpha"].table
    table.setFixedWidth(260)
    for row in range(30):
        cell = table.points.index(row, ALPHA)
        assert table.fontMetrics().horizontalAdvance(cell.data()) < table.columnWidth(ALPHA)
        assert float(cell.data()) == pytest.approx(app.model.alpha[table.points.order[row]], rel=0.1, abs=0.01)


def test_a_class_of_plus_or_minus_one_is_never_elided(app):
    table = app.open("blobs").panels["alpha"].table
    table.setColumnWidth(SIDE, table.fontMetrics().horizontalAdvance("+1") + CELL_MARGINS)
    assert {table.points.index(row, SIDE).data() for row in range(table.points.rowCount())} == {"+1", "−1"}
