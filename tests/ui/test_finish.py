import re
import sys
from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPalette
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QMessageBox, QSlider, QWidget

from svmviz import SVM
from svmviz.report.words import duration
from svmviz.ui.panels.point_model import ACROSS, _within
from svmviz.ui.shell.application import report_errors_to
from svmviz.ui.shell.status import StatusBar
from svmviz.ui.state.window_state import WindowState
from tests.ui.driver import scene_of


def test_presentation_mode_enlarges_type_and_markers(app):
    app.open("four-points")
    height, blue = app.window.status.line.font().pixelSize(), app.state.theme.figure_style.sides[1]
    beside = app.canvas.frame.to_data(app.pixel((1, 1)).toPointF()) + app.canvas.frame.pixel * (7, 0)
    assert blue not in app.colours_near(beside)
    app.press("F5")
    assert app.window.status.line.font().pixelSize() > height
    assert blue in app.colours_near((1, 1) + app.canvas.frame.pixel * (7, 0))


def test_the_theme_reaches_every_widget_is_remembered_and_can_follow_the_system(app, monkeypatch):
    app.open("xor").command("View", "Theme", "Dark")
    app.open("xor")
    assert app.window.status.line.palette().color(QPalette.ColorRole.WindowText).lightness() > 200
    app.command("View", "Theme", "Follow the system")
    assert not app.state.theme.figure_style.dark
    hints = QGuiApplication.styleHints()
    monkeypatch.setattr(type(hints), "colorScheme", lambda _: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert app.state.theme.figure_style.dark


def test_every_control_has_a_tooltip_and_a_name_and_no_key_has_two_meanings(app):
    panels = list(app.open("moons").panels.values())
    assert all(map(app.window.isAncestorOf, panels))
    for widget in app.window.findChildren(QWidget):
        own = not widget.objectName().startswith("qt_") and not widget.inherits("QTableCornerButton")
        if own and isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QSlider):
            assert widget.toolTip(), widget
            assert widget.accessibleName(), widget
    actions = [action for action in app.window.menus.actions.values() if action.isVisible()]
    assert max(Counter(key.toString() for action in actions for key in action.shortcuts()).values()) == 1


def test_the_shortcut_sheet_and_about(app):
    app.open().command("Help", "About svmviz")
    assert "svmviz 0." in app.window.findChild(QMessageBox).text()
    assert not app.window.windowIcon().pixmap(32).isNull()
    app.open().press("F1")
    assert "Ctrl+Z" in app.control("Sheet of shortcuts").toPlainText()


def test_an_unexpected_error_is_shown_with_details_and_the_points_survive(app, monkeypatch):
    app.open("xor")
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_errors_to(app.state)
    with monkeypatch.context() as broken:
        broken.setattr("svmviz.scene.scene.train_on", lambda *_: 1 / 0)
        app.click((0, 0.5))
    assert (len(app.scene.projection.points), app.model) == (5, None)
    app.click_on("Copy the details")
    assert "ZeroDivisionError" in QGuiApplication.clipboard().text()
    app.click_on("Fit again")
    assert app.model.certified


def test_many_brushes_leave_the_layout_chooser_in_sight(app):
    app.open("iris-species").press("F5")
    app.window.resize(1100, 700)
    app.settle()
    chooser = app.control("Layout")
    assert chooser.visibleRegion().boundingRect() == chooser.rect()


def test_the_first_result_does_not_move_the_plot(app):
    waiting = StatusBar(WindowState(app.open("xor").scene, app.window))
    waiting.setParent(app.window)
    waiting.ensurePolished()
    assert waiting.line.sizeHint().height() == app.window.status.line.sizeHint().height()


def test_menus_list_a_command_only_once_there_is_something_for_it_to_act_on(app):
    def listed():
        return {name for name, action in app.window.menus.actions.items() if action.isVisible()}

    app.open("blobs")
    at_first = listed()
    assert not at_first & {"Lock the table", "Clear new rows", "Next step", "Delete the step", "Save lesson"}
    app.press("T")
    app.command("Data", "Hold out 30% for testing")
    assert listed() - at_first == {"Remove pinned boundaries", "Remove test points", "Rows"}
    app.command("Lessons", "1  The maximum margin")
    assert {"Next step", "Delete the step", "Save lesson"} <= listed()


