"""A trained function, and what it says of the training points."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Bools, Floats, frozen, without_noise
from svmviz.learning.functions import FeatureFunction, Function
from svmviz.learning.sample import Sample
from svmviz.learning.tasks import Task
from svmviz.learning.tasks.scores import Predictions


@dataclass(frozen=True, eq=False)
class Predictor:
    sample: Sample
    function: Function  # of scaled points
    values: Floats | Callable[[], Floats]  # f at the training points, or how to get it
    norm: float  # ‖w‖, in the units the model sees; 0 if ‖w‖² ≤ 0, as a kernel that breaks Mercer allows
    resolution: float  # an |f| below this is rounding noise, and counts as 0

    @cached_property
    def decision(self) -> Floats:
        """f at the training points."""
        return frozen(self.values()) if callable(self.values) else self.values

    @property
    def task(self) -> Task:
        return self.sample.task

    @property
    def targets(self) -> Floats:
        return self.sample.targets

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
        return self.task.wrong(self, self.targets, self.decision)

    @cached_property
    def error(self) -> float:
        return self.task.error(self, self.targets, self.decision)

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
        return self._as_felt(self.function.weights / self.sample.scaler.unit, np.ptp(self.sample.points, axis=0))

    @cached_property
    def stated_w(self) -> Floats | None:
        """`w`, or for a given Φ the weight of each of its features."""
        if not self.sample.kernel.has_given_map or not isinstance(function := self.function, FeatureFunction):
            return self.w
        features = function.features(self.sample.scaled, np.zeros_like(function.origin))
        return self._as_felt(function.weights, np.abs(features).max(axis=0) / 100)

    def _as_felt(self, weights: Floats, extents: Floats) -> Floats:
        felt = np.abs(weights) * extents > min(self.resolution, 1e-13)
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
