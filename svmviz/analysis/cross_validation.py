"""The cross-validation error of Gaussian SVMs."""

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.kernels import Gaussian
from svmviz.learning.model import Model, without_noise
from svmviz.learning.svm import SVM
from svmviz.learning.training import train

FOLDS = 5
# Up to this many points every fold holds its Gram matrix: 130 MB in all.
MAX_HELD_POINTS = 2000


def folds_of(signs: Floats) -> Ints:
    """Each point's fold. A class is shuffled and dealt out, so with two points it is in every training set."""
    shuffled = np.random.default_rng(0).permutation(len(signs))
    folds = np.empty(len(signs), dtype=np.intp)
    folds[shuffled[np.argsort(signs[shuffled], kind="stable")]] = np.arange(len(signs)) % FOLDS
    return folds


class _HeldFold:
    def __init__(self, kernel: Gaussian, points: Floats, signs: Floats, held_out: Bools) -> None:
        # Imported here because cvxopt and scipy would delay the first window.
        from svmviz.learning.solver.ladder import Ladder

        self._ladder = Ladder(kernel, points[~held_out], signs[~held_out])
        self._across = kernel(points[held_out], points[~held_out])

    def decide(self, penalty: float) -> Floats | None:
        solution = self._ladder.solve(penalty)
        if not solution.certificate.holds:
            return None
        return without_noise(self._across @ solution.coefficients + solution.level, solution.resolution)


class _LargeFold:
    def __init__(self, kernel: Gaussian, points: Floats, signs: Floats, held_out: Bools) -> None:
        self._problem, self._held_out = (points[~held_out], signs[~held_out], kernel), points[held_out]
        self._model: Model | None = None

    def decide(self, penalty: float) -> Floats | None:
        self._model = train(*self._problem, SVM(penalty), start=self._model).model
        return self._model.decide(self._held_out) if self._model and self._model.certified else None


class CrossValidation:
    """For one σ. The points are already scaled, and each class has at least two."""

    def __init__(self, kernel: Gaussian, points: Floats, signs: Floats) -> None:
        kind, folds = _HeldFold if len(points) <= MAX_HELD_POINTS else _LargeFold, folds_of(signs)
        masks = [folds == fold for fold in np.unique(folds)]
        self._folds = [(kind(kernel, points, signs, held_out), signs[held_out] > 0) for held_out in masks]
        self._count = len(points)

    def error(self, penalty: float) -> float | None:
        """The share of points that are wrong when their fold is held out. None if a fit has no certificate."""
        mistakes = 0
        for fold, positive in self._folds:
            with np.errstate(all="ignore"):  # whatever overflows fails the certificate
                decision = fold.decide(penalty)
            if decision is None:
                return None
            mistakes += int(np.count_nonzero((decision >= 0) != positive))
        return mistakes / self._count
