"""Works out what changed since the last fit, and turns that fit into a guess at the next."""

import math

import numpy as np

from svmviz.learning.arrays import EPS, Bools, Floats, Ints
from svmviz.learning.functions import kernel_sum
from svmviz.learning.model import Model, Role
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram import KernelGram
from svmviz.learning.solver.problem import Guess, Problem, Rows, Solution

FEW = 4


def warmed(problem: Problem, sample: Sample, start: Model | None) -> tuple[Problem, Guess | None]:
    """The problem with what `start` knows of its K, and a guess: None if the two have too little in common."""
    if start is None or not isinstance(start.restart, Solution) or not start.certified:
        return problem, None
    old, solution = start.sample, start.restart
    if type(old.kernel) is not type(sample.kernel):
        return problem, None
    source, unchanged = _correspondence(old, sample)
    known = source >= 0
    if 2 * np.count_nonzero(known) < len(source):
        return problem, None

    # Scaling every weight with C keeps the bound ones bound and their sum at 0.
    limits = problem.upper + problem.lower
    inherited = solution.coefficients[source] * known
    bound = known & (start.roles[source] == Role.BOUND.value)
    first = bound.argmax()
    ratio = abs(limits[first] / inherited[first]) if bound[first] and math.isfinite(limits[first]) else 1.0
    wanted = inherited if ratio == 1 else np.where(bound, limits, inherited * ratio)
    coefficients = np.minimum(np.maximum(wanted, problem.lower), problem.upper)

    gram = problem.gram
    if not isinstance(gram, KernelGram) or old.kernel != sample.kernel or not old.scaler.same_as(sample.scaler):
        return problem, Guess(coefficients)
    # Kc changes only by the terms that came or went.
    stays = unchanged & (np.abs(coefficients - inherited * ratio) <= 4 * EPS * np.abs(coefficients))
    departed = solution.coefficients * ratio
    departed[source[stays]] = 0
    gone, come = departed.nonzero()[0], (coefficients * ~stays).nonzero()[0]
    support, fresh = coefficients.nonzero()[0], (~unchanged).nonzero()[0]
    if len(gone) + len(come) > len(support):
        return problem, Guess(coefficients)
    points, field = gram.points, solution.field[source] * ratio
    terms = np.concatenate([-departed[gone], coefficients[come]])
    if len(terms):
        field += kernel_sum(gram.kernel, points, np.concatenate([old.scaled[gone], points[come]]), terms)
    # A changed point's row of K gives both its own field and its column in the kept rows.
    fresh_rows = gram.kernel(points[fresh], points) if 0 < len(fresh) <= FEW else None
    if fresh_rows is not None:
        field[fresh] = fresh_rows.dot(coefficients)
    elif len(fresh):
        field[fresh] = kernel_sum(gram.kernel, points[fresh], points[support], coefficients[support])
    noise = math.hypot(solution.noise * ratio, gram.noise(terms if ratio == 1 else coefficients))
    if solution.rows:
        gram = KernelGram(gram.kernel, points, _carried(solution.rows, gram, source, unchanged, fresh, fresh_rows))
    return Problem(gram, problem.target, problem.lower, problem.upper), Guess(coefficients, field, noise)


def _carried(
    rows: Rows, gram: KernelGram, source: Ints, unchanged: Bools, fresh: Ints, fresh_rows: Floats | None
) -> Rows:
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


def _correspondence(old: Sample, new: Sample) -> tuple[Ints, Bools]:
    """For each new point, the old point whose weight it inherits (or −1), and whether it is that very point."""
    if len(old.signs) != len(new.signs):
        source = _identical_points(old, new)
        return source, source >= 0
    same_class = old.signs == new.signs
    unchanged = same_class.copy()
    for before, after in zip(old.points.T, new.points.T, strict=True):
        unchanged &= before == after
    if 2 * np.count_nonzero(unchanged) < len(unchanged):
        source = _identical_points(old, new)
        if np.count_nonzero(source >= 0) > np.count_nonzero(unchanged):
            return source, source >= 0
    return np.where(same_class, np.arange(len(same_class)), -1), unchanged


def _identical_points(old: Sample, new: Sample) -> Ints:
    """Pair equal points one to one, by sorting both sets on a hash."""

    def keys(sample: Sample) -> Floats:
        return sum((along * math.pi**-axis for axis, along in enumerate(sample.points.T, 1)), sample.signs)

    old_keys, new_keys = keys(old), keys(new)
    old_order, new_order = np.argsort(old_keys, kind="stable"), np.argsort(new_keys, kind="stable")
    wanted = new_keys[new_order]
    repeat = np.arange(len(wanted)) - np.searchsorted(wanted, wanted)
    place = np.searchsorted(old_keys[old_order], wanted) + repeat
    partner = old_order[np.minimum(place, len(old_order) - 1)]
    equal = (old.points[partner] == new.points[new_order]).all(axis=1) & (old.signs[partner] == new.signs[new_order])
    found = equal & (place < len(old_order)) & (old_keys[partner] == wanted)
    source = np.full(len(wanted), -1)
    source[new_order[found]] = partner[found]
    return source
