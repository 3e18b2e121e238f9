"""A lesson's marks, names and conditions, and the answers that the fit gives its questions."""

import json
import math
import random

import pytest

from svmviz import SVM, Gaussian, Linear, SquaredSVM
from svmviz.course.checking import NOT_UNIQUE, answer_to, objection, verdict_on
from svmviz.course.conditions import Evidence, read_number
from svmviz.course.lesson import Lesson, Live, Option, Question, QuestionKind, Step
from svmviz.course.lesson_file import lesson_from_json, lesson_from_text, lesson_to_text
from svmviz.course.markup import COMMANDS, blocks, filling, is_sound, plain
from svmviz.figures.charts.text_layout import typeset
from svmviz.io.presets import preset
from svmviz.report.documents.html import as_html
from svmviz.report.documents.model import Bullets, Document, Math, Paragraph, Stressed
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError
from tests.ui.driver import scene_of


def fitted(scene):
    return Result.of(scene, scene.train())


FOUR, XOR = fitted(preset("four-points")), fitted(preset("xor"))
SQUARE = fitted(scene_of([(0, 1), (1, 1), (0, 3)], [(0, -1), (1, -1)], machine=SVM(math.inf)))


def verdict(question, reply, now=FOUR, start=FOUR):
    return verdict_on(question, reply, Evidence(now, start))


def test_marks_and_names():
    text = "*So* **{alpha:2} and $w^2$**, {gram:1,2} {w:2} {yf:1}\n- one {alpha:9}\n- \\*two\\* {nothing}"
    first, items = blocks(text, filling(FOUR))
    assert first == Paragraph(
        (
            Stressed("So"),
            " ",
            Stressed("5.556", True),
            Stressed(" and ", True),
            Math("w^2"),
            ", ",
            "0.8",
            " ",
            "3.333",
            " ",
            "1.667",
        )
    )
    assert (type(items), plain((items,))) == (Bullets, "• one –\n• *two* {nothing}")


@pytest.mark.parametrize(
    "text", ["2 * 3 * 4", "$5 or $6", "a $ b", "<img src=x> [a](file:b)", "C:\\data", "{0} {w.real}"]
)
def test_what_is_no_mark_stays_as_typed(text):
    assert plain(blocks(text, filling(FOUR))) == text


@pytest.mark.parametrize(
    "tex",
    [
        *(r"\href{http://a}{b}", r"\input{x}", r"\includegraphics{a}", r"\text{<img src=a>}", r"\style{a}{b}"),
        *(r"\frac{1}", "x^", "{x", "x}", "x_1_2", r"\left( x", "&#60;", "{" * 50 + "}" * 50, "x" * 500),
    ],
)
def test_a_formula_that_is_not_plain_mathematics_stays_text(tex):
    found = blocks(f"${tex}$", filling(None))
    assert found == (Paragraph((f"${tex}$",)),)
    assert "<img" not in as_html(Document("", found))


def test_every_formula_that_is_let_through_can_be_typeset():
    draw, parts = random.Random(0), [*(f"\\{name} " for name in sorted(COMMANDS)), *"{}{}^_()<>|-+=x1 '" * 8]
    candidates = ("".join(draw.choices(parts, k=draw.randint(1, 6))) for _ in range(250))
    sound = [Math(tex) for tex in [*candidates, r"\sum_{i} \alpha_i y_i < \frac{1}{2}\|w\|^2"] if is_sound(tex)]
    document = Document("", (Paragraph(tuple(sound)),))
    assert len(sound) > 50
    assert len(typeset(document).outlines) > 50
    assert plain(document.blocks).split()[-3:] == ["αᵢyᵢ", "<", "1/2‖w‖²"]


def test_version_1_text_appears_as_typed_even_after_saving():
    draw = random.Random(0)
    parts = ["*", "**", "$", "\\", "\\alpha", "\n- ", "- ", "x", " ", "{", "}", "{dual}", "{alpha:1}", "{width}"]
    texts = ["".join(draw.choices(parts, k=12)) + "." for _ in range(200)]
    steps = [{"text": text, "question": 7, "scene": {"preset": "xor"}} for text in texts]
    lesson = lesson_from_text(
        lesson_to_text(lesson_from_json({"format": "svmviz-lesson", "version": 1, "steps": steps}))
    )
    shown = [plain(blocks(step.text, filling(FOUR))) for step in lesson.steps]
    assert shown == [text.replace("{width}", "0.6") for text in texts]


@pytest.mark.parametrize("typed", ["1/8", "0,125", " .125 ", "12.5 %", "1.25e-1", "0.1255", "+2/16"])
def test_a_number_is_right_however_it_is_written(typed):
    assert verdict(Question(QuestionKind.NUMBER, "", "alpha:1"), typed, XOR).right


