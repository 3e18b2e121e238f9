"""Where the window's parts go before a hall and on a small screen."""

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLineEdit, QScrollArea, QWidget

from svmviz import SVM
from svmviz.course.lesson import MAX_OPTIONS, Lesson, Option, Question, QuestionKind, Step
from svmviz.course.lesson_file import COURSE, course_lesson
from svmviz.figures.layouts import LAYOUTS
from svmviz.figures.plot.plot import PlotFigure
from svmviz.io.presets import preset
from svmviz.ui.manual.window import ManualWindow
from svmviz.ui.shell import arrangement
from svmviz.ui.state.worker import Worker
from tests.ui.test_columns import preview

SCREEN = 1366 * 768
# What a task bar and a title bar leave of 1366 × 768, and of the same screen at 150%.
LAPTOP, SMALL = QSize(1366, 708), QSize(910, 450)


@pytest.fixture(autouse=True)
def blank_plot(monkeypatch):
    monkeypatch.setattr(PlotFigure, "paint_inside", lambda *_, **__: None)


def laid_out(app, size, monkeypatch):
    """A window that from now on fits and paints nothing, which would take most of the time."""
    window = app.window
    monkeypatch.setattr(Worker, "submit", lambda *_, **__: None)
    monkeypatch.setattr(app, "settle", lambda: [QApplication.processEvents() for _ in range(4)])
    window.setUpdatesEnabled(False)
    window.resize(size)
    app.settle()
    return window


def squeezed(window):
    """The controls that reach beyond what holds them, or are too low to read. What scrolls is within reach."""
    found = []
    for control in window.findChildren(QWidget):
        if isinstance(control, QAbstractButton | QComboBox | QLineEdit) and control.isVisible():
            box, holder = control.geometry(), control.parentWidget()
            while holder.rect().contains(box) and not holder.isWindow():
                if isinstance(holder.parentWidget().parentWidget(), QScrollArea):
                    break
                box, holder = box.translated(holder.pos()), holder.parentWidget()
            if not holder.rect().contains(box) or control.height() < min(control.minimumSizeHint().height(), 20):
                found.append(control.accessibleName())
    return found


def test_a_presented_step_gives_the_plot_half_the_screen_and_has_large_words(app, monkeypatch):
    monkeypatch.setattr(arrangement, "area_on_show", lambda _: SCREEN)
    window = laid_out(app.open(), LAPTOP, monkeypatch)
    app.press("F5")
    for lesson in map(course_lesson, COURSE):
        window.player.open(lesson)
        bar = window.arrangement.lesson_bar
        for step in lesson.steps:
            app.settle()
            assert app.canvas.width() * app.canvas.height() >= SCREEN / 2, step.title
            assert (window.size(), bar.scroller.verticalScrollBar().maximum()) == (LAPTOP, 0), step.title
            assert bar.text.heightForWidth(10_000) >= 26, step.title  # one line of 20-pixel type
            foremost = [step.view_state["foremost"]] if "foremost" in step.view_state else window.workspace.shown[:1]
            assert not any(window.panels[name].folded for name in foremost), step.title
            window.player.turn(1)


def test_the_settings_leave_a_presented_plot_its_half_and_its_bar_whole(app, monkeypatch):
    monkeypatch.setattr(arrangement, "area_on_show", lambda _: SCREEN)
    window = laid_out(app.open(), QSize(1366, 749), monkeypatch)
    app.press("F5")
    for name, position in (("solving", 2), ("columns", 0)):
        window.player.open(course_lesson(name))
        window.player.show(position)
        app.settle()
        app.press("F4")
        app.settle()  # the column narrows once the panels' type has
        assert app.canvas.width() * app.canvas.height() >= SCREEN / 2, name
    for width in (1200, 1366):  # two rows, and one again
        window.resize(width, 749)
        app.settle()
        assert window.view_bar.height() == window.view_bar.sizeHint().height()


def test_the_whole_toolbar_fits_a_narrow_screen(app, monkeypatch):
    window = laid_out(app.open("iris-species"), QSize(1024, 580), monkeypatch)
    bar = window.menus.toolbar
    assert all(bar.widgetForAction(action).isVisible() for action in bar.actions() if action.isVisible())


