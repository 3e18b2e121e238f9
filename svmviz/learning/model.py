"""What every machine offers, and the model that it trains: a predictor, with the parts its capabilities promise."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from svmviz.learning.arrays import Floats, Ints, frozen, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel
from svmviz.learning.parameters import Configurable
from svmviz.learning.predictor import Predictor
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Method, Solution
from svmviz.learning.tasks import TWO_CLASSES, Task

Sides = tuple[int, int]  # the +1 class of a two-class problem, and its −1 class or REST
REST = -1


class Status(StrEnum):
    OPTIMAL = "optimal"
    INEXACT = "inexact"
    NOT_CONVEX = "not-convex"
    NOT_MERCER = "not-mercer"  # K has a negative eigenvalue, though the problem is convex and has been solved
    BAD_KERNEL = "bad-kernel"
    NOT_SEPARABLE = "not-separable"
    NEEDS_TWO_CLASSES = "needs-two-classes"
    TOO_LARGE = "too-large"
    INFEASIBLE = "infeasible"
    CONVERGED = "converged"
    NOT_CONVERGED = "not-converged"
    READY = "ready"  # there was nothing to train
    HIDDEN = "hidden"  # no fit ends so: it stands in for one that the window keeps from the user


class Role(IntEnum):
    NONE = 0
    FREE = 1
    BOUND = 2


@dataclass(frozen=True, eq=False)
class DualSolution:
    """Each point's weight."""

    alpha: Floats
    coefficients: Floats  # α with the sign that it has in f
    roles: Ints
    value: float | None = None  # of the dual objective, where there is one
    cap: float = math.inf  # the most that an α can be


@dataclass(frozen=True, eq=False)
class Trace:
    updates: Ints  # the point that each step corrected
    passes: int
    converged: bool


@dataclass(frozen=True, eq=False)
class Member:
    sides: Sides
    indices: Ints
    fit: Callable[[], Outcome]  # there may be thousands of members, of which few are ever looked at

    @cached_property
    def outcome(self) -> Outcome:
        return self.fit()

    @property
    def model(self) -> Model:
        assert self.outcome.model
        return self.outcome.model


@dataclass(frozen=True, eq=False, kw_only=True)
class Model(Predictor):
    machine: Machine
    dual: DualSolution  # with members, each point's largest α and role in any of them
    certified: bool = False  # its optimality conditions hold
    convex: bool = True  # if not, they would prove no optimum
    has_boundary: bool = False  # two training points are known to be given different classes
    method: Method = Method.CVXOPT
    feature_weights: dict[str, float] | None = None
    trace: Trace | None = None
    members: Sequence[Member] = ()
    restart: Solution | Floats | None = None  # the solver's answer, for the next fit to go on from
    together: Any = None  # the same, as `Fits`, where its parts were fitted together

    def has(self, capability: Capability) -> bool:
        return self.machine.has(capability)

    @cached_property
    def precedence(self) -> Floats:
        return self.machine.precedence(self.sample)

    @property
    def flat(self) -> bool:
        return super().flat and not self.has(Capability.NEIGHBOURS)

    @property
    def alpha(self) -> Floats:
        return self.dual.alpha

    @property
    def roles(self) -> Ints:
        return self.dual.roles

    @cached_property
    def support(self) -> Ints:
        """The points with α ≠ 0."""
        return frozen(np.flatnonzero(self.roles))

    @cached_property
    def margins(self) -> Floats:
        """A free vector's y·f is 1 by definition."""
        margins = self.task.margins(self)
        exact = self.certified and self.has(Capability.CAP | Capability.TWO_SIDES)
        return np.where(self.roles == Role.FREE, 1.0, margins) if exact else margins

    @cached_property
    def slack(self) -> Floats:
        return self.machine.slack(self)

    @property
    def one_sided(self) -> bool:
        """True if every training point is given the same class."""
        classifies = self.has(Capability.CLASSIFIES) and not self.has(Capability.TAGS)
        return classifies and not self.has_boundary and not np.count_nonzero(self.predicted != self.predicted[0])

    @property
    def width(self) -> float | None:
        return 2 / self.norm if self.norm else None


@dataclass(frozen=True, eq=False)
class Outcome:
    """A model, or the reason why there is none. `message` says what to do next."""

    status: Status
    message: str
    model: Model | None = None

    @property
    def finished(self) -> bool:
        """True if the machine got to its answer, with nothing to warn of."""
        return self.status in (Status.OPTIMAL, Status.CONVERGED, Status.READY)

    @property
    def sound(self) -> bool:
        """True if the model is what its machine defines. A perceptron that met its cap on passes is."""
        return self.finished or self.status in (Status.NOT_MERCER, Status.NOT_CONVERGED)

    @property
    def comparable(self) -> bool:
        """True if it is sound, or all that can be had where the kernel breaks Mercer's condition."""
        return self.sound or (self.status == Status.NOT_CONVEX and self.model is not None)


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
    """The defaults are those of the hinge loss with the regulariser ½‖w‖²."""

    task: ClassVar[Task] = TWO_CLASSES
    objective: ClassVar[str] = ""
    offers: ClassVar[Capability] = Capability.NONE  # whatever its settings are
    role_names: ClassVar[tuple[str, ...]] = ("unused", "free", "bound")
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
    def base(self) -> Machine:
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

    def over_tags(self, count: int) -> Machine:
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
