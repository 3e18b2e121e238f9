"""A batch from its start to its optima."""

import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import Bools, Floats, clipped
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.batch import interior, smo
from svmviz.learning.solver.batch.problem import Batch
from svmviz.learning.solver.batch.steps import Iterates, optimised, residuals_of
from svmviz.learning.solver.exact.finish import MAX_FREE
from svmviz.learning.solver.gram.matrix import FeatureMatrix
from svmviz.learning.solver.problem import Method
from svmviz.learning.solver.start.smo import near_optimum

# With more free variables, a factor that is kept from step to step repays working on one problem at a time.
MOST_FREE = 400
# Newton steps alone are the quicker while the squares of the counts of misplaced variables sum to less than this.
FEW_MISPLACED = 4000
FEW_PROBLEMS = 3
# After SMO, one problem of so few variables is finished sooner by single steps.
FEW_VARIABLES = 300
# Where K's rank is low, Newton steps on more than so many are slow to find the few that stay free.
FEW_FREE = 100
# The most that a factor leaves out of K, as a share of its largest entry.
ROUGHEST = 1e-11
MAX_FACTOR_ENTRIES = 4_000_000
# SMO goes on until the variables that are wrongly on a bound are so few, or so small a share of the free ones.
SETTLED, SETTLED_SHARE = 3, 0.1
STEPS_PER_VARIABLE, STEPS = 1.5, 16


@np.errstate(all="ignore")  # whatever overflows is refused as a step
def solve_batch(batch: Batch, start: Floats | None = None) -> tuple[Iterates, Bools, Method]:
    """The iterates, and which of them are optimal. `start` is inside the box."""
    coefficients = np.zeros(batch.slots.shape) if start is None else start
    found = _feasible(batch, coefficients, np.zeros(batch.slots.shape) if start is None else batch.times(start))
    method, (count, width) = Method.NEWTON if start is None else Method.WARM, batch.slots.shape
    misplaced, rank = _misplaced(batch, found.coefficients, found.sums), batch.matrix.rank
    if isinstance(batch.matrix, FeatureMatrix):
        if len(far := np.flatnonzero(misplaced > 1 + rank // 4)):
            found.put(far, _from_inside(batch.only(far)))
        return found, optimised(batch, found, MOST_FREE + 2 * rank), method
    # Steps on one problem alone need it to be convex, and to have one sum.
    can_hand_over = batch.convex and batch.totals.shape[1] <= 1
    suits_smo = (batch.totals.size or count <= FEW_PROBLEMS) and np.isfinite(
        np.minimum(batch.upper, -batch.lower)
    ).all()
    if suits_smo and misplaced @ misplaced > FEW_MISPLACED:
        found = _feasible(batch, batch.balanced(*_after_smo(batch, found.coefficients, found.sums)))
        method = Method.SMO if start is None else method
        if can_hand_over and count == 1 and width <= FEW_VARIABLES:
            return found, np.zeros(1, dtype=bool), method
    is_low = 2 * rank < width
    most_free = max(1.2 * rank, FEW_FREE) if is_low else MOST_FREE if can_hand_over else MAX_FREE
    optimal = optimised(batch, found, most_free if batch.convex else MAX_FREE)
    if not optimal.all() and batch.convex and not batch.ridge and np.isfinite(batch.upper - batch.lower).all():
        free = ((found.coefficients > batch.lower) & (found.coefficients < batch.upper)).sum(axis=1)
        stuck = np.flatnonzero(~optimal & (is_low | (2 * free < MOST_FREE) | (not can_hand_over)))
        for some in np.array_split(stuck, len(stuck) * width**2 // MAX_FACTOR_ENTRIES + 1):
            if len(some):
                again = _from_inside(hard := batch.only(some))
                optimal[some] = optimised(hard, again, MAX_FREE)
                found.put(some, again)
    return found, optimal, method


def _feasible(batch: Batch, coefficients: Floats, sums: Floats | None = None) -> Iterates:
    sums = batch.times(coefficients) if sums is None else sums
    if (feasible := batch.balanced(coefficients, sums)) is not coefficients:
        sums = sums + batch.times(feasible - coefficients)
    return Iterates(feasible, sums, batch.noise(feasible))


def _from_inside(batch: Batch) -> Iterates:
    """The interior-point method takes about as many steps however hard a problem is, but needs explicit features."""
    if isinstance(batch.matrix, FeatureMatrix):
        return _feasible(batch, interior.approximate(batch, batch.matrix.values.take(batch.slots, 0)))
    features, widest = np.zeros((*batch.slots.shape, min(batch.slots.shape[1], batch.matrix.rank))), 1
    for own, slots, largest in zip(features, batch.slots, batch.largest.tolist(), strict=True):
        checkpoint()
        factor, order, rank, _ = lapack.dpstrf(batch.matrix.between(slots, slots).T, ROUGHEST * largest, 1, 1)
        rank = min(rank, own.shape[1])
        own[order - 1, :rank], widest = np.tril(factor[:, :rank]), max(widest, rank)
    return _feasible(batch, interior.approximate(batch, features[..., :widest]))


def _misplaced(batch: Batch, coefficients: Floats, sums: Floats) -> np.ndarray:
    """How many variables on a bound would gain by leaving it."""
    violations = residuals_of(batch, coefficients, sums)[1]
    return np.asarray(((violations > 1e-6) & ((coefficients == batch.lower) | (coefficients == batch.upper))).sum(1))


def _after_smo(batch: Batch, coefficients: Floats, sums: Floats) -> tuple[Floats, Floats]:
    if len(batch.slots) <= FEW_PROBLEMS and batch.totals.shape[1] <= 1:
        for row in range(len(batch.slots)):
            problem, own = batch.single(row)
            coefficients[row, own] = near_optimum(problem, coefficients[row, own], sums[row, own])
        return coefficients, sums
    going, some, width = np.arange(len(batch.slots)), batch, batch.slots.shape[1]
    steps = min(STEPS, width // 3 + 1) // batch.totals.shape[1] + 1
    for _ in range(0, round(STEPS_PER_VARIABLE * width), steps * batch.totals.shape[1]):
        values, rough = smo.stepped(some, coefficients[going], sums[going], steps)
        coefficients[going], sums[going] = values, rough
        free = ((values > some.lower) & (values < some.upper)).sum(axis=1)
        misplaced = _misplaced(some, values, rough)
        stays = misplaced > np.maximum(min(SETTLED, width // 20), SETTLED_SHARE * free)
        if (misplaced * (misplaced + 2 * free)) @ stays < FEW_MISPLACED:
            break
        going, some = going[stays], some.only(stays)
    return clipped(coefficients, batch.lower, batch.upper), sums
