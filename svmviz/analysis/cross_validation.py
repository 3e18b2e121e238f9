"""Cross-validation, for every score that has folds. Each fold learns its own preparation, and holds whole groups."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.folds import Fold, folds_of
from svmviz.learning.arrays import Bools, Floats, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine, Model
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import Predictions

if TYPE_CHECKING:
    from svmviz.learning.solver.sequence.warm_sequence import WarmSequence

# Up to this many points a fold's Gram matrix is held whole, in 32 MB.
MAX_HELD_POINTS = 2000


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
            self._folds = [Fold.prepared_afresh(sample, held_out, start) for held_out in masks]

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
