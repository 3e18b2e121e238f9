"""The whole experiment as one frozen value."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Floats, Ints, frozen
from svmviz.learning.committee import REST, Committee, Member, Sides
from svmviz.learning.kernels import Kernel, Linear
from svmviz.learning.model import Machine, Model, Outcome, Sample, Task
from svmviz.learning.scaling import Scaler, scaler_for
from svmviz.learning.svm import SVM
from svmviz.learning.training import train
from svmviz.scene.view import View

GREY = 8  # the style of "the rest"


class InputError(ValueError):
    """Bad input. The message is one line for the user, and names the cause."""


class Part(IntEnum):
    TRAINING = 0
    HELD_OUT = 1  # taken from the training points by a split, and given back when that is undone
    TEST = 2


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table of measurements with a class per row. Any two columns can be the plot's axes."""

    values: Floats = field(default_factory=lambda: np.zeros((0, 2)))  # NaN where a cell is missing
    labels: Ints = field(default_factory=lambda: np.arange(0))  # positions in `classes`
    parts: Ints = field(default_factory=lambda: np.arange(0))
    columns: tuple[str, ...] = ("x₁", "x₂")
    classes: tuple[str, ...] = ("-1", "+1")

    def __post_init__(self) -> None:
        for array in (self.values, self.labels, self.parts):
            frozen(array)


@dataclass(frozen=True)
class Recipe:
    """How generated points were drawn."""

    generator: str
    size: int
    noise: float
    seed: int


class Origin:
    """Shared by a scene and all edits of it, and by nothing else."""


