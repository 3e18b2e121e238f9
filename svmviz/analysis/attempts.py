"""A line or an α that the user proposes, what the primal or the dual makes of it, and moves that keep Σαy = 0."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, without_noise
from svmviz.learning.functions import KernelExpansion
from svmviz.learning.model import Model
from svmviz.learning.predictor import Predictor
from svmviz.learning.sample import Sample
from svmviz.learning.textbook import Programme

# As a share of the terms that add up to f. A smaller shortfall is rounding, and violates nothing.
LINE_ROUNDING = 1e-13
KKT_TOLERANCE = 1e-3  # in y·f, as LIBSVM's
ROUNDING = 1e-12
LARGEST = 1e60  # where W has no maximum, α stops short of overflowing


@dataclass(frozen=True, eq=False)
class Line:
    """f = w·x + b, in the data's units, so that it stays put when an edit changes the scaling."""

    w: Floats
    b: float
    pivot: Floats  # it turns about its nearest place to this

    def __call__(self, points: Floats) -> Floats:
        return points @ self.w + self.b

    @staticmethod
    def first_guess(sample: Sample) -> "Line":
        """A slant through the middle of the points, in round numbers. The classes only say which side is which."""
        low, high = sample.points.min(axis=0), sample.points.max(axis=0)
        unit, middle = sample.scaler.unit, (low + high) / 2
        extent = float(((high - low) / unit).max()) or 1.0
        w = np.array([float(f"{weight:.1g}") for weight in np.array([2, 5]) / extent / unit])
        line = Line(w, 0.0, middle).through(middle)
        return line if np.mean(sample.signs * line(sample.points) > 0) >= 0.5 else line.times(-1)

    def times(self, factor: float) -> "Line":
        """The same boundary, with other margins."""
        return Line(self.w * factor + 0.0, self.b * factor + 0.0, self.pivot)

    def through(self, point: Floats) -> "Line":
        return Line(self.w, 0.0 - float(self.w @ point), point)

    def turned(self, pivot: Floats, normal: Floats, unit: Floats) -> "Line":
        """With w along `normal`, and margins as wide as before in the model's units."""
        w = normal * np.linalg.norm(self.w * unit) / np.linalg.norm(normal * unit)
        return Line(w + 0.0, 0.0, pivot).through(pivot)

    def rounding_at(self, points: Floats) -> Floats:
        return LINE_ROUNDING * (np.abs(points) @ np.abs(self.w) + abs(self.b))

    def normalised(self, points: Floats) -> "Line | None":
        """With the nearest point at f = ±1. None if a point is on the line."""
        sizes = np.abs(self(points))
        return None if (sizes <= self.rounding_at(points)).any() else self.times(1 / float(sizes.min()))


def primal_value(squared_norm: float, slack: Floats, price: float) -> float:
    """½‖w‖² + CΣξ, which is ∞ if a hard margin is violated."""
    return squared_norm / 2 + (price * float(slack.sum()) if slack.any() else 0.0)


@dataclass(frozen=True, eq=False)
class PrimalAttempt:
    """Lengths, and the origin, are those that the model sees."""

    sample: Sample
    price: float
    line: Line
    margins: Floats  # y·f at each point
    slack: Floats

    @staticmethod
    def of(sample: Sample, price: float, line: Line) -> "PrimalAttempt":
        margins, rounding = sample.signs * line(sample.points), line.rounding_at(sample.points)
        margins = np.where(np.abs(margins) <= rounding, 0.0, margins)
        return PrimalAttempt(sample, price, line, margins, np.where(1 - margins > rounding, 1 - margins, 0.0))

    @staticmethod
    def of_fit(model: Model, price: float) -> "PrimalAttempt":
        assert model.w is not None
        line = Line(model.w, model.bias, model.sample.scaler.shift)
        return PrimalAttempt(model.sample, price, line, model.margins, model.slack)

    @property
    def scaled_w(self) -> Floats:
        return self.line.w * self.sample.scaler.unit

    @property
    def scaled_b(self) -> float:
        origin = self.sample.scaler.shift
        return 0.0 if abs(self.line(origin)) <= self.line.rounding_at(origin) else float(self.line(origin))

    @cached_property
    def norm(self) -> float:
        return math.hypot(*self.scaled_w)

    @property
    def value(self) -> float:
        return primal_value(self.norm**2, self.slack, self.price)

    @property
    def violated(self) -> Bools:
        """The points with y·f < 1."""
        return self.slack > 0

    @property
    def errors(self) -> int:
        """A point on the line counts, and has ξ = 1. So there are never more than Σξ."""
        return int(np.count_nonzero(self.margins <= 0))

    @property
    def width(self) -> float | None:
        return 2 / self.norm if self.norm else None

    @property
    def nearest(self) -> float | None:
        """min y·f/‖w‖, which is negative if a point is on the wrong side."""
        return float(self.margins.min()) / self.norm if self.norm else None

    def from_origin(self, level: float) -> float | None:
        """The distance of the line f = level."""
        apart = 0.0 if math.isclose(level, self.scaled_b, rel_tol=1e-12) else abs(level - self.scaled_b)
        return apart / self.norm if self.norm else None

    @property
    def slack_segments(self) -> Floats:
        """Shape (2, violated, 2): the points, and where they would meet their margins."""
        violated, sample = self.violated, self.sample
        rise = self.scaled_w * sample.scaler.unit / self.norm**2  # the step along the normal that raises f by 1
        points = sample.points[violated]
        return np.array([points, points + np.outer((sample.signs * self.slack)[violated], rise)])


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
