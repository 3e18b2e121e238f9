"""Works out what changed since the last fit, and turns that fit into a guess at the next."""

import math

import numpy as np

from svmviz.learning.arrays import EPS, Bools, Floats, Ints
from svmviz.learning.functions import kernel_sum
from svmviz.learning.model import Model, Role, Sample
from svmviz.learning.solver.problem import Guess, Problem


def guess_from(start: Model | None, sample: Sample, problem: Problem) -> Guess | None:
    """None if `start` has too little in common with the new problem to be of use."""
    if start is None or start.solution is None or not start.certified:
        return None
    old, solution = start.sample, start.solution
    if type(old.kernel) is not type(sample.kernel) or old.points.shape[1] != sample.points.shape[1]:
        return None
    source, unchanged = _correspondence(old, sample)
    known = source >= 0
    if 2 * np.count_nonzero(known) < len(source):
        return None

    # Scaling every weight with C keeps the bound ones bound and their sum at 0.
    limits = problem.upper + problem.lower
    bound = known & (start.roles[source] == Role.BOUND)
    ratio = 1.0
    if bound.any() and math.isfinite(limits[0]):
        first = bound.argmax()
        ratio = abs(limits[first] / solution.coefficients[source[first]])
    carried = solution.coefficients * ratio
    coefficients = np.where(known, carried[source], 0.0)
    if ratio != 1:
        coefficients[bound] = limits[bound]
    coefficients = np.minimum(np.maximum(coefficients, problem.lower), problem.upper)

    if solution.weights is not None or old.kernel != sample.kernel or not old.scaler.same_as(sample.scaler):
        return Guess(coefficients)
    # Kc changes only by the terms that came or went.
    kept = unchanged & (np.abs(coefficients - carried[source]) <= 4 * EPS * np.abs(coefficients))
    carried[source[kept]] = 0
    gone, come = np.flatnonzero(carried), np.flatnonzero(~kept & (coefficients != 0))
    support = np.flatnonzero(coefficients)
    if len(gone) + len(come) > len(support):
        return Guess(coefficients)
    points, field = sample.scaled, solution.field[source] * ratio
    terms = np.concatenate([-carried[gone], coefficients[come]])
    if len(terms):
        field += kernel_sum(sample.kernel, points, np.concatenate([old.scaled[gone], points[come]]), terms)
    if not unchanged.all():
        field[~unchanged] = kernel_sum(sample.kernel, points[~unchanged], points[support], coefficients[support])
    noise = math.hypot(solution.noise * ratio, problem.gram.noise(terms if ratio == 1 else coefficients))
    return Guess(coefficients, field, noise)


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
