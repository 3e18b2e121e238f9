"""What goes into a fit and what comes out."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import ClassVar

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, frozen
from svmviz.learning.functions import FeatureFunction, Function
from svmviz.learning.kernels import Kernel, Linear
from svmviz.learning.parameters import Configurable
from svmviz.learning.scaling import Scaler
from svmviz.learning.solver.problem import Solution


class Status(StrEnum):
    OPTIMAL = "optimal"
    INEXACT = "inexact"
    NOT_CONVEX = "not-convex"
    NOT_SEPARABLE = "not-separable"
    NEEDS_TWO_CLASSES = "needs-two-classes"
    TOO_LARGE = "too-large"
    INFEASIBLE = "infeasible"
    CONVERGED = "converged"
    NOT_CONVERGED = "not-converged"


class Task(StrEnum):
    CLASSES = "two classes"
    MANY_CLASSES = "three or more classes"
    REGRESSION = "regression"
    RANKING = "ranking"
    ONE_CLASS = "one class"


# What each task's loss is a function of.
LOSS_AXES = {Task.CLASSES: "y·f", Task.REGRESSION: "y − f", Task.RANKING: "f(xᵢ) − f(xⱼ)", Task.ONE_CLASS: "f"}


def margin_name(task: Task) -> str:
    """What `Model.margins` holds."""
    return LOSS_AXES[task] if task in (Task.CLASSES, Task.REGRESSION) else "f"


class Role(IntEnum):
    NONE = 0
    FREE = 1
    BOUND = 2


@dataclass(frozen=True, eq=False)
class Sample:
    """Training points with labels ±1, as a kernel sees them."""

    points: Floats  # in the data's units
    signs: Floats
    kernel: Kernel
    scaler: Scaler
    targets: Floats | None = None  # for regression the values, and for ranking the grades

    @cached_property
    def scaled(self) -> Floats:
        return self.scaler(self.points)


@dataclass(frozen=True, eq=False)
class Model:
    """A trained function, with each training point's part in it."""

    sample: Sample
    function: Function  # of scaled points
    alpha: Floats
    roles: Ints
    decision: Floats
    norm: float  # ‖w‖, in the units the model sees; 0 if ‖w‖² ≤ 0, as a kernel that breaks Mercer allows
    resolution: float  # an |f| below this is rounding noise, and counts as 0
    dual: float | None = None
    solution: Solution | None = None
    passes: int = 0
    convex: bool = True  # if not, the KKT conditions prove no optimum
    task: Task = Task.CLASSES
    cap: float = math.inf  # the most that an α can be
    # A machine other than the plain SVM sets those of these that it has.
    verified: bool = False  # its own optimality conditions hold
    signed: Floats | None = None  # the cᵢ of f = Σcᵢk(x, xᵢ) + b, if not αᵢyᵢ
    losses: Floats | None = None  # ξ, if it is not the hinge's
    variables: Floats | None = None  # the solver's answer, for the next fit to go on from
    tube: float = 0.0
    disordered: Ints | None = None  # pairs of points, the higher grade first, that f puts the other way round
    pair_error: float = 0.0  # their share of all pairs, with a tie as half
    weights: dict[str, float] | None = None  # by feature, where the regulariser is not ‖w‖² and α does not make f

    def decide(self, points: Floats) -> Floats:
        """f at points given in the data's units. For regression, a column of targets after x is ignored."""
        inputs = points[:, : self.sample.points.shape[1]]
        return without_noise(self.function(self.sample.scaler(inputs)), self.resolution)

    @cached_property
    def coefficients(self) -> Floats:
        return self.alpha * self.sample.signs if self.signed is None else self.signed

    def accuracy_on(self, points: Floats, signs: Floats) -> float:
        return float(np.mean((self.decide(points) >= 0) == (signs > 0)))

    @cached_property
    def support(self) -> Ints:
        return frozen(np.flatnonzero(self.roles))

    @cached_property
    def margins(self) -> Floats:
        """y·f, which is 1 for a free vector by definition. For regression y − f, and for the other tasks f."""
        if self.task != Task.CLASSES:
            targets = self.sample.targets if self.task == Task.REGRESSION else None
            return self.decision if targets is None else without_noise(targets - self.decision, self.resolution)
        margins = self.sample.signs * self.decision + 0.0
        return np.where(self.roles == Role.FREE, 1.0, margins) if self.certified and self.losses is None else margins

    @cached_property
    def slack(self) -> Floats:
        if self.losses is not None:
            return self.losses
        slack = without_noise(np.maximum(1 - self.margins, 0), self.resolution)
        return np.where(self.roles == Role.BOUND, slack, 0.0) if self.certified else slack

    @cached_property
    def wrong(self) -> Bools:
        """The misclassified points, or the outliers."""
        if self.task in (Task.REGRESSION, Task.RANKING):
            return np.zeros(len(self.alpha), dtype=bool)
        return (self.decision >= 0) != (self.sample.signs > 0)

    @property
    def certified(self) -> bool:
        return self.verified or (self.convex and self.solution is not None and self.solution.certificate.holds)

    @property
    def accuracy(self) -> float:
        return float(np.mean(~self.wrong))

    @property
    def flat(self) -> bool:
        """True if w = 0: f is constant, and there is no boundary."""
        return self.norm == 0 and (self.sample.kernel.always_mercer or bool(np.ptp(self.decision) <= self.resolution))

    @property
    def width(self) -> float | None:
        return 2 / self.norm if self.norm else None

    @property
    def geometric_margin(self) -> float | None:
        """min y·f/‖w‖, which is negative if a point is on the wrong side."""
        return float(self.margins.min()) / self.norm if self.norm else None

    @cached_property
    def w(self) -> Floats | None:
        """The linear kernel's w, in the data's units."""
        if not isinstance(self.sample.kernel, Linear) or not isinstance(self.function, FeatureFunction):
            return None
        weights = self.function.weights / self.sample.scaler.unit
        felt = np.abs(weights) * np.ptp(self.sample.points, axis=0) > min(self.resolution, 1e-13)
        return frozen(np.where(felt | (np.abs(weights) == np.abs(weights).max()), weights, 0.0) + 0.0)

    @cached_property
    def bias(self) -> float:
        """b. For the linear kernel it goes with `w`, in the data's units."""
        if self.w is not None:
            return float(self.decide(np.zeros((1, len(self.w))))[0])
        return 0.0 if math.isclose(self.function.bias, 0, abs_tol=self.resolution) else self.function.bias


def without_noise(values: Floats, resolution: float) -> Floats:
    """Rounding must not decide the class of a point that lies on the boundary."""
    return np.where(np.abs(values) <= resolution, 0.0, values)


@dataclass(frozen=True, eq=False)
class Outcome:
    """A model, or the reason why there is none. `message` says what to do next."""

    status: Status
    message: str
    model: Model | None = None


@dataclass(frozen=True)
class Machine(Configurable, ABC):
    role_names: ClassVar[tuple[str, ...]] = ("none", "free", "bound")
    task: ClassVar[Task] = Task.CLASSES
    objective: ClassVar[str] = ""
    sparse: ClassVar[bool] = False  # its models have `weights`

    @property
    def plain(self) -> bool:
        """True only for the textbook SVM, which the bounds, the path and the KKT sentences are about."""
        return False

    def loss(self, along: Floats) -> Floats:
        """The loss against the task's LOSS_AXES entry: by default the hinge."""
        return np.maximum(1 - along, 0)

    @abstractmethod
    def train(self, sample: Sample, start: Model | None) -> Outcome:
        """Fit a sample that has what the task needs. `start` may speed that up, and never changes f."""
