"""The 1-norm SVM's linear programme, and its exact finish.

    minimise  Σ priceⱼ|wⱼ| + cap·Σ max(0, 1 − (Aw)ᵢ)
    dual:     maximise Σα  subject to  0 ≤ α ≤ cap  and  |Aᵀα| ≤ price

Row i of A is yᵢ times point i's features. Column 0 is the bias, whose price is 0.
A basis is some points held on the margin and as many weights allowed to differ from 0. Every w is feasible,
so the simplex method can go on from any basis, however the points or the prices have changed.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import EPS, Bools, Floats, Ints
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.problem import TOLERANCE

# While pivoting, margins and prices are raised by fixed, unequal amounts up to this. Without ties the method cannot
# cycle, and ends at the same vertex from every start. The answer is then worked out from the true numbers.
NUDGE = 1e-8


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
