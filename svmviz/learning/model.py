"""What comes out of a fit: a predictor, and whichever other parts the machine's capabilities promise."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, frozen, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.functions import FeatureFunction, Function
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Method, Solution
from svmviz.learning.tasks import Task
from svmviz.learning.tasks.scores import Predictions

if TYPE_CHECKING:
    from svmviz.learning.machines.machine import Machine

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
class Predictor:
    """A trained function, and what it says of the training points."""

    sample: Sample
    function: Function  # of scaled points
    decision: Floats
    norm: float  # ‖w‖, in the units the model sees; 0 if ‖w‖² ≤ 0, as a kernel that breaks Mercer allows
    resolution: float  # an |f| below this is rounding noise, and counts as 0

    @property
    def task(self) -> Task:
        return self.sample.task

    @property
    def precedence(self) -> Floats:
        """The classes, in the order in which they win where their scores tie."""
        return self.sample.classes_as_listed

    def decide(self, points: Floats) -> Floats:
        """f at points given in the data's units."""
        return without_noise(self.function(self.sample.scaler(points)), self.resolution)

    def predict(self, points: Floats) -> Floats:
        """The target that the task makes of f there."""
        return self.task.predict(self, self.decide(points))

    def predictions(self, targets: Floats, decision: Floats) -> Predictions:
        """For points at which f is known."""
        return Predictions(targets, decision, self.task.predict(self, decision), self.resolution)

    def error_on(self, points: Floats, targets: Floats) -> float:
        return self.task.error(self, targets, self.decide(points))

    @cached_property
    def predicted(self) -> Floats:
        return self.task.predict(self, self.decision)

    @cached_property
    def wrong(self) -> Bools:
        """The misclassified points, or the outliers."""
        return self.task.wrong(self, self.sample.targets, self.decision)

    @cached_property
    def error(self) -> float:
        return self.task.error(self, self.sample.targets, self.decision)

    @property
    def accuracy(self) -> float:
        return float(np.mean(~self.wrong))

    @cached_property
    def margins(self) -> Floats:
        """The task's `margin_name` at each point."""
        return self.task.margins(self)

    @property
    def flat(self) -> bool:
        """True if w = 0: f is constant, and there is no boundary."""
        return self.norm == 0 and (self.sample.kernel.always_mercer or bool(np.ptp(self.decision) <= self.resolution))

    @property
    def geometric_margin(self) -> float | None:
        """min y·f/‖w‖, which is negative if a point is on the wrong side."""
        return float(self.margins.min()) / self.norm if self.norm else None

    @cached_property
    def w(self) -> Floats | None:
        """The linear kernel's w, in the data's units."""
        if not self.sample.kernel.is_linear or not isinstance(self.function, FeatureFunction):
            return None
        weights = self.function.weights / self.sample.scaler.unit
        felt = np.abs(weights) * np.ptp(self.sample.points, axis=0) > min(self.resolution, 1e-13)
        return frozen(np.where(felt | (np.abs(weights) == np.abs(weights).max()), weights, 0.0) + 0.0)

    @cached_property
    def bias(self) -> float:
        """b. For the linear kernel it goes with `w`, in the data's units."""
        if self.w is not None:
            return float(self.decide(np.zeros((1, len(self.w))))[0])
        return self.kernel_bias

    @property
    def kernel_bias(self) -> float:
        """The b in f = Σ cᵢk(x, xᵢ) + b, where k sees the scaled points."""
        return 0.0 if abs(self.function.bias) <= self.resolution else self.function.bias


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
    outcome: Outcome
    model: Model


@dataclass(frozen=True, eq=False, kw_only=True)
class Model(Predictor):
    machine: Machine
    dual: DualSolution  # with members, each point's largest α and role in any of them
    certified: bool = False  # its optimality conditions hold
    convex: bool = True  # if not, they would prove no optimum
    method: Method = Method.CVXOPT
    feature_weights: dict[str, float] | None = None
    trace: Trace | None = None
    members: tuple[Member, ...] = ()
    restart: Solution | Floats | None = None  # the solver's answer, for the next fit to go on from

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
        return classifies and not np.count_nonzero(self.predicted != self.predicted[0])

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
