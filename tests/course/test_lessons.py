import json
import random
from pathlib import Path

import pytest

from svmviz.course.fresh import Fresh
from svmviz.course.lesson import MAX_STEPS, MAX_TEXT, Lesson, Option, Question, QuestionKind
from svmviz.course.lesson_file import lesson_from_text, lesson_to_text, read_any
from svmviz.learning.kernels import Polynomial
from svmviz.learning.machines.svm import SVM
from svmviz.scene.scene import InputError
from tests.scene.test_fuzz import mutated

VERSION_1 = Path(__file__).parent / "version-1.svmlesson"
ODD_VALUES = [None, True, -1, 1e308, 10**400, "", "inf", "\ud800", [], [[]], [{}], ["x"], {}, {"name": []}]


def test_version_1_stays_readable_whatever_the_file_is_called(tmp_path):
    assert json.loads(VERSION_1.read_bytes())["version"] == 1  # saving over the fixture would upgrade it
    (tmp_path / "lesson.txt").write_bytes(VERSION_1.read_bytes())
    first, second = read_any(tmp_path / "lesson.txt").steps
    assert (first.title, first.exercise) == ("A pair", "Move one of the {points} points.")
    assert (first.layout, first.toggles, first.scene.projection.points.tolist()) == (
        "Why",
        {"normal"},
        [[1, 0], [-1, 0]],
    )
    assert (second.layout, len(second.scene.rows)) == (("alpha", "gram"), 4)
    assert (second.scene.kernel, second.scene.machine) == (Polynomial(2, 1), SVM(C=1 / 16))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "a newer svmviz wrote this file"),
        ({"format": "other"}, 'lacks "format": "svmviz-lesson"'),
        ({"steps": []}, "1 to 200 steps"),
        ({"steps": [{}] * (MAX_STEPS + 1)}, "1 to 200 steps"),
        ({"steps": [{"scene": {"preset": "xor"}}, {}]}, 'step 2: "scene" must be an object'),
        ({"steps": [{"scene": {"preset": "nor"}}]}, "step 1: \"preset\" is 'nor'"),
        ({"steps": [{"scene": {"preset": "xor", "kernal": {}}}]}, "no setting 'kernal'"),
        ({"steps": [{"scene": {"preset": "xor", "scale": "log"}}]}, 'scene of step 1: .*"scale"'),
        ({"steps": [{"scene": {"format": "svmviz-scene", "version": 9}}]}, "scene of step 1: a newer svmviz"),
        ({"steps": [{"scene": {"preset": "xor"}, "show": ["all"]}]}, '"show" may hold only'),
        ({"steps": [{"scene": {"preset": "xor"}, "text": "a" * (MAX_TEXT + 1)}]}, '"text" is longer'),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, change, message):
    path = tmp_path / "bad.svmlesson"
    path.write_text(json.dumps(json.loads(VERSION_1.read_bytes()) | change))
    with pytest.raises(InputError, match=f"bad.svmlesson: .*{message}"):
        read_any(path)


def with_an_odd_value(content, rng):
    """Still JSON, so that the damage gets past the parser."""
    document = json.loads(content)
    slots, waiting = [], [document]
    while waiting:
        node = waiting.pop()
        for key in node if isinstance(node, dict) else range(len(node)):
            slots.append((node, key))
            if isinstance(node[key], dict | list):
                waiting.append(node[key])
    node, key = rng.choice(slots)
    node[key] = rng.choice(ODD_VALUES)
    return json.dumps(document).encode()


@pytest.mark.parametrize("damage", [mutated, with_an_odd_value])
def test_a_damaged_lesson_is_refused_or_can_be_saved_again(tmp_path, damage):
    opened = []
    for seed in range(400):
        path = tmp_path / f"{seed}.svmlesson"  # writing over a file makes some file systems wait for the disk
        path.write_bytes(damage(VERSION_1.read_bytes(), random.Random(seed)))
        try:
            opened.append(read_any(path))
        except InputError as error:
            assert str(error).startswith(f"{path}: ")  # noqa: PT017
    assert 0 < len(opened) < 400
    for lesson in opened:
        assert isinstance(lesson, Lesson)
        saved = lesson_to_text(lesson)
        assert lesson_to_text(lesson_from_text(saved.encode().decode())) == saved


def test_version_2_opens_whole():
    steps = lesson_from_text(VERSION_1.with_stem("version-2").read_text("utf-8")).steps
    first = steps[0]
    assert (first.text, first.live) == ("*Width* $2/\\|w\\|$ = {width}\n- α is {alpha:2}", "same-model")
    assert (first.layout, first.toggles) == (("gram", "alpha"), {"normal"})
    pins = [{"kernel": {"name": "gaussian", "sigma": 0.5}}]
    assert first.view_state == {"gram": {"mode": "spectrum"}, "selected": [2], "pins": pins}
    assert [step.fresh for step in steps] == [None, Fresh(5, -3, 3), "same", None]
    options = Option("No", "errors = 0"), Option("Yes", "errors > 0")
    assert [step.question for step in steps] == [
        Question(QuestionKind.NUMBER, "What is b?", "b", (), 0.05, "Where is f = 0?", "The line is x₂ = 1/2."),
        Question(QuestionKind.POINTS, "Click the support vectors.", "support_vectors"),
        Question(QuestionKind.CHOICE, "Are there errors?", options=options, hides=False),
        Question(QuestionKind.GOAL, "Widen the margin.", "width > start.width", hides=False),
    ]
