"""The solver's problem with a row for each of many. Short rows are padded with variables whose box is [0, 0]."""

from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.arrays import EPS, Bools, Floats, Ints
from svmviz.learning.solver.gram.matrix import FeatureMatrix, KernelMatrix
from svmviz.learning.solver.problem import Problem, balanced

Shared = KernelMatrix | FeatureMatrix


@dataclass(frozen=True, eq=False)
class Batch:
    matrix: Shared
    slots: Ints  # of each variable's point
    target: Floats
    lower: Floats
    upper: Floats
    # The variables of a group keep their total, and share a bias. Shape (problems, groups, variables). There is one
    # group as a rule, none without a bias, and one for each class in the ν-SVM.
    groups: Bools
    totals: Floats
    ridge: float
    largest: Floats  # of each problem's K
    convex: bool = True  # if not, the answer is a stationary point

    @staticmethod
    def of(matrix: Shared, slots: Ints, problem: Problem, present: Bools) -> "Batch":
        """`problem`'s arrays have a row for each row of `slots`, or one for all. Only the `present` points count."""
        if problem.first is not None:
            slots, present = slots.take(problem.first, 1), present.take(problem.first, 1)
        target, lower, upper = (np.where(present, each, 0.0) for each in (problem.target, problem.lower, problem.upper))
        groups = present[:, None][:, : problem.total is not None]
        totals = np.full(groups.shape[:2], problem.total or 0.0)
        largest = np.abs(matrix.diagonal(slots)).max(axis=1)
        return Batch(matrix, slots, target, lower, upper, groups, totals, problem.ridge, largest + (largest == 0))

    def only(self, rows: Ints | Bools) -> "Batch":
        names = ("slots", "target", "lower", "upper", "groups", "totals", "largest")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def single(self, row: int) -> tuple[Problem, Ints]:
        """One problem, and the places of its variables in the row."""
        own = (self.lower[row] < self.upper[row]).nonzero()[0]
        total = float(self.totals[row, 0]) if self.totals.size else None
        box = self.lower[row, own], self.upper[row, own]
        return Problem(self.matrix.gram(self.slots[row, own]), self.target[row, own], *box, total, self.ridge), own

    def times(self, vectors: Floats) -> Floats:
        sums = self.matrix.times(self.slots, vectors)
        return sums + self.ridge * vectors if self.ridge else sums

    def noise(self, vectors: Floats) -> Floats:
        """The size of the rounding error in those sums."""
        return np.asarray(4 * EPS * (self.largest + self.ridge) * np.sqrt(np.vecdot(vectors, vectors)))

    def excess(self, coefficients: Floats) -> Floats:
        """Of each group over its total. A dot product would round more."""
        return np.asarray(np.add.reduce(self.groups * coefficients[:, None], axis=2) - self.totals)

    def balanced(self, coefficients: Floats, sums: Floats) -> Floats:
        for group, excess in enumerate(self.excess(coefficients).T):
            lower, upper = (np.where(self.groups[:, group], wall, coefficients) for wall in (self.lower, self.upper))
            coefficients = balanced(coefficients, excess, self.target - sums, lower, upper)
        return coefficients
