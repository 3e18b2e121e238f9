"""The one problem that machines reduce to, and the values that pass between the stages of its solution.

    minimise  ½ cᵀ(K + ridge·I)c − targetᵀc    subject to  lower ≤ c ≤ upper  and  Σc = total

`sums` is (K + ridge·I)c, the kernel sums, and the multiplier of the equality is the bias b. The gradient is
sums − target. At the optimum gradient + bias is ≥ 0 where c can rise, and ≤ 0 where it can fall.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from svmviz.learning.arrays import EPS, Floats, Ints, clipped
from svmviz.learning.solver.gram.gram import FeatureGram, Gram, Rows

if TYPE_CHECKING:
    from svmviz.learning.solver.gram.held import HeldGram
    from svmviz.learning.solver.gram.matrix import MatrixGram

# The most that a certified answer may be off: in units of f, and as a share of the objective.
TOLERANCE = 1e-6


class Method(StrEnum):
    """What brought a fit near its optimum."""

    CVXOPT = "cvxopt"
    SMO = "smo"
    NEWTON = "newton"
    ADMM = "admm"
    ACTIVE_SET = "active-set"  # from c = 0
    WARM = "warm-start"
    PERCEPTRON = "perceptron"
    NONE = "none"


class Unbounded(Exception):
    """The weights grew without end. `ray`, if there is one, is a direction along which they can: a proof to check."""

    def __init__(self, ray: Floats | None = None) -> None:
        self.ray = ray


@dataclass(frozen=True, eq=False)
class Problem:
    gram: Gram
    target: Floats
    lower: Floats
    upper: Floats
    total: float | None = 0.0  # None drops the equality, which holds the bias at 0
    ridge: float = 0.0
    # Variable v stands for Φ(first[v]), less Φ(second[v]). Without these there is one variable to a point.
    first: Ints | None = None
    second: Ints | None = None

    @property
    def origin_is_free(self) -> bool:
        """True if moving the origin of feature space changes nothing but the bias."""
        return self.total == 0 or self.second is not None

    def combine(self, values: Floats) -> Floats:
        """From a row for each point to a row for each variable."""
        if self.first is None:
            return values
        rows = values.take(self.first, 0)
        return rows if self.second is None else rows - values.take(self.second, 0)

    def per_point(self, vector: Floats) -> Floats:
        """The coefficient of each point's Φ."""
        if self.first is None:
            return vector
        count = len(self.gram.points)
        total = np.bincount(self.first, vector, count).astype(float)
        return total if self.second is None else total - np.bincount(self.second, vector, count)

    def points_of(self, members: Ints) -> Ints:
        if self.first is None:
            return members
        return np.unique(np.concatenate([ends[members] for ends in (self.first, self.second) if ends is not None]))

    def block(self, members: Ints) -> Floats:
        """Of K + ridge·I."""
        if self.first is None or self.second is None:
            block = self.gram.block(members if self.first is None else self.first[members])
        else:
            points = self.points_of(members)
            first, second = points.searchsorted(self.first[members]), points.searchsorted(self.second[members])
            whole = self.gram.block(points)
            rows = np.ascontiguousarray((whole[first] - whole[second]).T)
            block = rows[first] - rows[second]
        if self.ridge:
            block.flat[:: len(members) + 1] += self.ridge
        return block

    def times(self, vector: Floats, held: HeldGram | None = None) -> Floats:
        """The kernel sums of `vector`."""
        sums = self.combine((held or self.gram).times(self.per_point(vector)))
        return sums + self.ridge * vector if self.ridge else sums

    def without_ridge(self, sums: Floats, vector: Floats) -> Floats:
        """K·vector, from what `times` gave."""
        return sums - self.ridge * vector if self.ridge else sums

    def noise(self, vector: Floats) -> float:
        """The size of the rounding error in those sums."""
        gathered = self.per_point(vector)
        squares = vector.dot(vector) + (0 if self.first is None else gathered.dot(gathered))
        return 4 * EPS * (self.gram.largest * (1 if self.second is None else 2) + self.ridge) * math.sqrt(squares)

    def free(self, coefficients: Floats) -> Ints:
        return ((coefficients > self.lower) & (coefficients < self.upper)).nonzero()[0]

    def clipped(self, coefficients: Floats) -> Floats:
        return clipped(coefficients, self.lower, self.upper)

    @cached_property
    def features(self) -> Floats | None:
        """A row Z for each variable with K = ZZᵀ, where the kernel has explicit features."""
        if not isinstance(self.gram, FeatureGram):
            return None
        return self.combine(self.gram.features if self.origin_is_free else self.gram.uncentred)

    def balanced(self, coefficients: Floats, sums: Floats) -> Floats:
        """A copy with Σc = total."""
        if self.total is None:
            return coefficients.copy()
        excess = coefficients.sum(keepdims=True) - self.total
        return balanced(coefficients[None], excess, (self.target - sums)[None], self.lower, self.upper)[0].copy()


