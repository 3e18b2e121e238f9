"""A cold start: cvxopt's interior-point method, with a linear solver that knows the problem's shape."""

from collections.abc import Callable
from typing import Any, Protocol

import cvxopt
import cvxopt.solvers
import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import Floats
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.problem import Problem

# cvxopt loses its way when C times the mean diagonal of K is larger; the exact finish goes on from there.
MAX_STIFFNESS = 1e7
# The finish is exact, so cvxopt only has to come near enough to tell the roles apart: the more
# points there are, the nearer.
OPTIONS = {"show_progress": False, "abstol": 0.0, "feastol": 1e-3, "maxiters": 60, "refinement": 0}

Inverse = Callable[[Floats], Floats]


class Hessian(Protocol):
    mean_diagonal: float

    def times(self, vector: Floats) -> Floats: ...

    def inverse(self, diagonal: Floats) -> Inverse:
        """Multiplication by (K + diag(diagonal))⁻¹."""


def cholesky_inverse(matrix: Floats) -> Inverse:
    try:
        # numpy's factorisation lets go of the GIL, so the window keeps painting; scipy's does not.
        upper = np.linalg.cholesky(matrix).T
    except np.linalg.LinAlgError as error:
        raise ArithmeticError from error  # cvxopt's signal to stop at the last good iterate
    return lambda vector: lapack.dpotrs(upper, vector)[0]


class Dense:
    def __init__(self, matrix: Floats) -> None:
        self._matrix = matrix
        self.mean_diagonal = float(matrix.diagonal().mean())

    def times(self, vector: Floats) -> Floats:
        return self._matrix @ vector

    def inverse(self, diagonal: Floats) -> Inverse:
        shifted = self._matrix.copy()
        shifted.flat[:: len(diagonal) + 1] += diagonal
        return cholesky_inverse(shifted)


class LowRank:
    """K = RᵀR with R of shape (rank, n). Woodbury's identity inverts it in n·rank² steps."""

    def __init__(self, rows: Floats, centred: bool = True) -> None:
        self._rows = rows - rows.mean(axis=1, keepdims=True) if centred else rows
        self.mean_diagonal = float(np.einsum("ij,ij->", self._rows, self._rows)) / rows.shape[1]

    def times(self, vector: Floats) -> Floats:
        return (self._rows @ vector) @ self._rows

    def inverse(self, diagonal: Floats) -> Inverse:
        root = diagonal**-0.5
        scaled = self._rows * root
        core = cholesky_inverse(scaled @ scaled.T + np.eye(len(scaled)))

        def apply(vector: Floats) -> Floats:
            vector = vector * root
            return (vector - core(scaled @ vector) @ scaled) * root

        return apply


def approximate(hessian: Hessian, problem: Problem) -> Floats:
    """Near-optimal coefficients, with those that cvxopt is pressing against a bound put on it."""
    target, lower, upper = problem.target, problem.lower, problem.upper
    unit = float(max(upper.max(), -lower.min()))
    unit = min(unit, MAX_STIFFNESS / (hessian.mean_diagonal + problem.ridge or 1.0))
    if problem.ridge:  # no residual can be longer than the target
        unit = min(unit, 2 * float(np.linalg.norm(target)) / problem.ridge or 1.0)
    low, high = np.maximum(lower / unit, -1), np.minimum(upper / unit, 1)
    try:
        answer = _run_cvxopt(hessian, problem, unit, low, high)
    except (ArithmeticError, ValueError):
        return np.zeros(len(target))  # the finish can start anywhere; it only takes longer
    scaled = np.clip(view(answer["x"]), low, high)
    distance, pressure = view(answer["s"]).reshape(2, -1), view(answer["z"]).reshape(2, -1)
    pressed = distance < pressure * np.abs(scaled).max()
    nearer_low = distance[0] < distance[1]
    coefficients = np.where(pressed[0] & nearer_low, lower, np.where(pressed[1] & ~nearer_low, upper, scaled * unit))
    if not np.isfinite(coefficients).all():
        # A hard margin too thin for cvxopt, or none: the finish decides which, soonest from nothing.
        return np.zeros(len(target))
    return np.clip(coefficients, lower, upper)


def view(vector: Any) -> Floats:
    return np.asarray(vector).reshape(-1)


def _run_cvxopt(hessian: Hessian, problem: Problem, unit: float, low: Floats, high: Floats) -> dict[str, Any]:
    """Solve for x = c/unit with `coneqp`, whose P = unit·(K + ridge·I), G = [−I; I] and A = 1ᵀ are functions."""
    count, ridge, balanced = len(low), problem.ridge, problem.total is not None
    ones = np.ones(count)
    iterations = 0

    def accumulate(into: Any, value: Floats | float, alpha: float, beta: float) -> None:
        result = view(into)
        result[:] = alpha * value + beta * result if beta else alpha * value

    def quadratic(x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0) -> None:
        product = hessian.times(view(x))
        accumulate(y, product + ridge * view(x) if ridge else product, alpha * unit, beta)

    def box(x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0, trans: str = "N") -> None:
        given = view(x)
        value = np.concatenate([-given, given]) if trans == "N" else given[count:] - given[:count]
        accumulate(y, value, alpha, beta)

    def total(x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0, trans: str = "N") -> None:
        accumulate(y, float(view(x).sum()), alpha, beta)

    def kkt_solver(scaling: dict[str, Any]) -> Callable[[Any, Any, Any], None]:
        nonlocal iterations
        iterations += 1
        checkpoint(iterations / (iterations + 10))
        weight = view(scaling["di"]).reshape(2, count).copy()
        squared = weight * weight
        inverse = hessian.inverse((squared[0] + squared[1]) / unit + ridge)
        response = inverse(ones) / unit

        def solve(x: Any, y: Any, z: Any) -> None:
            step, slack = view(x), view(z).reshape(2, count)
            step[:] = inverse(step + squared[1] * slack[1] - squared[0] * slack[0]) / unit
            if balanced:
                y[0] = float((step.sum() - y[0]) / response.sum())
                step -= y[0] * response
            slack[0] = -weight[0] * (step + slack[0])
            slack[1] = weight[1] * (step - slack[1])

        return solve

    return dict(
        cvxopt.solvers.coneqp(
            quadratic,
            cvxopt.matrix(-problem.target),
            box,
            cvxopt.matrix(np.concatenate([-low, high])),
            A=total,
            b=cvxopt.matrix((problem.total or 0.0) / unit, (int(balanced), 1)),
            kktsolver=kkt_solver,
            options=OPTIONS | {"reltol": 3e-4 * min(2000 / count, 1) ** 2},
        )
    )
