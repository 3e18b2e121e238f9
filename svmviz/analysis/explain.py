"""Why a fit is what it is: the terms of f at a place, and the way from a point to its margin."""

from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.machines.neighbours import Poll
from svmviz.learning.model import Model

NEWTON_STEPS = 6


@dataclass(frozen=True, eq=False)
class Terms:
    """f(place) = Σ values + bias, largest first."""

    indices: Ints
    weights: Floats  # αᵢyᵢ
    likeness: Floats  # k(x, xᵢ)
    bias: float
    total: float

    @property
    def values(self) -> Floats:
        return self.weights * self.likeness


def terms_at(model: Model, place: Floats) -> Terms:
    """`place` has a value for each input."""
    sample, support = model.sample, model.support
    weights = model.dual.coefficients[support]
    with np.errstate(all="ignore"):
        likeness = sample.kernel(sample.scaler(place[None]), sample.scaled[support])[0]
        order = np.argsort(-np.abs(weights * likeness), kind="stable")
        total = float(model.decide(place[None])[0])
    return Terms(support[order], weights[order], likeness[order], model.kernel_bias, total)


def votes_at(model: Model, place: Floats) -> Floats:
    """Each point's vote there, for a model whose f is a vote of neighbours."""
    assert isinstance(model.function, Poll)
    return model.function.votes_at(model.sample.scaler(place[None])[0])


def gradients(model: Model, points: Floats) -> Floats:
    """∇f at points, in the units the model sees, by central differences."""
    scaled = model.sample.scaler(points)
    step = 1e-5 * min(float(np.ptp(model.sample.scaled, axis=0).max()) or 1.0, model.sample.kernel.reach())
    differences = [
        model.function(scaled + shift) - model.function(scaled - shift) for shift in step * np.eye(points.shape[1])
    ]
    return np.column_stack(differences) / (2 * step)


def slack_ends(model: Model, indices: Ints) -> tuple[Ints, Floats]:
    """Where each point would have to go to reach its own margin: straight across for a line, by Newton's steps
    for a curve. Points for which those find no such place are left out."""
    sample = model.sample
    places, signs = sample.points[indices], sample.signs[indices]
    longest = sample.kernel.reach() / 9
    with np.errstate(all="ignore"):
        for _ in range(1 if model.w is not None else NEWTON_STEPS):
            slope = (
                gradients(model, places) if model.w is None else np.tile(model.w * sample.scaler.unit, (len(places), 1))
            )
            move = slope * ((signs - model.decide(places)) / (slope**2).sum(axis=1))[:, None]
            move *= np.minimum(1, longest / np.linalg.norm(move, axis=1))[:, None]
            places = places + np.nan_to_num(move) * sample.scaler.unit
        arrived = np.abs(model.decide(places) - signs) < 0.02
    return indices[arrived], places[arrived]
