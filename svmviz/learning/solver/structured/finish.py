"""From any feasible α to the optimum: the augmented Lagrangian method with semismooth Newton steps.

(Li, Sun and Toh, 2018.) Each round maximises the dual less ‖α − α₀‖²/(2·reach), by Newton's method on w, and the reach
grows tenfold. That needs no active set to be independent, which with tags or the linear kernel it seldom is.
"""

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import Floats
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.structured.problem import Answer, OutputProblem

ROUNDS, NEWTON_STEPS = 14, 60
# The reach, in units of 1/k(x, x).
FIRST_REACH, LAST_REACH, POLISHING_REACH = 1e2, 1e9, 1e11
TOLERANCE = 1e-11  # in F, for costs of 1


def finished(problem: OutputProblem, alpha: Floats, most_steps: int = 600) -> Answer:
    """The best answer that was found in so many Newton steps. Its caller checks the certificate."""
    unit = 1 / float(problem.gram.diagonal().mean() + problem.codes.shape[1] - problem.functions)
    best = answer = Answer.of(problem, alpha)
    weights, reach, allowance = answer.weights, FIRST_REACH, iter(range(most_steps))
    try:
        for _ in range(ROUNDS):
            best = min(best, _polished(answer, POLISHING_REACH * unit), key=lambda each: each.residual)
            if best.residual <= max(TOLERANCE * problem.costs.max(), best.noise) or next(allowance, None) is None:
                break
            alpha, weights = _round(problem, alpha, weights, reach * unit, islice(allowance, NEWTON_STEPS))
            answer, reach = Answer.of(problem, alpha), min(10 * reach, LAST_REACH)
    except np.linalg.LinAlgError:
        pass
    return best


def _polished(answer: Answer, reach: float) -> Answer:
    """The optimum among the outputs that have weight, if that leaves none of them negative."""
    solve = _solver(answer.problem, answer.alpha, reach)
    for _ in range(2):  # the second mends the first's rounding
        alpha = answer.alpha + solve(answer.violations)
        if not alpha.min() >= 0:
            break
        answer = Answer.of(answer.problem, alpha)
    return answer


def _round(
    problem: OutputProblem, centre: Floats, weights: Floats, reach: float, steps: Iterable[int]
) -> tuple[Floats, Floats]:
    sums = problem.sums(weights)
    pulled = centre + reach * (problem.costs + problem.leads(sums))
    alpha = _on_simplices(pulled, problem.C)
    for _ in steps:
        checkpoint()
        gradient = weights - problem.weights_of(alpha)
        direction = _solver(problem, alpha, reach)(problem.leads(problem.sums(gradient))) @ problem.codes - gradient
        turn = problem.sums(direction)
        leads, start, bend = problem.leads(turn), float(np.vdot(weights, turn)), float(np.vdot(direction, turn))
        before, length = alpha, 1.0
        first_slope = start + float(np.vdot(alpha, leads))
        if not first_slope < 0:
            break
        # The slope along the line rises piecewise linearly, so a few secant steps come near its root.
        for _ in range(8):
            alpha = _on_simplices(pulled + length * reach * leads, problem.C)
            slope = start + length * bend + float(np.vdot(alpha, leads))
            if slope <= -0.1 * first_slope:
                break
            length *= max(first_slope / (first_slope - slope), 0.1)
        else:
            alpha = _on_simplices(pulled + length * reach * leads, problem.C)
        weights, pulled = weights + length * direction, pulled + length * reach * leads
        if length == 1 and np.array_equal(alpha > 0, before > 0):
            break
    return alpha, weights


def _on_simplices(values: Floats, total: float) -> Floats:
    """The nearest rows that are nowhere negative and sum to `total`."""
    values = values - values.max(axis=1, keepdims=True)
    falling = -np.sort(-values, axis=1)
    thresholds = (np.cumsum(falling, axis=1) - total) / np.arange(1, values.shape[1] + 1)
    return np.asarray(np.maximum(values - thresholds.max(axis=1, keepdims=True), 0))


def _solver(problem: OutputProblem, alpha: Floats, reach: float) -> Callable[[Floats], Floats]:
    """From violations to the change of α that evens them among each point's outputs with weight, damped by `reach`.

    Five tags can tie all 32 outputs of a point, but those move only five functions. So the system is solved in each
    point's directions that move a function, and in a few shared ones that move only the constants. Δ is linear in the
    codes, so no other direction changes the dual.
    """
    free = np.flatnonzero(np.count_nonzero(alpha, axis=1) > 1)
    if not len(free):
        return np.zeros_like
    active = (alpha[free] > 0)[..., None]

    def on_face(columns: Floats) -> Floats:
        """Shape (free points, outputs, any): 0 where there is no weight, and summing to 0 for each point."""
        return np.asarray(active * (columns - (active * columns).sum(1, keepdims=True) / active.sum(1, keepdims=True)))

    varying, constant = np.split(on_face(problem.codes), [problem.functions], axis=2)
    squares, directions = np.linalg.eigh(varying.mT @ varying)
    kept = squares > 1e-9
    lengths = np.sqrt(np.where(kept, squares, 1))[:, None]
    basis, moves = varying @ directions / lengths * kept[:, None], (directions * lengths).mT[kept]
    owners = free[kept.nonzero()[0]]
    matrix = problem.gram[owners][:, owners] * (moves @ moves.T)
    shared = np.zeros((active.size, 0))
    if constant.size:
        along = basis.mT @ constant
        left, sizes, right = np.linalg.svd((constant - basis @ along).reshape(active.size, -1), full_matrices=False)
        shared, on_constants = left[:, sizes > 1e-7], np.vstack([along[kept], (sizes[:, None] * right)[sizes > 1e-7]])
        matrix = np.pad(matrix, (0, shared.shape[1])) + on_constants @ on_constants.T
    matrix.flat[:: len(matrix) + 1] += 1 / reach
    upper = np.linalg.cholesky(matrix).T

    def solve(violations: Floats) -> Floats:
        pull = on_face(violations[free, :, None])
        along = basis.mT @ pull
        steps = lapack.dpotrs(upper, np.concatenate([along[kept][:, 0], pull.ravel() @ shared]))[0]
        along[kept] = steps[: len(owners), None]
        change = np.zeros_like(alpha)
        change[free] = on_face(basis @ along + (shared @ steps[len(owners) :]).reshape(pull.shape))[..., 0]
        return change

    return solve
