"""Questions, as a student answers them and as a teacher writes them."""

import math

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmviz import SVM
from svmviz.course.fresh import Fresh
from svmviz.course.lesson import Lesson, Live, Option, Question, QuestionKind, Step
from svmviz.course.lesson_file import COURSE, course_lesson, lesson_from_text, lesson_to_text
from svmviz.io.presets import preset
from svmviz.report.quantities import QUANTITIES
from svmviz.ui.course.step_dialog import StepDialog
from tests.ui.driver import scene_of

WIDTH = Question(
    QuestionKind.NUMBER, "How wide?", "width", hint="Look at *x₂*.", reason="It is $2/\\|w\\|$, with ‖w‖ = {norm}."
)


def begin(app, *questions, **step):
    steps = (Step(preset("four-points"), f"Step {at}", question=each, **step) for at, each in enumerate(questions))
    app.open().window.player.open(Lesson("Quiz", tuple(steps)))
    app.settle()
    return app.window.arrangement.lesson_bar


def test_a_number_hides_the_fit_until_it_is_tried(app):
    bar = begin(app, WIDTH, text="The dual is {dual}, for {points} points.")
    frame = app.canvas.frame.rect
    assert (app.model, bar.text.text()) == (None, "The dual is ?, for 4 points.")
    app.click_on("Hint")
    assert bar.feedback.text() == "Hint: Look at x₂."
    app.type_into("Your answer", "wide")
    assert (app.model, bar.feedback.text()) == (None, "Type a number, such as 0.125 or 1/8.")
    app.type_into("Your answer", "0,3")
    assert (bar.feedback.text(), bar.text.text()) == ("Not yet. 0,3 is too small.", "The dual is 5.556, for 4 points.")
    app.type_into("Your answer", "3/5")
    assert bar.feedback.text() == "Right. Here 2/‖w‖ is 0.6.\nIt is 2/‖w‖, with ‖w‖ = 3.333."
    assert (bar.reply.score.text(), app.canvas.frame.rect) == ("1/1 right", frame)
    app.drag((0, 0.8), (0, 0.6))
    assert bar.feedback.text() == ""
    app.click_on("Check")
    assert bar.feedback.text() == "Not yet. 3/5 is too large."


def test_points_are_chosen_by_plain_clicks_that_add_none(app):
    bar = begin(app, Question(QuestionKind.POINTS, "Click the support vectors.", "support_vectors"))
    for place in ((0, 0.8), (1, 1), (0.5, 0.5), (0, 0.2), (1, 1)):
        app.click(place)
    app.click_on("Check")
    assert (bar.feedback.text(), len(app.scene.rows)) == ("Right.", 4)
    app.click((0.5, 0.9))
    assert len(app.scene.rows) == 5


def test_a_choice_and_a_goal(app):
    options = Option("none", "errors = 0"), Option("some", "errors > 0")
    goal = Question(QuestionKind.GOAL, "Make it three.", "support_vectors = 3 and changed_points = 1", hides=False)
    bar = begin(app, Question(QuestionKind.CHOICE, "Errors?", options=options), goal)
    app.choose("Your choice", "(b) some")
    app.click_on("Check")
    assert bar.feedback.text().startswith("Not yet. Here the number of training errors")
    app.press("PgDown")
    app.click_on("Check")
    assert bar.feedback.text().startswith("Not yet. Here the number of points with α ≠ 0 is 2.")
    app.drag((0, 0.8), (0.4, 0.8))
    app.click_on("Check")
    assert bar.feedback.text() == "Right."


