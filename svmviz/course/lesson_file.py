"""A Lesson as versioned, readable JSON, and the course that ships. docs/lessons.md describes the format."""

import math
import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

from svmviz.course.fresh import request_from_json, request_to_json
from svmviz.course.lesson import (
    MAX_CONDITION,
    MAX_OPTIONS,
    MAX_STEPS,
    MAX_TEXT,
    MAX_TITLE,
    TOGGLES,
    Lesson,
    Live,
    Option,
    Question,
    QuestionKind,
    Step,
)
from svmviz.io.presets import PRESETS, preset
from svmviz.io.reading import LESSON_FORMAT, LESSON_SUFFIX, IsALesson, naming, read
from svmviz.io.reading.table import Table
from svmviz.io.scene_file import PRESET_KEYS, check_format, document_text, parsed, scene_from_json, scene_to_json
from svmviz.scene.dataset import is_coordinate
from svmviz.scene.fields import entry, one_of
from svmviz.scene.generators import NOISE_COLUMNS
from svmviz.scene.sampling import redrawn
from svmviz.scene.scene import InputError, Scene

VERSION = 2

COURSE = {
    "margin": "The maximum margin",
    "slack": "Slack, C and the KKT cases",
    "kernel-trick": "XOR and the kernel trick",
    "iris": "Iris under three kernels",
    "own-kernels": "Kernels of your own",
    "perceptron": "Perceptron against SVM",
    "solving": "Ways to the optimum",
    "generalisation": "Shattering, bounds and tuning",
    "capacity": "Why the margin generalises",
    "columns": "Many columns, and scores",
    "losses": "Other losses and regularisers",
    "outputs": "Classes, costs and tags",
    "neighbours": "Outliers, clusters and neighbours",
    "experiments": "Eighteen experiments",
}
HOMEWORK = "homework"  # an example of variants, and no part of the course
SHIPPED = (*COURSE, HOMEWORK)

_NAMES_IN_VERSION_1 = (
    "points|kernel|machine|C|nu|epsilon|sigma|degree|support_vectors|unused|free|bound|errors|accuracy|test_accuracy|"
    "rms_error|width|margin|norm|w|b|slack|alpha_sum|weights|weights_used"
)
_MARKS_SINCE_VERSION_1 = re.compile(rf"[\\*$]|^-|\{{(?!(?:{_NAMES_IN_VERSION_1})\}})", re.MULTILINE)


def course_lesson(name: str) -> Lesson:
    return lesson_from_text(files("svmviz_resources.lessons").joinpath(name + LESSON_SUFFIX).read_text("utf-8"))


def shipped_lesson(path: Path) -> Lesson | None:
    """The one that a bare name stands for, with or without its suffix, unless there is a file of that name."""
    name = str(path).removesuffix(LESSON_SUFFIX)
    return course_lesson(name) if name in SHIPPED and not path.is_file() else None


def lesson_after(title: str) -> str | None:
    """The name of the one that follows it in the course."""
    return next((following for name, following in pairwise(COURSE) if COURSE[name] == title), None)


def lesson_to_text(lesson: Lesson) -> str:
    steps = [
        {
            "title": step.title,
            "text": step.text,
            "try": step.exercise,
            "layout": step.layout if isinstance(step.layout, str) else list(step.layout),
            "show": sorted(step.toggles),
            **({"stage": dict(step.view_state)} if step.view_state else {}),
            "live": step.live,
            "question": step.question and _question_to_json(step.question),
            "fresh": request_to_json(step.fresh),
            "scene": scene_to_json(step.scene),
        }
        for step in lesson.steps
    ]
    return document_text({"format": LESSON_FORMAT, "version": VERSION, "title": lesson.title, "steps": steps}, "lesson")


def lesson_from_text(text: str) -> Lesson:
    return lesson_from_json(parsed(text))


def read_any(path: Path) -> Table | Scene | Lesson:
    try:
        return read(path)
    except IsALesson as found:
        return lesson_in(found)


def lesson_in(found: IsALesson) -> Lesson:
    with naming(found.path):
        return lesson_from_json(found.document)


def lesson_from_json(document: Any) -> Lesson:
    check_format(document, LESSON_FORMAT, VERSION)
    try:
        title, steps = _text(document, "title", MAX_TITLE), entry(document, "steps", list)
        if not 1 <= len(steps) <= MAX_STEPS:
            raise ValueError(f'"steps" must hold 1 to {MAX_STEPS} steps')
    except ValueError as error:
        raise InputError(f"the file is damaged: {error}") from error
    reader, found = _step if document["version"] > 1 else _step_of_version_1, []
    for number, step in enumerate(steps, 1):
        try:
            found.append(reader(step))
        except InputError as error:
            raise InputError(f"the scene of step {number}: {error}") from error
        except ValueError as error:
            raise InputError(f"the file is damaged in step {number}: {error}") from error
    return Lesson(title, tuple(found))


