"""Many points and a narrow kernel: K has full rank and is too large to factorise, but its pull is local.

Each pass solves one neighbourhood after another with the level held still, then moves the level to bring
Σc nearer 0. cvxopt solves a neighbourhood that is far from its optimum; active-set steps finish each.
"""

import math

import numpy as np

from svmviz.learning.arrays import EPS, Floats, Ints
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.solver.active_set import descend
from svmviz.learning.solver.bases import KernelBasis
from svmviz.learning.solver.finish import MAX_FREE, free_variables, with_field
from svmviz.learning.solver.gram import KernelGram
from svmviz.learning.solver.interior import Dense, approximate
from svmviz.learning.solver.problem import TOLERANCE, Guess, Problem

NEIGHBOURHOOD = 500
MAX_PASSES = 60
AIM = TOLERANCE / 1000


def sweep(problem: Problem, gram: KernelGram, guess: Guess) -> Guess:
    """Stops at the optimum, or as soon as few enough variables are free for the exact finish."""
    coefficients = guess.coefficients.copy()
    field, noise = with_field(gram, guess)
    free = free_variables(problem, coefficients)
    level = float(np.median((problem.target - field)[free])) if len(free) else 0.0
    for passes in range(MAX_PASSES):
        due = np.ones(len(field), dtype=bool)
        worst = _violations(problem, coefficients, field + level).max()
        if worst <= max(AIM, 16 * noise) and passes:
            break
        done = min(max(math.log(max(worst, AIM)) / math.log(AIM), 0), 1)
        while True:
            checkpoint(done)
            violation = _violations(problem, coefficients, field + level) * due
            centre = int(violation.argmax())
            if violation[centre] <= worst / 100:
                break
            near = _neighbourhood(gram.points, centre)
            change = np.zeros(len(field))
            with as_substep():
                part = _solve_near(problem, gram, near, coefficients[near], field[near] + level)
            change[near], coefficients[near] = part - coefficients[near], part
            field, noise = field + gram.times(change), math.hypot(noise, gram.noise(change))
            due[near[: NEIGHBOURHOOD * 2 // 3]] = False  # the rim is solved again, from its own side

        free = free_variables(problem, coefficients)
        if not len(free) or (passes >= 2 and len(free) <= MAX_FREE * 0.8):
            break
        # Raising the level by 1 lowers each free weight by about 1 / (its row sum over the free ones).
        response = np.zeros(len(field))
        response[free] = 1.0
        response[free] = 1 / gram.times(response)[free]
        level += float(coefficients.sum() / response.sum())
    # What is left of Σc goes to the variable with most room.
    roomiest = int(np.minimum(coefficients - problem.lower, problem.upper - coefficients).argmax())
    if abs(coefficients.sum()) < TOLERANCE:
        coefficients[roomiest] -= coefficients.sum()
    return Guess(coefficients, gram.times(coefficients), gram.noise(coefficients))


def _violations(problem: Problem, coefficients: Floats, decision: Floats) -> Floats:
    residuals = decision - problem.target
    return np.abs(residuals) * (coefficients != np.where(residuals > 0, problem.lower, problem.upper))


def _neighbourhood(points: Floats, centre: int) -> Ints:
    """The nearest points, nearest first."""
    distances = sum((along - along[centre]) ** 2 for along in points.T) + np.zeros(len(points))
    distances[centre] = -EPS
    near = np.argpartition(distances, min(NEIGHBOURHOOD, len(points) - 1))[:NEIGHBOURHOOD]
    return near[np.argsort(distances[near])]


def _solve_near(problem: Problem, gram: KernelGram, near: Ints, current: Floats, decision: Floats) -> Floats:
    block, lower, upper = gram.block(near), problem.lower[near], problem.upper[near]
    target = problem.target[near] - decision + block @ current
    residuals = decision - problem.target[near]
    unsettled = (np.abs(residuals) > 0.1) & (current != np.where(residuals > 0, lower, upper))
    if np.count_nonzero(unsettled) > len(near) // 4:
        current = approximate(Dense(block), target, lower, upper, balanced=False)
    # One more variable, unbounded and at the origin of feature space, takes up Σc and so holds the level.
    part = np.append(current, -current.sum())
    lower, upper = np.append(lower, -np.inf), np.append(upper, np.inf)
    gradient = np.append(block @ current - target, 0.0)
    free = (part > lower) & (part < upper)
    order = np.argsort(~free, kind="stable")
    block, part = np.pad(block, (0, 1)).take(order, 0).take(order, 1), part[order]
    basis = KernelBasis(block, gradient[order], part, int(free.sum()), bool(np.isinf(problem.upper).any()))
    descend(basis, part, lower[order], upper[order], 20 * len(near))
    return part[np.argsort(order)][:-1]
