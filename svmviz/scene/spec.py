"""What is learned: from which columns, and how."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from svmviz.learning.kernels import ALL_KERNELS, Kernel, Linear
from svmviz.learning.machines.multiclass import SCHEMES, for_classes, for_tags
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine
from svmviz.learning.parameters import Configurable, parameters_of, rounded
from svmviz.learning.preparation import SCALINGS
from svmviz.learning.tasks.tags import MAX_TAGS, tags_in
from svmviz.scene.dataset import Columns, Dataset
from svmviz.scene.fields import (
    FLAG,
    Changes,
    Form,
    JsonObject,
    are_among,
    choice_of,
    entry,
    one_of,
    saved,
    settings_among,
    settings_from_json,
    settings_to_json,
)

SOLVERS = {"auto": "Solver: automatic", "cvxopt": "Solver: always cvxopt"}
GAPS = {"fill": "Fill gaps", "skip": "Leave out rows with gaps"}
SIDES = ("left", "right")


def _columns(document: JsonObject, key: str, data: Dataset) -> Columns | None:
    if not are_among(columns := entry(document, key, list), range(len(data.columns))):
        raise ValueError(f'"{key}" must be the positions of different columns')
    return tuple(columns) or None


def _column(document: JsonObject, key: str, data: Dataset) -> Any:
    if not are_among([document[key]], range(len(data.columns))):
        raise ValueError(f'"{key}" must be the position of a column')
    return document[key]


def _target(document: JsonObject, key: str, data: Dataset) -> Any:
    if not are_among([document[key]], data.numeric) or len(data.columns) < 2:
        raise ValueError(f'"{key}" must be the position of a column of numbers, and not of the only column')
    return document[key]


def _tag_count(document: JsonObject, key: str, data: Dataset) -> int:
    if (tagged := entry(document, key, bool)) and not data.holds_tag_sets:
        raise ValueError(f'with "{key}", "classes" must be all the sets of up to {MAX_TAGS} tags, in order')
    return len(tags_in(data.classes)) if tagged else 0


_CLASS = Form(
    lambda document, key, data: data.classes.index(one_of(document, key, data.classes)),
    lambda label, data: data.classes[label],
)
_SCHEME = Form(
    lambda document, key, _: one_of(document, key, SCHEMES) if document[key] else "",
    lambda scheme, _: scheme or None,
    tuple(SCHEMES),
)


@dataclass(frozen=True)
class ModelSpec:
    # None trains on whatever is plotted, as one expects of points drawn by hand.
    train_on: Columns | None = saved(None, Form(_columns, lambda columns, _: list(columns)), Changes.COLUMNS)
    # The column to predict, for a task that has one; None is the vertical axis.
    target: int | None = saved(None, Form(_target), Changes.COLUMNS)
    # The class that is +1; all others are −1.
    positive: int = saved(1, _CLASS, Changes.SAMPLE, required=True)
    # A scheme for telling all the classes apart; empty sets `positive` against the rest.
    multiclass: str = saved("", _SCHEME, Changes.SAMPLE)
    # If not 0, the classes are the sets of this many tags.
    tags: int = saved(0, Form(_tag_count, lambda count, _: bool(count)), Changes.SAMPLE)
    kernel: Kernel = saved(Linear(), settings_among(ALL_KERNELS), required=True)
    machine: Machine = saved(SVM(), settings_among(MACHINES), required=True)
    scaling: str = saved("none", choice_of(SCALINGS), Changes.SAMPLE, key="scale", required=True)
    solver: str = saved("auto", choice_of(SOLVERS))
    gaps: str = saved("fill", choice_of(GAPS), Changes.SAMPLE)
    # True if a text value has an indicator even when no training row has it.
    every_value: bool = saved(False, FLAG, Changes.SAMPLE)
    # True if copied rows stay on one side of every split and fold, as do the rows that agree in the column `groups`.
    grouped: bool = saved(False, FLAG, Changes.SAMPLE)
    groups: int | None = saved(None, Form(_column), Changes.SAMPLE)

    @cached_property
    def learner(self) -> Machine:
        """What is trained: the machine, or several of them for many classes or tags."""
        return for_tags(self.machine, self.tags) if self.tags else for_classes(self.machine, self.multiclass)


@dataclass(frozen=True)
class Compared:
    """A second model, drawn beside the scene's own. All else is common to the two."""

    kernel: Kernel
    machine: Machine
    scaling: str
    on_left: bool = True

    @staticmethod
    def from_json(document: JsonObject, key: str, _: Dataset) -> "Compared | None":
        if not (own := entry(document, key, dict)):
            return None
        try:
            return Compared(
                settings_from_json(entry(own, "kernel", dict), ALL_KERNELS),
                settings_from_json(entry(own, "machine", dict), MACHINES),
                one_of(own, "scale", SCALINGS),
                one_of(own, "side", SIDES, "right") == "left",
            )
        except ValueError as error:
            raise ValueError(f'in "{key}", {error}') from error

    def to_json(self, _: Dataset) -> JsonObject:
        kernel, machine = settings_to_json(self.kernel), settings_to_json(self.machine)
        return {"kernel": kernel, "machine": machine, "scale": self.scaling, "side": SIDES[not self.on_left]}


def near(settings: Configurable, **wanted: float) -> Configurable:
    """With values that are short to read, and within their limits."""
    parameters = parameters_of(type(settings))
    return replace(settings, **{name: rounded(value, parameters[name]) for name, value in wanted.items()})
