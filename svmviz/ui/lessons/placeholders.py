"""Fills names such as {width} in a lesson's text from the live fit. Any other braces are just text."""

import re
from collections.abc import Callable

import numpy as np

from svmviz.analysis.words import number, percent, rms_error, settings_text, vector
from svmviz.learning.model import Model, Role, Task
from svmviz.ui.state.results import Result

MISSING = "–"

Reading = Callable[[Result], str]


def _of_model(read: Callable[[Model], str], *tasks: Task) -> Reading:
    """With no `tasks`, every task has the number."""
    return lambda result: read(result.model) if result.model and result.scene.task in (tasks or Task) else MISSING


def _setting(part: str, name: str) -> Reading:
    return lambda result: number(getattr(getattr(result.scene, part), name, None))


def _count(flags: Callable[[Model], np.ndarray], *tasks: Task) -> Reading:
    return _of_model(lambda model: f"{np.count_nonzero(flags(model)):,}", *tasks)


_CLASSIFYING = Task.CLASSES, Task.MANY_CLASSES

PLACEHOLDERS: dict[str, Reading] = {
    "points": lambda result: f"{len(result.scene.rows):,}",
    "kernel": lambda result: settings_text(result.scene.kernel),
    "machine": lambda result: settings_text(result.scene.machine),
    "C": _setting("machine", "C"),
    "nu": _setting("machine", "nu"),
    "epsilon": _setting("machine", "epsilon"),
    "sigma": _setting("kernel", "sigma"),
    "degree": _setting("kernel", "degree"),
    "support_vectors": _count(lambda model: model.roles),
    "free": _count(lambda model: model.roles == Role.FREE, Task.CLASSES, Task.REGRESSION, Task.ONE_CLASS),
    "bound": _count(lambda model: model.roles == Role.BOUND, Task.CLASSES, Task.REGRESSION, Task.ONE_CLASS),
    "unused": _count(lambda model: model.roles == Role.NONE),
    "errors": _count(lambda model: model.wrong, *_CLASSIFYING, Task.ONE_CLASS),
    "accuracy": _of_model(lambda model: percent(model.accuracy), *_CLASSIFYING),
    "test_accuracy": lambda result: percent(result.test_accuracy),
    "rms_error": _of_model(lambda model: number(rms_error(model)), Task.REGRESSION),
    "width": _of_model(lambda model: number(model.width), Task.CLASSES),
    "margin": _of_model(lambda model: number(model.geometric_margin), Task.CLASSES),
    "norm": _of_model(lambda model: number(model.norm), Task.CLASSES, Task.REGRESSION),
    "w": _of_model(lambda model: MISSING if model.w is None else vector(model.w), Task.CLASSES, Task.REGRESSION),
    "b": _of_model(lambda model: number(model.bias), Task.CLASSES, Task.REGRESSION),
    "slack": _of_model(lambda model: number(float(model.slack.sum())), Task.CLASSES, Task.REGRESSION),
    "alpha_sum": _of_model(lambda model: number(float(model.alpha.sum())), Task.CLASSES),
    "weights": _of_model(lambda model: f"{len(model.weights):,}" if model.weights else MISSING),
    "weights_used": _of_model(
        lambda model: f"{sum(map(bool, model.weights.values())):,}" if model.weights else MISSING
    ),
}

_PATTERN = re.compile(r"\{(" + "|".join(PLACEHOLDERS) + r")\}")


def filled(text: str, result: Result | None, blank: str = MISSING) -> str:
    """Without a result, every placeholder becomes `blank`."""
    return _PATTERN.sub(lambda match: PLACEHOLDERS[match[1]](result) if result else blank, text)
