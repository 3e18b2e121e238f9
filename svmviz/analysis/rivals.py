"""Classic classifiers to set beside the SVM. Each takes a sample that holds both classes."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.obstacles import Obstacle
from svmviz.learning.arrays import EPS, Floats, frozen, without_noise
from svmviz.learning.functions import FeatureFunction
from svmviz.learning.kernels import Linear
from svmviz.learning.kernels.features import Monomials
from svmviz.learning.kernels.mercer import meets_mercer
from svmviz.learning.lattice import Lattice
from svmviz.learning.machines.logistic import Logistic
from svmviz.learning.machines.neighbours import NeighbourSearch, search_for
from svmviz.learning.machines.perceptron import Perceptron, model_after
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model, Status
from svmviz.learning.predictor import Predictor
from svmviz.learning.preparation import scaler_for
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample

# In units of each axis's variance. A direction in which neither class spreads then outweighs all others.
LEAST_VARIANCE = 1e-12
LARGE_C = 1e14
MAX_NEIGHBOURS = 1000
QUERY_BLOCK = 256
ORDERS = 20
MAX_FAN_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Rival:
    models: tuple[Predictor, ...]
    diverged: bool = False  # its weights grow without end, so it was stopped
    sampled: int = 0  # if it uses only so many of the points


def _line(sample: Sample, weights: Floats, bias: float) -> Predictor:
    """The model whose f is weights·z + bias at the standardised point z."""
    scaler = scaler_for(sample.scaled, "standard")
    weights = without_noise(weights, 1e-12)
    axes = Monomials(tuple((axis,) for axis in range(len(weights))), np.ones(len(weights)))
    function = FeatureFunction(axes, scaler.shift, weights / scaler.unit, bias)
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
    model = _logistic_fit(standard, LARGE_C, None)
    beyond = _logistic_fit(standard, 10 * LARGE_C, model)
    diverged = np.abs(beyond.decision - model.decision).max() > 0.1  # f then grows as ln C does
    weights = np.asarray(model.w) * standard.scaler.unit
    return Rival((_line(sample, weights, float(model.function(np.zeros((1, len(weights))))[0])),), bool(diverged))


@dataclass(frozen=True, eq=False)
class NearerSide:
    """How much further the nearest −1 point is than the nearest +1 point. A vote would give no exact boundary."""

    searches: tuple[NeighbourSearch, ...]  # of the −1 and of the +1 points
    bias: float = 0.0

    def __call__(self, points: Floats) -> Floats:
        values = np.zeros(len(points))
        for first in range(0, len(points), QUERY_BLOCK):
            checkpoint()
            block = slice(first, first + QUERY_BLOCK)
            negative, positive = (search.nearest(points[block], 1)[0][:, 0] for search in self.searches)
            values[block] = negative - positive
        return values

    def on(self, lattice: Lattice) -> Floats:
        return lattice.evaluate(self)


def nearest_neighbour(sample: Sample) -> Rival:
    share, random = min(MAX_NEIGHBOURS / len(sample.signs), 1.0), np.random.default_rng(0)
    classes = [sample.scaled[sample.signs == sign] for sign in (-1, 1)]
    sides = [random.permutation(side)[: math.ceil(share * len(side))] for side in classes]
    function = NearerSide(tuple(search_for(sample.kernel, side) for side in sides))
    resolution = max(search.rounding for search in function.searches)
    decision = frozen(without_noise(function(sample.scaled), resolution))
    # It has no w, so its norm, and with that its margin, is not a number.
    model = Predictor(sample, function, decision, math.nan, resolution)
    return Rival((model,), sampled=sum(map(len, sides)) if share < 1 else 0)


def _logistic_fit(sample: Sample, price: float, start: Model | None) -> Model:
    """Certified or not."""
    model = Logistic(price).train(sample, start).model
    assert model
    return model


@dataclass(frozen=True, eq=False)
class Fan(Rival):
    """How the perceptron depends on the order of its visits. Past MAX_FAN_POINTS it has no models."""

    mistakes: tuple[float, ...] = ()
    stopped: int = 0  # how many met the cap on passes
    bound: float | Obstacle = math.inf


def mistake_bound(sample: Sample) -> float | Obstacle:
    """(R₀² + 1)(‖w‖² + b²) of the hard-margin SVM, or the reason why there is no such bound."""
    if not sample.kernel.always_mercer and not meets_mercer(sample.kernel(sample.scaled, sample.scaled)):
        return Obstacle.NOT_MERCER
    with np.errstate(all="ignore"):
        outcome = SVM(C=math.inf).train(sample, None)
    if outcome.status == Status.NOT_SEPARABLE:
        return Obstacle.NOT_SEPARABLE
    if outcome.status != Status.OPTIMAL or outcome.model is None:
        return Obstacle.NO_CERTIFIED_HARD_MARGIN
    reach = float(sample.kernel.diagonal(sample.scaled).max())
    return (reach + 1) * (outcome.model.norm**2 + outcome.model.function.bias**2)


def fan(sample: Sample) -> Fan:
    """The perceptrons of shuffles 1 to ORDERS."""
    if len(sample.signs) > MAX_FAN_POINTS:
        return Fan(())
    models, stopped = [], 0
    for done in range(ORDERS):
        checkpoint(done / ORDERS)
        with as_substep():
            machine = Perceptron(done + 1)
            trace = machine.run(sample)
            models.append(model_after(machine, sample, trace))
        stopped += not trace.converged
    with as_substep():
        bound = mistake_bound(sample)
    return Fan(
        tuple(models), mistakes=tuple(float(model.alpha.sum()) for model in models), stopped=stopped, bound=bound
    )
