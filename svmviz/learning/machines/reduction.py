"""From a machine's dual to a Model, by way of the solver, which goes on from the last fit where it can."""

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.learning.arrays import EPS, Bools, Floats, Ints, frozen, hashes, largest, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.functions import FeatureFunction, Function, KernelExpansion, kernel_sum
from svmviz.learning.kernels.mercer import centred, rounding_of
from svmviz.learning.machines.parts import PartRows, Parts
from svmviz.learning.machines.remedies import against_flat, against_rounding
from svmviz.learning.model import DualSolution, Machine, Model, Outcome, Status
from svmviz.learning.parameters import Parameter, Tuning, Unit, setting
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.gram import FeatureGram, Gram, Rows
from svmviz.learning.solver.least_norm import of_least_norm
from svmviz.learning.solver.problem import TOLERANCE, Problem, Solution, WarmStart, negligible

# For what holds all of K.
MAX_DENSE_POINTS = 2000
FEW = 4


class Refused(Exception):
    """There is no model; `outcome` says why."""

    def __init__(self, status: Status, message: str) -> None:
        self.outcome = Outcome(status, message)


@dataclass(frozen=True, eq=False)
class Dual:
    """The solver's tolerances are for an f of about 1, so the machine's f is unit·(the problem's f) + shift."""

    problem: Problem
    unit: float = 1.0
    shift: float = 0.0
    share: float = 0.0  # for the ν-SVM, whose C is the one at which Σα is this share of nC


class DualMachine(Machine):
    """It is one of the solver's problems, so its pairs of classes and its folds can be fitted together."""

    @abstractmethod
    def dual(self, gram: Gram, points: Sample | PartRows, whole: Dual | None = None) -> Dual:
        """Written along the last axis, for a sample or for many parts of one. Parts have the units of the `whole`."""

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        return described(solved(self, sample, self.dual(sample.gram, sample), start))

    def _alone(self, sample: Sample, start: Model | None) -> Outcome | None:
        """A table as a batch of one, for the problems that only a batch's steps can take. None if they fail."""
        # Imported here because cvxopt and scipy would delay the first window.
        from svmviz.learning.machines.together import fitted_to

        earlier = start.together if start else None
        if sample.is_drawing or not (fits := fitted_to(sample, self, Parts.whole(sample), earlier)):
            return None
        outcome = fits.outcome(0, lambda: sample)
        return replace(outcome, model=outcome.model and replace(outcome.model, together=fits))


def solved(machine: Machine, sample: Sample, dual: Dual, start: Model | None) -> Model:
    """Raises Refused or Unbounded."""
    # Imported here because cvxopt and scipy would delay the first window.
    from svmviz.learning.solver.indefinite import solve_anchored
    from svmviz.learning.solver.solve import solve

    problem, unit, shift = dual.problem, dual.unit, dual.shift
    if not sample.keeps_mercer:
        require_room(sample)
        matrix = sample.kernel(sample.scaled, sample.scaled)
        require_convex(matrix, with_bias=problem.origin_is_free)
        if problem.origin_is_free and matrix.diagonal().min() < 0:  # the solver takes roots of the diagonal
            return model_of(machine, sample, solve_anchored(problem, sample.only_cvxopt), unit, shift)
    solution = solve(*warmed(problem, sample, start), sample.only_cvxopt, not sample.is_drawing)
    return model_of(machine, sample, solution, unit, shift)


def model_of(machine: Machine, sample: Sample, solution: Solution, unit: float = 1.0, shift: float = 0.0) -> Model:
    """Its α is c without the point's sign. Raises Refused."""
    if sample.is_drawing and sample.keeps_mercer:
        solution = of_least_norm(solution)
    problem, variables = solution.problem, solution.coefficients
    _require_finished(solution)
    coefficients = problem.per_point(variables) * unit
    function, resolution = _function(solution, unit, shift), solution.resolution * unit
    if problem.second is None:
        plain = problem.without_ridge(solution.sums, variables)
        decision = (plain[: len(coefficients)] + solution.bias) * unit + shift
    else:
        decision = function(sample.scaled)
    if not math.isfinite(decision.dot(decision)):
        raise Refused(Status.INEXACT, "The numbers grew too large to compute with. Scale the axes or lower C.")
    alpha = coefficients * sample.signs + 0.0
    roles: Ints = (alpha != 0).astype(np.intp)
    cap = math.inf
    if machine.has(Capability.CAP):
        caps = np.maximum(problem.upper, -problem.lower)[: len(alpha)] * unit
        roles, cap = roles + (np.abs(alpha) >= caps), largest(caps)
    return Model(
        sample,
        function,
        frozen(without_noise(decision, resolution)),
        math.sqrt(max(solution.norm_squared, 0)) * unit,
        resolution,
        machine=machine,
        dual=DualSolution(frozen(alpha), frozen(coefficients), roles, solution.value * unit**2, cap),
        certified=solution.certificate.holds,
        method=solution.method,
        restart=solution,
    )