def _step(document: Any) -> Step:
    if not isinstance(document, dict):
        raise ValueError("a step must be an object")
    toggles = entry(document, "show", list, [])
    if any(name not in TOGGLES for name in toggles):
        raise ValueError(f'"show" may hold only {", ".join(map(repr, TOGGLES))}')
    scene = _scene(entry(document, "scene", dict))
    stage = _writable(document["stage"]) if isinstance(document.get("stage"), dict) else {}
    # The stage has held the threshold since version 2, and now the scene does.
    if isinstance(scoring := stage.get("scoring"), dict) and is_coordinate(scoring.get("threshold")):
        scene = scene.but(threshold=float(scoring.pop("threshold")))
    return Step(
        scene,
        _text(document, "title", MAX_TITLE),
        _text(document, "text", MAX_TEXT),
        _text(document, "try", MAX_TEXT),
        _layout(document),
        frozenset(toggles),
        Live(one_of(document, "live", list(map(str, Live)), Live.ALWAYS)),
        _question(entry(document, "question", dict, {})),
        stage,
        fresh=request_from_json(document.get("fresh")),
    )


def _writable(value: Any, depth: int = 6) -> Any:
    """`StepView` checks a view state when it is shown. Here, whatever could not be saved again becomes null."""
    if isinstance(value, dict) and depth:
        return {key: _writable(item, depth - 1) for key, item in value.items() if _writable(key)}
    if isinstance(value, list) and depth:
        return [_writable(item, depth - 1) for item in value]
    if isinstance(value, str):
        return value if value.encode(errors="replace").decode() == value else None
    return value if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)) else None


def _step_of_version_1(document: Any) -> Step:
    """Its text had no marks and fewer names, so whatever would now mean something is escaped."""
    known = ("scene", "title", "text", "try", "layout", "show")
    step = _step({key: document.get(key) for key in known} if isinstance(document, dict) else document)
    if max(len(step.text), len(step.exercise)) > MAX_TEXT // 2:
        raise ValueError(f'"text" or "try" is longer than {MAX_TEXT // 2:,} characters')
    text, exercise = (_MARKS_SINCE_VERSION_1.sub(r"\\\g<0>", each) for each in (step.text, step.exercise))
    return replace(step, text=text, exercise=exercise)


def _question_to_json(question: Question) -> dict[str, Any]:
    options = [asdict(option) for option in question.options]
    return {
        question.kind: options if question.kind is QuestionKind.CHOICE else question.about,
        "ask": question.prompt,
        "tolerance": question.tolerance,
        "hint": question.hint,
        "why": question.reason,
        "hide": question.hides,
    }


def _question(document: Mapping[str, Any]) -> Question | None:
    """Whether its names mean anything is for checking.py to say, and is no reason to refuse the lesson."""
    if not document:
        return None
    if len(kinds := [kind for kind in QuestionKind if kind in document]) != 1:
        raise ValueError(f'"question" must have one of {", ".join(repr(str(kind)) for kind in QuestionKind)}')
    kind, tolerance = kinds[0], document.get("tolerance")
    if tolerance is not None and not (type(tolerance) in (int, float) and 0 <= tolerance < 1e300):
        raise ValueError('"tolerance" must be a number from 0')
    if type(document.get("number")) in (int, float):
        document = {**document, "number": repr(document["number"])}
    return Question(
        kind,
        _text(document, "ask", MAX_TEXT),
        "" if kind is QuestionKind.CHOICE else _text(document, kind, MAX_CONDITION),
        _options(entry(document, kind, list)) if kind is QuestionKind.CHOICE else (),
        tolerance,
        _text(document, "hint", MAX_TEXT),
        _text(document, "why", MAX_TEXT),
        entry(document, "hide", bool, True) and kind is not QuestionKind.GOAL,
    )


def _options(documents: list[Any]) -> tuple[Option, ...]:
    if not 2 <= len(documents) <= MAX_OPTIONS or not all(isinstance(each, dict) for each in documents):
        raise ValueError(f'"choice" must hold 2 to {MAX_OPTIONS} objects')
    return tuple(Option(_text(each, "text", MAX_TITLE), _text(each, "when", MAX_CONDITION)) for each in documents)


def _text(document: Mapping[str, Any], key: str, longest: int) -> str:
    text: str = entry(document, key, str, "")
    if len(text) > longest:
        raise ValueError(f'"{key}" is longer than {longest:,} characters')
    return text


def _layout(document: Mapping[str, Any]) -> str | tuple[str, ...]:
    """`StepView` checks the names, and an unknown one is no reason to refuse the lesson."""
    if isinstance(panels := document.get("layout"), list):
        return tuple(_text({"layout": name}, "layout", MAX_TITLE) for name in panels)
    return _text(document, "layout", MAX_TITLE)


def _scene(document: Mapping[str, Any]) -> Scene:
    if "preset" not in document:
        return scene_from_json(document)
    name = entry(document, "preset", str)
    if name not in PRESETS:
        raise ValueError(f'"preset" is {name!r}, which is none of {", ".join(map(repr, PRESETS))}')
    if unknown := document.keys() - {"preset", "noise_columns", *PRESET_KEYS}:
        raise ValueError(f"a preset has no setting {min(unknown)!r}")
    scene = preset(name)
    if count := NOISE_COLUMNS.checked("noise_columns", document.get("noise_columns", 0)):
        scene = redrawn(scene, noise_columns=count)
    return scene_from_json(scene_to_json(scene) | dict(document))