@pytest.mark.parametrize(
    ("name", "typed", "right", "why"),
    [
        ("b", "−5/3", True, "Here the bias is −1.667."),
        ("b", "5/3", False, "The size is right, but not the sign."),
        ("width", "0.61", False, "0.61 is too large."),
        ("support_vectors", "2.01", False, "2.01 is too large."),
        ("alpha:1", "0.001", False, "0.001 is too large."),
        ("accuracy", "100", True, "Here the share of training points that are classed correctly is 100.0%."),
        ("C", "∞", True, "Here C is ∞."),
        ("width", "1/0", None, "Type a number, such as 0.125 or 1/8."),
        ("sigma", "1", None, "This scene has no one number for the setting σ."),
    ],
)
def test_feedback_on_a_number_says_why(name, typed, right, why):
    found = verdict(Question(QuestionKind.NUMBER, "", name), typed)
    assert (found.right, found.why) == (right, why)


def test_a_comma_groups_thousands_only_in_a_count():
    assert (read_number("1,125"), read_number("1,125", whole=True)) == (1.125, 1125)


def test_points_and_options_come_from_the_fit_as_it_is_now():
    points = Question(QuestionKind.POINTS, "", "support_vectors")
    assert verdict(points, [4, 2]).right
    assert verdict(points, [2, 3]).why == (
        "1 point is missing. Point 3 is not among the support vectors: it has α = 0 and y·f = 1."
    )
    choice = Question(
        QuestionKind.CHOICE, "", options=(Option("", "alpha:1 = 0"), Option("", "alpha:1 > 0"), Option(""))
    )
    assert [verdict(choice, at).right for at in range(3)] == [True, False, False]
    assert (verdict(choice, 1, XOR).right, verdict(choice, 0, XOR).why) == (True, "Here α of point 1 is 0.125.")


def test_a_goal_is_judged_against_the_step_s_own_scene():
    goal = Question(QuestionKind.GOAL, "", "width >= 2 * start.width and changed_points = 1 and changed_settings = 0")
    start = fitted(scene_of([(0, 1)], [(0, -1)], machine=SVM(math.inf)))
    one, both = (fitted(scene_of([(0, 3)], [(0, low)], machine=SVM(math.inf))) for low in (-1, -2))
    assert [verdict(goal, None, now, start).right for now in (start, one, both)] == [False, True, False]
    assert verdict(goal, None, both, start).why.startswith(
        "Here the number of points moved, added, relabelled or deleted is 2."
    )


@pytest.mark.parametrize(
    ("kind", "about", "refusal"),
    [
        (QuestionKind.NUMBER, "alpha:1", NOT_UNIQUE),
        (QuestionKind.POINTS, "support_vectors", NOT_UNIQUE),
        (QuestionKind.NUMBER, "alpha:3", ""),  # beyond the margin, so 0 in every optimum
        (QuestionKind.NUMBER, "width", ""),
        (QuestionKind.POINTS, "on_margin", ""),
        (QuestionKind.NUMBER, "w", "no one number"),
        (QuestionKind.NUMBER, "girth", "no name"),
        (QuestionKind.GOAL, "errors = 0", "met already"),
        (QuestionKind.GOAL, "errors", "must compare two things"),
        (QuestionKind.GOAL, "__import__('os') = 1", "no number, and no name"),
        (QuestionKind.GOAL, "kernel = rbf", "one of linear"),
        (QuestionKind.GOAL, "machine = nu-svm and status != optimal", ""),
    ],
)
def test_a_question_without_one_answer_is_refused(kind, about, refusal):
    said = objection(Question(kind, "", about), SQUARE)
    assert (refusal in said, bool(said)) == (True, bool(refusal)), said


def test_a_saved_question_comes_back_and_holds_no_answer():
    questions = [
        Question(QuestionKind.NUMBER, "Width?", "width", tolerance=0.05, hint="h", reason="r", hides=False),
        Question(QuestionKind.CHOICE, "?", options=(Option("a", "errors = 0"), Option("b"))),
        Question(QuestionKind.POINTS, "?", "free"),
        Question(QuestionKind.GOAL, "!", "errors = 1", hides=False),
    ]
    text = lesson_to_text(Lesson("", tuple(Step(preset("xor"), question=each, live=Live.NEVER) for each in questions)))
    assert [(step.question, step.live) for step in lesson_from_text(text).steps] == [(q, Live.NEVER) for q in questions]
    assert answer_to(questions[0], Evidence(XOR, XOR)) == "2.828"
    assert "2.82" not in text


@pytest.mark.parametrize(
    "question",
    [
        {"ask": "?"},
        {"number": "b", "goal": "b = 1"},
        {"number": [3]},
        {"choice": [{}]},
        {"number": "b", "tolerance": -1},
        [],
    ],
)
def test_a_damaged_question_names_its_step(question):
    steps = [{"scene": {"preset": "xor"}, "question": question}]
    with pytest.raises(InputError, match="damaged in step 1"):
        lesson_from_text(json.dumps({"format": "svmviz-lesson", "version": 2, "steps": steps}))


def test_text_follows_the_edits_that_its_step_allows():
    start = fitted(preset("overlap"))
    changes = {"machine": SVM(1)}, {"machine": SquaredSVM()}, {"kernel": Gaussian()}, {"machine": SVM(math.inf)}
    edited = [fitted(start.scene.but(**change)) for change in ({"kernel": Linear()}, *changes)]
    assert [[live.follows(now, start) for now in edited].count(True) for live in Live] == [5, 2, 1]