def test_the_tools_are_in_a_menu_only_while_the_toolbar_is_away_and_keep_their_keys(app):
    menus = app.open("xor").window.menus
    assert len(app.window.menuBar().actions()) == 8
    assert not menus.tools.menuAction().isVisible()
    app.press("S")
    assert app.state.tools.tool == "spray"
    app.press("F6", "H")
    assert (app.state.tools.tool, menus.toolbar.isVisible()) == ("pan", False)
    app.command("Edit", "Tool", "Point")
    assert app.state.tools.tool == "point"


def test_news_gives_way_to_news_and_to_another_scene_and_two_notices_show_at_most(app):
    def on_show():
        return [label.text() for label in app.window.notices.findChildren(QLabel) if label.isVisible()]

    notify = app.open("xor").state.messages.notify
    notify("Copied.")
    notify("Wrote 5 sheets.", topic="handout")
    assert on_show() == ["Wrote 5 sheets."]
    app.command("Presets", "Moons")
    assert on_show() == []
    for topic in "abc":
        notify(topic, {f"Take {topic}": lambda: None}, topic)
    app.command("Presets", "Blobs")
    assert on_show() == ["b", "c"]
    app.click_on("Take c")
    assert on_show() == ["a", "b"]


def test_the_time_of_a_fit_is_in_the_tooltip_alone(app):
    line = app.open("four-points").window.status.line
    assert line.text().endswith("certified optimal")
    assert re.search(r"The fit took [\d.]+ m?s\.", line.toolTip())
    assert [duration(seconds) for seconds in (2e-5, 0.12, 0.9996, 15, 1500)] == [
        "1 ms",
        "120 ms",
        "1.0 s",
        "15.0 s",
        "1,500.0 s",
    ]


@pytest.mark.parametrize("size", [-8e-4, -3e-12, 7e-100, -0.04, -45_000, -8e11])
def test_the_narrowest_table_shows_a_number_for_every_number(app, size):
    app.open(scene_of([(size, size), (1, size)], [(2, 3), (-size, 4)], machine=SVM(1e-3)))
    table = app.panels["alpha"].table
    table.setFixedWidth(200)
    app.settle()
    columns = [at for at in range(table.points.columnCount()) if not table.isColumnHidden(at)]
    cells = [table.points.index(row, at).data() for row in range(4) for at in columns]
    assert all(re.fullmatch(r"[−+≈]?[\d.]+(e−?\d+)?|free|bound|unused", cell) for cell in cells), cells


def test_a_cross_leaves_its_point_its_own_colour(app):
    app.open(scene_of([(0, 0), (1, 0), (0, 1), (5.5, 5.5)], [(5, 5), (6, 5), (5, 6), (6, 6)], machine=SVM(1)))
    style = app.state.theme.figure_style
    assert app.model.wrong.tolist() == [False] * 3 + [True] + [False] * 4
    assert set(app.colours_near((5.5, 5.5), 3)) == {style.sides[1]}
    assert style.alarm in app.colours_near((5.5, 5.5), 11)


def test_the_perceptron_has_one_colour_in_every_panel(app):
    app.open("four-points").choose("Layout", "Perceptron")
    app.click_on("Show on plot")
    overlays = [overlay for overlay, _ in app.canvas.figure.overlays]
    assert len(overlays) == 3
    assert len({overlay.colour for overlay in overlays}) == 1


def test_a_small_number_keeps_a_digit_while_there_is_room_for_one(app):
    table = app.open(scene_of([(-8e-4, 1)], [(2, 3)])).panels["alpha"].table
    cells = [table.points.index(row, ACROSS).data() for row in range(2)]
    assert "−0.0008" in cells or "−8e−4" in cells
    assert [_within(-8e-4, room) for room in (7, 6, 4)] == ["−0.0008", "−8e−4", "≈0"]