def _require_finished(solution: Solution) -> None:
    """Where size stopped the solver short, rounding must not get the blame."""
    if solution.certificate.holds or solution.problem.features is not None or negligible(solution.noise) > TOLERANCE:
        return
    from svmviz.learning.solver.exact.finish import MAX_FREE

    if (free := len(solution.problem.free(solution.coefficients))) > MAX_FREE:
        cause = f"At these settings {free:,} weights are free, which is too many to solve for exactly."
        raise Refused(Status.TOO_LARGE, f"{cause} Use a random subsample.")


def _function(solution: Solution, unit: float, shift: float) -> Function:
    problem, gram = solution.problem, solution.problem.gram
    bias = solution.bias * unit + shift
    if isinstance(gram, FeatureGram) and solution.weights is not None:
        weights, origin = solution.weights * unit, np.zeros_like(gram.origin)
        if not problem.origin_is_free:
            constant = float(weights[-1]) * gram.constant
            return FeatureFunction(gram.feature_map, origin, weights[:-1], bias + constant, constant)
        return FeatureFunction(gram.feature_map, gram.origin if problem.second is None else gram.middle, weights, bias)
    coefficients = problem.per_point(solution.coefficients) * unit
    varies = solution.norm_squared or (not gram.kernel.always_mercer and solution.sums.any())
    used = coefficients.nonzero()[0] if varies else np.arange(0)
    bias = bias if abs(bias) > solution.resolution * unit else 0.0
    return KernelExpansion(gram.kernel, gram.points[used], coefficients[used], bias)


def require_room(sample: Sample, most: int = MAX_DENSE_POINTS) -> None:
    if len(sample.targets) > most:
        message = f"With this kernel, this machine takes up to {most:,} points. Use a random subsample."
        raise Refused(Status.TOO_LARGE, message)


def require_convex(matrix: Floats, with_bias: bool, name: str = "Gram matrix") -> None:
    """With a free bias, only the centred matrix matters."""
    lowest = float(np.linalg.eigvalsh(centred(matrix) if with_bias else matrix)[0])
    if lowest < -rounding_of(matrix):
        name = f"centred {name}" if with_bias else name
        cause = f"The {name} has the negative eigenvalue −{-lowest:.4g}, so this problem is not convex."
        raise Refused(Status.NOT_CONVEX, f"{cause} Use another kernel; the plain SVM can show a stationary point.")


def left_out_by_formula(model: Model, ridge: float) -> Floats | None:
    """For a squared loss: with H = [[K + ridge·I, 1], [1ᵀ, 0]], a left-out point's residual is cᵢ/(H⁻¹)ᵢᵢ."""
    sample = model.sample
    gram = sample.gram
    if isinstance(gram, FeatureGram):
        # The same residual is rᵢ/(1 − hᵢᵢ), where h is the hat matrix of the least-squares fit.
        design = np.column_stack([gram.features, np.ones(len(gram.points))])
        prior = math.sqrt(ridge) * np.eye(design.shape[1] - 1, design.shape[1])
        spare = 1 - (np.linalg.qr(np.vstack([design, prior]))[0][: len(design)] ** 2).sum(axis=1)
        return sample.targets - ridge * model.dual.coefficients / spare if spare.min() > 1e-9 else None
    if not 2 <= len(sample.targets) <= MAX_DENSE_POINTS:
        return None
    matrix = sample.kernel(gram.points, gram.points)
    if ridge < 1e6 * rounding_of(matrix):
        return None  # the inverse would not keep six digits
    inverse = np.linalg.inv(centred(matrix) + ridge * np.eye(len(matrix)))
    response = inverse.sum(axis=0)
    return np.asarray(sample.targets - model.dual.coefficients / (inverse.diagonal() - response**2 / response.sum()))


def without_mercer(model: Model) -> Outcome | None:
    """The verdict on a certified answer, if the user's own kernel turns out to be none on these points."""
    sample = model.sample
    if not sample.kernel.optimal_needs_mercer or sample.keeps_mercer:
        return None
    lowest = float(np.linalg.eigvalsh(sample.kernel(sample.scaled, sample.scaled))[0])
    cause = f"The Gram matrix has the negative eigenvalue −{abs(lowest):.4g}: no feature space has these dot products."
    return Outcome(Status.NOT_MERCER, f"{cause} This problem is still convex, and its KKT conditions hold.", model)


