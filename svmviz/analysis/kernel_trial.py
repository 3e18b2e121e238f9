"""Whether another kernel cross-validates clearly better than a sample's own."""

from dataclasses import dataclass, replace

import numpy as np

from svmviz.analysis.cross_validation import Score, cross_validated
from svmviz.analysis.scored import leading_score
from svmviz.learning.arrays import Bools
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel
from svmviz.learning.model import Machine
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import LOWER_IS_BETTER, Predictions

# So that a trial takes seconds, however large the table is.
MOST_POINTS = 2000
MOST_CLASSES = 10
# Of a share, or of the target's standard deviation. Between the two, a gain must be a quarter of the error.
SLIGHT_GAIN, CLEAR_GAIN = 0.01, 0.03
STANDARD_ERRORS = 2


@dataclass(frozen=True)
class Trial:
    kernel: Kernel
    score: str
    before: float
    after: float
    points: int  # that it was made on
    every_class: bool


def _tried_on(sample: Sample) -> Bools:
    """Random points of the commonest classes."""
    candidates = np.arange(len(sample.targets))
    if Capability.CLASSIFIES in sample.task.capabilities:
        classes, sizes = np.unique(sample.targets, return_counts=True)
        commonest = classes[np.argsort(-sizes, kind="stable")[:MOST_CLASSES]]
        candidates = np.flatnonzero(np.isin(sample.targets, commonest))
    return np.isin(np.arange(len(sample.targets)), np.random.default_rng(0).permutation(candidates)[:MOST_POINTS])


def clearly_better(sample: Sample, machine: Machine, kernel: Kernel) -> Trial | None:
    """None unless `kernel` beats both the sample's own and the baseline, by more than the folds differ."""
    task, name = sample.task, leading_score(sample)
    every_class = not machine.has(Capability.CLASSIFIES) or len(np.unique(sample.targets)) <= MOST_CLASSES
    sample = sample.without(~_tried_on(sample))[0]
    own = cross_validated(sample, machine)
    other = own and cross_validated(replace(sample, kernel=kernel), machine)
    if not (own and other) or (constant := task.baseline(sample.targets)) is None:
        return None
    same = np.full(len(sample.targets), constant)
    unit = (-1 if name in LOWER_IS_BETTER else 1) * (1 if task.error_is_share else task.constant_error(sample.targets))

    def score(predictions: Predictions) -> float:
        value = task.scores(predictions)[name]
        return np.nan if value is None else value

    def beats(rival: Predictions) -> bool:
        pairs = zip(other.by_fold, rival.by_fold, strict=True)
        gains = np.array([score(one) - score(beaten) for one, beaten in pairs]) / unit
        gain = Score((score(other) - score(rival)) / unit, tuple(gains[np.isfinite(gains)].tolist()))
        error = (score(rival) - (name not in LOWER_IS_BETTER)) / -unit
        return gain.value >= max(SLIGHT_GAIN, min(CLEAR_GAIN, error / 4), STANDARD_ERRORS * (gain.standard_error or 0))

    if unit and beats(own) and beats(replace(own, decision=same, predicted=same)):
        return Trial(kernel, name, score(own), score(other), len(sample.targets), every_class)
    return None
