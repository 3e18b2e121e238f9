"""Each column's part in f(x) − f(reference): its Shapley value. The parts add up exactly."""

import math
from collections.abc import Callable

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.functions import FeatureFunction, KernelExpansion
from svmviz.learning.progress import checkpoint

# Of columns in which the two rows differ: with so few, every subset is tried.
MOST_ENUMERATED = 10
# With more, so many values of f are spent on seeded orders of the columns.
EVALUATIONS, MOST_ORDERS = 3000, 100
FIRST_NODES = 12
MAX_ENTRIES = 400_000


def shapley_parts(function: Callable[[Floats], Floats], point: Floats, reference: Floats, sources: Ints) -> Floats:
    """`sources` has the column of each input, in rising order. A column's inputs change together."""
    parts = np.zeros(sources[-1] + 1)
    if isinstance(function, FeatureFunction) and function.features.linear:
        return np.asarray(np.bincount(sources, function.weights * (point - reference)) + 0.0)
    differing = np.unique(sources[point != reference])
    if not len(differing):
        return parts
    if isinstance(function, KernelExpansion) and function.kernel.is_product:
        parts[differing] = _of_products(function, point, reference, sources, differing)
        return parts
    positions = np.searchsorted(differing, sources).clip(max=len(differing) - 1)

    def with_columns(chosen: np.ndarray) -> Floats:
        """f where each row's chosen columns are the point's, and the rest the reference's."""
        values = []
        for some in np.array_split(chosen, min(len(chosen) * len(point) // MAX_ENTRIES + 1, len(chosen))):
            checkpoint()
            values.append(function(np.where(some[:, positions], point, reference)))
        return np.concatenate(values)

    parts[differing] = (_by_subsets if len(differing) <= MOST_ENUMERATED else _by_orders)(with_columns, len(differing))
    return parts


def _by_subsets(with_columns: Callable[[np.ndarray], Floats], count: int) -> Floats:
    chosen = np.arange(2**count)[:, None] >> np.arange(count) & 1 > 0
    sizes = chosen.sum(axis=1)
    shares = np.array([1 / (count * math.comb(count - 1, size)) for size in range(count)] + [0.0])
    values = with_columns(chosen)
    return np.asarray((values - values[0]) @ np.where(chosen, shares[sizes - 1, None], -shares[sizes, None]))


def _by_orders(with_columns: Callable[[np.ndarray], Floats], count: int) -> Floats:
    """Each order is also taken backwards, which is exact for a quadratic f."""
    random, pairs = np.random.default_rng(0), min(max(EVALUATIONS // count, 2), MOST_ORDERS) // 2
    total = np.zeros(count)
    for _ in range(pairs):
        forwards = random.permutation(count)
        for turns in (forwards, count - 1 - forwards):
            total += np.diff(with_columns(turns < np.arange(count + 1)[:, None]))[turns]
    return total / (2 * pairs)


def _of_products(function: KernelExpansion, point: Floats, reference: Floats, sources: Ints, columns: Ints) -> Floats:
    """A term is Π(bⱼ + t(aⱼ − bⱼ)) at t = 1, and column j's share of it is the integral of its derivative along j."""
    kernel, centres, ends = function.kernel, function.centres, np.array([point, reference])
    same = ~np.isin(sources, columns)
    weights = function.coefficients * (kernel(centres[:, same], ends[:1, same])[:, 0] if same.any() else 1)
    factors = np.array([kernel(centres[:, sources == at], ends[:, sources == at]) for at in columns])
    start, rise = factors[..., 1], factors[..., 0] - factors[..., 1]
    whole = (factors[..., 0].prod(axis=0) - start.prod(axis=0)) @ weights
    # Gauss–Legendre is exact with half as many nodes as columns, and most often to the last digit with far fewer.
    exact, count = (len(columns) + 1) // 2, FIRST_NODES
    while True:
        parts = np.zeros(len(columns))
        for node, share in zip(*np.polynomial.legendre.leggauss(min(count, exact)), strict=True):
            checkpoint()
            between = np.maximum(start + (node + 1) / 2 * rise, 1e-300)
            parts += share / 2 * (rise / between) @ (weights * between.prod(axis=0))
        if count >= exact or abs(parts.sum() - whole) <= 1e-13 * np.abs(weights).sum():
            return parts
        count *= 2
