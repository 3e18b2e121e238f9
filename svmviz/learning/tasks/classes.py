"""Telling classes apart."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.labels import EachClass, TwoSides
from svmviz.learning.tasks.scores import Predictions, Scores, Sweep, class_scores
from svmviz.learning.tasks.task import Key, Task, Trained

TIE = 1e-12  # scores this close differ only by rounding


class Classification(Task):
    capabilities = Capability.CLASSES | Capability.CLASSIFIES | Capability.LEAVE_ONE_OUT | Capability.CROSS_VALIDATION
    score = "accuracy"
    loss_axis = "y·f"

    @property
    def family(self) -> str:
        return "Classification"

    def constant_error(self, targets: Floats) -> float:
        return 1 - int(np.unique(targets, return_counts=True)[1].max()) / len(targets)

    def scores(self, predictions: Predictions) -> Scores:
        return class_scores(predictions)

    def baseline(self, training_targets: Floats) -> float:
        classes, counts = np.unique(training_targets, return_counts=True)
        return float(classes[counts.argmax()])


class TwoClasses(Classification):
    """Targets are ±1, and the class is +1 where f ≥ 0."""

    name = "two classes"
    capabilities = Classification.capabilities | Capability.TWO_SIDES | Capability.ONE_FUNCTION
    labels = TwoSides
    key = Key(boundary="f = 0", margins="f = ±1", wrong="misclassified")
    margin_name = "y·f"

    def encode(self, y: NDArray[Any]) -> tuple[Floats, NDArray[Any]]:
        """The largest label is +1. Two kinds need no sorting, which would be a good part of a warm fit."""
        like_first = y == y[:1]
        other = int(like_first.argmin()) if len(y) else 0
        if other and np.count_nonzero(like_first | (y == y[other])) == len(y):
            first_is_larger = bool(y[0] > y[other])
            return np.where(like_first == first_is_larger, 1.0, -1.0), y[[other, 0] if first_is_larger else [0, other]]
        codes, kinds = super().encode(y)
        return np.where(codes == len(kinds) - 1, 1.0, -1.0), kinds

    def decode(self, predicted: Floats, kinds: NDArray[Any]) -> NDArray[Any]:
        return kinds[(predicted > 0).astype(np.intp)]

    def signs(self, targets: Floats) -> Floats:
        return targets

    def predict(self, model: Trained, decision: Floats) -> Floats:
        return np.where(decision >= 0, 1.0, -1.0)

    def scores(self, predictions: Predictions) -> Scores:
        sweep = Sweep.of(predictions)
        return class_scores(predictions, positive=1.0) | {"auc": sweep.auc if sweep else None}

    def margins(self, model: Trained) -> Floats:
        return model.targets * model.decision + 0.0


class ManyClasses(Classification):
    """Targets are labels, and f has a score for each class that the training points have."""

    name = "three or more classes"
    capabilities = Classification.capabilities | Capability.EACH_CLASS
    labels = EachClass
    key = Key(boundary="class boundary", wrong="misclassified", tie="tied vote")

    def decode(self, predicted: Floats, kinds: NDArray[Any]) -> NDArray[Any]:
        return kinds[predicted.astype(np.intp)]

    def predict(self, model: Trained, decision: Floats) -> Floats:
        """The class with the highest score. Where even the scores tie, the model's precedence decides."""
        classes = model.precedence
        order = np.searchsorted(np.sort(classes), classes)
        best = decision >= decision.max(axis=-1, keepdims=True) - TIE
        return np.asarray(classes[best[..., order].argmax(axis=-1)])

    def leads(self, model: Trained, targets: Floats, decision: Floats) -> Floats:
        own = np.unique(model.targets) == targets[:, None]
        return np.asarray(np.where(own, decision, -np.inf).max(axis=1) - np.where(own, -np.inf, decision).max(axis=1))
