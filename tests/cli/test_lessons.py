import pytest

from svmviz.course.lesson_file import course_lesson, lesson_to_text
from svmviz.ui.shell import application
from tests.course.test_lessons import VERSION_1


@pytest.mark.parametrize("command", ["fit", "gram", "tune", "bounds", "--test"])
def test_where_points_are_wanted_a_lesson_is_called_one(run, command):
    done = run(command, VERSION_1)
    assert (done.status, "this is a lesson" in done.err) == (2, True)


def test_the_window_gets_the_lesson_and_no_settings_on_top(run, monkeypatch):
    titles = []
    monkeypatch.setattr(
        application, "run_window", lambda scene, path, notes, lesson, *_: titles.append(lesson.title) or 0
    )
    assert (run(VERSION_1).status, titles) == (0, ["Two <b>steps</b>"])
    done = run(VERSION_1, "--sigma", 2)
    assert (done.status, done.err.endswith("leave out --sigma\n")) == (2, True)


@pytest.mark.parametrize("name", ["torn.svmviz", "torn.svmlesson"])
def test_a_file_from_the_desktop_is_left_to_the_window_to_refuse(run, tmp_path, monkeypatch, name):
    (path := tmp_path / name).write_text(lesson_to_text(course_lesson("margin"))[:-40], "utf-8")
    asked = []
    monkeypatch.setattr(application, "run_window", lambda _, path, __, ___, asks, ____: asked.append((path, asks)) or 0)
    assert (run(path).status, run("--open", path).status, run("--open").status) == (2, 0, 0)
    assert asked == [(path, True), (None, False)]
