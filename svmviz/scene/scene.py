"""The whole experiment as one frozen value."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Floats, Ints, frozen
from svmviz.learning.kernels import Kernel, Linear
from svmviz.learning.model import Machine, Model, Outcome, Sample
from svmviz.learning.scaling import Scaler, scaler_for
from svmviz.learning.svm import SVM
from svmviz.learning.training import train
from svmviz.scene.view import View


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
    def signs(self) -> Floats:
        return np.where(self.labels == self.positive, 1.0, -1.0)

    @cached_property
    def test_rows(self) -> Ints:
        return self._rows_where(self.data.parts != Part.TRAINING)

    @cached_property
    def test_points(self) -> Floats:
        return self._points_at(self.test_rows)

    @cached_property
    def test_signs(self) -> Floats:
        return np.where(self.data.labels[self.test_rows] == self.positive, 1.0, -1.0)

    @cached_property
    def scaler(self) -> Scaler:
        return scaler_for(self.points, self.scaling)

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.points, self.signs, self.kernel, self.scaler)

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
        return self.data is other.data and (self.axes, self.positive, self.scaling) == (
            other.axes,
            other.positive,
            other.scaling,
        )

    def same_problem(self, other: "Scene") -> bool:
        return self.same_sample(other) and (self.kernel, self.machine) == (other.kernel, other.machine)

    def train(self, start: Model | None = None) -> Outcome:
        return train(self.points, self.signs, self.kernel, self.machine, self.scaling, start)

    def test_accuracy(self, model: Model | None) -> float | None:
        return model.accuracy_on(self.test_points, self.test_signs) if model and len(self.test_rows) else None
