"""From a machine's dual to a Model, by way of the solver."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats, Ints, frozen, without_noise
from svmviz.learning.functions import FeatureFunction, Function, KernelExpansion
from svmviz.learning.kernels.mercer import centred, rounding_of
from svmviz.learning.machines.machine import Machine
from svmviz.learning.model import DualSolution, Model, Outcome, Status
from svmviz.learning.parameters import Parameter, setting
from svmviz.learning.sample import Sample
from svmviz.learning.solver.combined import CombinedGram
from svmviz.learning.solver.gram import FeatureGram, gram_of
from svmviz.learning.solver.problem import Guess, Problem, Solution

# These machines hold all of K.
MAX_POINTS = 2000


class Refused(Exception):
    """There is no model; `outcome` says why."""

    def __init__(self, status: Status, message: str) -> None:
        self.outcome = Outcome(status, message)


@dataclass(frozen=True, eq=False)
class Dual:
    """Minimise ½cᵀ(K + ridge·I)c − targetᵀc in the box, with Σc = total. A total of None means f has no bias."""

    target: Floats
    lower: Floats
    upper: Floats
    total: float | None = 0.0
    ridge: float = 0.0
    first: Ints | None = None  # see CombinedGram; by default there is one variable to a point
    second: Ints | None = None
    # f = unit·(the solver's f) + shift. Its tolerances are for targets of about 1.
    unit: float = 1.0
    shift: float = 0.0


def solved(machine: Machine, sample: Sample, dual: Dual, start: Model | None) -> Model:
    """A model whose α is c without its point's sign, and whose roles are free or none. Raises Refused or Unbounded."""
    from svmviz.learning.solver.solve import solve  # cvxopt and scipy would delay the first window

    require_room(sample)
    plain = gram_of(sample.kernel, sample.scaled)
    # Where the coefficients sum to 0 the origin of feature space can move, and centring it keeps more digits.
    movable = dual.total == 0 or dual.second is not None
    centre = plain if isinstance(plain, FeatureGram) and movable else None
    matrix = centre.features @ centre.features.T if centre else sample.kernel(sample.scaled, sample.scaled)
    if not sample.kernel.always_mercer:
        require_convex(centred(matrix) if movable else matrix, rounding_of(matrix))

    problem = _problem(dual, np.pad(matrix, (0, 1)), sample.scaled)
    solution = solve(problem, _guess(problem, start))
    assert isinstance(problem.gram, CombinedGram)
    variables = solution.coefficients
    coefficients = problem.gram.per_point(variables)[:-1] * dual.unit
    field = matrix @ coefficients
    resolution = solution.resolution * dual.unit
    flat = float(np.ptp(field) if movable else np.abs(field).max()) <= resolution
    level = 0.0 if dual.total is None else solution.level * dual.unit + dual.shift
    function = _function(sample, centre, coefficients * (not flat), level + (float(field.mean()) if flat else 0.0))
    decision = function(sample.scaled)
    if not np.isfinite(decision).all():
        raise Refused(Status.INEXACT, "The numbers grew too large to compute with. Scale the axes or lower C.")
    alpha, roles = frozen(coefficients * sample.signs + 0.0), (coefficients != 0).astype(np.intp)
    return Model(
        sample,
        function,
        frozen(without_noise(decision, resolution)),
        0.0 if flat else math.sqrt(max(float(coefficients @ field), 0)),
        resolution,
        machine=machine,
        dual=DualSolution(alpha, frozen(coefficients), roles, _value(problem, solution) * dual.unit**2),
        certified=solution.certificate.holds,
        restart=variables,
    )


def require_room(sample: Sample) -> None:
    if len(sample.targets) > MAX_POINTS:
        raise Refused(Status.TOO_LARGE, f"This machine takes up to {MAX_POINTS:,} points. Use a random subsample.")


def require_convex(matrix: Floats, rounding: float) -> None:
    lowest = float(np.linalg.eigvalsh(matrix)[0])
    if lowest < -rounding:
        cause = f"The Gram matrix has the negative eigenvalue −{-lowest:.4g}, so this problem is not convex."
        raise Refused(Status.NOT_CONVEX, f"{cause} Use another kernel; the plain SVM can show a stationary point.")


