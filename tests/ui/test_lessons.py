import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLabel, QMenu, QPushButton, QWidget

from svmviz.course.lesson import MAX_TEXT, Lesson
from svmviz.course.lesson_file import COURSE, lesson_from_text, read_any
from svmviz.figures.layouts import LAYOUTS
from svmviz.io.presets import preset
from svmviz.learning.machines.registry import MACHINES
from svmviz.report.quantities import MISSING, QUANTITIES
from svmviz.ui.course.commands import FIRST_LESSONS
from svmviz.ui.course.player import ASIDE
from svmviz.ui.course.step_dialog import StepDialog
from svmviz.ui.panels.scheduler import Scheduler
from svmviz.ui.state.fitter import Trainer
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.dialogs import Answer
from tests.course.test_course import LESSONS
from tests.course.test_lessons import VERSION_1
from tests.course.walk import filled
from tests.ui.driver import LEFT, PLAIN


@pytest.fixture
def pick(monkeypatch):
    def pick(path):
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        return path

    return pick


@pytest.fixture
def answer(monkeypatch):
    def answer(reply):
        asked = []
        monkeypatch.setattr(dialogs, "ask", lambda parent, question, answers: asked.append(question) or reply)
        return asked

    return answer


@pytest.fixture
def bar(app, pick):
    app.open()
    assert app.window.arrangement.lesson_bar is None
    pick(VERSION_1)
    app.press("Ctrl+O")
    return app.window.arrangement.lesson_bar


def notice(app, topic="news"):
    return app.window.notices.shown[topic].text


def write_step(app, title, text=""):
    (dialog,) = [dialog for dialog in app.window.findChildren(StepDialog) if dialog.isVisible()]
    dialog.title.selectAll()
    QTest.keyClicks(dialog.title, title)
    QTest.keyClicks(dialog.text, text)
    QTest.keyClick(dialog.title, Qt.Key.Key_Return)
    app.window.activateWindow()
    app.settle()


def titles(app):
    return [step.title for step in app.window.player.session.lesson.steps]


def test_page_keys_bring_each_steps_scene_panels_and_words(app, bar):
    assert bar.text.text() == "The width is 2. <i>{0} {width.real} {unknown}</i>"
    assert (bar.heading.text(), bar.exercise.text()) == ("Two <b>steps</b>: A pair", "Try: Move one of the 2 points.")
    assert bar.heading.textFormat() == Qt.TextFormat.PlainText
    assert (app.window.workspace.layout_name, app.state.tools.toggles) == ("Why", {"normal"})
    app.control("C slider").setFocus()
    app.press("PgDown", "PgDown")
    assert (bar.text.text(), bar.place.text()) == ("Σα = 0.25", "2 of 2")  # four points at the cap of 1/16
    assert (app.window.workspace.shown, app.state.tools.toggles) == (["alpha", "gram"], set())
    app.press("PgUp")
    assert bar.place.text() == "1 of 2"
    app.command("Lessons", "Close lesson")
    assert (bar.isVisible(), len(app.scene.rows)) == (False, 2)


def test_numbers_follow_a_drag_while_the_plot_keeps_its_place(app, bar):
    app.press("G")
    place = app.canvas.geometry()
    with app.dragging((1, 0)) as move:
        move((2, 0))
        assert bar.text.text().startswith("The width is 3.")
        move((-1, 0))
        assert bar.text.text().startswith(f"The width is {MISSING}.")
        assert app.canvas.geometry() == place
    app.press("PgDown")
    assert app.canvas.geometry() == place
    height = bar.text.heightForWidth(5000)
    app.state.theme.set_style(replace(app.state.theme.figure_style, scale=1.5))
    app.settle()
    assert bar.text.heightForWidth(5000) > 1.3 * height


def test_edits_outlast_turning_the_page_and_reset_can_be_undone(app, bar):
    app.click((3, 2))
    app.press("PgDown", "PgUp")
    assert (len(app.scene.rows), bar.place.text()) == (3, "edited · 1 of 2")
    app.click_on("Reset")
    assert (len(app.scene.rows), bar.place.text()) == (2, "1 of 2")
    app.press("Ctrl+Z")
    assert len(app.scene.rows) == 3
    app.press("Ctrl+Z")
    assert (bar.place.text(), bar.text.text()) == ("2 of 2", "Σα = 0.25")
    app.command("Lessons", "1  The maximum margin")
    app.click_on("Go back to them")
    app.press("PgUp")
    assert (len(app.scene.rows), bar.place.text()) == (3, "edited · 1 of 2")


def test_a_turned_page_has_the_keys_and_the_room_to_itself(app):
    app.open().command("Lessons", "1  The maximum margin")
    app.press("S")
    app.drag((0, 0), (2, 1), steps=12)
    app.command("Lessons", "2  Slack, C and the KKT cases")
    app.type_into("Your answer", "1.509")
    bar = app.window.arrangement.lesson_bar
    assert bar.feedback.text().startswith("Right.")
    app.wait_until(
        lambda: all(each.visibleRegion().boundingRect() == each.rect() for each in (bar.prompt, bar.feedback))
    )
    assert "put aside" in notice(app, ASIDE)
    app.press("PgDown", "PgUp")
    app.click_on("Hard margin")
    app.press("Ctrl+Z")
    assert (app.scene.machine.C, app.window.notices.shown) == (1, {})


