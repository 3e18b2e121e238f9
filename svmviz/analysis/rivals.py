"""Classic classifiers to set beside the SVM. Each takes a sample that holds both classes."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.arrays import EPS, Floats, frozen, without_noise
from svmviz.learning.functions import FeatureFunction
from svmviz.learning.kernels import Linear
from svmviz.learning.kernels.features import Monomials
from svmviz.learning.machines.logistic import Logistic
from svmviz.learning.machines.neighbours import Neighbours
from svmviz.learning.model import Machine, Model
from svmviz.learning.predictor import Predictor
from svmviz.learning.sample import Sample
from svmviz.learning.scaling import scaler_for

# In units of each axis's variance. A direction in which neither class spreads then outweighs all others.
LEAST_VARIANCE = 1e-12
LARGE_C = 1e14
MAX_NEIGHBOURS = 1000


@dataclass(frozen=True, eq=False)
class Rival:
    models: tuple[Predictor, ...]
    diverged: bool = False  # its weights grow without end, so it was stopped
    sampled: int = 0  # if it uses only so many of the points


def _line(sample: Sample, weights: Floats, level: float) -> Predictor:
    """The model whose f is weights·z + level at the standardised point z."""
    scaler = scaler_for(sample.scaled, "standard")
    weights = without_noise(weights, 1e-12)
    axes = Monomials(tuple((axis,) for axis in range(len(weights))), np.ones(len(weights)))
    function = FeatureFunction(axes, scaler.shift, weights / scaler.unit, level)
    resolution = 64 * EPS * (float(np.abs(weights).sum()) + 1)
    decision = frozen(without_noise(function(sample.scaled), resolution))
    return Predictor(sample, function, decision, float(np.linalg.norm(function.weights)), resolution)


def _discriminant(sample: Sample, prior_log_odds: float) -> Predictor:
    points, positive = scaler_for(sample.scaled, "standard")(sample.scaled), sample.signs > 0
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
    """The line of greatest likelihood: the machine's, at a C so large that the penalty on w counts for nothing."""
    standard = Sample(sample.scaled, sample.signs, Linear(), scaler_for(sample.scaled, "standard"))
    model = _trained(Logistic(LARGE_C), standard)
    beyond = _trained(Logistic(10 * LARGE_C), standard, model)
    diverged = np.abs(beyond.decision - model.decision).max() > 0.1  # f then grows as ln C does
    weights = np.asarray(model.w) * standard.scaler.unit
    return Rival((_line(sample, weights, float(model.function(np.zeros((1, len(weights))))[0])),), bool(diverged))


def nearest_neighbour(sample: Sample) -> Rival:
    share, random = min(MAX_NEIGHBOURS / len(sample.signs), 1.0), np.random.default_rng(0)
    classes = [np.flatnonzero(sample.signs == sign) for sign in (-1, 1)]
    voters = np.concatenate([random.permutation(rows)[: math.ceil(share * len(rows))] for rows in classes])
    model = _trained(Neighbours(k=1), sample.only(voters))
    model = replace(model, sample=sample, decision=frozen(model.decide(sample.points)))
    return Rival((model,), sampled=len(voters) if share < 1 else 0)


def _trained(machine: Machine, sample: Sample, start: Model | None = None) -> Model:
    """Certified or not."""
    model = machine.train(sample, start).model
    assert model
    return model