@dataclass(frozen=True, eq=False)
class Scene:
    data: Dataset = field(default_factory=Dataset)
    axes: tuple[int, int] = (0, 1)
    positive: int = 1  # the class that is +1; all others are −1
    kernel: Kernel = field(default_factory=Linear)
    machine: Machine = field(default_factory=SVM)
    scaling: str = "none"
    order_seed: int = 0  # the order in which the perceptron beside the machine visits the points
    recipe: Recipe | None = None
    view: View | None = None  # where the plot opens; None fits it to the points
    title: str = ""
    note: str = ""
    multiclass: str = ""  # a scheme for telling all the classes apart; empty sets `positive` against the rest
    opened: Sides | None = None  # the one of that scheme's two-class problems that is on show
    side_styles: tuple[int, int] = (0, 1)  # how the −1 and the +1 side are drawn; a sub-problem keeps its classes'
    in_whole: Ints | None = None  # for a sub-problem, the index that each of its points has among all the classes
    whole_scaler: Scaler | None = None  # for a sub-problem, which is scaled together with all the classes
    origin: Origin = field(default_factory=Origin)

    def _rows_where(self, wanted: np.ndarray) -> Ints:
        across, up = (self.data.values[:, axis] for axis in self.axes)
        return np.flatnonzero(wanted & ~np.isnan(across) & ~np.isnan(up))

    def _points_at(self, rows: Ints) -> Floats:
        return frozen(np.array([self.data.values[rows, axis] for axis in self.axes]).T)

    @cached_property
    def rows(self) -> Ints:
        """The table row of each training point. Everywhere else, a point's index is its position here."""
        return self._rows_where(self.data.parts == Part.TRAINING)

    @cached_property
    def points(self) -> Floats:
        return self._points_at(self.rows)

    @cached_property
    def labels(self) -> Ints:
        return self.data.labels[self.rows]

    @cached_property
    def indices(self) -> Ints:
        """Each point's index on the plot and in the selection, which in a sub-problem is not its position."""
        return np.arange(len(self.rows)) if self.in_whole is None else self.in_whole

    def number(self, index: int) -> int:
        """What the user knows a point by."""
        return int(self.indices[index]) + 1

    def has_points_of(self, other: "Scene") -> bool:
        """True if `other.indices` mean the same points here, though they may have moved."""
        if other.in_whole is None:
            return self.axes == other.axes and np.array_equal(self.labels, other.labels)
        within = self.axes == other.axes and other.in_whole.max(initial=-1) < len(self.rows)
        return bool(within) and np.array_equal(self.labels[other.in_whole], other.labels)

    @cached_property
    def signs(self) -> Floats:
        return self._signs_of(self.labels)

    def _signs_of(self, labels: Ints) -> Floats:
        return np.where((labels == self.positive) | (not self.uses_classes), 1.0, -1.0)

    @property
    def task(self) -> Task:
        return Task.MANY_CLASSES if self.multiclass and self.machine.task == Task.CLASSES else self.machine.task

    @property
    def uses_classes(self) -> bool:
        return self.task not in (Task.REGRESSION, Task.ONE_CLASS)

    @property
    def shows_each_class(self) -> bool:
        return self.task in (Task.MANY_CLASSES, Task.RANKING)

    def styles_of(self, labels: Ints) -> Ints:
        """The colour and shape of each label: its own, or that of its side."""
        return labels if self.shows_each_class else np.where(self._signs_of(labels) > 0, *self.side_styles[::-1])

    @property
    def inputs(self) -> Floats:
        """What the kernel sees. For regression the vertical axis is the target."""
        return self.points[:, :1] if self.task == Task.REGRESSION else self.points

    @property
    def unit(self) -> Floats | None:
        """The lengths on the two axes that should look equal; None where there is no such thing."""
        return None if self.task == Task.REGRESSION else self.scaler.unit

    @cached_property
    def test_rows(self) -> Ints:
        return self._rows_where(self.data.parts != Part.TRAINING)

    @cached_property
    def test_points(self) -> Floats:
        return self._points_at(self.test_rows)

    @cached_property
    def test_signs(self) -> Floats:
        return self._signs_of(self.data.labels[self.test_rows])

    @cached_property
    def scaler(self) -> Scaler:
        return self.whole_scaler or scaler_for(self.inputs, self.scaling)

    @cached_property
    def sample(self) -> Sample:
        targets = self.labels.astype(float) if self.shows_each_class else None
        targets = self.points[:, 1] if self.task == Task.REGRESSION else targets
        return Sample(self.inputs, self.signs, self.kernel, self.scaler, targets)

    @property
    def axis_names(self) -> tuple[str, str]:
        return self.data.columns[self.axes[0]], self.data.columns[self.axes[1]]

    @property
    def side_names(self) -> tuple[str, str]:
        """What the −1 and the +1 side are called."""
        others = [name for index, name in enumerate(self.data.classes) if index != self.positive]
        return others[0] if len(others) == 1 else "the rest", self.data.classes[self.positive]

    @property
    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.labels, minlength=len(self.data.classes))
        return {name: int(count) for name, count in zip(self.data.classes, counts, strict=True) if count}

    @property
    def home_view(self) -> View:
        return View.around(np.concatenate([self.points, self.test_points]))

    def same_sample(self, other: "Scene") -> bool:
        """True if both have the very same points, labels and scaling."""
        names = ("axes", "positive", "scaling", "multiclass", "task")
        return self.data is other.data and all(getattr(self, name) == getattr(other, name) for name in names)

    def same_problem(self, other: "Scene") -> bool:
        return self.same_sample(other) and (self.kernel, self.machine) == (other.kernel, other.machine)

    def train(self, start: Model | None = None) -> Outcome:
        scheme = self.multiclass if self.task == Task.MANY_CLASSES else ""
        return train(
            self.inputs, self.signs, self.kernel, self.machine, self.scaler, start, self.sample.targets, scheme
        )

    def side_text(self, index: int) -> str:
        """A point's y, for a table."""
        if self.shows_each_class:
            return self.data.classes[self.labels[index]]
        return "" if not self.uses_classes else "+1" if self.signs[index] > 0 else "−1"

    def sides_name(self, sides: Sides) -> str:
        positive, negative = ("the rest" if label == REST else self.data.classes[label] for label in sides)
        return f"{positive} against {negative}"

    def sub_problem(self, member: Member) -> "Scene":
        """One of a committee's two-class problems, as a scene of its own."""
        rows, data = self.rows[member.indices], self.data
        data = replace(data, values=data.values[rows], labels=data.labels[rows], parts=data.parts[rows])
        styles = (GREY if member.sides[1] == REST else member.sides[1], member.sides[0])
        part = replace(self, data=data, positive=member.sides[0], multiclass="", opened=None, side_styles=styles)
        return replace(part, in_whole=member.indices, whole_scaler=self.scaler)

    def test_accuracy(self, model: Model | None) -> float | None:
        if model is None or not len(self.test_rows):
            return None
        if isinstance(model, Committee):
            return float(np.mean(model.predict(self.test_points) == self.data.labels[self.test_rows]))
        return model.accuracy_on(self.test_points, self.test_signs) if self.task == Task.CLASSES else None

    def test_rms_error(self, model: Model | None) -> float | None:
        if model is None or self.task != Task.REGRESSION or not len(self.test_rows):
            return None
        return float(np.sqrt(np.mean((self.test_points[:, 1] - model.decide(self.test_points)) ** 2)))
