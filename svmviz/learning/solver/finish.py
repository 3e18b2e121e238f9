"""Takes a guess to the exact optimum with active-set steps on the true kernel."""

import math

import numpy as np

from svmviz.learning.arrays import EPS, Floats, Ints, largest
from svmviz.learning.solver.active_set import descend
from svmviz.learning.solver.bases import FeatureBasis, KernelBasis
from svmviz.learning.solver.combined import CombinedGram
from svmviz.learning.solver.gram import FeatureGram, KernelGram
from svmviz.learning.solver.problem import Guess, Problem

# Each round works on the free variables and at most this many more that want to rise, and to fall.
MAX_CANDIDATES = 200
# With more free variables than this, their block of K is too large to factorise.
MAX_FREE = 2500
# A field carried from fit to fit is made afresh once its error is this many times a fresh one's.
MAX_DRIFT = 16


def free_variables(problem: Problem, coefficients: Floats) -> Ints:
    return ((coefficients > problem.lower) & (coefficients < problem.upper)).nonzero()[0]


def finish(problem: Problem, guess: Guess, max_steps: int) -> Guess:
    """The optimum, or the point reached after `max_steps`."""
    gram = problem.gram
    if isinstance(gram, FeatureGram):
        return _finish_on_features(problem, gram, guess, max_steps)
    return _finish_on_kernel(problem, gram, guess, max_steps)


def with_field(gram: KernelGram | CombinedGram, guess: Guess) -> tuple[Floats, float]:
    """The guess's field and its rounding error."""
    fresh_noise = gram.noise(guess.coefficients)
    if guess.field is None or guess.noise > MAX_DRIFT * fresh_noise:
        return gram.times(guess.coefficients), fresh_noise
    return guess.field, guess.noise


def _balanced(problem: Problem, coefficients: Floats, field: Floats) -> Floats:
    """A copy with Σc = 0, paid for by the free variables and then by those it costs least."""
    coefficients = coefficients.copy()
    excess = float(coefficients.sum())
    if abs(excess) <= 8 * EPS * coefficients.dot(np.sign(coefficients)):
        return coefficients
    wall = problem.lower if excess > 0 else problem.upper
    cost = math.copysign(1, excess) * (problem.target - field)
    cost[free_variables(problem, coefficients)] = -np.inf
    order = np.argsort(cost)
    room = np.cumsum(np.abs(wall - coefficients)[order])
    last = min(int(np.searchsorted(room, abs(excess))), len(order) - 1)
    coefficients[order[:last]] = wall[order[:last]]
    coefficients[order[last]] -= coefficients.sum()
    return np.clip(coefficients, problem.lower, problem.upper)


def _finish_on_features(problem: Problem, gram: FeatureGram, guess: Guess, max_steps: int) -> Guess:
    coefficients = _balanced(problem, guess.coefficients, gram.features @ (guess.coefficients @ gram.features))
    basis = FeatureBasis(gram, problem.target, free_variables(problem, coefficients))
    descend(basis, coefficients, problem.lower, problem.upper, max_steps)
    return Guess(coefficients, gram.features @ basis.weights, gram.noise(basis.weights), basis.weights)


def _finish_on_kernel(problem: Problem, gram: KernelGram | CombinedGram, guess: Guess, max_steps: int) -> Guess:
    """Solve exactly on a working set, bring the field up to date everywhere, and repeat while any point objects."""
    field, noise = with_field(gram, guess)
    settled = guess.coefficients  # what `field` belongs to
    coefficients = _balanced(problem, settled, field)
    unlimited = largest(problem.upper) == math.inf
    candidates = min(6 + len(field) // 80, MAX_CANDIDATES)
    rounds = 0
    while True:
        change = coefficients - settled
        moved = np.count_nonzero(change)
        if moved:
            field, noise = field + gram.times(change), math.hypot(noise, gram.noise(change))
            settled = coefficients.copy()
        gradient = field - problem.target
        wish_to_rise = np.where(coefficients < problem.upper, -gradient, -np.inf)
        wish_to_fall = np.where(coefficients > problem.lower, gradient, -np.inf)
        if rounds and (not moved or largest(wish_to_rise) + largest(wish_to_fall) <= 64 * EPS + 16 * noise):
            break
        free = free_variables(problem, coefficients)
        if max_steps <= 0 or len(free) > MAX_FREE:
            break
        wish_to_rise[free] = wish_to_fall[free] = -np.inf
        chosen = np.zeros(len(field), dtype=bool)
        chosen[_keenest(wish_to_rise, candidates)] = chosen[_keenest(wish_to_fall, candidates)] = True
        chosen[free] = False
        working = np.concatenate([free, chosen.nonzero()[0]])

        part = coefficients[working]
        basis = KernelBasis(gram.block(working), gradient[working], part, len(free), unlimited)
        basis.total -= float(coefficients.sum())
        max_steps -= 1 + descend(basis, part, problem.lower[working], problem.upper[working], max_steps)
        coefficients[working] = part
        rounds += 1
        if rounds > 1:  # this is no small edit
            candidates = min(2 * candidates, MAX_CANDIDATES)
    return Guess(coefficients, *with_field(gram, Guess(coefficients, field, noise)))


def _keenest(values: Floats, count: int) -> Ints:
    return values.argpartition(-count)[-count:] if count < len(values) else np.arange(len(values))