def test_another_scene_lends_no_numbers_and_is_not_dropped_in_silence(app, bar):
    app.command("Presets", "Four points")
    app.click((0.5, 1.1))
    assert bar.text.text().startswith(f"The width is {MISSING}.")
    app.press("PgDown")
    assert "Unsaved work" in notice(app)
    app.press("Ctrl+Z")
    assert len(app.scene.rows) == 5


def test_quitting_offers_to_keep_edited_scenes_in_a_copy(app, bar, pick, answer, tmp_path):
    app.click((3, 2))
    app.press("PgDown")
    asked = answer(Answer.Cancel)
    assert not app.window.close()
    assert "step 1" in asked[0]
    copy, asked = pick(tmp_path / "mine.svmlesson"), answer(Answer.Save)
    assert app.window.close()
    assert ([len(step.scene.rows) for step in read_any(copy).steps], len(asked)) == ([3, 4], 1)


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Qt 6.8 takes only the QPoint that later ones deprecate
def test_a_dropped_lesson_opens_and_a_damaged_one_changes_nothing(app, tmp_path):
    app.open()
    (tmp_path / "cut.svmlesson").write_bytes(VERSION_1.read_bytes()[:200])
    for path in (VERSION_1, tmp_path / "cut.svmlesson"):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPoint(600, 400), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
            QApplication.sendEvent(app.window.windowHandle(), event)
        app.settle()
        assert app.window.arrangement.lesson_bar.place.text() == "1 of 2"
    assert "cut.svmlesson: the file is damaged at line" in notice(app)


def test_an_unknown_layout_is_named_and_the_step_still_opens(app):
    app.open()
    app.window.player.open(Lesson("", (replace(read_any(VERSION_1).steps[0], layout="Later"),)))
    assert ("“Later”" in notice(app), len(app.scene.rows), app.window.workspace.layout_name) == (True, 2, "Margins")


def test_a_lesson_is_built_rearranged_and_saved(app, pick, answer, tmp_path):
    app.open("four-points")
    app.press("Ctrl+L")
    write_step(app, "A", "{support_vectors} hold it")
    assert app.window.arrangement.lesson_bar.text.text() == "2 hold it"
    app.click((0.5, 1.1))
    app.press("Ctrl+2", "Ctrl+L")
    write_step(app, "B")
    app.command("Presets", "XOR")
    app.command("Lessons", "Write a lesson", "Update the step's scene")
    app.command("Lessons", "Write a lesson", "Move the step earlier")
    app.command("Lessons", "Write a lesson", "Edit the step's text…")
    write_step(app, "C")
    app.command("Lessons", "Write a lesson", "Delete the step")
    assert titles(app) == ["A"]
    app.click_on("Take that back")
    assert titles(app) == ["C", "A"]

    pick(tmp_path / "missing" / "mine")
    asked = answer(Answer.Save)
    assert not app.window.close()
    assert ("My lesson" in asked[0], "was not written" in notice(app)) == (True, True)
    pick(tmp_path / "mine")
    app.command("Lessons", "Write a lesson", "Save lesson")
    steps = read_any(tmp_path / "mine.svmlesson").steps
    saved = [(step.title, step.text, step.layout, step.scene.title, len(step.scene.rows)) for step in steps]
    assert saved == [("C", "", "Why", "XOR", 4), ("A", "{support_vectors} hold it", "Margins", "Four points", 4)]
    assert (app.window.close(), len(asked)) == (True, 1)


def test_the_dialog_takes_no_text_that_the_reader_would_refuse(app):
    app.open("xor").press("Ctrl+L")
    dialog = app.window.findChild(StepDialog)
    dialog.text.setPlainText("a" * (MAX_TEXT + 1))
    QTest.keyClick(dialog.title, Qt.Key.Key_Return)
    assert (dialog.isVisible(), app.window.player.session) == (True, None)
    dialog.text.clear()
    dialog.reject()


def names_on_show(widget):
    """What a user can read on the visible controls, and in their lists."""
    names = set()
    for each in widget.findChildren(QWidget):
        if each.isVisible() and isinstance(each, QAbstractButton | QLabel):
            names.add(each.text())
        if each.isVisible() and isinstance(each, QComboBox):
            names |= {each.itemText(row) for row in range(each.count())}
    return {re.sub(r"&|:.*| ▾", "", name).strip() for name in names}


def menu_paths(menu, lead=""):
    for action in menu.actions():
        path = lead + re.sub(r"&|…", "", action.text())
        inner = QMenu.menuInAction(action)  # after action.menu(), PySide 6.8 takes the menu for deleted
        yield from menu_paths(inner, f"{path} ▸ ") if inner else [path]


