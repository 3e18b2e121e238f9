"""Cross-validation, for every score that has folds. Each fold learns its own preparation, and holds whole groups."""

from __future__ import annotations

import math
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Machine, Model
from svmviz.learning.parallel import in_parallel
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.tasks import Task
from svmviz.learning.tasks.scores import Predictions
from svmviz.learning.training import train_on

FOLDS = 5
# Targets of more kinds than this are measurements, and are kept in proportion by their deciles.
MOST_STRATA = 100
CV_ERROR = "cv_error"


def folds_of(targets: Floats, groups: Ints | None = None) -> Ints:
    """Each point's fold. A class is shuffled and dealt out, so with two points it is in every training set."""
    if groups is not None:
        kinds, strata = np.unique(targets, return_inverse=True)
        return deal_groups(strata * 10 // len(kinds) if len(kinds) > MOST_STRATA else strata, groups, [1] * FOLDS, 0)
    shuffled = np.random.default_rng(0).permutation(len(targets))
    folds = np.empty(len(targets), dtype=np.intp)
    folds[shuffled[np.argsort(targets[shuffled], kind="stable")]] = np.arange(len(targets)) % FOLDS
    return folds


def deal_groups(strata: Ints, groups: Ints, shares: Sequence[float], seed: int) -> Ints:
    """Each point's part. The largest group goes first, and each to the part that most lacks its strata."""
    counts = np.zeros((groups.max() + 1, strata.max() + 1))
    np.add.at(counts, (groups, strata), 1)
    sizes, weighted = counts.sum(axis=1), counts / np.maximum(counts.sum(axis=0), 1)
    shuffled = np.random.default_rng(seed).permutation(len(counts))
    held, parts = np.zeros((len(shares), counts.shape[1])), np.empty(len(counts), dtype=np.intp)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        # Σ held²/share is least when the parts are in proportion, and this is how much it would rise.
        rise = (2 * held + counts[group]) @ weighted[group] / shares
        fullness = (2 * held.sum(axis=1) + sizes[group]) / shares
        parts[group] = part = np.lexsort((fullness, rise))[0]
        held[part] += counts[group]
    return parts[groups]


class Fold:
    """Some points held out. Each fit goes on from the last."""

    def __init__(self, training: Sample, points: Floats, targets: Floats, start: Model | None = None) -> None:
        self._training, self._points, self._targets, self._start = training, points, targets, start

    def predictions(self, machine: Machine) -> Predictions | None:
        """None if the fit cannot be trusted."""
        training = self._training
        if len(training.targets) and training.task.lack(training.targets):  # one class can predict only itself
            same = np.full(len(self._targets), training.targets[0])
            return Predictions(self._targets, same, same)
        outcome = train_on(training, machine, self._start, self._points)
        self._start = outcome.model or self._start
        if (model := outcome.model) is None or not outcome.comparable:
            return None
        found = model.predictions(self._targets, model.decide(self._points))
        # A fold may lack a class, and so a column of f.
        return found if model.has(Capability.ONE_FUNCTION) else replace(found, decision=found.predicted)


class CrossValidation:
    """One sample and kernel, under machines that differ from `machine` in their settings alone."""

    def __init__(self, sample: Sample, machine: Machine, start: Model | None = None) -> None:
        """`start` is a fit to all the points."""
        # Imported here because cvxopt and scipy would delay the first window.
        from svmviz.analysis.shared_folds import SharedFolds

        self._sample, self._assigned = sample, folds_of(sample.targets, sample.groups)
        self._masks = [self._assigned == fold for fold in np.unique(self._assigned)]
        self._shared = SharedFolds.of(sample, machine, self._masks, start)

    @cached_property
    def _folds(self) -> list[Fold]:
        return [Fold(*self._sample.without(held_out), self._sample.targets[held_out]) for held_out in self._masks]

    def predictions(self, machine: Machine) -> Predictions | None:
        """What is said of each point when its fold is held out. None if a fit cannot be trusted."""
        parts = self._shared and self._shared.predictions(machine)
        return self._joined(parts or self._in_turn(machine))

    def predictions_once(self, machine: Machine) -> Predictions | None:
        """The same where no other machine will follow, so that the folds need not be kept and can use all the cores."""
        if parts := self._shared and self._shared.predictions(machine):
            return self._joined(parts)
        tasks, found = [(self._sample, machine, held_out) for held_out in self._masks], {}
        for index, part in in_parallel(_fold_predictions, tasks):
            found[index] = part
            if part is None:
                return None
        return self._joined(found[index] for index in range(len(tasks)))

    def _in_turn(self, machine: Machine) -> Iterator[Predictions | None]:
        for done, fold in enumerate(self._folds):
            checkpoint(done / len(self._folds))
            with as_substep():
                part = fold.predictions(machine)
            yield part

    def _joined(self, each_fold: Iterable[Predictions | None]) -> Predictions | None:
        parts = list(takewhile(lambda part: part is not None, each_fold))
        if len(parts) < len(self._masks):
            return None
        by_fold = np.concatenate([(part.targets, part.decision, part.predicted) for part in parts if part], axis=1)
        targets, decision, predicted = by_fold[:, np.argsort(self._assigned, kind="stable").argsort()]
        return Predictions(targets, decision, predicted, max(part.resolution for part in parts if part), self._assigned)


def _fold_predictions(sample: Sample, machine: Machine, held_out: Bools) -> Iterator[Predictions | None]:
    yield Fold(*sample.without(held_out), sample.targets[held_out]).predictions(machine)


def held_out_by_fold(sample: Sample) -> list[Bools]:
    assigned = folds_of(sample.targets, sample.groups)
    return [assigned == fold for fold in np.unique(assigned)]


def fit_without(sample: Sample, machine: Machine, held_out: Bools) -> tuple[Model | None, Floats]:
    """A fold's model if it can be trusted, and the held-out points as that takes them."""
    training, points = sample.without(held_out)
    outcome = train_on(training, machine, None, points)
    return outcome.model if outcome.comparable else None, points


def cross_validated(sample: Sample, machine: Machine, fit: Model | None = None) -> Predictions | None:
    """A `fit` to all the points lends the folds its K and its weights."""
    return CrossValidation(sample, machine, fit).predictions_once(machine)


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
