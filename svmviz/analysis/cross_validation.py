"""Cross-validation, for every score that has folds. Each fold learns its own preparation, and holds whole groups."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from svmviz.learning.arrays import Bools, Floats, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine, Model
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import Predictions

if TYPE_CHECKING:
    from svmviz.learning.solver.sequence import WarmSequence

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from svmviz.learning.arrays import Ints
from svmviz.learning.tasks import Task
from svmviz.learning.training import train_on

FOLDS = 5
# Targets of more kinds than this are measurements, and are kept in proportion by their deciles.
MOST_STRATA = 100
# Up to this many points a fold's Gram matrix is held whole, in 32 MB.
MAX_HELD_POINTS = 2000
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


class _WarmFold:
    """For the textbook Gaussian SVM as C rises: with K held, it is several times faster than a Fold."""

    def __init__(self, sequence: WarmSequence, signs: Floats, held_out: Bools) -> None:
        self._sequence, self._held_out, self._signs = sequence, held_out, signs[held_out]

    def predictions(self, machine: Machine) -> Predictions | None:
        assert isinstance(machine, SVM)
        with np.errstate(all="ignore"):  # whatever overflows fails the certificate
            solution, everywhere = self._sequence.solve(machine.C)
        if not solution.certificate.holds:
            return None
        decision = without_noise(everywhere[self._held_out], solution.resolution)
        return Predictions(self._signs, decision, np.where(decision >= 0, 1.0, -1.0), solution.resolution)


def _warm_folds(sample: Sample, masks: list[Bools]) -> list[_WarmFold]:
    # Imported here because cvxopt and scipy would delay the first window.
    from svmviz.learning.solver.sequence import KernelMatrix, WarmSequence

    assert isinstance(sample.kernel, Gaussian)
    folds, matrix, known = [], None, np.empty((0, 0))
    for held_out in masks:
        training, tested = sample.without(held_out)
        points = np.empty((len(held_out), tested.shape[1]))
        points[~held_out], points[held_out] = training.scaled, training.scaler(tested)
        if matrix is None or not np.array_equal(points, known):  # with nothing to prepare, the folds share one
            matrix, known = KernelMatrix(sample.kernel, points), points
        folds.append(_WarmFold(WarmSequence(matrix, sample.signs, ~held_out), sample.signs, held_out))
    return folds


class CrossValidation:
    """One sample and kernel, under machines that differ from `machine` in their settings alone."""

    def __init__(self, sample: Sample, machine: Machine, rising_c: bool = False, start: Model | None = None) -> None:
        """`rising_c` promises finite values of C in rising order."""
        self._assigned = folds_of(sample.targets, sample.groups)
        masks = [self._assigned == fold for fold in np.unique(self._assigned)]
        held = rising_c and machine.has(Capability.TEXTBOOK) and isinstance(sample.kernel, Gaussian)
        held = held and all(len(np.unique(sample.targets[~held_out])) == 2 for held_out in masks)
        self._folds: list[_WarmFold] | list[Fold]
        if held and len(sample.targets) <= MAX_HELD_POINTS:
            self._folds = _warm_folds(sample, masks)
        else:
            self._folds = [Fold(*sample.without(held_out), sample.targets[held_out], start) for held_out in masks]

    def predictions(self, machine: Machine) -> Predictions | None:
        """What is said of each point when its fold is held out. None if a fit cannot be trusted."""
        parts: list[Predictions] = []
        for fold in self._folds:
            checkpoint(len(parts) / len(self._folds))
            with as_substep():
                part = fold.predictions(machine)
            if part is None:
                return None
            parts.append(part)
        by_fold = np.concatenate([(part.targets, part.decision, part.predicted) for part in parts], axis=1)
        targets, decision, predicted = by_fold[:, np.argsort(self._assigned, kind="stable").argsort()]
        return Predictions(targets, decision, predicted, max(part.resolution for part in parts), self._assigned)


def cross_validated(sample: Sample, machine: Machine, fit: Model | None = None) -> Predictions | None:
    """A `fit` to all the points speeds up the many small problems of several classes, but no single one."""
    return CrossValidation(sample, machine, start=fit if fit and fit.members else None).predictions(machine)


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
