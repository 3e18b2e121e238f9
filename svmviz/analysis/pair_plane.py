"""W over two of the α's, with the others held, and the step that SMO takes in that plane."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.textbook import Programme

Pair = tuple[int, int]

# As shares of the largest α.
ROUNDING = 1e-9
# A box this many times larger than the α's is shown only in part, or they would be lost in its corner.
ROOMY = 6
# A made-up start lies this share of the way from the optimum to the farther end of the line.
ASIDE = 0.8


class PairMove(Enum):
    TO_PEAK = auto()
    TO_EDGE = auto()
    CONVEX = auto()  # W bends up along the line, so the step ends at an edge
    ENDLESS = auto()  # W rises for ever, and no box stops it
    NONE = auto()  # no place on the line is higher
    CORNERED = auto()  # the line touches the box at one place
    INFEASIBLE = auto()  # the α's break a constraint, so SMO could not be here


def freest_pair(programme: Programme, alpha: Floats) -> Pair:
    """Of each class, the point whose α is deepest in the box, or else largest. Such a pair can always move."""
    order = np.lexsort((-alpha, -np.minimum(alpha, programme.caps - alpha)))
    positive = programme.signs[order] > 0
    return int(order[positive][0]), int(order[~positive][0])


@dataclass(frozen=True, eq=False)
class PairPlane:
    """A place is a value of the two α's. With no bias there is no equality to keep, and the first moves alone."""

    programme: Programme
    alpha: Floats  # all of them, before the step
    pair: Pair

    @staticmethod
    def beside(programme: Programme, optimum: Floats, pair: Pair) -> "PairPlane":
        """With the pair moved well away along its line, so that there is a step to see."""
        plane = PairPlane(programme, optimum, pair)
        within = np.minimum(plane.caps, plane.extent)
        ways = [(plane.room(way, within), way) for way in (plane.direction, -plane.direction)]
        room, way = max(ways, key=lambda each: each[0])
        alpha = optimum.copy()
        alpha[list(pair)] += ASIDE * room * way
        return PairPlane(programme, alpha, pair)

    @property
    def start(self) -> Floats:
        return self.alpha[list(self.pair)]

    @property
    def caps(self) -> Floats:
        return self.programme.caps[list(self.pair)]

    @property
    def signs(self) -> Floats:
        return self.programme.signs[list(self.pair)]

    @property
    def direction(self) -> Floats:
        return np.array([1.0, -self.signs.prod() if self.programme.has_bias else 0.0])

    @cached_property
    def _noise(self) -> float:
        return ROUNDING * float(np.abs(self.alpha).max())

    @cached_property
    def total(self) -> float:
        """What αᵢyᵢ + αⱼyⱼ must be for Σαy to be 0."""
        total = -float(np.delete(self.alpha * self.programme.signs, self.pair).sum())
        return total if abs(total) > self._noise else 0.0

    @property
    def on_line(self) -> Floats:
        """A place on the line that the step keeps to."""
        if not self.programme.has_bias:
            return self.start
        return self.start + self.signs * (self.total - self.signs @ self.start) / 2

    def room(self, way: Floats, caps: Floats) -> float:
        """How far the start can go this way."""
        return float(np.where(way > 0, caps - self.start, self.start)[way != 0].min())

    @cached_property
    def _expansion(self) -> tuple[float, Floats, Floats]:
        """W at the start, its gradient there, and the pair's block of P."""
        programme, pair = self.programme, list(self.pair)
        block = np.outer(self.signs, self.signs) * programme.gram[np.ix_(pair, pair)]
        return programme.dual(self.alpha), 1 - self.signs * programme.sums(self.alpha)[pair], block

    def dual_at(self, places: Floats) -> Floats:
        """From shape (..., 2) to W, of shape (...)."""
        value, gradient, block = self._expansion
        offsets = places - self.start
        return value + offsets @ gradient - ((offsets @ block) * offsets).sum(axis=-1) / 2

    @property
    def feasible(self) -> bool:
        programme, alpha, noise = self.programme, self.alpha, self._noise
        balanced = not programme.has_bias or abs(alpha @ programme.signs) <= noise
        return bool(balanced and (alpha >= -noise).all() and (alpha <= programme.caps + noise).all())

    @cached_property
    def end(self) -> Floats:
        """Where the step ends, which may be at ∞."""
        if not self.feasible:
            return self.start
        if self.programme.has_bias:
            return self.programme.pair_step(self.alpha, *self.pair)[list(self.pair)]
        return self.programme.single_step(self.alpha, self.pair[0])[list(self.pair)]

    @cached_property
    def move(self) -> PairMove:
        if not self.feasible:
            return PairMove.INFEASIBLE
        if np.isinf(self.end).any():
            return PairMove.ENDLESS
        if self.room(self.direction, self.caps) + self.room(-self.direction, self.caps) <= self._noise:
            return PairMove.CORNERED
        if np.abs(self.end - self.start).max() <= self._noise:
            return PairMove.NONE
        if self.direction @ self._expansion[2] @ self.direction < 0:
            return PairMove.CONVEX
        stopped = (self.end == 0) | (self.end == self.caps)
        return PairMove.TO_EDGE if stopped[self.direction != 0].any() else PairMove.TO_PEAK

    @cached_property
    def extent(self) -> float:
        """The largest α that a picture should show."""
        places = np.abs(np.concatenate([self.start, self.end]))
        largest = float(places[np.isfinite(places)].max())
        if largest <= self._noise:
            largest = float(np.abs(self.alpha).max()) or min(float(self.caps.min()), 1.0)
        cap = float(self.caps.max())
        return max(cap, largest) if cap <= ROOMY * largest else 1.6 * largest
