"""Why a fit is what it is: a point's KKT case, the terms of f at a place, and the objective."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.words import number
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.model import Model, Role, margin_name
from svmviz.learning.solver.problem import TOLERANCE


def kkt_sentence(model: Model, index: int, limit: float | None, name: str = "") -> str:
    """`limit` is C, or None for a machine other than the plain SVM."""
    alpha, margin, slack = (number(values[index]) for values in (model.alpha, model.margins, model.slack))
    name, role = name or f"Point {index + 1}", model.roles[index]
    on_margin = abs(model.margins[index] - 1) <= TOLERANCE
    if not model.certified or limit is None:
        return f"{name} has α = {alpha} and {margin_name(model.task)} = {margin}."
    if role == Role.NONE:
        place = "y·f = 1 puts it on the margin, but" if on_margin else f"y·f = {margin} > 1 is outside the margin, so"
        return f"{name} is no support vector: {place} α = 0 and ξ = 0. Deleting it changes nothing."
    if role == Role.FREE:
        cap = "" if limit == math.inf else f" < C = {number(limit)}"
        return (
            f"{name} is a free support vector: 0 < α = {alpha}{cap}, so it lies on the margin, with y·f = 1 and ξ = 0."
        )
    place = "on the wrong side" if model.wrong[index] else "on the margin" if on_margin else "inside the margin"
    role_text = f"{name} is a bound support vector: α = C = {alpha}."
    return f"{role_text} With y·f = {margin} it is {place}, and ξ = 1 − y·f = {slack}."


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
    sample, support = model.sample, model.support
    weights = model.coefficients[support]
    with np.errstate(all="ignore"):
        likeness = sample.kernel(sample.scaler(place[None, : sample.points.shape[1]]), sample.scaled[support])[0]
        order = np.argsort(-np.abs(weights * likeness), kind="stable")
        total = float(model.decide(place[None])[0])
    # The b that goes with the kernel's terms: on scaled axes, not the one that goes with w.
    bias = model.function.bias if abs(model.function.bias) > model.resolution else 0.0
    return Terms(support[order], weights[order], likeness[order], bias, total)


@dataclass(frozen=True)
class Objective:
    regulariser: float  # ½‖w‖²
    total_slack: float
    primal: float


def objective_of(model: Model, limit: float) -> Objective:
    regulariser, total_slack = model.norm**2 / 2, float(model.slack.sum())
    return Objective(regulariser, total_slack, regulariser + (limit * total_slack if total_slack else 0.0))


def gradients(model: Model, points: Floats) -> Floats:
    """∇f at points, in the units the model sees, by central differences."""
    scaled = model.sample.scaler(points)
    step = 1e-5 * min(float(np.ptp(model.sample.scaled, axis=0).max()) or 1.0, model.sample.kernel.reach())
    differences = [model.function(scaled + shift) - model.function(scaled - shift) for shift in step * np.eye(2)]
    return np.column_stack(differences) / (2 * step)


def slack_ends(model: Model, indices: Ints, steps: int = 6) -> tuple[Ints, Floats]:
    """Where each point would have to go to reach its own margin: straight across for a line, by Newton's steps
    for a curve. Points for which those find no such place are left out."""
    sample = model.sample
    places, signs = sample.points[indices], sample.signs[indices]
    longest = sample.kernel.reach() / 10
    with np.errstate(all="ignore"):
        for _ in range(1 if model.w is not None else steps):
            slope = (
                gradients(model, places) if model.w is None else np.tile(model.w * sample.scaler.unit, (len(places), 1))
            )
            move = slope * ((signs - model.decide(places)) / (slope**2).sum(axis=1))[:, None]
            move *= np.minimum(1, longest / np.hypot(*move.T))[:, None]
            places = places + np.nan_to_num(move) * sample.scaler.unit
        arrived = np.abs(model.decide(places) - signs) < 0.02
    return indices[arrived], places[arrived]
