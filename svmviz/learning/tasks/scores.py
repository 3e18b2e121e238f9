"""Scores of predictions against the truth, defined as scikit-learn defines them."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats, Ints

Scores = dict[str, float | None]  # None where these points do not define one
LOWER_IS_BETTER = frozenset({"rms_error", "pair_error", "outlier_share", "hamming_loss"})


@dataclass(frozen=True, eq=False)
class Predictions:
    """What is true of some points and what was said of them, as the task encodes both."""

    targets: Floats
    decision: Floats  # f; with many classes, anything with a row for each point
    predicted: Floats
    resolution: float = 0.0  # values of f this close are equal but for rounding
    folds: Ints | None = None  # where several fits made them, each point's

    def only(self, kept: np.ndarray) -> "Predictions":
        return Predictions(self.targets[kept], self.decision[kept], self.predicted[kept], self.resolution)

    @property
    def by_fold(self) -> list["Predictions"]:
        """Those of each fit that made them."""
        return [self] if self.folds is None else [self.only(self.folds == fold) for fold in np.unique(self.folds)]


def confusion(predictions: Predictions, classes: Floats) -> Ints:
    """A row for each true class and a column for each predicted one. `classes` is sorted, and has them all."""
    true, predicted = (np.searchsorted(classes, each) for each in (predictions.targets, predictions.predicted))
    return np.bincount(true * len(classes) + predicted, minlength=len(classes) ** 2).reshape(len(classes), -1)


def class_scores(predictions: Predictions, positive: float | None = None) -> Scores:
    """Precision, recall and F1 are the `positive` class's, or with none the mean over the classes. 0/0 counts as 0."""
    classes = np.unique(
        np.concatenate([predictions.targets, predictions.predicted, [] if positive is None else [positive]])
    )
    counts = confusion(predictions, classes)
    right, true, said = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    recall, averaged = right / np.maximum(true, 1), slice(None) if positive is None else classes == positive
    return {
        "accuracy": float(right.sum() / true.sum()),
        "balanced_accuracy": float(recall[true > 0].mean()),
        "precision": float((right / np.maximum(said, 1))[averaged].mean()),
        "recall": float(recall[averaged].mean()),
        "f1": float((2 * right / np.maximum(true + said, 1))[averaged].mean()),
    }


def class_recalls(predictions: Predictions) -> dict[float, tuple[int, int]]:
    """For each class that occurs, how many of its points were found, and how many it has."""
    classes, codes, sizes = np.unique(predictions.targets, return_inverse=True, return_counts=True)
    found = np.bincount(codes[predictions.predicted == predictions.targets], minlength=len(classes))
    return dict(zip(classes.tolist(), zip(found.tolist(), sizes.tolist(), strict=True), strict=True))


@dataclass(frozen=True, eq=False)
class Sweep:
    """What is called +1 as the threshold on f falls from ∞ through each of its values."""

    thresholds: Floats  # the least f that is called +1 at each stop
    next_below: Floats  # the greatest that is not
    true_positives: Ints
    false_positives: Ints

    @staticmethod
    def of(predictions: Predictions) -> "Sweep | None":
        """None unless both classes occur. Points on the margin tie, whatever rounding makes of their f."""
        order = np.argsort(-predictions.decision, kind="stable")
        values, positive = predictions.decision[order], predictions.targets[order] > 0
        if positive.all() or not positive.any():
            return None
        ends = np.append(np.flatnonzero(-np.diff(values) > predictions.resolution), len(values) - 1)
        counts = (np.append(0, np.cumsum(side)[ends]) for side in (positive, ~positive))
        below = np.append(values[np.append(0, ends[:-1] + 1)], -np.inf)
        return Sweep(np.append(np.inf, values[ends]), below, *counts)

    def stop_at(self, threshold: float) -> int:
        return int(np.count_nonzero(self.thresholds >= threshold)) - 1

    def threshold_for(self, stop: int) -> float:
        """A short decimal that gives this stop, and lies clear of the values of f on either side."""
        low, high = float(self.next_below[stop]), float(self.thresholds[stop])
        if low < 0 <= high:
            return 0.0
        low, high = (low if low > -np.inf else high - 0.1), (high if high < np.inf else low + 0.1)
        return round((low + high) / 2, math.ceil(-math.log10((high - low) / 2))) if high > low else high

    @property
    def recall(self) -> Floats:
        return self.true_positives / self.true_positives[-1]

    @property
    def false_positive_rate(self) -> Floats:
        return self.false_positives / self.false_positives[-1]

    @property
    def precision(self) -> Floats:
        """1 where nothing is called +1 yet."""
        called = self.true_positives + self.false_positives
        return np.where(called > 0, self.true_positives / np.maximum(called, 1), 1.0)

    @property
    def auc(self) -> float:
        """From the counts, with one division, so that a perfect ranking gives exactly 1."""
        pairs = self.true_positives[-1] * self.false_positives[-1]
        return float(np.trapezoid(self.true_positives, self.false_positives) / pairs)
