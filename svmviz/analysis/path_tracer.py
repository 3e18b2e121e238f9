"""Follows the SVM's optimum as C grows: a parametric active-set method on the solver's bases.

While the basis keeps its members, the coefficients and the residuals f − y are linear in C. Each step aims at the
basis's optimum for a larger C, and stops where a member meets a bound or another point meets the margin.
"""

import math

import numpy as np

from svmviz.learning.arrays import EPS, Bools, Floats, Ints
from svmviz.learning.kernels import Kernel
from svmviz.learning.machines.svm import PENALTY
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.solver.exact.active_set import Basis, FeatureBasis, KernelBasis, descend
from svmviz.learning.solver.gram.gram import FeatureGram, gram_of
from svmviz.learning.solver.problem import TOLERANCE, Problem
from svmviz.learning.solver.solve import solve

STRIDE = 2.0
# Events whose C differ by less than this share are simultaneous.
SAME_C = 1e-11
# A smaller residual than this is no reason to join the margin.
ON_MARGIN = 1e-10
STEPS_PER_POINT = 60


class PathTracer:
    """For distinct labelled points, each of which stands for `copies` of itself."""

    def __init__(self, kernel: Kernel, points: Floats, signs: Floats, copies: Ints) -> None:
        self._gram, self._signs = gram_of(kernel, points), signs
        # The box at C = 1.
        self._lower, self._upper = np.minimum(signs * copies, 0), np.maximum(signs * copies, 0)
        self.knots = [0.0]
        self.rows = [np.zeros(len(signs))]

        gram = self._gram
        diameter_squared = 4 * float(
            (gram.features**2).max(axis=0).sum() if isinstance(gram, FeatureGram) else gram.largest
        )
        # Up to this C, f varies by less than the distance between the margins, so α is in proportion to C.
        self._first = min(1 / (float(copies.sum()) * (diameter_squared or 1.0)), PENALTY.limits[1] / STRIDE)
        self._last = min(PENALTY.slider[1] * max(self._first, 1.0), PENALTY.limits[1])

    @property
    def hard(self) -> bool:
        """True once no weight is held back by C."""
        return not self._capped(self.rows[-1], self.knots[-1]).any()

    def run(self) -> bool:
        """Fill `knots` and `rows`. False if the path had to stop before its end."""
        cap = self._first
        with as_substep():
            basis, coefficients = self._start(cap)
        residuals, noise = basis.residuals(coefficients)
        refused = np.zeros(len(coefficients), dtype=bool)
        for _ in range(STEPS_PER_POINT * (len(coefficients) + 10)):
            checkpoint(math.log(cap / self._first) / math.log(self._last / self._first))
            if not self._breach(coefficients, residuals, cap).max() + noise / 4 <= TOLERANCE:
                return False
            self._record(cap, coefficients)
            if cap >= self._last or (self.hard and self._was_hard()):
                return True

            aim = min(STRIDE * cap, self._last)
            goal = self._goal(basis, coefficients, cap, aim)
            wanted, noise = basis.residuals(goal)
            lengths = self._lengths_to_margin(goal, residuals, wanted, aim, max(noise, ON_MARGIN))
            lengths[refused] = np.inf
            lengths[basis.members] = self._lengths_to_bounds(coefficients, goal, cap, aim)[basis.members]
            # Among simultaneous events the lowest index goes first, which keeps ties from cycling.
            length = min(float(lengths.min()), 1.0)
            index = int(np.argmax(lengths <= length + SAME_C))

            reached = cap + length * (aim - cap) if length < 1 else aim
            capped = self._capped(coefficients, cap) & self._capped(goal, aim)
            coefficients = coefficients + length * (goal - coefficients)
            coefficients[capped] = (self._lower + self._upper)[capped] * reached
            cap, residuals = reached, residuals + length * (wanted - residuals)
            if length == 1:
                refused[:] = False
            elif index in basis.members:
                coefficients[index] = (
                    cap * (self._upper if goal[index] > aim * self._upper[index] else self._lower)[index]
                )
                basis.remove(int(np.argmax(basis.members == index)))
                refused[:] = False
            else:
                refused[index] = basis.add(index) is not None
            coefficients = self._snapped(coefficients, cap).clip(cap * self._lower, cap * self._upper)
        return False

    def _start(self, cap: float) -> tuple[Basis, Floats]:
        lower, upper = cap * self._lower, cap * self._upper
        coefficients = solve(Problem(self._gram, self._signs, lower, upper)).coefficients.copy()
        free = np.flatnonzero((coefficients > lower) & (coefficients < upper))
        basis: Basis
        if isinstance(self._gram, FeatureGram):
            basis = FeatureBasis(self._gram.features, self._signs, free)
        else:
            block = self._gram.block(np.arange(len(lower)))
            basis = KernelBasis(block, block @ coefficients - self._signs, coefficients, 0, False)
            basis.total = 0.0
            for index in free[free > 0]:
                basis.add(index)
            if len(free) and free[0] > 0 and len(basis.members) > 1:
                basis.remove(0)
        descend(basis, coefficients, lower, upper, 2000 + 10 * len(lower))
        return basis, self._snapped(coefficients, cap)

    def _capped(self, coefficients: Floats, cap: float) -> Bools:
        return np.asarray(coefficients == cap * (self._lower + self._upper))

    def _was_hard(self) -> bool:
        """A weight that has only just left C may still be pressing on it."""
        return len(self.knots) > 2 and not self._capped(self.rows[-2], self.knots[-2]).any()

    def _goal(self, basis: Basis, coefficients: Floats, cap: float, aim: float) -> Floats:
        """The optimum at C = `aim` if no point changed its role."""
        capped = self._capped(coefficients, cap)
        # Where α is not unique there are free weights outside the basis. They keep their share of C while any is at C.
        goal = coefficients * (aim / cap if capped.any() else 1.0)
        goal[capped] = aim * (self._lower + self._upper)[capped]
        goal[basis.members] = basis.optimum(goal)
        return self._snapped(goal, aim)

    def _snapped(self, coefficients: Floats, cap: float) -> Floats:
        """Weights that only rounding keeps off a bound are put on it."""
        noise = 16 * EPS * np.abs(coefficients).sum()
        for bound in (cap * self._lower, cap * self._upper):
            coefficients = np.where(np.abs(coefficients - bound) <= noise, bound, coefficients)
        return coefficients

    def _breach(self, coefficients: Floats, residuals: Floats, cap: float) -> Floats:
        """By how much each point breaks its KKT condition."""
        pressed_on = cap * np.where(residuals > 0, self._lower, self._upper)
        return np.where(coefficients == pressed_on, 0.0, np.abs(residuals))

    def _lengths_to_margin(self, goal: Floats, now: Floats, wanted: Floats, aim: float, noise: float) -> Floats:
        """The share of the step after which each point would have to join the basis."""
        crossing = np.where(now * wanted < 0, now / (now - wanted), 0.0)
        return np.where(self._breach(goal, wanted, aim) > noise, crossing, np.inf)

    def _lengths_to_bounds(self, now: Floats, goal: Floats, cap: float, aim: float) -> Floats:
        """The share of the step after which each weight would leave the box."""
        lengths = np.full(len(now), np.inf)
        for side, bound in ((-1, self._lower), (1, self._upper)):
            room, excess = side * (cap * bound - now), side * (goal - aim * bound)
            lengths = np.where(excess > 0, room / (room + excess), lengths)
        return lengths

    def _record(self, cap: float, coefficients: Floats) -> None:
        if cap <= self.knots[-1] * (1 + 2 * SAME_C):
            # One knot serves for all simultaneous events, so it keeps every weight that they put on a bound.
            earlier, row = self.knots.pop(), self.rows.pop()
            capped = self._capped(row, earlier)
            coefficients = np.where(capped, cap * (self._lower + self._upper), np.where(row == 0, 0, coefficients))
        self.knots.append(cap)
        self.rows.append(coefficients)
