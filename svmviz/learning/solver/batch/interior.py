"""Mehrotra's interior-point method on a batch, for where K's low rank makes SMO crawl."""

import numpy as np

from svmviz.learning.arrays import Bools, Floats, clipped
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.batch.problem import Batch

MAX_STEPS = 40
# The mean of distance × pressure at which the bounds that hold can be told from those that do not.
NEAR = 1e-6
SHORT_OF_THE_WALL = 0.99
MANY_FREE, FAINT = 20, 1e-10


def approximate(batch: Batch, given: Floats) -> Floats:
    """Near-optimal coefficients, with those that press against a bound put on it.

    The box must be finite. The `given` features have shape (problems, variables, any)."""
    present, unit = batch.lower < batch.upper, (batch.upper - batch.lower).max(axis=1, keepdims=True)
    # In x = c/unit. Padding gets a box of its own and no features, so it touches nothing.
    lower, upper = np.where(present, batch.lower / unit, -1), np.where(present, batch.upper / unit, 1)
    width = given.shape[2]
    design = np.empty((len(given), width + batch.groups.shape[1], given.shape[1]))
    np.multiply(given.mT, (present * np.sqrt(unit))[:, None], out=design[:, :width])
    design[:, width:] = batch.groups
    penalised = (np.arange(design.shape[1]) < width).astype(float)
    totals, target = np.pad(batch.totals / unit, ((0, 0), (width, 0))), batch.target
    # The distances from the lower and the upper bounds, the pressures on them, and w with the biases.
    distance, pressure = np.array([upper - lower] * 2) / 2, np.ones((2, *lower.shape))
    weights, going = np.zeros(totals.shape), np.arange(len(lower))
    distances, pressures = distance.copy(), pressure.copy()
    floor = lower
    for _ in range(MAX_STEPS):
        checkpoint()
        ratio = pressure / distance
        ease = 1 / (ratio[0] + ratio[1])
        eased = design * np.sqrt(ease)[:, None]
        normal = eased @ eased.mT + np.diag(penalised)
        downhill = target - (weights[:, None] @ design)[:, 0]
        lack = penalised * weights + totals - (design @ (floor + distance[0])[..., None])[..., 0]
        mean, wanted = np.vecdot(distance, pressure).sum(axis=0) / (2 * lower.shape[1]), np.zeros((2, 1, 1))
        try:
            for corrects in (False, True):
                pull = downhill + wanted[0] - wanted[1]
                turn = np.linalg.solve(normal, design @ (ease * pull)[..., None] - lack[..., None])
                step = ease * (pull - (turn.mT @ design)[:, 0])
                moves = np.array([step, -step])
                rises = wanted - pressure - ratio * moves
                length = -1 / np.minimum(np.minimum(moves / distance, rises / pressure).min(axis=(0, 2)), -1e-9)
                length = np.minimum(SHORT_OF_THE_WALL * length, 1)[:, None]
                if not corrects:
                    then = np.vecdot(distance + length * moves, pressure + length * rises).sum(axis=0)
                    aim = mean * (then / (2 * lower.shape[1] * mean)) ** 3
                    wanted = (aim[:, None] - moves * rises) / distance
        except np.linalg.LinAlgError:
            break
        distance, pressure = distance + length * moves, pressure + length * rises
        weights = weights + length * turn[..., 0]
        distances[:, going], pressures[:, going] = distance, pressure
        stays = mean * (1 - length[:, 0]) > NEAR * _size(distance, present[going]) / lower.shape[1] ** 0.5
        if not stays.any():
            break
        if 4 * np.count_nonzero(stays) <= 3 * len(stays):
            distance, pressure = distance[:, stays], pressure[:, stays]
            going, design, totals, target, floor, weights = (
                each[stays] for each in (going, design, totals, target, floor, weights)
            )
    pressed = distances < pressures * _size(distances, present)[:, None]
    inside = (lower + distances[0]) * unit * present
    coefficients = np.where(pressed[0], batch.lower, np.where(pressed[1], batch.upper, inside))
    is_free = present & ~pressed.any(axis=0)
    for row in np.flatnonzero(is_free.sum(axis=1) > 2 * width + MANY_FREE).tolist():
        coefficients[row] = _onto_margin(batch.only(np.array([row])), given[row], coefficients[row], is_free[row])
    return coefficients


def _onto_margin(one: Batch, features: Floats, coefficients: Floats, is_free: Bools) -> Floats:
    """The shortest Newton step, where far more variables are free than there are features, as when w = 0."""
    design = np.column_stack([features, one.groups[0].T])[is_free]
    penalised = np.arange(design.shape[1]) < features.shape[1]
    normal, shift = design.T @ design, FAINT * float(one.largest[0])
    for _ in range(2):
        residuals = (one.target[0] - features @ (coefficients @ features))[is_free]
        lack = np.append(np.zeros(features.shape[1]), one.excess(coefficients[None]))
        turn = np.linalg.lstsq(normal + shift * np.diag(penalised), residuals @ design + shift * lack)[0]
        coefficients[is_free] += design @ np.linalg.lstsq(normal, penalised * turn - lack)[0]
    return clipped(coefficients, one.lower[0], one.upper[0])


def _size(distance: Floats, present: Bools) -> Floats:
    """How far the freest variable is from its bounds, which is far below 1 if the classes are separable."""
    return np.asarray(np.maximum((np.minimum(distance[0], distance[1]) * present).max(axis=1), 1e-4))