def described(model: Model) -> Outcome:
    if not model.certified:
        message = "This answer could not be certified: rounding errors are too large."
        return Outcome(Status.INEXACT, f"{message} {against_rounding(model.sample, model.machine)}", model)
    if verdict := without_mercer(model):
        return verdict
    if model.flat:
        message = "The best answer is w = 0: f is the same everywhere, so there is no boundary."
        return Outcome(Status.OPTIMAL, f"{message} {against_flat(model.sample, model.machine)}", model)
    return Outcome(Status.OPTIMAL, "Certified optimal: the KKT conditions hold and the duality gap is closed.", model)


# C goes as one over K, and a polynomial's K on raw units is a high power of them.
PENALTY_LIMITS = (1e-100, 1e30)
TRIED_PENALTIES = (1e-2, 1e4)


def penalty(meaning: str, unit: Unit = Unit.NONE) -> Any:
    """The setting for a C that must be finite."""
    return setting(
        1.0, Parameter("C", meaning, PENALTY_LIMITS, (1e-3, 1e6), log=True, tuning=Tuning(TRIED_PENALTIES, unit))
    )


def warmed(problem: Problem, sample: Sample, start: Model | None) -> tuple[Problem, WarmStart | None]:
    """The problem with what `start` knows of its K, and a warm start: None if the two have too little in common."""
    if start is None or not isinstance(start.restart, Solution) or not start.certified:
        return problem, None
    old, solution = start.sample, start.restart
    if type(old.kernel) is not type(sample.kernel) or bool(solution.problem.ridge) != bool(problem.ridge):
        return problem, None
    source, unchanged = correspondence(old, sample)
    parents = _parents(solution.problem, problem, source)
    if parents is None or 2 * np.count_nonzero(source >= 0) < len(source):
        return problem, None
    coefficients, ratio = _inherited(solution, problem, parents)
    if (solution.weights is not None and not solution.matrix) or not same_kernel_values(old, sample):
        return problem, WarmStart(coefficients)

    gram, fresh, held = problem.gram, (~unchanged).nonzero()[0], None
    in_place = len(old.points) == len(source) and (source == np.arange(len(source)))[unchanged].all()
    if solution.matrix:
        if solution.problem.origin_is_free != problem.origin_is_free or problem.second is not None:
            return problem, WarmStart(coefficients)
        matrix = solution.matrix.edited(gram.to_hold(problem.origin_is_free), source, unchanged)
        if matrix and solution.held and in_place:
            held = solution.held.after_moving(matrix, fresh)
        return problem, WarmStart(coefficients, held=held, matrix=matrix)
    # A changed point's row of K gives both its own sum and its column in the kept rows.
    fresh_rows = gram.kernel(gram.points[fresh], gram.points) if 0 < len(fresh) <= FEW else None
    if solution.rows:
        gram = Gram(gram.kernel, gram.points, _carried(solution.rows, gram, source, unchanged, fresh, fresh_rows))
        problem = replace(problem, gram=gram)
    if solution.held and in_place:
        held = solution.held.after_moving(gram, fresh)
    if problem.second is not None:
        return problem, WarmStart(coefficients)

    # Kc changes only by the terms that came or went.
    departed, present = solution.problem.per_point(solution.coefficients) * ratio, problem.per_point(coefficients)
    sums = solution.sums[source] * ratio
    if problem.ridge:
        sums -= solution.problem.ridge * departed[source]
    stays = unchanged & (np.abs(present - departed[source]) <= 4 * EPS * np.abs(present))
    departed[source[stays]] = 0
    gone, come, support = departed.nonzero()[0], (present * ~stays).nonzero()[0], present.nonzero()[0]
    if len(gone) + len(come) > len(support):
        return problem, WarmStart(coefficients, held=held)
    points, terms = gram.points, np.concatenate([-departed[gone], present[come]])
    if len(terms):
        sums += kernel_sum(gram.kernel, points, np.concatenate([old.scaled[gone], points[come]]), terms)
    if fresh_rows is not None:
        sums[fresh] = fresh_rows.dot(present)
    elif len(fresh):
        sums[fresh] = kernel_sum(gram.kernel, points[fresh], points[support], present[support])
    added = 4 * EPS * gram.largest * math.sqrt(terms.dot(terms)) if ratio == 1 else problem.noise(coefficients)
    sums = sums + problem.ridge * coefficients if problem.ridge else problem.combine(sums)
    return problem, WarmStart(coefficients, sums, math.hypot(solution.noise * ratio, added), held=held)


