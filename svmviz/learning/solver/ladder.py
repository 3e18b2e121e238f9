"""Gaussian SVMs on the same points for one C after another, each going on from the last."""

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels import Gaussian
from svmviz.learning.solver.certificate import certified
from svmviz.learning.solver.predictors import HeldGram, pivoted, smoothed
from svmviz.learning.solver.problem import Guess, Problem, Solution
from svmviz.learning.solver.solve import solve

# Smaller kernel values change no sum, and their products are subnormal numbers, which are slow.
NEGLIGIBLE = 1e-30
# With this many free vectors the kernel is narrow, so its blocks are well conditioned and need no ridge.
MANY_FREE = 30


class Ladder:
    def __init__(self, kernel: Gaussian, points: Floats, signs: Floats) -> None:
        matrix = kernel(points, points)
        matrix[matrix < NEGLIGIBLE] = 0
        self._gram, self._signs = HeldGram(kernel, points, matrix=matrix), signs
        self._last: tuple[float, Solution] | None = None

    def solve(self, penalty: float) -> Solution:
        """The fit at a finite C, with the same certificate as any other. It is quickest if C rises in small steps."""
        gram, limits = self._gram, self._signs * penalty
        problem = Problem(gram, self._signs, np.minimum(limits, 0), np.maximum(limits, 0))
        solution = None
        if self._last is None:
            # At a small C the smaller class is all bound, and the larger shares as much weight.
            class_sizes = len(limits) + self._signs * self._signs.sum()
            centre = point = limits * (class_sizes.min() / class_sizes)
            level = 0.0
        else:
            before, last = self._last
            point, level = last.coefficients, last.level
            bound = np.abs(point) == before
            centre = np.where(bound, limits, point * (penalty / before if bound.any() else 1))
            if not bound.any() or np.count_nonzero(point[~bound]) > MANY_FREE:
                solution = self._by_pivoting(problem, np.where(bound, limits, point))
        if solution is None:
            near = smoothed(problem, gram, centre, point, level)
            solution = self._by_pivoting(problem, near) or solve(problem, Guess(near))
        self._last = (penalty, solution) if solution.certificate.holds else None
        return solution

    def _by_pivoting(self, problem: Problem, start: Floats) -> Solution | None:
        guess = pivoted(problem, self._gram, np.clip(start, problem.lower, problem.upper))
        solution = certified(problem, guess) if guess else None
        return solution if solution and solution.certificate.holds else None
