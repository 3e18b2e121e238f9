"""Support vector clustering (Ben-Hur et al., 2001): two points are joined if f ≥ 0 along the segment between them."""

import numpy as np

from svmviz.learning.arrays import Floats, Ints, frozen
from svmviz.learning.model import Model
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample

MAX_CLUSTERED = 1000
OUTLIER = -1
# f is looked at in 64ths of a segment. The middle comes first, because most that leave the region are outside it there.
ROUNDS = [np.arange(1, pieces, 2) / pieces for pieces in (2, 4, 8, 16, 32, 64)]
MOST_AT_ONCE = 4000


def can_cluster(sample: Sample) -> bool:
    """Objects with no coordinates have no segment between them."""
    return len(sample.targets) <= MAX_CLUSTERED and sample.kernel.has_coordinates


def clusters_of(model: Model) -> Ints | None:
    """Each point's cluster, from 0 in the order of their first points, or OUTLIER. None unless `can_cluster`."""
    if not can_cluster(model.sample):
        return None
    clusters, inside = np.full(len(model.decision), OUTLIER), ~model.wrong
    clusters[inside] = np.unique(_leaders(model, model.sample.scaled[inside]), return_inverse=True)[1]
    return frozen(clusters)


def _leaders(model: Model, points: Floats) -> Ints:
    """The first point of each one's cluster. Short segments come first, and make most of the long ones needless."""
    leaders, pairs = np.arange(len(points)), np.column_stack(np.triu_indices(len(points), 1))
    squares = sum((column[pairs[:, 0]] - column[pairs[:, 1]]) ** 2 for column in points.T)
    pairs, batch = pairs[np.argsort(squares)], len(points) // 2 + 1
    while len(pairs):
        checkpoint()
        joined = _joined(model, points, pairs[:batch])
        for ends in joined:
            first, second = sorted(leaders[ends].tolist())
            leaders[leaders == second] = first
        pairs = pairs[batch:]
        if len(joined):
            pairs = pairs[leaders[pairs[:, 0]] != leaders[pairs[:, 1]]]
        if 10 * len(joined) < batch:
            batch = min(2 * batch, MOST_AT_ONCE)
    return leaders


def _joined(model: Model, points: Floats, pairs: Ints) -> Ints:
    for shares in ROUNDS:
        starts, ends = points[pairs.T]
        places = starts + shares[:, None, None] * (ends - starts)
        values = model.function(places.reshape(-1, points.shape[1])).reshape(len(shares), -1)
        pairs = pairs[(values >= -model.resolution).all(axis=0)]
        if not len(pairs):
            break
    return pairs
