"""Whether α is the only optimum."""

from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats, Ints, unit_columns
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.classifiers import NuSVM, SquaredLoss
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model, Role
from svmviz.learning.solver.least_norm import keeping_f, nearest_optimum
from svmviz.learning.solver.problem import TOLERANCE


def alpha_may_vary(model: Model) -> bool:
    """True if the distinct points on the margin are affinely dependent, so that other α give the same f."""
    if model.members:
        return any(alpha_may_vary(member.model) for member in model.members)
    if model.has(Capability.OUTPUTS):  # tied outputs can share a point's weight in many ways
        return model.certified
    points = model.sample.scaled
    feature_map = model.sample.kernel.feature_map(points.shape[1])
    machine = model.machine
    if not model.certified or not model.has(Capability.SUPPORT_VECTORS) or isinstance(machine, SquaredLoss):
        return False
    if not (isinstance(machine, NuSVM) or (isinstance(machine, SVM) and not machine.no_bias)):
        # The rest of the family is fitted afresh wherever K may be singular.
        repeated = len(np.unique(points, axis=0)) < len(points)
        return repeated or not model.sample.kernel.separates_everything
    if feature_map is None:
        return not model.sample.kernel.has_coordinates  # its rank may be any
    on_margin = np.unique(points[np.abs(model.margins - 1) <= TOLERANCE], axis=0)
    if len(on_margin) < 3:
        return False
    features = feature_map(on_margin, on_margin[0])
    differences = features[1:] - features[0]
    return bool(np.linalg.matrix_rank(unit_columns(differences), 1e-9) < len(differences))


@dataclass(frozen=True, eq=False)
class Tie:
    """Weight can move between these points on the margin, and leave f as it is."""

    points: Ints
    conditions: Floats  # a move d of their α keeps w and Σαy if conditions @ d = 0; the rows are independent
    coincide: bool = False  # the points are two in one place


def tie_in(model: Model) -> Tie | None:
    """Where `alpha_may_vary` only suspects, this proves, for the SVM and the ν-SVM.

    Every optimum has the same w, so only the α of points with y·f = 1 can differ."""
    if not model.certified or not isinstance(model.machine, SVM | NuSVM):
        return None
    on_margin = np.flatnonzero(np.abs(model.margins - 1) <= TOLERANCE)
    twins, conditions = _twins(model, on_margin), _conditions(model, on_margin)
    if conditions is None or len(conditions) >= len(np.unique(model.sample.scaled[on_margin], axis=0)):
        return twins
    tie, free = Tie(on_margin, conditions), model.roles[on_margin] == Role.FREE
    if free.sum() > len(conditions):
        return tie
    # The bounds may block every move.
    alpha, unit = model.alpha[on_margin], model.alpha.max()
    push = unit * np.random.default_rng(0).normal(size=len(alpha))
    pushed = (
        nearest_optimum(conditions, alpha, 0 * alpha, _caps(model)[on_margin], alpha + way) for way in (push, -push)
    )
    return tie if any(np.abs(other - alpha).max() > TOLERANCE * unit for other in pushed) else twins


def _caps(model: Model) -> Floats:
    assert isinstance(model.machine, SVM | NuSVM)
    return np.asarray(getattr(model.machine, "C", model.dual.cap) * model.machine.point_weights(model.sample))


def other_alpha(model: Model, tie: Tie) -> Floats:
    """A vertex of the set of optima, so one with few free vectors, as far from the fit's own bounds as there is."""
    from scipy.optimize import linprog  # it would delay the first window

    caps = _caps(model)[tie.points]
    roles, unit = model.roles[tie.points], model.alpha[tie.points].max() or 1.0
    vertex = linprog(
        (roles == Role.BOUND) * 1.0 - (roles == Role.NONE),
        A_eq=tie.conditions,
        b_eq=tie.conditions @ model.alpha[tie.points] / unit,
        bounds=np.column_stack([np.zeros(len(caps)), caps / unit]),
        method="highs-ds",
    )
    alpha = model.alpha.copy()
    if vertex.success:
        alpha[tie.points] = np.where(vertex.x > 1e-9, vertex.x * unit, 0.0)
    return alpha


def _twins(model: Model, on_margin: Ints) -> Tie | None:
    """Two in one place, of which one has weight to give and the other room to take it."""
    seen: dict[bytes, int] = {}
    for point in on_margin.tolist():
        first = seen.setdefault((model.sample.scaled[point] + 0.0).tobytes(), point)
        if first != point and (model.roles[first] != model.roles[point] or model.roles[point] == Role.FREE):
            return Tie(np.array([first, point]), np.ones((1, 2)), coincide=True)
    return None


def _conditions(model: Model, on_margin: Ints) -> Floats | None:
    sample, keeps_sum = model.sample, not getattr(model.machine, "no_bias", False)
    rows = keeping_f(sample.kernel, sample.scaled[on_margin], keeps_sum) if sample.keeps_mercer else None
    return None if rows is None else rows * sample.signs[on_margin]
