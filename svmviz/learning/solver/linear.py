"""The 1-norm SVM's linear programme, solved from the last basis if that serves, and otherwise from cvxopt's answer.

    minimise  Σ priceⱼ|wⱼ| + cap·Σ max(0, 1 − (Aw)ᵢ)
    dual:     maximise Σα  subject to  0 ≤ α ≤ cap  and  |Aᵀα| ≤ price

Row i of A is yᵢ times point i's features. Column 0 is the bias, whose price is 0.
A basis is some points held on the margin and as many weights allowed to differ from 0. Every w is feasible,
so the simplex method can go on from any basis, however the points or the prices have changed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import cvxopt
import cvxopt.solvers
import numpy as np
from scipy.linalg import lapack, qr

from svmviz.learning.arrays import EPS, Bools, Floats, Ints
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.problem import TOLERANCE, Method, Unbounded
from svmviz.learning.solver.start.interior import Dense, LowRank, view

# While pivoting, margins and prices are raised by fixed, unequal amounts up to this. Without ties the method cannot
# cycle, and ends at the same vertex from every start. The answer is then worked out from the true numbers.
NUDGE = 1e-8
OPTIONS = {"show_progress": False, "abstol": 0.0, "reltol": 1e-6, "feastol": 1e-5, "maxiters": 40, "refinement": 0}


@dataclass(frozen=True, eq=False)
class LinearProgramme:
    matrix: Floats  # A, with no entry beyond ±1
    prices: Floats
    cap: float


@dataclass(frozen=True, eq=False)
class VertexBasis:
    points: Ints
    columns: Ints  # the bias first


@dataclass(frozen=True, eq=False)
class Vertex:
    basis: VertexBasis
    weights: Floats
    alpha: Floats
    resolution: float  # the rounding error in Aw
    certified: bool


def finish(programme: LinearProgramme, start: VertexBasis, most_pivots: int) -> Vertex | None:
    """The best vertex that so many pivots reach, or None if a basis on the way is singular."""
    matrix, cap = programme.matrix, programme.cap
    count, width = matrix.shape
    nudges = 1 + NUDGE * np.random.default_rng(0).random(count + width)
    targets, prices = nudges[:count], programme.prices * nudges[count:]
    points, columns = start.points.tolist(), start.columns.tolist()
    for pivots in range(most_pivots + 1):
        checkpoint()
        held, used = np.array(points), np.array(columns)
        block = matrix[:, used]
        factors = lapack.dgetrf(block[held])[:2]
        if not np.abs(factors[0].diagonal()).min() > 1e-14:
            return None
        weights = lapack.dgetrs(*factors, targets[held])[0]
        excess = block @ weights - targets
        excess[held] = 0
        alpha = np.where(excess < 0, cap, 0.0)
        free = alpha[held] = lapack.dgetrs(*factors, np.copysign(prices[used], weights) - alpha @ block, trans=1)[0]

        # How fast the objective falls if a point leaves the margin, or a weight leaves 0.
        total, pulls = np.abs(alpha).sum(), alpha @ matrix
        point_gains = np.maximum(-free, free - cap)
        column_gains = np.abs(pulls) - prices * (1 + 1e-12)
        column_gains[used] = 0
        place, column = int(point_gains.argmax()), int(column_gains.argmax())
        gain = max(point_gains[place], column_gains[column])
        if gain <= 8 * EPS * total or pivots == most_pivots:
            break
        releasing = point_gains[place] > column_gains[column]
        if releasing:
            push = np.zeros(len(held))
            push[place] = -np.sign(free[place])
            direction = lapack.dgetrs(*factors, push)[0]
            drift = block @ direction
        else:
            entering = matrix[:, column] * np.sign(pulls[column])
            direction = lapack.dgetrs(*factors, -entering[held])[0]
            drift = block @ direction + entering
        drift[held] = 0
        stop = _stop(
            np.concatenate([excess, weights[1:]]),
            np.concatenate([drift, direction[1:]]),
            np.concatenate([np.full(count, cap), 2 * prices[used[1:]]]),
            gain,
        )
        if stop is None:
            break
        if releasing:
            del points[place]
        else:
            columns.append(column)
        if stop < count:
            points.append(stop)
        else:
            del columns[stop - count + 1]
    return _vertex(programme, VertexBasis(held, used), np.sign(weights), excess < 0)


def _stop(values: Floats, speeds: Floats, kinks: Floats, gain: float) -> int | None:
    """Along an edge each value that crosses 0 takes kink × speed from the gain. Which one uses it up?"""
    sizes = np.abs(speeds)
    crossing = ((values * speeds < 0) & (sizes > 1e-13 * sizes.max())).nonzero()[0]
    if not len(crossing):
        return None
    order = crossing[np.argsort(-values[crossing] / speeds[crossing])]
    spent = np.cumsum(kinks[order] * sizes[order])
    return int(order[min(int(spent.searchsorted(gain * (1 - 1e-12))), len(order) - 1)])


def _vertex(programme: LinearProgramme, basis: VertexBasis, directions: Floats, inside: Bools) -> Vertex:
    matrix, cap, held, used = programme.matrix, programme.cap, basis.points, basis.columns
    block, signs = matrix[:, used], matrix[:, 0]
    factors = lapack.dgetrf(block[held])[:2]
    # Measured from a bias that suits one of the points, w comes out as exactly 0 when they are all of one class.
    found = lapack.dgetrs(*factors, 1 - signs[held] * signs[held[0]])[0]
    found[0] = 0
    found[np.abs(found) <= 1e-12 * np.abs(found).max()] = 0
    # Given w, every bias between these two kinks of the loss is as good. They differ only if no α is free.
    positives = np.count_nonzero(signs > 0)
    found[0] = np.sort(signs * (1 - block @ found))[positives - 1 : positives + 1].mean()
    weights = np.zeros(matrix.shape[1])
    weights[used] = found

    alpha = np.where(inside, cap, 0.0)
    free = lapack.dgetrs(*factors, programme.prices[used] * directions - alpha @ block, trans=1)[0]
    noise = 16 * EPS * (alpha.sum() + np.abs(free).sum())
    alpha[held] = np.where(free <= noise, 0.0, np.where(free >= cap - noise, cap, free))
    rounding = 16 * EPS * float(np.abs(found).sum())
    resolution = min(rounding + 1e-12, TOLERANCE)
    return Vertex(basis, weights, alpha, resolution, rounding <= TOLERANCE and is_optimal(programme, weights, alpha))


def is_optimal(programme: LinearProgramme, weights: Floats, alpha: Floats) -> bool:
    """Dual feasibility, complementary slackness and the gap. With ξ = max(0, 1 − y·f), any w is primal feasible."""
    matrix, prices, cap = programme.matrix, programme.prices, programme.cap
    excess, dual = matrix @ weights - 1, float(alpha.sum())
    feasible = (np.abs(alpha @ matrix) <= prices * (1 + TOLERANCE) + TOLERANCE**2 * dual).all()
    breach = max(excess[alpha > 0].max(initial=0), -excess[alpha < cap].min(initial=0))
    # As in the SVM's certificate, a far-off cap must not multiply the last bit of y·f into a gap.
    primal = prices @ np.abs(weights) + min(cap, 2 * alpha.max()) * np.maximum(-excess, 0).sum()
    in_box = alpha.min() >= 0 and alpha.max() <= cap
    return bool(feasible and in_box and breach <= TOLERANCE and abs(primal - dual) <= TOLERANCE * dual)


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
    distance, pressure = view(answer["s"]).reshape(2, -1), view(answer["z"]).reshape(2, -1)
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
        view(y)[:] = alpha * (limited if trans == "N" else gathered)(view(x)) + beta * view(y)

    def factor(scaling: dict[str, Any]) -> Callable[[Any, Any, Any], None]:
        checkpoint()
        scale = view(scaling["di"]).copy()
        stiffness = (scale**2).reshape(2, -1).sum(axis=0)
        rows = (features * np.sqrt(stiffness[count:])).T
        hessian = LowRank(rows, centred=False) if 2 * len(rows) < count else Dense(rows.T @ rows)
        inverse = hessian.inverse(stiffness[:count])
        along = inverse(signs)

        def solve(x: Any, y: Any, z: Any) -> None:
            step = inverse(view(x) + gathered(view(z) * scale**2))
            y[0] = float((signs @ step - y[0]) / (signs @ along))
            view(x)[:] = step - y[0] * along
            view(z)[:] = (limited(view(x)) - view(z)) * scale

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
