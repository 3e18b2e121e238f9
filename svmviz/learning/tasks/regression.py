"""Predicting a number."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.arrays import Floats, Ints, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.labels import Ignored
from svmviz.learning.tasks.scores import Predictions, Scores
from svmviz.learning.tasks.task import Graded, Key, Trained


def _rms_error(targets: Floats, decision: Floats, resolution: float) -> float:
    residuals = without_noise(targets - decision, resolution)
    return math.sqrt(float(residuals @ residuals) / len(residuals))


class Regression(Graded):
    """The error is the root mean square of y − f."""

    name = "regression"
    capabilities = Capability.TARGET | Capability.ONE_FUNCTION | Capability.LEAVE_ONE_OUT | Capability.CROSS_VALIDATION
    labels = Ignored
    key = Key(boundary="f", margins="f ± ε", contours="level lines of f")
    score = "rms_error"
    error_name = "root mean square of y − f"
    error_is_share = False
    margin_name = loss_axis = "y − f"
    loss_range = (-2, 2)
    order_name = "in rising order"
    meanings: ClassVar[Mapping[str, str]] = {
        "alpha": "Its weight in f: positive above the curve, negative below it",
        "margin": "How far it lies above the curve",
        "slack": "The part of that distance that the loss counts",
    }

    def encode(self, y: NDArray[Any]) -> tuple[Floats, NDArray[Any]]:
        return y.astype(float), y[:0]

    def order(self, points: Floats, targets: Floats) -> Ints:
        """Of the input if there is just one, and otherwise of the target."""
        return np.argsort(points[:, 0] if points.shape[1] == 1 else targets, kind="stable")

    def error(self, model: Trained, targets: Floats, decision: Floats) -> float:
        return _rms_error(targets, decision, model.resolution)

    def scores(self, predictions: Predictions) -> Scores:
        targets = predictions.targets
        error = _rms_error(targets, predictions.decision, predictions.resolution)
        return {"rms_error": error, "r2": 1 - (error / float(targets.std())) ** 2 if np.ptp(targets) else None}

    def baseline(self, training_targets: Floats) -> float:
        return float(training_targets.mean())

    def constant_error(self, targets: Floats) -> float:
        return float(targets.std())

    def pooled(self, errors: Floats, sizes: Floats) -> float:
        return math.sqrt(float(errors**2 @ sizes / sizes.sum()))

    def margins(self, model: Trained) -> Floats:
        return without_noise(model.targets - model.decision, model.resolution)

    def extent(self, model: Trained) -> tuple[float, float]:
        return float(model.targets.min()), float(model.targets.max())
