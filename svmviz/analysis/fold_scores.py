"""A score from the folds' predictions, with how much it varies from fold to fold."""

import math
import statistics
from dataclasses import dataclass

import numpy as np

from svmviz.learning.tasks import Task
from svmviz.learning.tasks.scores import Predictions

CV_ERROR = "cv_error"


@dataclass(frozen=True)
class Score:
    value: float
    folds: tuple[float, ...] = ()  # its value in each fold that gives it one

    @property
    def standard_error(self) -> float | None:
        return statistics.stdev(self.folds) / math.sqrt(len(self.folds)) if len(self.folds) > 1 else None


def score_names(task: Task) -> list[str]:
    one = np.ones(1)
    return list(task.scores(Predictions(one, one, one)))


def over_folds(name: str, task: Task, predictions: Predictions) -> Score | None:
    """CV_ERROR is that of all the points together. Any other is the mean over the folds, as in GridSearchCV."""
    parts = predictions.by_fold
    values = np.array([error_of(task, part) if name == CV_ERROR else task.scores(part)[name] for part in parts], float)
    folds = tuple(values[np.isfinite(values)].tolist())
    if not folds:
        return None
    if name == CV_ERROR:
        return Score(task.pooled(values, np.array([len(part.targets) for part in parts], dtype=float)), folds)
    return Score(float(f"{statistics.fmean(folds):.12g}"), folds)  # or rounding would break ties


def error_of(task: Task, part: Predictions) -> float | None:
    return task.share_wrong(part.targets, part.predicted) if task.key.wrong else task.scores(part)[task.score]