def _problem(dual: Dual, matrix: Floats, places: Floats) -> Problem:
    first = np.arange(len(places)) if dual.first is None else dual.first
    if dual.total == 0:
        return Problem(
            CombinedGram(matrix, places, first, dual.second, dual.ridge), dual.target, dual.lower, dual.upper
        )
    # One more variable, at the origin, makes up Σc = 0. Left free, it also holds the bias at 0.
    low, high = (-math.inf, math.inf) if dual.total is None else (-dual.total, -dual.total)
    second = None if dual.second is None else np.append(dual.second, len(places))
    gram = CombinedGram(matrix, places, np.append(first, len(places)), second)
    return Problem(gram, np.append(dual.target, 0.0), np.append(dual.lower, low), np.append(dual.upper, high))


def _guess(problem: Problem, start: Model | None) -> Guess | None:
    """Any point in the box is a safe guess, so the last answer serves whenever it has the right length."""
    zeros, target = np.zeros(len(problem.target)), problem.target
    if np.isinf(problem.lower).all() and np.isinf(problem.upper).all():
        return Guess(zeros)  # no bounds: one linear system
    if (problem.upper >= 0).all() and target[problem.upper > 0].max() <= target[problem.lower < 0].min():
        return Guess(zeros)  # no point needs any weight, as when all lie inside the tube
    if start is None or not isinstance(start.restart, np.ndarray) or len(start.restart) != len(problem.target):
        return None
    variables, room = start.restart, np.maximum(problem.upper, -problem.lower)[0]
    heaviest = np.abs(variables[:-1]).max(initial=0)
    if math.isfinite(room) and np.count_nonzero(np.abs(variables) == heaviest) > 2 and heaviest:
        variables = np.where(np.abs(variables) == heaviest, np.sign(variables) * room, variables * (room / heaviest))
    return Guess(np.clip(variables, problem.lower, problem.upper))


def _function(sample: Sample, centre: FeatureGram | None, coefficients: Floats, level: float) -> Function:
    if centre:
        return FeatureFunction(centre.feature_map, centre.origin, coefficients @ centre.features, level)
    used, points = coefficients != 0, sample.scaled
    expansion = KernelExpansion(sample.kernel, points[used], coefficients[used], level)
    if feature_map := sample.kernel.feature_map(points.shape[1]):
        origin = np.zeros(points.shape[1])
        weights = coefficients @ feature_map(points, origin)
        at_origin = float(expansion(origin[None])[0])
        return FeatureFunction(feature_map, origin, weights, at_origin, at_origin - level)
    return expansion


def _value(problem: Problem, solution: Solution) -> float:
    return float(problem.target @ solution.coefficients) - solution.norm_squared / 2


def with_cap(model: Model, cap: float | Floats) -> Model:
    """Weights that have reached `cap` are bound."""
    dual = replace(model.dual, roles=model.roles + (np.abs(model.alpha) >= cap), cap=float(np.max(cap)))
    return replace(model, dual=dual)


def left_out_by_formula(model: Model, ridge: float) -> Floats | None:
    """For a squared loss: with H = [[K + ridge·I, 1], [1ᵀ, 0]], a left-out point's residual is cᵢ/(H⁻¹)ᵢᵢ."""
    sample = model.sample
    if len(sample.targets) < 2:
        return None
    gram = gram_of(sample.kernel, sample.scaled)
    matrix = (
        gram.features @ gram.features.T if isinstance(gram, FeatureGram) else sample.kernel(gram.points, gram.points)
    )
    if ridge < 1e6 * rounding_of(matrix):
        return None  # the inverse would not keep six digits
    inverse = np.linalg.inv(centred(matrix) + ridge * np.eye(len(matrix)))
    response = inverse.sum(axis=0)
    return np.asarray(sample.targets - model.dual.coefficients / (inverse.diagonal() - response**2 / response.sum()))


def described(model: Model) -> Outcome:
    if not model.certified:
        message = "This answer could not be certified: rounding errors are too large. Scale the axes or lower C."
        return Outcome(Status.INEXACT, message, model)
    if model.flat:
        message = "The best answer is w = 0: f is the same everywhere, so there is no boundary. Try another kernel."
        return Outcome(Status.OPTIMAL, message, model)
    return Outcome(Status.OPTIMAL, "Certified optimal: the KKT conditions hold and the duality gap is closed.", model)


def penalty(meaning: str) -> Any:
    """The field of a C that must be finite."""
    return setting(1.0, Parameter("C", meaning, (1e-12, 1e12), (1e-3, 1e6), log=True))