def test_a_presented_step_can_be_tried_and_the_desk_comes_back_as_it_was(app):
    window = app.open().window
    step = Step(preset("four-points").but(machine=SVM(1)), "Costs", "Words.", "Raise C.", ("objective", "alpha"))
    window.player.open(Lesson("Slack", (step,)))
    app.settle()
    desk = app.canvas.geometry().size(), window.controls.size(), window.workspace.size()
    app.press("F5")
    assert not window.controls.isVisible()
    assert app.panels["objective"].view.figure_style.scale >= 1.3
    app.click_on("Show settings")
    app.type_into("C", "5")
    assert (app.scene.machine.C, window.arrangement.lesson_bar.exercise.isVisible()) == (5, True)
    assert not any(panel.folded for panel in app.shown_panels)
    app.press("F4")
    assert window.arrangement.lesson_bar.text.isVisible()
    app.press("F5")
    assert (app.canvas.geometry().size(), window.controls.size(), window.workspace.size()) == desk


def test_the_plot_alone_keeps_the_panels_lines_and_shows_the_way_back(app):
    app.open("four-points").window.workspace.show_layout("By hand")
    app.press("N")
    size, lines = app.canvas.size(), list(app.state.overlays.shown)
    for go_back in (lambda: app.press("F6"), lambda: app.press("Esc"), lambda: app.click_on("Show the rest (Esc)")):
        app.press("F6")
        assert app.canvas.size() == app.window.centralWidget().size()
        assert list(app.state.overlays.shown) == lines != []
        go_back()
        assert (app.canvas.size(), app.selection) == (size, [0])
    app.press("Esc")
    assert app.selection == []


def test_a_panel_trades_places_with_a_live_plot_and_a_step_keeps_that(app):
    app.open("four-points")
    window, gram, size = app.window, app.panels["gram"], app.canvas.size()
    app.click_on("Enlarge Gram matrix")
    assert gram.size() == size
    assert gram.view.figure_style.scale >= 1.5
    assert window.workspace.isAncestorOf(app.canvas)
    app.click((0.5, 0.9))
    assert len(gram.result.scene.rows) == 5
    step = window.player.captured()
    assert step.view_state == {"enlarged": "gram"}
    app.press("F7")
    assert (window.workspace.enlarged, gram.view.figure_style.scale) == ("alpha", 1)
    app.press("Esc")
    assert app.canvas.size() == size
    window.player.open(Lesson("Large", (step, Step(preset("xor")))))
    assert window.workspace.enlarged == "gram"
    app.press("PgDown")
    assert window.workspace.enlarged is None


def test_every_layout_and_task_fits_a_small_screen(app, monkeypatch):
    window = laid_out(app.open("four-points"), SMALL, monkeypatch)
    for name in LAYOUTS:
        window.workspace.show_layout(name)
        app.settle()
        assert (window.size(), squeezed(window)) == (SMALL, []), name
    window.workspace.show_layout("Generalisation")
    app.click_on("Open Tuning")
    assert [panel.name for panel in app.shown_panels if not panel.folded] == ["map"]
    for name, position in (("columns", 0), ("outputs", 1), ("outputs", 2), ("losses", 3), ("neighbours", 0)):
        window.player.open(course_lesson(name))
        window.player.show(position)
        for _ in ("the settings", "the words"):
            app.press("F4")
            assert (window.size(), squeezed(window)) == (SMALL, []), name
    window.workspace.show_panels(["alpha"])
    app.click_on("Open α values")
    assert app.panels["alpha"].height() > 250


def test_every_dialog_fits_a_small_screen(app, monkeypatch):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(910, 472))
    window = app.open().window
    window.resize(SMALL)

    def check(dialog):
        app.settle()
        assert (dialog.size().boundedTo(SMALL), squeezed(dialog)) == (dialog.size(), []), dialog.windowTitle()

    check(dialog := preview(app, "a,b,c,kind\n1,2,3,x\n4,5,7,y\n2,2,1,x\n"))
    dialog.reject()
    question = Question(QuestionKind.CHOICE, "Which?", options=(Option("This"),) * MAX_OPTIONS)
    window.player.open(Lesson("Long", (Step(preset("xor"), question=question),)))
    window.menus.actions["Edit the step's text…"].trigger()
    dialog = next(each for each in window.findChildren(QDialog) if each.isVisible())
    check(dialog)
    dialog.tabs.setCurrentIndex(1)
    check(dialog)
    dialog.reject()
    window.menus.actions["Guide"].trigger()
    check(window.findChild(ManualWindow))
