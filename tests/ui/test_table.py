from PySide6.QtCore import Qt

from svmviz.ui.panels.point_table import ACROSS, MARGIN, SIDE, UP


def type_over(app, text):
    app.press(*text, "Return")


def test_digits_and_signs_typed_over_a_cell_are_no_shortcuts(app):
    table = app.open("four-points").panels["alpha"].table
    view = app.state.viewport.view
    app.click_on(table.viewport(), table.visualRect(table.points.index(0, ACROSS)).center())
    (index,) = app.selection
    for text in ("-21.5", "1.25"):  # the first sorts the point to another row
        type_over(app, text)
        assert app.scene.points[index, 0] == float(text)
    assert (app.state.viewport.view, app.state.tools.brush_positive) == (view, True)


def test_the_headings_follow_the_task(app):
    table = app.open("sinc").panels["alpha"].table
    assert table.isColumnHidden(SIDE)
    assert [table.points.headerData(column, Qt.Orientation.Horizontal) for column in (UP, MARGIN)] == ["y", "y − f"]
    assert "curve" in table.points.headerData(MARGIN, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    app.choose("Machine", "SVM")
    assert not table.isColumnHidden(SIDE)
