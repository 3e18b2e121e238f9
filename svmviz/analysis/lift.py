"""The points in feature space: in three dimensions, and as a table of their features."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.functions import FeatureFunction
from svmviz.learning.kernels.features import Features
from svmviz.learning.kernels.mercer import centred, evenly_spaced, rounding_of
from svmviz.learning.model import Model
from svmviz.learning.sample import Sample

MAX_LIFTED = 2000
MAX_COMPONENT_POINTS = 300
MESH_LINES, MESH_STEPS = 7, 41
# The rotation from (x₁², √2x₁x₂, x₂²) to (x₁² − x₂², 2x₁x₂, x₁² + x₂²)/√2. It keeps every dot product.
SECOND_MAP = np.array([(1, 0, -1), (0, 2**0.5, 0), (1, 0, 1)]) / 2**0.5
NOISE = 1e-14  # a sum that is this share of its terms is 0 by hand, and must not show as 1e-17


class LiftAxes(Enum):
    FEATURES = auto()  # all the features, which are at most three
    ALL_SQUARES = auto()  # x₁², √2x₁x₂ and x₂², which are all the features
    SECOND_MAP = auto()  # all the features of the other map
    SQUARES = auto()  # x₁², √2x₁x₂ and x₂², which are 3 of 5
    KEEPING_W = auto()  # two principal components and w, of 5 features
    COMPONENTS = auto()  # of kernel PCA
    INDEFINITE = auto()  # the same, though no feature space exists


@dataclass(frozen=True, eq=False)
class Lift:
    indices: Ints  # the points shown
    coordinates: Floats  # shape (len(indices), 3)
    surface: Floats  # shape (lines, MESH_STEPS, 3): a mesh on the input plane, lifted in the same way
    axes: LiftAxes
    plane: Floats | None = None  # f = coordinates · plane[:3] + plane[3]
    dimensions: int = 3  # that the points span
    variance: float = 1.0  # the share of it that the three axes keep
    names: tuple[str, ...] = ()  # of the features, where those are the axes


def has_second_map(sample: Sample) -> bool:
    return sample.kernel.power_form == (2, 0) and sample.points.shape[1] == 2


def lift_of(sample: Sample, model: Model | None, second_map: bool = False) -> Lift:
    if model and model.flat:
        model = None
    if (form := sample.kernel.power_form) and form[0] == 2 and sample.points.shape[1] == 2:
        return _quadratic(sample, model, second_map)
    features = sample.kernel.feature_map(sample.points.shape[1])
    if features and not features.linear and np.count_nonzero(features.factors) <= 3:
        return _whole(sample, model, features)
    return _components(sample, model)


def _whole(sample: Sample, model: Model | None, features: Features) -> Lift:
    indices, zero, names = (
        evenly_spaced(len(sample.signs), MAX_LIFTED),
        np.zeros(sample.points.shape[1]),
        features.names,
    )
    padding = np.eye(len(names), 3)
    coordinates, plane = features(sample.scaled[indices], zero) @ padding, None
    if model and isinstance(model.function, FeatureFunction):
        plane = _plane(coordinates, model.function.weights @ padding, model.decision[indices])
    surface = (features(_mesh(sample, polar=False), zero) @ padding).reshape(-1, MESH_STEPS, 3)
    return Lift(indices, coordinates, surface, LiftAxes.FEATURES, plane, len(names), names=tuple(names))


def _plane(coordinates: Floats, normal: Floats, decision: Floats) -> Floats:
    return np.append(normal, np.mean(decision - coordinates @ normal))


def _mesh(sample: Sample, polar: bool) -> Floats:
    """Lines on the input plane around the points, with shape (lines × MESH_STEPS, 2), or along the input line."""
    points = sample.scaled
    if points.shape[1] == 1:
        ends = np.linspace(points.min() - np.ptp(points) / 10, points.max() + np.ptp(points) / 10, MESH_LINES)
        return np.linspace(ends[:-1], ends[1:], MESH_STEPS, axis=1).reshape(-1, 1)
    if points.shape[1] != 2:
        return points[:0]
    few, many = np.linspace(0, 1, MESH_LINES), np.linspace(0, 1, MESH_STEPS)
    one_way = np.stack(np.broadcast_arrays(few[:, None], many), axis=-1)
    shares = np.concatenate([one_way, one_way[..., ::-1]]).reshape(-1, 2)
    if not polar:
        return np.asarray(points.min(axis=0) + shares * np.ptp(points, axis=0))
    # Squares lift x and −x to one place, so half a disc makes the whole cone.
    radii, angles = shares[:, 0] * np.linalg.norm(points, axis=1).max(), shares[:, 1] * np.pi
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _quadratic(sample: Sample, model: Model | None, second_map: bool) -> Lift:
    indices, feature_map = evenly_spaced(len(sample.signs), MAX_LIFTED), sample.kernel.feature_map(2)
    assert feature_map is not None
    origin = sample.scaled.mean(axis=0)
    features = feature_map(sample.scaled[indices], origin)
    mean = features.mean(axis=0)
    features -= mean
    weights = model.function.weights if model and isinstance(model.function, FeatureFunction) else None

    def seen_along(directions: Floats, axes: LiftAxes) -> Lift:
        """The directions are orthonormal columns."""
        coordinates = features @ directions
        surface = (feature_map(_mesh(sample, polar=axes != LiftAxes.KEEPING_W), origin) - mean) @ directions
        plane = None
        if model and weights is not None:
            plane = _plane(coordinates, weights @ directions, model.decision[indices])
        return Lift(indices, coordinates, surface.reshape(-1, MESH_STEPS, 3), axes, plane)

    if has_second_map(sample) and second_map:
        return seen_along(SECOND_MAP.T, LiftAxes.SECOND_MAP)
    if has_second_map(sample):
        return seen_along(np.eye(3), LiftAxes.ALL_SQUARES)
    unfelt = 1e-9 * np.abs(model.decision[indices]).max() if model else 0.0
    if weights is None or np.abs(features[:, :-3] @ weights[:-3]).max() <= unfelt:
        return seen_along(np.eye(5)[:, -3:], LiftAxes.SQUARES)
    # f needs the features that would be left out. With w as an axis, the plane is still the true one.
    normal = weights / np.linalg.norm(weights)
    others = np.linalg.svd(normal[None])[2][1:].T
    across = features @ others
    components = with_fixed_signs(others @ np.linalg.eigh(across.T @ across)[1][:, :-3:-1])
    return seen_along(np.column_stack([components, normal]), LiftAxes.KEEPING_W)


def _components(sample: Sample, model: Model | None) -> Lift:
    """Kernel PCA: the directions in feature space along which the points vary most."""
    indices = evenly_spaced(len(sample.signs), MAX_COMPONENT_POINTS)
    points = sample.scaled[indices]
    mesh = _mesh(sample, polar=False) if sample.kernel.has_coordinates else points[:0]
    if feature_map := sample.kernel.feature_map(points.shape[1]):
        features = feature_map(points, points.mean(axis=0))
        matrix, on_mesh = features @ features.T, feature_map(mesh, points.mean(axis=0)) @ features.T
    else:
        matrix = sample.kernel(points, points)
        on_mesh = sample.kernel(mesh, points) if len(mesh) else matrix[:0]
    values, vectors = np.linalg.eigh(centred(matrix))
    values, vectors = np.where(np.abs(values) > rounding_of(matrix), values, 0.0)[::-1], vectors[:, ::-1]
    dimensions = int(np.count_nonzero(values > 0))
    used = min(dimensions, 3)
    coordinates, surface = np.zeros((len(indices), 3)), np.zeros((len(mesh), 3))
    leading, lengths = with_fixed_signs(vectors[:, :used]), np.sqrt(values[:used])
    coordinates[:, :used] = leading * lengths
    surface[:, :used] = (on_mesh - matrix.mean(axis=0)) @ (leading - leading.mean(axis=0)) / lengths
    lines = surface.reshape(-1, MESH_STEPS, 3)
    if values[-1] < 0:
        return Lift(indices, coordinates, lines, LiftAxes.INDEFINITE, None, dimensions)
    plane = None
    if model and 0 < dimensions <= 3:
        decision = model.decision[indices]
        plane = _plane(coordinates, np.linalg.lstsq(coordinates, decision, rcond=None)[0].astype(float), decision)
    variance = float(values[:3].sum() / (values.sum() or 1))
    return Lift(indices, coordinates, lines, LiftAxes.COMPONENTS, plane, dimensions, variance)


def with_fixed_signs(vectors: Floats) -> Floats:
    """An eigenvector's sign is arbitrary. Fixing it keeps the picture from flipping during a drag."""
    return vectors * np.where(np.sqrt(np.arange(len(vectors)) + 1) @ vectors < 0, -1, 1)


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Φ(x) written out, so that k(x, z) = Φ(x)·Φ(z) can be checked by hand. The first of the points is z."""

    monomials: Features
    constant: float  # the feature that is the same for every point; if it is not 0, it is the first
    second_map: bool
    points: Floats  # in the units the model sees
    features: Floats  # a row for each point
    products: Floats  # Φ(x)·Φ(z)
    kernel_values: Floats  # k(x, z), from the kernel's own formula


def feature_table(sample: Sample, indices: Ints, second_map: bool) -> FeatureTable | None:
    """None if the kernel has no short explicit map."""
    points, origin = sample.scaled[indices], np.zeros(sample.points.shape[1])
    if (monomials := sample.kernel.feature_map(len(origin))) is None:
        return None
    features, constant = monomials(points, origin), monomials.constant
    if second_map := second_map and has_second_map(sample):
        features = _cleaned(features @ SECOND_MAP.T, np.abs(features) @ np.abs(SECOND_MAP.T))
    if constant:
        features = np.column_stack([np.full(len(points), constant), features])
    sizes = np.abs(features) @ np.abs(features[0])
    products, values = _cleaned(features @ features[0], sizes), _cleaned(sample.kernel(points, points[:1])[:, 0], sizes)
    return FeatureTable(monomials, constant, second_map, points, features, products, values)


def _cleaned(sums: Floats, sizes: Floats) -> Floats:
    return np.where(np.abs(sums) > NOISE * sizes, sums, 0.0)