def same_kernel_values(old: Sample, new: Sample) -> bool:
    """True if a point that has not moved has the same row of K."""
    if old.kernel != new.kernel or not old.scaler.same_as(new.scaler):
        return False
    before, now = old.gram, new.gram
    if isinstance(before, FeatureGram) and isinstance(now, FeatureGram) and now.feature_map.linear:
        return np.array_equal(before.origin, now.origin)
    return True


def _parents(old: Problem, new: Problem, source: Ints) -> Ints | None:
    """For each variable, the old one whose value it inherits, or −1. None if the two have other kinds of variable."""
    if new.first is None or old.first is None:
        return source if new.first is old.first else None
    if new.second is None:  # a second variable for each point follows the first ones
        return np.concatenate([source, np.where(source < 0, -1, source + len(old.gram.points))])
    assert old.second is not None
    size, higher, lower = len(old.gram.points), source[new.first], source[new.second]
    keys, wanted = old.first * size + old.second, np.where((higher < 0) | (lower < 0), -1, higher * size + lower)
    if np.array_equal(keys, wanted):
        return np.arange(len(keys))
    order = np.argsort(keys)
    found = order[np.minimum(keys[order].searchsorted(wanted), len(keys) - 1)]
    return np.where(keys[found] == wanted, found, -1)


def _inherited(solution: Solution, problem: Problem, parents: Ints) -> tuple[Floats, float]:
    """Values in the new box, and their ratio to the old. Growing with C keeps the bound ones bound, and Σc at 0."""
    old, before = solution.problem, solution.coefficients
    values = before[parents] * (parents >= 0)
    bound = (values != 0) & ((before == old.lower) | (before == old.upper))[parents]
    first = int(bound.argmax())
    limit = problem.upper[first] if values[first] > 0 else problem.lower[first]
    ratio = float(limit / values[first]) if bound[first] and 0 < abs(limit) < math.inf else 1.0
    if ratio != 1:
        values = np.where(bound, np.where(values > 0, problem.upper, problem.lower), values * ratio)
    return problem.clipped(values), ratio


def _carried(rows: Rows, gram: Gram, source: Ints, unchanged: Bools, fresh: Ints, fresh_rows: Floats | None) -> Rows:
    """The old fit's rows of K in the new order, without those of changed points and with their columns made anew."""
    count, positions = rows.values.shape[1], unchanged.nonzero()[0]
    in_place = count == len(source) and not np.count_nonzero(source[positions] != positions)
    if in_place and not len(fresh):
        return rows
    destination = np.full(count, -1)
    destination[source[positions]] = positions
    indices = destination[rows.indices]
    survives = indices >= 0
    indices, values = indices[survives], rows.values[survives]
    if not in_place:
        values = values.take(source, axis=1)
    if fresh_rows is None:
        values[:, fresh] = gram.kernel(gram.points[indices], gram.points[fresh])
    else:
        values[:, fresh] = fresh_rows.take(indices, 1).T
    return Rows(indices, values)


def correspondence(old: Sample, new: Sample) -> tuple[Ints, Bools]:
    """For each new point, the old point whose weight it inherits (or −1), and whether it is that very point."""
    if len(old.targets) != len(new.targets):
        source = _identical_points(old, new)
        return source, source >= 0
    same_class = _classes(old) == _classes(new)
    unchanged = same_class & np.logical_and.reduce(old.points == new.points, axis=1)
    if 2 * np.count_nonzero(unchanged) < len(unchanged):
        source = _identical_points(old, new)
        if np.count_nonzero(source >= 0) > np.count_nonzero(unchanged):
            return source, source >= 0
    return np.where(same_class, np.arange(len(same_class)), -1), unchanged


def _classes(sample: Sample) -> Floats:
    return sample.targets if Capability.EACH_CLASS in sample.task.capabilities else sample.signs


def _identical_points(old: Sample, new: Sample) -> Ints:
    """Pair equal points one to one, by sorting both sets on a hash."""
    old_keys, new_keys = hashes(old.points) + _classes(old), hashes(new.points) + _classes(new)
    old_order, new_order = np.argsort(old_keys, kind="stable"), np.argsort(new_keys, kind="stable")
    wanted = new_keys[new_order]
    repeat = np.arange(len(wanted)) - np.searchsorted(wanted, wanted)
    place = np.searchsorted(old_keys[old_order], wanted) + repeat
    partner = old_order[np.minimum(place, len(old_order) - 1)]
    equal = (old.points[partner] == new.points[new_order]).all(axis=1)
    equal &= _classes(old)[partner] == _classes(new)[new_order]
    found = equal & (place < len(old_order)) & (old_keys[partner] == wanted)
    source = np.full(len(wanted), -1)
    source[new_order[found]] = partner[found]
    return source