def missing_controls(window, words):
    """The course keeps quotation marks for the names of controls and menu items."""
    known = names_on_show(window) | set(menu_paths(window.menuBar()))
    for name in window.workspace.shown:  # a link on a figure appears with the figure
        known |= {link.text() for link in window.panels[name].view.findChildren(QPushButton)}
    for button in window.findChildren(QPushButton):
        if button.isVisible() and button.menu():
            known |= set(menu_paths(button.menu(), button.text().replace("▾", "▸ ")))
    keys = [key for action in window.menus.actions.values() for key in action.shortcuts()]
    pressed = set(re.findall(r"[Pp]ress ((?:Ctrl\+)?[A-Z]|Delete)\b", words))
    return (set(re.findall("“(.*?)”", words)) - known) | {key for key in pressed if QKeySequence(key) not in keys}


def test_every_shipped_step_opens_whole_and_names_what_is_there(app, monkeypatch):
    slow = "bounds", "risk", "map", "kernel-table", "feature-space", "solution", "shattering", "tags"
    compute = Scheduler._compute  # of the slow ones, only the controls matter here
    monkeypatch.setattr(Scheduler, "_compute", lambda self: None if self.panel.name in slow else compute(self))
    window = app.open().window
    window.resize(1366, 740)

    def is_complete():
        """A hurried driver waits for nothing, and a panel's controls can come with its result."""
        app.settle()
        workers = app.state.fitter.worker, *(panel.scheduler.worker for panel in app.shown_panels)
        fitted = app.state.fitter.up_to_date and not any(worker.busy for worker in workers)
        return fitted and "…" not in window.arrangement.lesson_bar.text.text()

    with app.hurried():
        for name, lesson in LESSONS.items():
            number = list(COURSE).index(name) + 1
            app.command("Lessons", *["More lessons"] * (number > FIRST_LESSONS), f"{number}  {lesson.title}")
            bar = window.arrangement.lesson_bar
            for step in lesson.steps:
                app.wait_until(is_complete)
                assert bar.heading.text().endswith(step.title)
                assert not set(bar.text.text() + bar.exercise.text()) & {"{", "}", "…", "?", MISSING}, step.title
                assert tuple(window.workspace.shown) == LAYOUTS.get(step.layout, step.layout)
                assert (bar.scroller.verticalScrollBar().maximum(), window.notices.shown) == (0, {}), step.title
                assert not missing_controls(window, " ".join(step.texts)), step.title
                app.press("PgDown")


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("points", ["blobs", "iris-species"])
def test_every_placeholder_has_a_value_or_a_dash_for_every_machine(machine, points):
    result = Trainer().result(preset(points).but(machine=MACHINES[machine]()), None, True)
    values = {name: filled(f"{{{name}}}", result) for name in QUANTITIES}
    assert not any("{" in value or "nan" in value for value in values.values())
    if result.scene.machine.singles_out_points:
        assert int(values["support_vectors"]) + int(values["unused"]) == int(values["points"])
    else:
        assert values["support_vectors"] == MISSING


def test_the_manual_lists_every_placeholder_and_its_example_opens():
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    assert set(re.findall(r"`\{(\w+)\}`", manual)) == set(QUANTITIES)
    (step,) = lesson_from_text(re.search(r"```json(.*?)```", manual, re.DOTALL)[1]).steps
    assert filled(step.text, Trainer().result(step.scene, None, True)).startswith("At C = 0.1 there are 46 ")


def test_a_drag_runs_no_lesson_code_unless_a_lesson_is_open(app):
    def called_in_a_drag():
        called = set()

        def note(frame, event, _):
            if event == "call" and "course" in frame.f_globals.get("__name__", "").split("."):
                called.add(frame.f_code.co_name)

        start = app.pixel(app.scene.projection.points[0])
        with app.holding(app.canvas.viewport(), start) as move:
            before = app.scene
            sys.setprofile(note)
            try:
                move(start + QPoint(30, 10))
                app.wait_until(lambda: app.state.fitter.up_to_date)
            finally:
                sys.setprofile(None)
        assert app.scene is not before
        return called

    app.open(preset("four-points"))
    assert not called_in_a_drag()
    app.command("Lessons", "1  The maximum margin")
    assert "_refresh" in called_in_a_drag()
    app.command("Lessons", "Close lesson")
    assert not called_in_a_drag()


def test_a_steps_hidden_answer_and_few_panels_do_not_follow_to_another_scene(app):
    workspace = app.open().window.workspace
    app.command("Lessons", "1  The maximum margin")
    app.press("PgDown", "PgDown")
    assert (app.state.fitter.hidden, workspace.shown, workspace.to_remember) == (
        True,
        [],
        ["gram", "alpha", "perceptron"],
    )
    app.command("Presets", "Iris, three species")
    assert (app.state.fitter.hidden, workspace.layout_name) == (False, "Classes")
    app.press("Ctrl+Z")
    assert (app.state.fitter.hidden, workspace.shown) == (True, [])
    app.command("Presets", "Moons")
    app.click_on("Close lesson")
    assert (app.window.player.session, app.state.fitter.hidden, workspace.layout_name) == (None, False, "Margins")
