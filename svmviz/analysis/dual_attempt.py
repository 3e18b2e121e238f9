"""An α that the user proposes, what the dual makes of it, and moves that keep Σαy = 0."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.analysis.primal_attempt import primal_value
from svmviz.learning.arrays import Floats, Ints, without_noise
from svmviz.learning.functions import KernelExpansion
from svmviz.learning.predictor import Predictor
from svmviz.learning.sample import Sample
from svmviz.learning.textbook import Programme

KKT_TOLERANCE = 1e-3  # in y·f, as LIBSVM's
ROUNDING = 1e-12
LARGEST = 1e60  # where W has no maximum, α stops short of overflowing


@dataclass(frozen=True, eq=False)
class DualAttempt:
    """For an SVM with a bias and one C. Every α is between 0 and C, but Σαy may be anything."""

    programme: Programme
    alpha: Floats

    @property
    def cap(self) -> float:
        return float(self.programme.caps[0])

    @property
    def value(self) -> float:
        return self.programme.dual(self.alpha)

    @cached_property
    def imbalance(self) -> float:
        """Σαy."""
        total = float(self.alpha @ self.programme.signs)
        return total if abs(total) > ROUNDING * self.alpha.sum() else 0.0

    @cached_property
    def _sums(self) -> Floats:
        return self.programme.sums(self.alpha)

    @cached_property
    def _wanted_bias(self) -> Floats:
        """The b that would put each point on its margin. It is also the slope of W in that point's αy."""
        return self.programme.signs - self._sums

    def _room(self, way: float) -> Floats:
        """How far each αy can go up, or for −1 down."""
        return np.where(self.programme.signs * way > 0, self.cap - self.alpha, self.alpha)

    @cached_property
    def bias(self) -> float:
        """The mean of what the free points ask for. With none, midway between the limits that the others set."""
        wanted, rises, falls = self._wanted_bias, self._room(1) > 0, self._room(-1) > 0
        if (free := rises & falls).any():
            bias = float(wanted[free].mean())
        else:
            limits = [limit(wanted[some]) for limit, some in ((np.max, rises), (np.min, falls)) if some.any()]
            bias = float(np.mean(limits))
        return bias if abs(bias) > ROUNDING else 0.0

    @cached_property
    def margins(self) -> Floats:
        return without_noise(self.programme.signs * (self._sums + self.bias), ROUNDING)

    @property
    def squared_norm(self) -> float:
        return float((self.alpha * self.programme.signs) @ self._sums)

    @property
    def first_failure(self) -> int | None:
        """The first point at which α < C though y·f < 1, or α > 0 though y·f > 1."""
        short = (self.alpha < self.cap) & (self.margins < 1 - KKT_TOLERANCE)
        spare = (self.alpha > 0) & (self.margins > 1 + KKT_TOLERANCE)
        return int((short | spare).argmax()) if (short | spare).any() else None

    @property
    def primal(self) -> float:
        """The primal's value at the f that α makes. For a hard margin, f is normalised first if it separates."""
        least = float(self.margins.min())
        if self.programme.hard and least > 0:
            return self.squared_norm / least**2 / 2
        return primal_value(self.squared_norm, without_noise(np.maximum(1 - self.margins, 0), ROUNDING), self.cap)

    def predictor(self, sample: Sample, level: float = 0.0) -> Predictor:
        """f − level, whose boundary is the line f = level."""
        bias, norm = self.bias - level, math.sqrt(max(self.squared_norm, 0))
        function = KernelExpansion(sample.kernel, sample.scaled, self.alpha * self.programme.signs, bias)
        return Predictor(sample, function, self._sums + bias, norm, ROUNDING)

    @cached_property
    def _squared_distances(self) -> Floats:
        return _squared_distances(self.programme.gram)

    @property
    def likely_size(self) -> float:
        """A scale for α that needs no fit: what the nearest two of opposite classes would have if they were alone."""
        signs = self.programme.signs
        apart = np.abs(self._squared_distances[np.ix_(signs > 0, signs < 0)])
        return min(2 / float(apart[apart > 0].min()), self.cap) if apart.any() else min(1.0, self.cap)

    def _with(self, alpha: Floats) -> "DualAttempt":
        """What rounding leaves just off a bound is put on it, or it would count as free and decide b."""
        alpha = without_noise(alpha, ROUNDING * float(max(alpha.max(), self.alpha.max())))
        return replace(self, alpha=np.where(alpha >= self.cap * (1 - ROUNDING), self.cap, alpha))

    def balanced(self) -> "DualAttempt":
        """With the heavier class's α scaled down until Σαy = 0."""
        if not self.imbalance:
            return self
        heavy = self.programme.signs * self.imbalance > 0
        return self._with(self.alpha * np.where(heavy, self.alpha[~heavy].sum() / self.alpha[heavy].sum(), 1))

    def _partners(self, index: int, way: float) -> Ints:
        """Those that can make up for this point's αy going that way: the steepest for W first, and then the nearest."""
        order = np.lexsort((self._squared_distances[index], np.round(way * self._wanted_bias, 9)))
        return order[(self._room(-way)[order] > 0) & (order != index)]

    def moved(self, index: int, goal: float, keep_balance: bool) -> "DualAttempt":
        """With one α as near to `goal` as it can be. To keep Σαy, one partner after another goes as far as it can."""
        alpha, signs = self.alpha.copy(), self.programme.signs
        change = (min(max(goal, 0.0), self.cap) - alpha[index]) * signs[index]
        if keep_balance and change:
            way, left = math.copysign(1, change), abs(change)
            rooms = self._room(-way)
            for partner in self._partners(index, way):
                share = min(left, rooms[partner])
                alpha[partner] -= way * share * signs[partner]
                left -= share
            change -= way * left
        alpha[index] += change * signs[index]
        return self._with(alpha)

    def peak(self, index: int) -> float:
        """The value of one α at which W is highest, when it moves with its first partner."""
        steps = [
            self.programme.pair_step(self.alpha, index, int(partner))
            for way in (1, -1)
            for partner in self._partners(index, way)[:1]
        ]
        return float(max([self.alpha, *filter(_usable, steps)], key=self.programme.dual)[index])

    def stepped(self) -> "DualAttempt":
        """Balanced, and after SMO's step on the most violating pair. A step that would have no end is not taken."""
        start = self.balanced()
        first = int(np.where(start._room(1) > 0, start._wanted_bias, -np.inf).argmax())
        steps = [self.programme.pair_step(start.alpha, first, int(second)) for second in start._partners(first, 1)[:1]]
        return next((start._with(step) for step in steps if _usable(step)), start)


def _squared_distances(gram: Floats) -> Floats:
    """Between the points in feature space, which is how sharply W bends when two α move together."""
    return np.asarray(gram.diagonal()[:, None] + gram.diagonal() - 2 * gram)


def lost_in_rounding(programme: Programme, sample: Sample) -> bool:
    """True if K's entries differ only in their last digits, as for points far from the origin. W rests on those."""
    spread, size = np.abs(_squared_distances(programme.gram)).max(), np.abs(programme.gram).max()
    return bool(np.ptp(sample.points, axis=0).any() and spread < 1e-9 * size)


def _usable(alpha: Floats) -> bool:
    return bool(alpha.max() < LARGEST)
