"""The margin view: every point at its true f, whatever the kernel and however many columns there are."""

from collections.abc import Callable

import numpy as np

from svmviz.analysis.lift import with_fixed_signs
from svmviz.analysis.surface import Grid, Surface, in_tube, traced
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.functions import kernel_sum
from svmviz.learning.kernels.mercer import centred, evenly_spaced, rounding_of
from svmviz.learning.model import REST, Model

LANDMARKS = 200
LANE = 0.38  # half the height of a class's lane


def margin_places(model: Model, points: Floats, targets: Floats) -> Floats:
    """Across is f, and up the direction in feature space, at right angles to w, along which the points vary most.

    With a target, across is that and up is f. With several functions, each class has a lane, and across is the
    least y·f among a point's two-class problems or tags, or else its class's lead over the next.
    """
    with np.errstate(all="ignore"):
        if model.has(Capability.TARGET):
            places = np.column_stack([targets, model.decide(points)])
        elif not model.has(Capability.ONE_FUNCTION):
            lanes = model.task.lanes(targets)
            lanes = lanes + LANE * _within_each_class(_component(model, points, None), lanes)
            places = np.column_stack([_least_margins(model, points, targets), lanes])
        else:
            decision = model.decide(points)
            places = np.column_stack([decision, _component(model, points, decision if model.norm else None)])
    return np.where(np.isfinite(places), places, np.nan)


def margin_surface(model: Model, grid: Grid, margin: float) -> Surface:
    if model.has(Capability.TARGET):
        return in_tube(grid, grid.xs, margin)
    values = np.tile(grid.xs, (grid.rows, 1))
    if not model.has(Capability.ONE_FUNCTION):
        lines = [np.array([(level, grid.bottom), (level, grid.top)]) for level in (0, -margin, margin)]
        return Surface(grid, np.zeros_like(values), lines[:1], lines[1:] if margin else [])
    return traced(model, grid, values, margin)


def _least_margins(model: Model, points: Floats, labels: Floats) -> Floats:
    if model.has(Capability.TAGS) or not model.members:
        return model.task.leads(model, labels, model.decide(points))
    least = np.full(len(points), np.inf)
    for member in model.members:
        positive, negative = member.sides
        own = np.flatnonzero((labels == positive) | (labels == negative) | (negative == REST))
        margins = np.where(labels[own] == positive, 1, -1) * member.model.decide(points[own])
        least[own] = np.minimum(least[own], margins)
    return least


def _within_each_class(heights: Floats, labels: Floats) -> Floats:
    """From −1 to 1 by rank, so that one far point does not press the rest into a line."""
    spread = np.zeros(len(heights))
    for label in np.unique(labels):
        ranks = np.unique(heights[labels == label], return_inverse=True)[1]
        spread[labels == label] = (2 * ranks - ranks.max()) / max(ranks.max(), 1)
    return spread


def _component(model: Model, points: Floats, decision: Floats | None) -> Floats:
    """The leading component of kernel PCA on landmarks. With f at the points, w's direction is taken out first."""
    sample = model.sample
    chosen = evenly_spaced(len(sample.targets), LANDMARKS)
    matrix, project = _products(model, sample.scaled[chosen])
    rounding = rounding_of(matrix)
    along = np.zeros(len(chosen)) if decision is None else model.decision[chosen] / model.norm
    along -= along.mean()
    values, vectors = np.linalg.eigh(centred(matrix) - np.outer(along, along))
    if not values[-1] > rounding + 1e-9 * along @ along:
        return np.zeros(len(points))
    weights = with_fixed_signs(vectors[:, -1:])[:, 0] / np.sqrt(values[-1])  # they sum to 0, so no offset of Φ matters
    heights = project(sample.scaler(points), weights) - weights @ matrix.mean(axis=0)
    if decision is not None:
        heights -= (decision - model.decision[chosen].mean()) / model.norm * (weights @ along)
    return heights


def _products(model: Model, landmarks: Floats) -> tuple[Floats, Callable[[Floats, Floats], Floats]]:
    """The landmarks' K, and a way to sum k against them. Explicit features keep the digits of raw units."""
    kernel, origin = model.sample.kernel, landmarks.mean(axis=0)
    if feature_map := kernel.feature_map(len(origin)):
        features = feature_map(landmarks, origin)
        return features @ features.T, lambda points, weights: feature_map(points, origin) @ (weights @ features)
    return kernel(landmarks, landmarks), lambda points, weights: kernel_sum(kernel, points, landmarks, weights)
