"""Typed text, exports under way and another computer's safety copies are not lost without a word."""

import os
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit

from svmviz.course.checking import option_letter
from svmviz.course.lesson import MAX_TEXT, QuestionKind
from svmviz.course.lesson_file import read_any
from svmviz.io.presets import preset
from svmviz.io.scene_file import scene_to_text
from svmviz.io.writing.atomic import write_file
from svmviz.scene.scene import Scene
from svmviz.ui.course.step_dialog import StepDialog
from svmviz.ui.export.dialogs import FigureDialog
from svmviz.ui.files.commands import NoteDialog
from svmviz.ui.shell.window import Window
from svmviz.ui.state.preferences import home
from svmviz.ui.widgets.dialogs import Answer
from tests.ui.test_lessons import write_step
from tests.ui.test_unsaved import answers, draw, pick, unsaved

__all__ = ["answers", "pick"]


def step_dialog(app):
    app.press("Ctrl+L")
    return next(dialog for dialog in app.window.findChildren(StepDialog) if dialog.isVisible())


@pytest.mark.parametrize("field", ["lesson_title", "title", "text", "exercise"])
def test_esc_asks_before_it_drops_a_steps_words(app, answers, field):
    dialog, asked = step_dialog(app.open("xor")), answers(Answer.Cancel, Answer.Discard)
    QTest.keyClicks(getattr(dialog, field), "Mine")
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert (dialog.isVisible(), len(asked), len(unsaved(app))) == (True, 1, 1)
    dialog.close()
    assert (dialog.isVisible(), len(asked), unsaved(app), app.window.player.session) == (False, 2, [], None)


def test_esc_asks_nothing_where_nothing_was_typed(app, answers):
    dialog, asked = step_dialog(app.open("xor")), answers()
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert (dialog.isVisible(), asked) == (False, [])


def test_esc_asks_before_it_drops_a_note(app, answers):
    app.open("xor").command("Data", "Edit the note…")
    dialog, asked = app.window.findChild(NoteDialog), answers(Answer.Cancel)
    dialog.findChild(QPlainTextEdit).setPlainText("Mine")
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert (dialog.isVisible(), len(asked)) == (True, 1)
    dialog.accept()
    assert app.scene.note == "Mine"


def test_a_half_written_step_survives_a_kill(app):
    step_dialog(app.open("xor"))
    write_step(app, "First")
    app.wait_until(lambda: app.window.recovery.copies.paths())
    dialog, text = step_dialog(app), "a" * MAX_TEXT + "and more"
    dialog.text.setPlainText(text)
    dialog.tabs.setCurrentWidget(dialog.asking)
    app.choose("Asks for", "A choice")
    QTest.keyClicks(app.control("Question"), "Which?")
    QTest.keyClicks(app.control(f"Option {option_letter(0)}"), "This")
    app.wait_until(lambda: any(b"This" in path.read_bytes() for path in home().glob("unsaved/*.svmlesson")))
    app.kill()
    app.open().click_on("Recover")
    first, *typed = app.window.player.session.lesson.steps
    asked = typed[0].question
    assert (first.title, "".join(step.text for step in typed), len(unsaved(app))) == ("First", text, 1)
    assert (asked.kind, asked.prompt, asked.options[0].text) == (QuestionKind.CHOICE, "Which?", "This")
    app.press("PgDown")
    assert app.window.player.session.position == 1


def test_closing_saves_what_is_in_the_step_dialog(app, answers, pick, tmp_path):
    QTest.keyClicks(step_dialog(app.open("xor")).text, "Mine")
    path, _ = pick(tmp_path / "mine.svmlesson"), answers(Answer.Save)
    assert app.window.close()
    assert [step.text for step in read_any(path).steps] == ["Mine"]


@pytest.fixture
def slow_disk(monkeypatch):
    """Exports are written once it is set."""
    ready = threading.Event()
    monkeypatch.setattr("svmviz.ui.export.commands.write_file", lambda *file: ready.wait(30) and write_file(*file))
    yield ready
    ready.set()


def export(app, monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    with app.hurried():
        app.command("File", "Export", "Figure…" if path.suffix == ".png" else "Worked solution…")
        if path.suffix == ".png":
            dialog = app.window.findChild(FigureDialog)
            QTest.keyClick(dialog, Qt.Key.Key_Return)


@pytest.mark.parametrize("name", ["plot.png", "solution.tex"])
def test_closing_during_an_export_asks_and_can_let_it_finish(app, answers, slow_disk, monkeypatch, tmp_path, name):
    export(app.open("xor"), monkeypatch, tmp_path / name)
    asked = answers(Answer.Cancel)
    assert (app.window.close(), asked) == (False, ["An export is not finished. Discard it and close?"])
    slow_disk.set()
    app.wait_until(lambda: f"Exported {name}." in [notice.text for notice in app.window.notices.shown.values()])
    assert ((tmp_path / name).exists(), app.window.close(), len(asked)) == (True, True, 1)


def test_no_export_takes_the_place_of_one_that_waits(app, slow_disk, monkeypatch, tmp_path):
    paths = [tmp_path / f"{name}.tex" for name in "abc"]
    app.open("xor")
    for path in paths:
        export(app, monkeypatch, path)
    slow_disk.set()
    app.settle()
    assert [path.exists() for path in paths] == [True] * 3


def as_if_from_another_host(lock):
    lock.write_text("4242\nsvmviz\nanother-computer\n0123456789abcdef0123456789abcdef\n\n")
    os.utime(lock, (lock.stat().st_mtime - 60,) * 2)


def test_a_copy_that_another_computer_left_is_offered(app):
    (folder := home() / "unsaved").mkdir()
    (folder / "0123456789abcdef.0.svmviz").write_text(scene_to_text(preset("xor")), "utf-8")
    as_if_from_another_host(folder / "0123456789abcdef.lock")
    app.open().click_on("Recover")
    assert app.scene.title == "XOR"


def test_a_living_windows_copy_is_not_offered_however_old_and_comes_back_if_taken(app):
    draw(app)
    app.wait_until(app.window.recovery.copies.paths)
    (lock,) = home().glob("unsaved/*.lock")
    os.utime(lock, (0, 0))
    other = Window(Scene())
    offered = "recovery" in other.notices.shown
    other.close()
    assert not offered
    app.window.recovery.keep()
    app.settle()
    (copy,) = app.window.recovery.copies.paths()
    copy.unlink()
    app.window.recovery.keep()
    app.settle()
    assert len(read_any(copy).rows) == 2
