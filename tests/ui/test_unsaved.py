"""Whatever the user made and has not saved or discarded can be reached, is asked about, and survives a kill."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmviz.course.lesson_file import read_any
from svmviz.io.presets import preset
from svmviz.io.scene_file import scene_to_text
from svmviz.scene import history
from svmviz.scene.scene import Scene
from svmviz.ui.shell.window import Window
from svmviz.ui.state.preferences import home
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.dialogs import Answer
from tests.course.test_lessons import VERSION_1
from tests.ui.driver import LEFT, RIGHT
from tests.ui.test_lessons import write_step


@pytest.fixture
def answers(monkeypatch):
    def answers(*replies):
        asked, replies = [], iter(replies)
        monkeypatch.setattr(dialogs, "ask", lambda parent, question, _: asked.append(question) or next(replies))
        return asked

    return answers


@pytest.fixture
def pick(monkeypatch):
    def pick(path):
        for name in ("ask_open_path", "ask_save_path"):
            monkeypatch.setattr(dialogs, name, lambda *_: path)
        return path

    return pick


def draw(app, count=2):
    app.open()
    for at in range(count):
        app.click((at - 1, 1), RIGHT if at % 2 else LEFT)
    return app.scene.projection.points.tolist()


def unsaved(app):
    return [work.name for work in app.window.player.unsaved_work()]


@pytest.mark.parametrize("leave", [("File", "New"), ("Presets", "XOR"), ("Lessons", "1  The maximum margin")])
def test_points_that_were_left_behind_are_asked_about_and_saved(app, answers, pick, tmp_path, leave):
    points = draw(app)
    app.command(*leave)
    path, asked = pick(tmp_path / "mine.svmviz"), answers(Answer.Save)
    assert app.window.close()
    assert (asked, read_any(path).projection.points.tolist()) == (
        ["Save “Untitled” (2 points) before closing?"],
        points,
    )
    assert not list(home().glob("unsaved/*"))


def test_work_that_undo_has_forgotten_is_in_the_file_menu(app, monkeypatch):
    monkeypatch.setattr(history, "MAX_STEPS", 2)
    points = draw(app)
    for name in ("XOR", "Four points", "XOR"):
        app.command("Presets", name)
    app.command("File", "Unsaved work", "“Untitled” (2 points)")
    assert (app.scene.projection.points.tolist(), app.window.scene_file.unsaved) == (points, True)


def test_each_piece_is_shown_while_it_is_asked_about_and_all_can_go_at_once(app):
    draw(app)
    for name in ("XOR", "Four points"):
        app.command("Presets", name)
        app.click((0.5, 0.5))
    seen = []

    def reply(*texts):
        box = QApplication.activeModalWidget()
        seen.append((app.scene.title, box.text()))
        if texts[1:]:
            QTimer.singleShot(0, lambda: QTimer.singleShot(0, lambda: reply(*texts[1:])))
        QTest.mouseClick(next(button for button in box.buttons() if button.text() == texts[0]), LEFT)

    QTimer.singleShot(0, lambda: reply("Discard", "Discard all"))
    assert app.window.close()
    assert [title for title, _ in seen] == ["Four points", ""]
    assert seen[0][1].endswith("Also unsaved:\n  “Untitled” (2 points)\n  “XOR” (5 points)")


def test_what_was_only_looked_at_or_undone_asks_nothing(app, answers):
    app.open("xor").click((0, 0))
    app.press("Ctrl+Z")
    app.command("Presets", "Four points")
    app.command("Lessons", "1  The maximum margin")
    app.press("PgDown")
    asked = answers()
    assert (app.window.close(), asked) == (True, [])


def test_work_survives_a_killed_process(app):
    script = """
import os, time, numpy
from PySide6.QtWidgets import QApplication
from svmviz.io import presets
from svmviz.scene import edits
from svmviz.ui.shell.application import open_window
window = open_window(presets.preset("xor"))
window.state.document.edit(edits.added(window.state.document.scene, numpy.array([[0.25, 3]])))
window.state.document.load(presets.preset("four-points"))
while not window.recovery.copies.paths():
    QApplication.processEvents(); time.sleep(0.02)
os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 9
    app.open().click_on("Recover")
    assert (app.scene.projection.points[-1].tolist(), app.window.scene_file.unsaved) == ([0.25, 3], True)
    other = Window(Scene())
    assert "recovery" not in other.notices.shown  # the copy now belongs to a living window
    other.close()
    assert "recovery" not in app.open().window.notices.shown