def test_progress_outlasts_the_window_and_can_be_forgotten(app):
    questions = WIDTH, Question(QuestionKind.POINTS, "Which?", "free"), Question(QuestionKind.NUMBER, "b?", "b")
    bar = begin(app, *questions)
    app.type_into("Your answer", "0.6")
    app.click_on("Next")
    app.click_on("Show answer")
    assert (bar.feedback.text(), app.selection) == ("Answer: points 2, 4.", [1, 3])
    app.close()
    bar = begin(app, *questions)
    assert (bar.place.text(), bar.reply.score.text(), app.model) == ("3 of 3", "1/3 right", None)
    app.click_on("Reveal")
    app.press("PgUp", "PgDown")
    assert app.model is not None
    app.command("Lessons", "Start the questions afresh")
    assert (bar.place.text(), app.model) == ("1 of 3", None)
    app.command("Lessons", "Close lesson")
    assert app.model is not None


def test_text_that_an_edit_makes_untrue_is_marked_as_the_step_s_own(app):
    bar = begin(app, None, text="A line, {width} wide; leave-one-out {loo_error}.", live=Live.SAME_MODEL)
    app.drag((0, 0.8), (0, 0.6))
    width = math.dist(*app.scene.projection.points[app.model.support])  # the drag ends on a whole pixel
    assert round(width, 2) == 0.4
    assert bar.text.text().startswith(f"A line, {width:.4g} wide")
    app.choose("Kernel", "Gaussian")
    assert bar.text.text().startswith("As the step opened: A line, 0.6 wide; leave-one-out ")
    assert bar.text.text().endswith("%.")


def test_a_question_has_its_own_slow_numbers_while_the_text_keeps_the_step_s(app):
    question = Question(QuestionKind.NUMBER, "Now {loo_error}", "width", hides=False)
    bar = begin(app, question, text="Then {loo_error}", live=Live.SAME_MODEL)
    then = bar.text.text()
    app.choose("Kernel", "Gaussian")
    assert bar.text.text() == f"As the step opened: {then}"
    assert bar.prompt.text() == f"Question: Now {QUANTITIES['loo_error'].text(app.state.fitter.result)}"


def test_a_formula_is_typeset(app):
    bar = begin(app, None, text="$\\frac{1}{2}$")
    (row,) = bar.text._at(500).rows
    ((_, box),) = row.boxes
    assert box.content.path.boundingRect().height() > box.content.path.boundingRect().width()


def test_a_teacher_writes_a_question_and_is_refused_where_alpha_is_not_unique(app):
    app.open(scene_of([(0, 1), (1, 1)], [(0, -1), (1, -1)], machine=SVM(math.inf)))
    app.press("Ctrl+L")
    dialog = app.window.findChild(StepDialog)
    app.choose("Variants", "Fresh points for each student")
    QTest.mouseClick(dialog.tabs.tabBar(), Qt.MouseButton.LeftButton, pos=dialog.tabs.tabBar().tabRect(1).center())
    app.choose("Asks for", "A number")
    QTest.keyClicks(app.control("Question"), "How much?")
    QTest.keyClicks(app.control("Quantity"), "alpha:1")
    app.settle()
    QTest.keyClick(app.control("Quantity"), Qt.Key.Key_Return)
    assert (dialog.isVisible(), dialog.asking.finding.text()[:15]) == (True, "α is not unique")
    app.control("Quantity").selectAll()
    QTest.keyClicks(app.control("Quantity"), "alpha_sum")
    app.settle()
    assert dialog.asking.finding.text() == "The fit gives the answer: 1."
    QTest.keyClick(app.control("Quantity"), Qt.Key.Key_Return)
    app.window.activateWindow()
    app.settle()
    app.command("Lessons", "Write a lesson", "Update the step's scene")
    (step,) = lesson_from_text(lesson_to_text(app.window.player.session.lesson)).steps
    assert (step.question, step.toggles) == (Question(QuestionKind.NUMBER, "How much?", "alpha_sum"), frozenset())
    assert step.fresh == Fresh()


def test_a_lesson_s_last_step_leads_on_to_the_next_lesson(app):
    first, second = list(COURSE)[:2]
    app.open().window.player.open(course_lesson(first))
    app.window.player.turn(99)
    app.settle()
    app.click_on("Next")
    assert (app.window.player.session.lesson.title, app.window.arrangement.lesson_bar.next.text()) == (
        COURSE[second],
        "Next",
    )
