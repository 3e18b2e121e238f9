"""The problem when K may have negative eigenvalues."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels import Kernel
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.certificate import certified
from svmviz.learning.solver.gram import MAX_KEPT_ENTRIES, KernelGram
from svmviz.learning.solver.problem import TOLERANCE, Guess, Problem, Solution
from svmviz.learning.solver.solve import solve

# Stands in for a curvature that is not positive, which sends the step to a bound.
LEAST_CURVATURE = 1e-12


@dataclass(frozen=True, eq=False)
class _Anchored(Kernel):
    """k with its origin moved to one point. It agrees with k on Σc = 0, and is semi-definite if k is so there.

    The added 1 changes nothing on Σc = 0, and keeps the diagonal positive, as the solver needs.
    """

    kernel: Kernel
    anchor: Floats

    def __post_init__(self) -> None:
        """It has no settings to check."""

    def _shift(self, points: Floats) -> Floats:
        return self.kernel(points, self.anchor)[:, 0] - self.kernel.diagonal(self.anchor) / 2

    def __call__(self, left: Floats, right: Floats) -> Floats:
        return self.kernel(left, right) - self._shift(left)[:, None] - self._shift(right) + 1

    def diagonal(self, points: Floats) -> Floats:
        return self.kernel.diagonal(points) - 2 * self._shift(points) + 1

    def largest_value(self, points: Floats) -> float:
        return 4 * self.kernel.largest_value(points) + 1

    def formula(self) -> str:
        return "k(x, z) − k(x, a) − k(a, z) + k(a, a) + 1"


def solve_anchored(problem: Problem) -> Solution:
    """The optimum, for a K that is semi-definite on Σc = 0. Raises Unbounded if there is none."""
    gram = problem.gram
    assert isinstance(gram, KernelGram)
    anchored = KernelGram(_Anchored(gram.kernel, gram.points[:1]), gram.points)
    return _judged(problem, gram, solve(replace(problem, gram=anchored)).coefficients)


def stationary_point(problem: Problem) -> Solution:
    """From c = 0, move the most promising pair of weights until none gains. The box must be finite."""
    gram, lower, upper = problem.gram, problem.lower, problem.upper
    assert isinstance(gram, KernelGram)
    points, count = gram.points, len(problem.target)

    @lru_cache(maxsize=MAX_KEPT_ENTRIES // count)
    def row(index: int) -> Floats:
        return gram.kernel(points[index : index + 1], points)[0]

    diagonal = gram.kernel.diagonal(points)
    coefficients, wish = np.zeros(count), problem.target.copy()  # the wish to rise is target − Kc
    for _ in range(10_000 + 5 * count):
        checkpoint()
        rising = int(np.where(coefficients < upper, wish, -np.inf).argmax())
        slopes = np.where(coefficients > lower, np.maximum(wish[rising] - wish, 0), 0)
        if slopes.max() <= TOLERANCE / 100:
            break
        curvatures = np.maximum(diagonal[rising] + diagonal - 2 * row(rising), LEAST_CURVATURE)
        falling = int((slopes * slopes / curvatures).argmax())
        above, below = upper[rising] - coefficients[rising], coefficients[falling] - lower[falling]
        step = min(slopes[falling] / curvatures[falling], above, below)
        coefficients[rising] = upper[rising] if step == above else coefficients[rising] + step
        coefficients[falling] = lower[falling] if step == below else coefficients[falling] - step
        wish -= step * (row(rising) - row(falling))
    return _judged(problem, gram, coefficients)


def _judged(problem: Problem, gram: KernelGram, coefficients: Floats) -> Solution:
    solution = certified(problem, Guess(coefficients, gram.times(coefficients), gram.noise(coefficients)))
    return replace(solution, norm_squared=float(coefficients @ solution.field))
