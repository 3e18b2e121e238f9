"""A model's predictions for one set of points, with their scores and the baseline's."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from svmviz.analysis.cross_validation import cross_validated, score_names
from svmviz.analysis.probabilities import Calibration, Reliability
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.learning.predictor import Predictor
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import LOWER_IS_BETTER, Predictions, Scores, Sweep, confusion

Value = TypeVar("Value")

LOPSIDED = 3  # with this many times the points in one class as in another, accuracy hides how the smaller fares


def has_rare_class(sample: Sample) -> bool:
    if Capability.CLASSIFIES not in sample.task.capabilities or not len(sample.targets):
        return False
    sizes = np.unique(sample.targets, return_counts=True)[1]
    if len(sizes) > 2:
        sizes = sizes[sizes > 1]  # a class of one is most likely a typo, and no fold could recall it
    return len(sizes) > 1 and bool(sizes.max() >= LOPSIDED * sizes.min())


def leading_score(sample: Sample) -> str:
    """The name of the score to judge by."""
    return "balanced_accuracy" if has_rare_class(sample) else score_names(sample.task)[0]


class Source(Enum):
    TRAINING = auto()
    FOLDS = auto()  # the training points, each predicted while its fold was held out
    TEST = auto()


@dataclass(frozen=True, eq=False)
class Scored:
    model: Predictor
    source: Source
    predictions: Predictions
    threshold: float = 0.0  # with two classes, a point is called +1 where f is at least this
    reliability: Reliability | None = None  # of the probabilities for these points, if that was asked for

    @staticmethod
    def on_training(model: Predictor) -> "Scored":
        return Scored(model, Source.TRAINING, model.predictions(model.sample.targets, model.decision))

    @staticmethod
    def cross_validated(model: Model) -> "Scored | None":
        """None if a fold's fit cannot be trusted, or if there are no right answers."""
        predictions = model.has(Capability.CROSS_VALIDATION) and cross_validated(model.sample, model.machine, model)
        return Scored(model, Source.FOLDS, predictions) if predictions else None

    def at(self, threshold: float) -> "Scored":
        called = np.where(self.predictions.decision >= threshold, 1.0, -1.0)
        return replace(self, predictions=replace(self.predictions, predicted=called), threshold=threshold)

    @cached_property
    def scores(self) -> Scores:
        return self.model.task.scores(self.predictions)

    @cached_property
    def leading(self) -> str:
        return leading_score(self.model.sample)

    @cached_property
    def constant(self) -> float | None:
        """What the baseline predicts for every point."""
        return self.model.task.baseline(self.model.sample.targets)

    @cached_property
    def baseline(self) -> Scores:
        if self.constant is None:
            return {}
        same = np.full(len(self.predictions.targets), self.constant)
        return self.model.task.scores(replace(self.predictions, decision=same, predicted=same))

    def beats_baseline(self, score: str) -> bool | None:
        own, baseline = self.scores[score], self.baseline.get(score)
        if own is None or baseline is None:
            return None
        return not math.isclose(own, baseline) and (own < baseline) == (score in LOWER_IS_BETTER)

    @cached_property
    def classes(self) -> Floats:
        return np.union1d(self.model.sample.targets, self.predictions.targets)

    @cached_property
    def confusion(self) -> Ints:
        return confusion(self.predictions, self.classes)

    def points_in(self, row: int, column: int) -> Ints:
        """Those that a cell of `confusion` counts. Test points are numbered on from the training points."""
        said = self.predictions
        found = np.flatnonzero((said.targets == self.classes[row]) & (said.predicted == self.classes[column]))
        return found + (len(self.model.sample.targets) if self.source is Source.TEST else 0)

    @cached_property
    def sweep(self) -> Sweep | None:
        return Sweep.of(self.predictions)


class _Once:
    """For several threads that want the same thing of a model: the first to ask works it out, and the others wait."""

    def __init__(self) -> None:
        self._last: tuple[Model, Any] | None = None
        self._lock = threading.Lock()

    def knows(self, model: Model) -> bool:
        return (last := self._last) is not None and last[0] is model

    def of(self, model: Model, work: Callable[[Model], Value]) -> Value:
        if (last := self._last) and last[0] is model:
            return cast(Value, last[1])
        while not self._lock.acquire(timeout=0.02):
            checkpoint()
        try:
            if self._last is None or self._last[0] is not model:
                self._last = model, work(model)
            return cast(Value, self._last[1])
        finally:
            self._lock.release()


class CrossValidator:
    """Shares the latest model's folds."""

    def __init__(self) -> None:
        self._scored, self._calibration = _Once(), _Once()

    def scored(self, model: Model) -> Scored | None:
        return self._scored.of(model, Scored.cross_validated)

    def calibration(self, model: Model) -> Calibration | None:
        return self._calibration.of(model, self._calibrated)

    def has_calibrated(self, model: Model) -> bool:
        return self._calibration.knows(model)

    def _calibrated(self, model: Model) -> Calibration | None:
        scored = self.scored(model) if model.has(Capability.TWO_SIDES) else None
        return Calibration.of(model, scored.predictions if scored else None)
