"""The problem when K may have negative eigenvalues."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels import Kernel
from svmviz.learning.solver.certificate import bias_and_violation, certify
from svmviz.learning.solver.gram.gram import Gram
from svmviz.learning.solver.problem import TOLERANCE, Method, Problem, Solution, WarmStart
from svmviz.learning.solver.solve import solve
from svmviz.learning.solver.start.smo import Smo

# Below this violation of the KKT conditions, SMO seldom changes which variables are free.
NEARLY_THERE = 0.05
# With more, trying a Newton step costs more than the steps that it might save.
MOST_FREE = 300


@dataclass(frozen=True, eq=False)
class _Anchored(Kernel):
    """k with its origin moved to one point. It agrees with k on Σc = 0, and is semi-definite if k is so there.

    The added 1 changes nothing on Σc = 0, and keeps the diagonal positive, as the solver needs.
    """

    kernel: Kernel
    anchor: Floats

    def _shift(self, points: Floats) -> Floats:
        return self.kernel(points, self.anchor)[:, 0] - self.kernel.diagonal(self.anchor) / 2

    def __call__(self, left: Floats, right: Floats) -> Floats:
        return self.kernel(left, right) - self._shift(left)[:, None] - self._shift(right) + 1

    def diagonal(self, points: Floats) -> Floats:
        return self.kernel.diagonal(points) - 2 * self._shift(points) + 1

    def largest_value(self, points: Floats) -> float:
        return 4 * self.kernel.largest_value(points) + 1

    def formula(self, *_: str, **__: str) -> str:
        raise TypeError("an anchored kernel never leaves the solver, so it has no written form")

    latex = code = formula


def solve_anchored(problem: Problem, only_cvxopt: bool, start: WarmStart | None = None) -> Solution:
    """The optimum, for a K that is semi-definite on Σc = 0. Raises Unbounded if there is none."""
    gram = problem.gram
    anchored = Gram(_Anchored(gram.kernel, gram.points[:1]), gram.points)
    solution = solve(replace(problem, gram=anchored), start and WarmStart(start.coefficients), only_cvxopt)
    return _solution_of(problem, solution.coefficients, solution.method)


def stationary_point(problem: Problem) -> Solution:
    """SMO from c = 0, until no pair gains. The box must be finite."""
    search = Smo(problem, np.zeros(len(problem.target)), np.float64)
    for rounds in range(1, 1001 + len(problem.target) // 2):
        violation = search.run(10)
        if not violation > TOLERANCE / 100:
            break
        if violation < NEARLY_THERE and not rounds % 10 and (end := _limit_of(problem, search)):
            return end
    return _solution_of(problem, search.coefficients, Method.SMO)


def _limit_of(problem: Problem, search: Smo) -> Solution | None:
    """Where SMO is creeping to if no more variables meet or leave a bound: one Newton step on the free ones."""
    free = problem.free(coefficients := search.coefficients)
    if not 1 < len(free) <= MOST_FREE:
        return None
    block, gradient = problem.block(free), -search.downhill[free]
    # The first free variable keeps Σc as it is.
    hessian = block[1:, 1:] - block[1:, :1] - block[:1, 1:] + block[0, 0]
    try:
        step = cho_solve(cho_factor(hessian), gradient[0] - gradient[1:])
    except np.linalg.LinAlgError:  # a saddle, which SMO will leave
        return None
    step = np.append(-step.sum(), step)
    coefficients[free] += step
    if len(problem.free(coefficients)) < len(free):
        return None
    # The rows that SMO has kept show most failures, without the cost of working out all of K.
    downhill = search.downhill - step @ np.array([search.row(index) for index in free.tolist()])
    if bias_and_violation(downhill, coefficients < problem.upper, coefficients > problem.lower)[1] > TOLERANCE:
        return None
    solution = _solution_of(problem, coefficients, Method.SMO)
    return solution if solution.certificate.violation <= TOLERANCE / 100 else None


def _solution_of(problem: Problem, coefficients: Floats, method: Method) -> Solution:
    solution = certify(problem, WarmStart(coefficients, problem.times(coefficients), problem.noise(coefficients)))
    plain = problem.without_ridge(solution.sums, coefficients)
    return replace(solution, norm_squared=float(coefficients @ plain), method=method)
