"""Works out what changed since the last fit, and turns that fit into a warm start for the next."""

import math
from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import EPS, Bools, Floats, Ints
from svmviz.learning.functions import kernel_sum
from svmviz.learning.model import Model
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.gram import Gram, Rows
from svmviz.learning.solver.problem import Problem, Solution, WarmStart

FEW = 4


def warmed(problem: Problem, sample: Sample, start: Model | None) -> tuple[Problem, WarmStart | None]:
    """The problem with what `start` knows of its K, and a warm start: None if the two have too little in common."""
    if start is None or not isinstance(start.restart, Solution) or not start.certified:
        return problem, None
    old, solution = start.sample, start.restart
    if type(old.kernel) is not type(sample.kernel) or bool(solution.problem.ridge) != bool(problem.ridge):
        return problem, None
    source, unchanged = _correspondence(old, sample)
    parents = _parents(solution.problem, problem, source)
    if parents is None or 2 * np.count_nonzero(source >= 0) < len(source):
        return problem, None
    coefficients, ratio = _inherited(solution, problem, parents)
    if solution.weights is not None or old.kernel != sample.kernel or not old.scaler.same_as(sample.scaler):
        return problem, WarmStart(coefficients)

    gram, fresh = problem.gram, (~unchanged).nonzero()[0]
    # A changed point's row of K gives both its own sum and its column in the kept rows.
    fresh_rows = gram.kernel(gram.points[fresh], gram.points) if 0 < len(fresh) <= FEW else None
    if solution.rows:
        gram = Gram(gram.kernel, gram.points, _carried(solution.rows, gram, source, unchanged, fresh, fresh_rows))
        problem = replace(problem, gram=gram)
    held = None
    if solution.held and len(old.points) == len(source) and (source == np.arange(len(source)))[unchanged].all():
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


def _correspondence(old: Sample, new: Sample) -> tuple[Ints, Bools]:
    """For each new point, the old point whose weight it inherits (or −1), and whether it is that very point."""
    if len(old.signs) != len(new.signs):
        source = _identical_points(old, new)
        return source, source >= 0
    same_class = old.signs == new.signs
    unchanged = same_class & np.logical_and.reduce(np.equal(old.points.T, new.points.T, order="C"))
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
