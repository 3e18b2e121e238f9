"""What every machine offers. The defaults are those of the hinge loss with the regulariser ½‖w‖²."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from svmviz.learning.arrays import Floats, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel
from svmviz.learning.model import Model, Outcome, Role
from svmviz.learning.parameters import Configurable
from svmviz.learning.sample import Sample
from svmviz.learning.tasks import TWO_CLASSES, Task


@dataclass(frozen=True)
class Objective:
    """The value of `formula`, as regulariser − reward + price × loss."""

    formula: str
    regulariser: float
    price: float
    loss: float
    reward: float = 0.0

    @property
    def primal(self) -> float:
        return self.regulariser - self.reward + (self.price * self.loss if self.loss else 0.0)


@dataclass(frozen=True)
class Machine(Configurable, ABC):
    task: ClassVar[Task] = TWO_CLASSES
    objective: ClassVar[str] = ""
    offers: ClassVar[Capability] = Capability.NONE  # whatever its settings are
    role_names: ClassVar[tuple[str, ...]] = ("none", "free", "bound")
    slack_name: ClassVar[str] = "ξ"
    norm_order: ClassVar[int] = 2  # of the norm of w that the regulariser charges for
    suits_cvxopt: ClassVar[bool] = True  # it is a quadratic or a linear programme

    @cached_property
    def capabilities(self) -> Capability:
        return self.offers | self.task.capabilities

    def has(self, capability: Capability) -> bool:
        return capability in self.capabilities

    @property
    def singles_out_points(self) -> bool:
        """True if it means something for a point to have α ≠ 0."""
        return self.has(Capability.SUPPORT_VECTORS) or self.has(Capability.MISTAKES)

    @property
    def margin(self) -> float:
        """How far in f the margins are from the boundary, or the tube's edges from the curve; 0 if there are none."""
        return float(self.has(Capability.MARGIN))

    @property
    def base(self) -> "Machine":
        """The machine that has the settings: this one, or the one that it wraps."""
        return self

    @abstractmethod
    def train(self, sample: Sample, start: Model | None) -> Outcome:
        """Fit a sample that has what the task needs. `start` may speed that up, and never changes f."""

    def cost_table(self, classes: int) -> Floats:
        """Of each mistake, with a row for each true class and a column for each predicted one."""
        return 1 - np.eye(classes)

    def with_cost(self, true: int, predicted: int, cost: float) -> Self:
        """A copy with that cost changed, if it has such a table."""
        return self

    def over_tags(self, count: int) -> "Machine":
        """For a machine that learns tags together. Any other takes their sets for classes."""
        return self

    def heeds_settings_of(self, kernel: Kernel) -> bool:
        """False if they cannot change f, so that there is no sense in tuning them."""
        return True

    def precedence(self, sample: Sample) -> Floats:
        """The classes, in the order in which they win where their scores tie."""
        return sample.classes_as_listed

    def loss(self, along: Floats) -> Floats:
        """The loss against the task's `loss_axis`."""
        return np.maximum(1 - along, 0)

    def slack(self, model: Model) -> Floats:
        """Each point's `slack_name`."""
        slack = without_noise(np.maximum(1 - model.margins, 0), model.resolution)
        return np.where(model.roles == Role.BOUND, slack, 0.0) if model.certified else slack

    def point_weights(self, sample: Sample) -> Floats:
        """How many times C each point's loss costs."""
        return np.ones(len(sample.targets))

    def losses(self, model: Model) -> Floats:
        """The terms of the loss, before they are multiplied by C."""
        return model.slack

    def objective_at(self, model: Model) -> Objective:
        """Without a C of its own, a machine prices its loss at the cap on α."""
        price = getattr(self, "C", model.dual.cap)
        return Objective(self.objective, model.norm**2 / 2, price, float(self.losses(model).sum()))

    def left_out(self, model: Model) -> Floats | None:
        """f at each point from a fit to all the others, where a formula gives that with no refit."""
        return None
