"""Classic classifiers to set beside the SVM. Each takes a sample that holds both classes."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import EPS, Floats, frozen, without_noise
from svmviz.learning.functions import FeatureFunction, Function
from svmviz.learning.kernels import Gaussian, Kernel, Linear
from svmviz.learning.kernels.features import Monomials
from svmviz.learning.lattice import Lattice
from svmviz.learning.model import Predictor
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.scaling import scaler_for

# In units of each axis's variance. A direction in which neither class spreads then outweighs all others.
LEAST_VARIANCE = 1e-12
NEWTON_STEPS = 30
MAX_NEIGHBOURS = 1000
QUERY_BLOCK = 128


@dataclass(frozen=True, eq=False)
class Rival:
    models: tuple[Predictor, ...]
    diverged: bool = False  # its weights grow without end, so it was stopped
    sampled: int = 0  # if it uses only so many of the points


def _model(sample: Sample, function: Function, norm: float, resolution: float) -> Predictor:
    decision = frozen(without_noise(function(sample.scaled), resolution))
    return Predictor(sample, function, decision, norm, resolution)


def _standardised(sample: Sample) -> Floats:
    return scaler_for(sample.scaled, "standard")(sample.scaled)


def _line(sample: Sample, weights: Floats, level: float) -> Predictor:
    """The model whose f is weights·z + level at the standardised point z."""
    scaler = scaler_for(sample.scaled, "standard")
    weights = without_noise(weights, 1e-12)
    axes = Monomials(tuple((axis,) for axis in range(len(weights))), np.ones(len(weights)))
    function = FeatureFunction(axes, scaler.shift, weights / scaler.unit, level)
    resolution = 64 * EPS * (float(np.abs(weights).sum()) + 1)
    return _model(sample, function, float(np.linalg.norm(function.weights)), resolution)


def _discriminant(sample: Sample, prior_log_odds: float) -> Predictor:
    points, positive = _standardised(sample), sample.signs > 0
    above, below = points[positive].mean(axis=0), points[~positive].mean(axis=0)
    residuals = points - np.where(positive[:, None], above, below)
    variances, directions = np.linalg.eigh(residuals.T @ residuals / len(points))
    apart = without_noise((above - below) @ directions, 1e-12)
    weights = directions @ (apart / np.maximum(variances, LEAST_VARIANCE))
    return _line(sample, weights, prior_log_odds - float(weights @ (above + below)) / 2)


def fisher(sample: Sample) -> Rival:
    """w = Σ⁻¹(m₊ − m₋), cut midway between the means."""
    return Rival((_discriminant(sample, 0.0),))


def shared_gaussian(sample: Sample) -> Rival:
    """Bayes' rule for two Gaussians with one covariance: Fisher's line, moved by the classes' sizes."""
    positives = np.count_nonzero(sample.signs > 0)
    return Rival((_discriminant(sample, math.log(positives / (len(sample.signs) - positives))),))


def logistic(sample: Sample) -> Rival:
    """The line of greatest likelihood, with no penalty, by damped Newton steps."""
    signed = np.column_stack([_standardised(sample), np.ones(len(sample.signs))]) * sample.signs[:, None]

    def loss(weights: Floats) -> float:
        return float(np.logaddexp(0, -signed @ weights).sum())

    weights = np.zeros(signed.shape[1])
    diverged = True
    for _ in range(NEWTON_STEPS):
        checkpoint()
        doubt = np.exp(-np.logaddexp(0, signed @ weights))
        step = np.linalg.lstsq((signed.T * (doubt * (1 - doubt))) @ signed, doubt @ signed, rcond=None)[0]
        if np.abs(step).max() <= 1e-8 * (1 + np.abs(weights).max()):
            weights, diverged = weights + step, False
            break
        ceiling = loss(weights) * (1 + 1e-12)
        while loss(weights + step) > ceiling:
            step /= 2
        weights = weights + step
    return Rival((_line(sample, weights[:-1], float(weights[-1])),), diverged)


@dataclass(frozen=True, eq=False)
class NearestNeighbour:
    """The squared feature-space distance to the nearest −1 point, less that to the nearest +1 point."""

    kernel: Kernel
    origin: Floats
    sides: tuple[Floats, ...]  # the −1 and the +1 points, measured from `origin`
    bias: float = 0.0

    def __call__(self, points: Floats) -> Floats:
        values = np.zeros(len(points))
        for sign, side in zip((1, -1), self.sides, strict=True):
            own = self.kernel.diagonal(side)  # k(x, x) is in both distances, and cancels
            for first in range(0, len(points), QUERY_BLOCK):
                checkpoint()
                block = slice(first, first + QUERY_BLOCK)
                values[block] += sign * (own - 2 * self.kernel(points[block] - self.origin, side)).min(axis=1)
        return values

    def on(self, lattice: Lattice) -> Floats:
        return lattice.evaluate(self)


def nearest_neighbour(sample: Sample) -> Rival:
    points, kernel, origin = sample.scaled, sample.kernel, np.zeros(sample.scaled.shape[1])
    # The Gaussian ranks neighbours as plain distance does, but far from them all its values round to a tie.
    if isinstance(kernel, Linear | Gaussian):
        kernel, origin = Linear(), points.mean(axis=0)
    share, random = min(MAX_NEIGHBOURS / len(points), 1.0), np.random.default_rng(0)
    classes = [points[sample.signs == sign] - origin for sign in (-1, 1)]
    sides = tuple(random.permutation(side)[: math.ceil(share * len(side))] for side in classes)
    resolution = 16 * EPS * kernel.largest_value(points - origin)
    # It has no w, so its norm, and with that its margin, is not a number.
    model = _model(sample, NearestNeighbour(kernel, origin, sides), math.nan, resolution)
    return Rival((model,), sampled=sum(map(len, sides)) if share < 1 else 0)
