"""What the eighteen experiments need of the window."""

import math

from svmviz.course.lesson import Lesson
from svmviz.course.lesson_file import course_lesson
from tests.ui.recording import record

STEPS = course_lesson("experiments").steps


def test_a_drag_while_choosing_moves_one_point_and_its_label(app):
    app.open().window.player.open(Lesson("Two", (STEPS[0], STEPS[13])))
    app.settle()
    bar = app.window.arrangement.lesson_bar
    app.click((2.5, 0))
    app.drag((3.5, 1.5), (3.5, 0))
    assert (app.selection, app.scene.projection.points[3].tolist()) == ([3], [2.5, 0])
    (number,) = app.canvas.figure.labelled
    label = record(app.canvas, app.canvas.viewport().rect()).one(text=f"#{number}")
    assert math.dist(label.centre, app.pixel((3.5, 0)).toTuple()) < 40
    app.press("PgDown")
    assert not app.canvas.figure.labelled
    app.click_on("Show answer")
    assert bar.feedback.text().startswith(f"One way: {STEPS[13].question.hint}\n")


def test_every_step_s_words_fit_a_laptop_and_its_view_state_is_understood(app):
    window = app.open().window
    window.resize(1366, 745)
    with app.hurried():
        window.player.open(course_lesson("experiments"))
        app.settle()
        for step in STEPS:
            bar = window.arrangement.lesson_bar
            needed = sum(prose.heightForWidth(prose.width()) for prose in (bar.text, bar.exercise, bar.prompt))
            assert (bar.heading.text().endswith(step.title), window.notices.shown) == (True, {})
            assert window.state.fitter.hidden == step.question.hides
            assert needed <= bar.scroller.height()
            app.press("PgDown")