def test_two_killed_windows_are_both_offered_and_what_is_recovered_survives_again(app):
    for count in (2, 3):
        draw(app, count)
        app.kill()
    app.open().click_on("Recover")
    app.click_on("Recover")
    app.command("File", "New")
    both = ["“Untitled” (2 points)", "“Untitled” (3 points)"]
    assert (sorted(unsaved(app)), "recovery" in app.window.notices.shown) == (both, False)
    app.kill()
    assert "2 pieces" in app.open().window.notices.shown["recovery"].text
    app.click_on("Recover")
    assert (sorted(unsaved(app)), len(list(home().glob("unsaved/*.svmviz")))) == (both, 2)


def test_a_copy_from_the_first_release_is_recovered_and_a_damaged_one_is_named_and_kept(app):
    (folder := home() / "unsaved").mkdir()
    (folder / "0123456789abcdef.svmviz").write_text(scene_to_text(preset("xor")), "utf-8")
    (damaged := folder / "fedcba9876543210.svmviz").write_text("{")
    app.open().click_on("Recover")
    app.click_on("Recover")
    assert (app.scene.title, damaged.name in app.window.notices.shown["damaged copies"].text) == ("XOR", True)
    app.close()
    assert list(folder.iterdir()) == [damaged]
    app.open().click_on("Discard")
    assert not list(folder.iterdir())


def test_an_edited_step_and_a_lesson_in_the_making_survive_a_kill(app, pick):
    app.open("xor").press("Ctrl+L")
    write_step(app, "A")
    pick(VERSION_1)
    app.press("Ctrl+O")
    app.click((3, 2))
    app.press("PgDown")
    app.kill()
    app.open().click_on("Recover")
    lessons = [work.content for work in app.window.player.unsaved_work()]
    assert sorted([len(step.scene.rows) for step in lesson.steps] for lesson in lessons) == [[3, 4], [4]]


def test_edits_to_a_lesson_that_was_left_are_asked_about(app, answers):
    app.open().command("Lessons", "1  The maximum margin")
    app.press("S")
    app.drag((0, 0), (2, 1), steps=12)
    app.press("PgDown")
    app.command("Lessons", "3  XOR and the kernel trick")
    app.command("Lessons", "Close lesson")
    asked = answers(Answer.Cancel)
    assert not app.window.close()
    assert asked == ["Save a copy of the lesson “The maximum margin” with your edits to step 1 before closing?"]
    assert app.window.arrangement.lesson_bar.place.text() == "edited · 1 of 5"


def test_the_tries_of_a_course_lesson_are_not_asked_about(app):
    app.open().command("Lessons", "1  The maximum margin")
    app.click((1.5, 0.5))
    app.press("PgDown", "K")
    assert (app.window.player.session.edited, unsaved(app)) == ([0, 1], [])
    app.command("Lessons", "Close lesson")
    assert (unsaved(app), app.window.notices.shown) == ([], {})
    app.click(app.state.viewport.view.centre)
    assert len(unsaved(app)) == 1


def test_a_scene_that_became_a_step_is_asked_about_once(app):
    draw(app)
    app.press("Ctrl+L")
    write_step(app, "A")
    app.click((0, -1))
    app.press("Ctrl+L")
    write_step(app, "B")
    assert unsaved(app) == ["the lesson “My lesson”"]


@pytest.mark.parametrize(
    ("name", "save"),
    [("mine.svmviz", ("File", "Save")), ("mine.svmlesson", ("Lessons", "Write a lesson", "Save lesson"))],
)
def test_saving_over_a_file_that_has_changed_on_disk_asks_first(app, answers, pick, tmp_path, name, save):
    app.open("xor").press("Ctrl+L")
    write_step(app, "A")
    path, asked = pick(tmp_path / name), answers(Answer.Cancel, Answer.No, Answer.Yes)
    app.command(*save)
    app.command(*save)
    assert asked == []

    def change_on_disk(path):
        path.write_bytes(theirs := path.read_bytes().replace(b"XOR", b"AND"))  # of the same length
        os.utime(path, (0, 0))
        return theirs

    theirs, other = change_on_disk(path), pick(tmp_path / f"other {name}")
    app.command(*save)
    assert (path.read_bytes(), other.exists(), f"{name} has changed on disk" in asked[0]) == (theirs, False, True)
    app.command(*save)
    assert (path.read_bytes(), b"XOR" in other.read_bytes()) == (theirs, True)
    change_on_disk(other)
    app.command(*save)
    assert (len(asked), b"XOR" in other.read_bytes()) == (3, True)


def test_a_new_scene_has_no_file_even_for_whoever_hears_of_it_first(app):
    heard = []
    app.open("xor").state.document.loaded.connect(lambda: heard.append(app.window.scene_file.path))
    app.command("Presets", "Moons")
    assert heard == [None]
