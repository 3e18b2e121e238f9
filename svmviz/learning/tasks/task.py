"""What every task offers. By default the prediction is f itself, and the error is the share of wrong answers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.labels import TwoSides
from svmviz.learning.tasks.scores import Predictions, Scores

MAX_CONTOURS = 14


@dataclass(frozen=True)
class Key:
    """What the plot's marks are called. A mark with no name is not drawn."""

    boundary: str = ""
    margins: str = ""
    contours: str = ""
    wrong: str = ""
    pairs: str = ""
    tie: str = ""
    bound: str = "bound support vector (α = C)"


class Trained(Protocol):
    """What a task needs to know of a fit. `Predictor` has it."""

    @property
    def targets(self) -> Floats: ...
    @property
    def decision(self) -> Floats: ...
    @property
    def margins(self) -> Floats: ...
    @property
    def precedence(self) -> Floats: ...
    @property
    def resolution(self) -> float: ...


class Task(ABC):
    name: ClassVar[str]
    capabilities: ClassVar[Capability]
    labels: ClassVar[type[TwoSides]]
    key: ClassVar[Key]
    score: ClassVar[str]  # the named quantity that says how good a fit is
    error_name: ClassVar[str] = ""  # where the error is no count of mistakes
    error_is_share: ClassVar[bool] = True  # or else it is in the target's units
    margin_name: ClassVar[str] = "f"
    loss_axis: ClassVar[str] = "f"  # what a loss is a function of
    loss_range: ClassVar[tuple[float, float]] = (-1.5, 2.5)  # enough of that axis to show a loss's shape
    order_name: ClassVar[str] = "grouped by class"
    # Of a point's "y", "alpha", "margin" and "slack", where they are unusual.
    meanings: ClassVar[Mapping[str, str]] = {}

    def __str__(self) -> str:
        return self.name

    @property
    def family(self) -> str:
        """The heading under which its machines are offered. Tasks may share one."""
        return self.name.capitalize()

    # Encoding

    def encode(self, y: NDArray[Any]) -> tuple[Floats, NDArray[Any]]:
        """Targets for a caller's labels, and the kinds of label in order."""
        kinds, codes = np.unique(y, return_inverse=True)
        return codes.astype(float), kinds

    def decode(self, predicted: Floats, kinds: NDArray[Any]) -> NDArray[Any]:
        return predicted

    def signs(self, targets: Floats) -> Floats:
        """The y of the dual's yᵢyⱼKᵢⱼ."""
        return np.ones(len(targets))

    @abstractmethod
    def constant_error(self, targets: Floats) -> float:
        """The error of the best f that is the same everywhere."""

    def lack(self, targets: Floats) -> str:
        """Why nothing can be learned from these, or nothing."""
        alike = Capability.CLASSES in self.capabilities and not np.count_nonzero(targets != targets[0])
        return "All the points are of one class. Add a point of another." if alike else ""

    def order(self, points: Floats, targets: Floats) -> Ints:
        """The points as `order_name` says, which brings out the Gram matrix's structure."""
        return np.argsort(-targets, kind="stable")

    # Predicting and scoring

    def predict(self, model: Trained, decision: Floats) -> Floats:
        return decision

    def wrong(self, model: Trained, targets: Floats, decision: Floats) -> Bools:
        return np.asarray(self.predict(model, decision) != targets)

    def share_wrong(self, targets: Floats, predicted: Floats) -> float:
        return float(np.mean(targets != predicted))

    def agreement(self, predicted: Floats, other: Floats) -> float:
        """The share of some predictions that others repeat."""
        return float(np.mean(predicted == other))

    def leads(self, model: Trained, targets: Floats, decision: Floats) -> Floats:
        """Where f is not one number: by how much each point is right, or below 0 wrong."""
        raise NotImplementedError

    def error(self, model: Trained, targets: Floats, decision: Floats) -> float:
        return self.share_wrong(targets, self.predict(model, decision))

    @abstractmethod
    def scores(self, predictions: Predictions) -> Scores:
        """The first is the one that the result line gives."""

    def baseline(self, training_targets: Floats) -> float | None:
        """What to predict everywhere, for a model to be measured against; None where nothing is true or false."""
        return 0.0

    @property
    def answers_per_point(self) -> int:
        """How many times one point can be wrong."""
        return 1

    def lanes(self, targets: Floats) -> Floats:
        """Where there are several functions, each point's lane in the margin view."""
        return targets

    def pooled(self, errors: Floats, sizes: Floats) -> float:
        """The error of several sets of points together."""
        answers = self.answers_per_point * sizes
        return float(np.rint(errors @ answers) / answers.sum())

    def margins(self, model: Trained) -> Floats:
        return model.decision

    def loss_arguments(self, model: Trained) -> Floats:
        """Where on `loss_axis` each term of the loss is."""
        return model.margins

    # Drawing

    def shade(self, model: Trained, values: Floats) -> Floats:
        """f as the plot colours it: 0 is the paper, and ±1 are clearly the two sides."""
        return values

    def contours(self, model: Trained) -> tuple[float, ...]:
        """Levels of f to draw where there is no boundary."""
        return ()

    def disordered(self, model: Trained) -> Ints:
        """Pairs of points that f puts in the wrong order, with shape (pairs, 2)."""
        return np.zeros((0, 2), dtype=np.intp)


class Graded(Task):
    """What regression and ranking share: f is a height, with no two sides to it."""

    def wrong(self, model: Trained, targets: Floats, decision: Floats) -> Bools:
        return np.zeros(len(targets), dtype=bool)

    def agreement(self, predicted: Floats, other: Floats) -> float:
        """R², but no less than 0."""
        missed = float(np.mean((predicted - other) ** 2))
        spread = float(predicted.var()) + 1e-24 * float(np.mean(predicted**2))
        return 1.0 if not missed else 1 - missed / spread if missed < spread else 0.0

    def extent(self, model: Trained) -> tuple[float, float]:
        """The values of f that are shaded as −1 and +1."""
        return float(model.decision.min()), float(model.decision.max())

    def shade(self, model: Trained, values: Floats) -> Floats:
        low, high = self.extent(model)
        return (2 * values - low - high) / (high - low or 1)

    def contours(self, model: Trained) -> tuple[float, ...]:
        """A power of two apart, so that in ranking they are a whole number of margins apart."""
        low, high = self.extent(model)
        step = 2.0 ** math.ceil(math.log2(max((high - low) / 10, 1e-15 * abs(high), 1e-300)))
        return tuple(step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1))[:MAX_CONTOURS]
