"""Gaussian SVMs on the same points for one C after another, each going on from the last."""

import numpy as np

from svmviz.learning.arrays import Bools, Floats, largest
from svmviz.learning.solver.certificate import certify
from svmviz.learning.solver.exact.active_set import SUSPECT
from svmviz.learning.solver.problem import Problem, Solution, WarmStart, svm_dual
from svmviz.learning.solver.sequence.block_pivoting import pivoted
from svmviz.learning.solver.sequence.primal_newton import smoothed, thinned
from svmviz.learning.solver.sequence.shared_gram import KernelMatrix, SharedGram
from svmviz.learning.solver.solve import solve

# With this many free vectors the kernel is narrow, so its blocks are well conditioned and need no ridge.
MANY_FREE = 40


class WarmSequence:
    def __init__(self, matrix: KernelMatrix, signs: Floats, trained_on: Bools) -> None:
        """`signs` and `trained_on` are in the order that the matrix was given its points in."""
        indices = trained_on[matrix.order].nonzero()[0]
        self._gram = SharedGram(matrix.kernel, matrix.points[indices], whole=matrix, indices=indices)
        self._signs = signs[matrix.order[indices]]
        self._last: tuple[float, Solution] | None = None

    def solve(self, penalty: float) -> tuple[Solution, Floats]:
        """The fit at a finite C, with the same certificate as any other, and its f at every point, trained on or not.

        The solution's own points are in the matrix's order. It is quickest if C rises in small steps.
        """
        gram, limits = self._gram, self._signs * penalty
        problem = svm_dual(gram, self._signs, penalty)
        fit = None
        if self._last is None:
            # At a small C the smaller class is all bound, and the larger shares as much weight.
            class_sizes = len(limits) + self._signs * self._signs.sum()
            centre = limits * (class_sizes.min() / class_sizes)
            start, bias = WarmStart(centre, gram.times(centre)), 0.0
        else:
            before, last = self._last
            start, bias = WarmStart(last.coefficients, last.sums), last.bias
            bound, free = np.abs(last.coefficients) == before, last.problem.free(last.coefficients)
            # Scaling keeps Σc = 0. With no weight at C, a larger C changes nothing.
            scale = penalty / before if bound.any() or penalty < before else 1.0
            centre = np.where(bound, limits, problem.clipped(scale * last.coefficients))
            if not bound.any():
                fit = self._certified(problem, centre)
            if fit is None and (not bound.any() or len(free) > MANY_FREE):
                fit = self._certified(problem, pivoted(problem, gram, WarmStart(centre, scale * last.sums)))
        if fit is None:
            near = thinned(problem, gram, smoothed(problem, gram, centre, start, bias))
            fit = self._certified(problem, pivoted(problem, gram, near))
            if fit is None:
                solution = solve(problem, WarmStart(near.coefficients))
                fit = self._certified(problem, solution.coefficients)
                fit = fit or (solution, gram.times_everywhere(solution.coefficients))
        solution, sums = fit
        self._last = (penalty, solution) if solution.certificate.holds else None
        decision = np.empty(len(sums))
        decision[gram.whole.order] = sums + solution.bias
        return solution, decision

    def _certified(self, problem: Problem, coefficients: Floats | None) -> tuple[Solution, Floats] | None:
        """A certified fit and its sums everywhere, which are made afresh so that no start's errors are in them."""
        if coefficients is None:
            return None
        # With every weight on a bound the bias is the middle of a range, and rounding must not move it to one end.
        below, above = coefficients - problem.lower, problem.upper - coefficients
        if largest(np.minimum(below, above)) < SUSPECT * largest(np.abs(coefficients)):
            coefficients = np.where(below < above, problem.lower, problem.upper)
        sums = self._gram.times_everywhere(coefficients)
        solution = certify(problem, WarmStart(coefficients, sums[self._gram.indices], problem.noise(coefficients)))
        return (solution, sums) if solution.certificate.holds else None
