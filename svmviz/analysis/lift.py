"""The points in feature space, in three dimensions."""

from dataclasses import dataclass

import numpy as np

from svmviz.analysis.words import counted, percent
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.functions import FeatureFunction
from svmviz.learning.kernels import Polynomial
from svmviz.learning.mercer import centred, evenly_spaced, rounding_of
from svmviz.learning.model import Model, Sample

MAX_LIFTED = 2000
MAX_COMPONENT_POINTS = 300


@dataclass(frozen=True, eq=False)
class Lift:
    indices: Ints  # the points shown
    coordinates: Floats  # shape (len(indices), 3), about their mean
    names: tuple[str, ...]
    caption: str
    plane: Floats | None = None  # f = coordinates · plane[:3] + plane[3]


def lift_of(sample: Sample, model: Model | None) -> Lift:
    if model and model.flat:
        model = None
    if isinstance(sample.kernel, Polynomial) and sample.kernel.degree == 2:
        return _quadratic(sample, model)
    return _components(sample, model)


def _plane(coordinates: Floats, normal: Floats, decision: Floats) -> Floats:
    return np.append(normal, np.mean(decision - coordinates @ normal))


def _quadratic(sample: Sample, model: Model | None) -> Lift:
    indices, feature_map = evenly_spaced(len(sample.signs), MAX_LIFTED), sample.kernel.feature_map(2)
    assert feature_map is not None
    features = feature_map(sample.scaled[indices], sample.scaled.mean(axis=0))
    features -= features.mean(axis=0)
    whole = features.shape[1] == 3
    squares, names = features[:, -3:], ("x₁²", "√2x₁x₂", "x₂²")
    caption = "The whole feature space of (x·z)²" if whole else "Only a projection: 3 of the 5 features that vary"
    if model is None or not isinstance(model.function, FeatureFunction):
        return Lift(indices, squares, names, caption)
    weights, decision = model.function.weights, model.decision[indices]
    if np.abs(features[:, :-3] @ weights[:-3]).max() <= 1e-9 * np.abs(decision).max():
        return Lift(indices, squares, names, caption, _plane(squares, weights[-3:], decision))
    # f needs the features that would be left out. With w as an axis, the plane is still the true one.
    length = np.linalg.norm(weights)
    along = features @ weights / length
    across = features - np.outer(along, weights / length)
    coordinates = np.column_stack([across @ _steadied(np.linalg.eigh(across.T @ across)[1][:, :-3:-1]), along])
    plane = _plane(coordinates, np.array([0, 0, length]), decision)
    return Lift(indices, coordinates, ("PC1", "PC2", "w"), "Only a projection of 5 dimensions, which keeps w", plane)


def _components(sample: Sample, model: Model | None) -> Lift:
    """Kernel PCA: the directions in feature space along which the points vary most."""
    indices = evenly_spaced(len(sample.signs), MAX_COMPONENT_POINTS)
    points = sample.scaled[indices]
    if feature_map := sample.kernel.feature_map(2):
        features = feature_map(points, points.mean(axis=0))
        matrix = features @ features.T
    else:
        matrix = sample.kernel(points, points)
    values, vectors = np.linalg.eigh(centred(matrix))
    values, vectors = np.where(np.abs(values) > rounding_of(matrix), values, 0.0)[::-1], vectors[:, ::-1]
    dimensions = int(np.count_nonzero(values > 0))
    used = min(dimensions, 3)
    coordinates = np.zeros((len(indices), 3))
    coordinates[:, :used] = _steadied(vectors[:, :used]) * np.sqrt(values[:used])
    plane = None
    if values[-1] < 0:
        caption = "Only a projection: Mercer fails, so there is no true feature space"
    elif dimensions > 3:
        caption = f"Only a projection: kernel PCA keeps {percent(values[:3].sum() / values.sum())} of the variance"
    else:
        caption = f"Kernel PCA, exact: these points span {counted(dimensions, 'dimension')}"
        if model and used:
            decision = model.decision[indices]
            plane = _plane(coordinates, np.linalg.lstsq(coordinates, decision, rcond=None)[0].astype(float), decision)
    return Lift(indices, coordinates, ("PC1", "PC2", "PC3")[:used], caption, plane)


def _steadied(vectors: Floats) -> Floats:
    """An eigenvector's sign is arbitrary. Fixing it keeps the picture from flipping during a drag."""
    return vectors * np.where(np.sqrt(np.arange(len(vectors)) + 1) @ vectors < 0, -1, 1)