def balanced(coefficients: Floats, excess: Floats, downhill: Floats, lower: Floats, upper: Floats) -> Floats:
    """Each row less its excess, paid for by the free variables and then by those it costs least."""
    hair = 8 * EPS * np.abs(coefficients).sum(axis=1)
    if not np.count_nonzero(is_off := np.abs(excess) > hair):
        return coefficients
    sign, owed = np.sign(excess)[:, None], (np.abs(excess) * is_off)[:, None]
    wall = np.where(sign > 0, lower, upper)
    cost = np.where((coefficients > lower) & (coefficients < upper), -np.inf, sign * downhill)
    order = np.argsort(cost, axis=1) + cost.shape[1] * np.arange(len(cost))[:, None]
    current, wall = coefficients.take(order), wall.take(order)
    room = np.minimum(np.abs(wall - current), 2 * owed)
    paid = np.maximum(owed - (room.cumsum(axis=1) - room), 0)
    paid *= paid > hair[:, None]
    coefficients = coefficients.copy()
    coefficients.put(order, np.where((paid > 0) & (paid >= room - hair[:, None]), wall, current - sign * paid))
    return coefficients


def svm_dual(gram: Gram, signs: Floats, cap: float | Floats, total: float | None = 0.0, ridge: float = 0.0) -> Problem:
    """With cᵢ = αᵢyᵢ, and each α between 0 and `cap`."""
    limits = signs * cap
    return Problem(gram, signs, np.minimum(limits, 0), np.maximum(limits, 0), total, ridge)


def negligible(noise: float) -> float:
    """The largest breach of a KKT condition that sums with this rounding error can explain."""
    return 64 * EPS + 16 * noise


@dataclass(frozen=True, eq=False)
class WarmStart:
    """Coefficients inside the box, with whatever is already known about them."""

    coefficients: Floats
    sums: Floats | None = None
    noise: float = 0.0  # the rounding error gathered in `sums`
    weights: Floats | None = None  # w, where the features are explicit
    held: HeldGram | None = None
    matrix: MatrixGram | None = None  # all of K, for the points or their explicit features


@dataclass(frozen=True)
class Certificate:
    violation: float  # the worst breach of the KKT conditions, rounding error included
    gap: float  # (primal − dual) / dual
    imbalance: float  # |Σc − total| / Σ|c|

    @property
    def holds(self) -> bool:
        return (self.violation <= TOLERANCE) & (self.gap <= TOLERANCE) & (self.imbalance <= TOLERANCE**2)


@dataclass(frozen=True, eq=False)
class Solution:
    problem: Problem
    coefficients: Floats
    sums: Floats
    bias: float
    weights: Floats | None
    norm_squared: float  # ‖w‖²
    noise: float
    resolution: float
    certificate: Certificate
    # What the next fit can use of this one's K.
    rows: Rows | None
    held: HeldGram | None
    matrix: MatrixGram | None
    method: Method = Method.WARM

    def __getstate__(self) -> dict[str, object]:
        """K is too large to travel with a model."""
        return vars(self) | {"rows": None, "held": None, "matrix": None}

    @property
    def value(self) -> float:
        """The dual objective, which is maximised."""
        coefficients = self.coefficients
        ridge = self.problem.ridge * float(coefficients.dot(coefficients)) if self.problem.ridge else 0.0
        return float(self.problem.target.dot(coefficients)) - (self.norm_squared + ridge) / 2
