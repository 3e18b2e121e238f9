"""A Lesson as versioned, readable JSON, and the course that ships. docs/lessons.md describes the format."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from svmviz.scene.generators import NOISE_COLUMNS
from svmviz.scene.lesson import MAX_STEPS, MAX_TEXT, MAX_TITLE, TOGGLES, Lesson, Step
from svmviz.scene.presets import PRESETS, preset
from svmviz.scene.redrawing import redrawn
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.scene_file import check_format, document_text, entry, parsed, scene_from_json, scene_to_json

FORMAT = "svmviz-lesson"
VERSION = 1
LESSON_SUFFIX = ".svmlesson"

COURSE = {
    "margin": "The maximum margin",
    "slack": "Slack, C and the KKT cases",
    "kernel-trick": "XOR and the kernel trick",
    "iris": "Iris under three kernels",
    "perceptron": "Perceptron against SVM",
    "generalisation": "Shattering, bounds and tuning",
    "capacity": "Why the margin generalises",
    "losses": "Other losses and regularisers",
}

_PRESET_SETTINGS = (
    *("kernel", "machine", "scale", "train_on", "target", "positive", "multiclass", "tags", "solver"),
    *("order_seed", "view", "stretched", "axes", "mode", "along", "held", "opened"),
)


def course_lesson(name: str) -> Lesson:
    return lesson_from_text(files("svmviz_resources.lessons").joinpath(name + LESSON_SUFFIX).read_text("utf-8"))


def lesson_to_text(lesson: Lesson) -> str:
    steps = [
        {
            "title": step.title,
            "text": step.text,
            "try": step.exercise,
            "layout": step.layout if isinstance(step.layout, str) else list(step.layout),
            "show": sorted(step.toggles),
            "scene": scene_to_json(step.scene),
        }
        for step in lesson.steps
    ]
    return document_text({"format": FORMAT, "version": VERSION, "title": lesson.title, "steps": steps}, "lesson")


def lesson_from_text(text: str) -> Lesson:
    return lesson_from_json(parsed(text))


def is_lesson(document: Any) -> bool:
    return isinstance(document, dict) and document.get("format") == FORMAT


def lesson_from_json(document: Any) -> Lesson:
    check_format(document, FORMAT, VERSION)
    try:
        title, steps = _text(document, "title", MAX_TITLE), entry(document, "steps", list)
        if not 1 <= len(steps) <= MAX_STEPS:
            raise ValueError(f'"steps" must hold 1 to {MAX_STEPS} steps')
    except ValueError as error:
        raise InputError(f"the file is damaged: {error}") from error
    return Lesson(title, tuple(_numbered_step(number, step) for number, step in enumerate(steps, 1)))


def _numbered_step(number: int, document: Any) -> Step:
    try:
        return _step(document)
    except InputError as error:
        raise InputError(f"the scene of step {number}: {error}") from error
    except ValueError as error:
        raise InputError(f"the file is damaged in step {number}: {error}") from error


def _step(document: Any) -> Step:
    if not isinstance(document, dict):
        raise ValueError("a step must be an object")
    toggles = entry(document, "show", list, [])
    if any(name not in TOGGLES for name in toggles):
        raise ValueError(f'"show" may hold only {", ".join(map(repr, TOGGLES))}')
    return Step(
        _scene(entry(document, "scene", dict)),
        _text(document, "title", MAX_TITLE),
        _text(document, "text", MAX_TEXT),
        _text(document, "try", MAX_TEXT),
        _layout(document),
        frozenset(toggles),
    )


def _text(document: Mapping[str, Any], key: str, longest: int) -> str:
    text: str = entry(document, key, str, "")
    if len(text) > longest:
        raise ValueError(f'"{key}" is longer than {longest:,} characters')
    return text


def _layout(document: Mapping[str, Any]) -> str | tuple[str, ...]:
    """Only the window knows the names, and one that it lacks is no reason to refuse the lesson."""
    if isinstance(panels := document.get("layout"), list):
        return tuple(_text({"layout": name}, "layout", MAX_TITLE) for name in panels)
    return _text(document, "layout", MAX_TITLE)


def _scene(document: Mapping[str, Any]) -> Scene:
    if "preset" not in document:
        return scene_from_json(document)
    name = entry(document, "preset", str)
    if name not in PRESETS:
        raise ValueError(f'"preset" is {name!r}, which is none of {", ".join(map(repr, PRESETS))}')
    if unknown := document.keys() - {"preset", "noise_columns", *_PRESET_SETTINGS}:
        raise ValueError(f"a preset has no setting {min(unknown)!r}")
    scene = preset(name)
    if count := NOISE_COLUMNS.checked("noise_columns", document.get("noise_columns", 0)):
        scene = redrawn(scene, noise_columns=count)
    return scene_from_json(scene_to_json(scene) | dict(document))
