"""Cross-validation: the folds, and the error and the predictions that come of holding each out."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.held_out import Fold
from svmviz.learning.arrays import Bools, Floats, Ints, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.machine import Machine
from svmviz.learning.machines.svm import SVM
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import Predictions

if TYPE_CHECKING:
    from svmviz.learning.solver.sequence.warm_sequence import WarmSequence

FOLDS = 5
# Up to this many points the folds share one Gram matrix, of 32 MB.
MAX_HELD_POINTS = 2000


def folds_of(targets: Floats) -> Ints:
    """Each point's fold. A class is shuffled and dealt out, so with two points it is in every training set."""
    shuffled = np.random.default_rng(0).permutation(len(targets))
    folds = np.empty(len(targets), dtype=np.intp)
    folds[shuffled[np.argsort(targets[shuffled], kind="stable")]] = np.arange(len(targets)) % FOLDS
    return folds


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
    from svmviz.learning.solver.sequence.shared_gram import KernelMatrix
    from svmviz.learning.solver.sequence.warm_sequence import WarmSequence

    assert isinstance(sample.kernel, Gaussian)
    matrix = KernelMatrix(sample.kernel, sample.scaled)
    return [_WarmFold(WarmSequence(matrix, sample.signs, ~held_out), sample.signs, held_out) for held_out in masks]


class CrossValidation:
    """For tuning: one sample and kernel, under machines that differ from `machine` in their settings alone."""

    def __init__(self, sample: Sample, machine: Machine, rising_c: bool = False) -> None:
        """`rising_c` promises finite values of C in rising order, and two points of each class."""
        held = rising_c and machine.has(Capability.TEXTBOOK) and isinstance(sample.kernel, Gaussian)
        folds = folds_of(sample.targets)
        masks = [folds == fold for fold in np.unique(folds)]
        self._folds: list[_WarmFold] | list[Fold]
        if held and len(sample.targets) <= MAX_HELD_POINTS:
            self._folds = _warm_folds(sample, masks)
        else:
            self._folds = [Fold(sample, held_out, lenient=True) for held_out in masks]

    def predictions(self, machine: Machine) -> list[Predictions] | None:
        """For each fold when it is held out. None if a fit cannot be trusted."""
        parts = []
        for fold in self._folds:
            checkpoint()
            with as_substep():
                part = fold.predictions(machine)
            if part is None:
                return None
            parts.append(part)
        return parts


def cross_validation_error(sample: Sample, machine: Machine) -> float | None:
    """The error of all the points when their fold is held out. None if a fit cannot be trusted."""
    folds, errors = folds_of(sample.targets), []
    for fold in np.unique(folds):
        checkpoint()
        with as_substep():
            error = Fold(sample, folds == fold).error(machine)
        if error is None:
            return None
        errors.append(error)
    pooled = sample.task.pooled(np.array(errors), np.bincount(folds).astype(float))
    return None if np.isnan(pooled) else pooled


def cross_validated(sample: Sample, machine: Machine) -> Predictions | None:
    """What is said of each point when its fold is held out. None if a fit cannot be trusted."""
    folds = folds_of(sample.targets)
    (decision, predicted), resolution = np.empty((2, len(folds))), 0.0
    for fold in np.unique(folds).tolist():
        checkpoint(fold / FOLDS)
        with as_substep():
            found = Fold(sample, folds == fold).predictions(machine)
        if found is None:
            return None
        decision[folds == fold], predicted[folds == fold] = found.decision, found.predicted
        resolution = max(resolution, found.resolution)
    return Predictions(sample.targets, decision, predicted, resolution, folds)
