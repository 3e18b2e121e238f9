"""A Gaussian kernel matrix that is held whole, because the fits of every fold and every C share it."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import lapack
from scipy.sparse import csr_array

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.kernels import Gaussian
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.gram.factors import Factor
from svmviz.learning.solver.gram.gram import Gram

STRIP = 64
# Up to this many rows, copying them costs less than setting up a sparse product.
FEW_ROWS = 40
# A smaller block is factorised afresh as quickly as a kept factor is bordered.
MIN_KEPT = 170
# In units of σ. A banded factor leaves out k below 7e-10, which the next Newton step makes up for.
BAND_REACH = 6.5


class KernelMatrix:
    """The points are sorted along their longest axis, which makes K banded where σ is small."""

    def __init__(self, kernel: Gaussian, points: Floats) -> None:
        axis = np.ptp(points, axis=0).argmax()
        self.order = np.argsort(points[:, axis], kind="stable")
        self.kernel, self.points = kernel, np.asfortranarray(points[self.order])
        along = self.points[:, axis]
        self.band_ends = along.searchsorted(along + BAND_REACH * kernel.sigma, "right")
        # Row i is 0 from column ends[i] on.
        ends = along.searchsorted(along + kernel.reach(), "right")
        self.values = np.zeros((len(points), len(points)))
        self._strips: list[tuple[slice, slice]] = []
        for first in range(0, len(points), STRIP):
            checkpoint()
            rows = slice(first, first + STRIP)
            start, end = int(ends.searchsorted(first, "right")), int(ends[rows][-1])
            self.values[rows, first:end] = kernel.near(self.points[rows], self.points[first:end])
            self.values[first + STRIP : end, rows] = self.values[rows, first + STRIP : end].T
            self._strips.append((rows, slice(start, end)))
        self._band_entries = sum(self.values[strip].size for strip in self._strips)

    def combined(self, rows: Ints, weights: Floats) -> Floats:
        """The weighted sum of some rows."""
        count = len(self.values)
        if len(rows) <= FEW_ROWS:
            return weights @ self.values.take(rows, 0)
        if 2 * len(rows) * count < self._band_entries:
            return np.asarray(csr_array((weights, rows, [0, len(rows)]), shape=(1, count)) @ self.values)[0]
        vector = np.zeros(count)
        vector[rows] = weights
        return np.concatenate([self.values[strip] @ vector[strip[1]] for strip in self._strips])


@dataclass(frozen=True, eq=False, kw_only=True)
class SharedGram(Gram):
    """K on some of the points of a KernelMatrix."""

    whole: KernelMatrix
    indices: Ints  # in rising order

    def rows_to_keep(self, free: Ints) -> None:
        return None

    def between(self, rows: Ints, columns: Ints) -> Floats:
        values = self.whole.values
        return values.take((len(values) * self.indices[rows])[:, None] + self.indices[columns])

    def block(self, members: Ints) -> Floats:
        return self.between(members, members)

    def times(self, vector: Floats) -> Floats:
        return self.times_everywhere(vector)[self.indices]

    def times_everywhere(self, vector: Floats) -> Floats:
        """The sums at all the points of the whole matrix."""
        used = (vector != 0).nonzero()[0]
        return self.whole.combined(self.indices[used], vector[used])


class BlockSolver:
    """Newton steps on one set of points after another, keeping a factorisation while it serves."""

    def __init__(self, gram: SharedGram, shift: float) -> None:
        self.gram, self._shift = gram, shift
        self._factor: Factor | None = None

    def onto_margin(self, members: Ints, shortfall: Floats, excess: float) -> tuple[Floats, float] | None:
        """The step and bias with (K + shift·I)·step + bias = shortfall and Σstep = −excess.

        `members` are in rising order. None if their block is singular.
        """
        sides = np.ones((2, len(members)))
        sides[0] = shortfall
        if (answers := self._solve(members, sides.T)) is None:
            return None
        step, response = answers.T
        bias = (step.sum() + excess) / response.sum()
        return step - bias * response, bias

    def _solve(self, members: Ints, sides: Floats) -> Floats | None:
        if len(members) < MIN_KEPT:
            _, answers, singular = lapack.dposv(self._block(members).T, sides, lower=1, overwrite_a=1)
            return None if singular else answers
        if self._factor and (answers := self._factor.solve(self.gram, members, sides)) is not None:
            return answers
        self._factor = self._factorised(members)
        return self._factor.solve(self.gram, members, sides) if self._factor else None

    def _block(self, members: Ints) -> Floats:
        block = self.gram.block(members)
        block.ravel()[:: len(members) + 1] += self._shift
        return block

    def _factorised(self, members: Ints) -> Factor | None:
        whole, rows, count = self.gram.whole, self.gram.indices[members], len(members)
        width = int((rows.searchsorted(whole.band_ends[rows]) - np.arange(count)).max())
        if 3 * width < 2 * count:
            columns = sliding_window_view(np.concatenate([rows, rows[:width]]), width)[:count]
            band = whole.values.take((len(whole.values) * rows)[:, None] + columns)  # LAPACK ignores what wraps round
            band[:, 0] += self._shift
            lower, singular = lapack.dpbtrf(band.T, lower=1, overwrite_ab=1)
            if not singular:
                return Factor(members, self._shift, lambda sides: lapack.dpbtrs(lower, sides, lower=1)[0], width // 6)
        lower, singular = lapack.dpotrf(self._block(members).T, lower=1, clean=0, overwrite_a=1)
        if singular:
            return None
        return Factor(members, self._shift, lambda sides: lapack.dpotrs(lower, sides, lower=1)[0], count // 8)
