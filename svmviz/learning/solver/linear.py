"""Solves the 1-norm programme: from the last basis if that serves, and otherwise from cvxopt's answer."""

from collections.abc import Callable, Iterator
from typing import Any

import cvxopt
import cvxopt.solvers
import numpy as np
from scipy.linalg import qr

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.exact.simplex import LinearProgramme, Vertex, VertexBasis, finish
from svmviz.learning.solver.problem import Method, Unbounded
from svmviz.learning.solver.start.interior import Dense, LowRank

OPTIONS = {"show_progress": False, "abstol": 0.0, "reltol": 1e-6, "feastol": 1e-5, "maxiters": 40, "refinement": 0}


def solve_programme(programme: LinearProgramme, start: VertexBasis | None) -> tuple[Vertex, Method]:
    """A certified vertex, or failing that the last one reached. Raises Unbounded if rounding leaves none."""
    last = None
    for basis, method in _starts(programme, start):
        if vertex := finish(programme, basis, 500 + 3 * len(programme.matrix)):
            last = vertex, method
            if vertex.certified:
                break
    if last is None:
        raise Unbounded
    return last


def _starts(programme: LinearProgramme, start: VertexBasis | None) -> Iterator[tuple[VertexBasis, Method]]:
    if start:
        yield start, Method.WARM
    try:
        near = _interior_basis(programme)
    except (ArithmeticError, ValueError):
        pass  # the finish can start anywhere; it only takes longer
    else:
        yield near, Method.CVXOPT
    yield VertexBasis(np.zeros(1, dtype=np.intp), np.zeros(1, dtype=np.intp)), Method.ACTIVE_SET


def _interior_basis(programme: LinearProgramme) -> VertexBasis:
    """The points and weights that cvxopt leaves off their bounds, thinned to a square that can be inverted."""
    matrix = programme.matrix
    count = len(matrix)
    answer = _run_cvxopt(programme)
    distance, pressure = _view(answer["s"]).reshape(2, -1), _view(answer["z"]).reshape(2, -1)
    pressed = (pressure / distance).max(axis=0)
    points = np.flatnonzero(pressed[:count] < 1)
    if not len(points):
        points = pressed[:count].argmin(keepdims=True)
    columns = 1 + np.flatnonzero(pressed[count:] > 1)
    block, bias = matrix[np.ix_(points, columns)], matrix[points, 0]
    sizes = np.abs(pressure[0] - pressure[1])[count - 1 + columns]
    beside_bias = (block - np.outer(bias, bias @ block) / len(points)) * sizes
    columns = np.append(0, columns[_independent(beside_bias)[: len(points) - 1]])
    rows = qr(matrix[np.ix_(points, columns)].T, mode="r", pivoting=True)[1]
    return VertexBasis(points[rows[: len(columns)]], columns)


def _independent(block: Floats) -> Ints:
    """Columns that span the rest, the weightiest first."""
    if not block.size:
        return np.arange(0)
    triangle, order = qr(block, mode="r", pivoting=True)
    return order[: np.count_nonzero(np.abs(triangle.diagonal()) > 1e-7)]


def _view(vector: Any) -> Floats:
    return np.asarray(vector)[:, 0]


def _run_cvxopt(programme: LinearProgramme) -> dict[str, Any]:
    """The dual, in units of the cap or the highest price. Each of α and Aᵀα has an upper limit, then a lower one."""
    signs, features = programme.matrix[:, 0], programme.matrix[:, 1:]
    count, unit = len(signs), min(programme.cap, float(programme.prices.max()))
    prices = programme.prices[1:] / unit
    limits = np.concatenate([np.full(count, min(programme.cap / unit, 1e7)), prices, np.zeros(count), prices])

    def limited(alpha: Floats) -> Floats:
        values = np.concatenate([alpha, alpha @ features])
        return np.concatenate([values, -values])

    def gathered(multipliers: Floats) -> Floats:
        upper, lower = multipliers.reshape(2, -1)
        return (upper - lower)[:count] + features @ (upper - lower)[count:]

    def constraints(x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0, trans: str = "N") -> None:
        _view(y)[:] = alpha * (limited if trans == "N" else gathered)(_view(x)) + beta * _view(y)

    def factor(scaling: dict[str, Any]) -> Callable[[Any, Any, Any], None]:
        checkpoint()
        scale = _view(scaling["di"]).copy()
        stiffness = (scale**2).reshape(2, -1).sum(axis=0)
        rows = (features * np.sqrt(stiffness[count:])).T
        hessian = LowRank(rows, centred=False) if 2 * len(rows) < count else Dense(rows.T @ rows)
        inverse = hessian.inverse(stiffness[:count])
        along = inverse(signs)

        def solve(x: Any, y: Any, z: Any) -> None:
            step = inverse(_view(x) + gathered(_view(z) * scale**2))
            y[0] = float((signs @ step - y[0]) / (signs @ along))
            _view(x)[:] = step - y[0] * along
            _view(z)[:] = (limited(_view(x)) - _view(z)) * scale

        return solve

    answer: dict[str, Any] = cvxopt.solvers.conelp(
        cvxopt.matrix(-np.ones(count)),
        constraints,
        cvxopt.matrix(limits),
        {"l": len(limits), "q": [], "s": []},
        cvxopt.matrix(signs.copy()).T,
        cvxopt.matrix(0.0),
        kktsolver=factor,
        options=OPTIONS,
    )
    if answer["s"] is None or answer["z"] is None:
        raise ArithmeticError
    return answer
