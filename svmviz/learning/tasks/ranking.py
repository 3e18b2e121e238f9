"""Putting points in the order of their grades."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.labels import Grades
from svmviz.learning.tasks.scores import Predictions, Scores
from svmviz.learning.tasks.task import Graded, Key, Trained

# A target's whole part is the grade, and its fraction tells the query. Only points of one query are compared.
QUERY_STEP = 2.0**-30


def grades_of(targets: Floats) -> Floats:
    return np.floor(targets)


def _by_query(targets: Floats) -> list[Ints]:
    order = np.argsort(targets % 1, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(targets[order] % 1)) + 1)


def pairs_of(targets: Floats) -> Ints:
    """Every pair of points of one query whose grades differ, the higher first, with shape (pairs, 2)."""
    return np.concatenate([own[np.argwhere(targets[own, None] > targets[own])] for own in _by_query(targets)])


def pair_count(targets: Floats) -> int:
    queries, alike = (np.unique(each, return_counts=True)[1] for each in (targets % 1, targets))
    return int(queries @ queries - alike @ alike) // 2


def _pair_error(targets: Floats, decision: Floats, resolution: float) -> float:
    """NaN if the points make no pair."""
    swapped = 0.0
    for own in _by_query(targets):
        grades, scores = targets[own], decision[own]
        for grade in np.unique(grades)[1:]:
            lower, higher = np.sort(scores[grades < grade]), scores[grades == grade]
            below = lower.searchsorted(higher - resolution) + lower.searchsorted(higher + resolution, "right")
            swapped += len(lower) * len(higher) - float(below.sum()) / 2
    return swapped / pairs if (pairs := pair_count(targets)) else np.nan


class Order(Graded):
    """The error is the share of pairs out of order, with a tie as half."""

    name = "ranking"
    capabilities = (
        Capability.CLASSES
        | Capability.EACH_CLASS
        | Capability.GRADES
        | Capability.ONE_FUNCTION
        | Capability.CROSS_VALIDATION
    )
    labels = Grades
    key = Key(contours="level lines of f", pairs="pair out of order")
    score = "pair_error"
    error_name = "share of pairs out of order"
    loss_axis = "f(xᵢ) − f(xⱼ)"
    meanings: ClassVar[Mapping[str, str]] = {
        "y": "Its grade",
        "alpha": "Its weight in f, summed over its pairs",
        "margin": "Its score, which should rise with the grade",
        "slack": "The slack of all its pairs together",
    }

    def constant_error(self, targets: Floats) -> float:
        return 0.5

    def lack(self, targets: Floats) -> str:
        if pair_count(targets):
            return ""
        return super().lack(grades_of(targets)) or "No query has points of two grades, so there is no pair to rank."

    def error(self, model: Trained, targets: Floats, decision: Floats) -> float:
        return _pair_error(targets, decision, model.resolution)

    def scores(self, predictions: Predictions) -> Scores:
        parts = predictions.by_fold
        errors = [_pair_error(part.targets, part.decision, part.resolution) for part in parts]
        error = self.pooled(np.array(errors), np.array([len(part.targets) for part in parts], dtype=float))
        return {"pair_error": None if np.isnan(error) else error}

    def pooled(self, errors: Floats, sizes: Floats) -> float:
        """Scores from different fits cannot be compared, so pairs are counted within each set."""
        known = ~np.isnan(errors)
        return float(np.average(errors[known], weights=sizes[known])) if known.any() else np.nan

    def loss_arguments(self, model: Trained) -> Floats:
        higher, lower = pairs_of(model.targets).T
        return np.asarray(model.decision[higher] - model.decision[lower])

    def disordered(self, model: Trained) -> Ints:
        return pairs_of(model.targets)[self.loss_arguments(model) < -model.resolution]
