"""The points in feature space, in three dimensions."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.functions import FeatureFunction
from svmviz.learning.kernels import Polynomial
from svmviz.learning.kernels.mercer import centred, evenly_spaced, rounding_of
from svmviz.learning.model import Model
from svmviz.learning.sample import Sample

MAX_LIFTED = 2000
MAX_COMPONENT_POINTS = 300


class Axes(Enum):
    ALL_SQUARES = auto()  # x₁², √2x₁x₂ and x₂², which are all the features
    SQUARES = auto()  # the same, which are 3 of 5
    KEEPING_W = auto()  # two principal components and w, of 5 features
    COMPONENTS = auto()  # of kernel PCA
    INDEFINITE = auto()  # the same, though no feature space exists


@dataclass(frozen=True, eq=False)
class Lift:
    indices: Ints  # the points shown
    coordinates: Floats  # shape (len(indices), 3), about their mean
    axes: Axes
    plane: Floats | None = None  # f = coordinates · plane[:3] + plane[3]
    dimensions: int = 3  # that the points span
    variance: float = 1.0  # the share of it that the three axes keep


def lift_of(sample: Sample, model: Model | None) -> Lift:
    if model and model.flat:
        model = None
    if isinstance(sample.kernel, Polynomial) and sample.kernel.degree == 2 and sample.points.shape[1] == 2:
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
    squares, axes = features[:, -3:], Axes.ALL_SQUARES if whole else Axes.SQUARES
    if model is None or not isinstance(model.function, FeatureFunction):
        return Lift(indices, squares, axes)
    weights, decision = model.function.weights, model.decision[indices]
    if np.abs(features[:, :-3] @ weights[:-3]).max() <= 1e-9 * np.abs(decision).max():
        return Lift(indices, squares, axes, _plane(squares, weights[-3:], decision))
    # f needs the features that would be left out. With w as an axis, the plane is still the true one.
    length = np.linalg.norm(weights)
    along = features @ weights / length
    across = features - np.outer(along, weights / length)
    coordinates = np.column_stack([across @ steadied(np.linalg.eigh(across.T @ across)[1][:, :-3:-1]), along])
    plane = _plane(coordinates, np.array([0, 0, length]), decision)
    return Lift(indices, coordinates, Axes.KEEPING_W, plane)


def _components(sample: Sample, model: Model | None) -> Lift:
    """Kernel PCA: the directions in feature space along which the points vary most."""
    indices = evenly_spaced(len(sample.signs), MAX_COMPONENT_POINTS)
    points = sample.scaled[indices]
    if feature_map := sample.kernel.feature_map(points.shape[1]):
        features = feature_map(points, points.mean(axis=0))
        matrix = features @ features.T
    else:
        matrix = sample.kernel(points, points)
    values, vectors = np.linalg.eigh(centred(matrix))
    values, vectors = np.where(np.abs(values) > rounding_of(matrix), values, 0.0)[::-1], vectors[:, ::-1]
    dimensions = int(np.count_nonzero(values > 0))
    used = min(dimensions, 3)
    coordinates = np.zeros((len(indices), 3))
    coordinates[:, :used] = steadied(vectors[:, :used]) * np.sqrt(values[:used])
    if values[-1] < 0:
        return Lift(indices, coordinates, Axes.INDEFINITE, None, dimensions)
    plane = None
    if model and 0 < dimensions <= 3:
        decision = model.decision[indices]
        plane = _plane(coordinates, np.linalg.lstsq(coordinates, decision, rcond=None)[0].astype(float), decision)
    return Lift(indices, coordinates, Axes.COMPONENTS, plane, dimensions, float(values[:3].sum() / (values.sum() or 1)))


def steadied(vectors: Floats) -> Floats:
    """An eigenvector's sign is arbitrary. Fixing it keeps the picture from flipping during a drag."""
    return vectors * np.where(np.sqrt(np.arange(len(vectors)) + 1) @ vectors < 0, -1, 1)
