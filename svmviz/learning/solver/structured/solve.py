"""From cvxopt's start, or any feasible α, to the optimum: the augmented Lagrangian method with semismooth Newton steps.

(Li, Sun and Toh, 2018.) Each round maximises the dual less ‖α − α₀‖²/(2·reach), by Newton's method on w, and the reach
grows tenfold. That needs no active set to be independent, which with tags or the linear kernel it seldom is.
"""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import cvxopt
import cvxopt.solvers
import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import Floats
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.start.interior import MAX_STIFFNESS, cholesky_inverse
from svmviz.learning.solver.structured.problem import Answer, OutputProblem, on_simplices

OPTIONS = {"show_progress": False, "abstol": 0.0, "reltol": 1e-4, "feastol": 1e-4, "maxiters": 40, "refinement": 0}
ROUNDS, NEWTON_STEPS = 14, 60
# The reach, in units of 1/k(x, x).
FIRST_REACH, LAST_REACH, POLISHING_REACH = 1e2, 1e9, 1e11
TOLERANCE = 1e-11  # in F, for costs of 1


class _JointFeatures:
    """w with explicit features Φ, where ΦΦᵀ ≈ K + 1.

    `gather` takes α to −w but for a constant, and `spread` is its transpose."""

    def __init__(self, problem: OutputProblem) -> None:
        (values, vectors), kept = problem.spectrum, slice(-problem.rank, None)
        features, ones = vectors[:, kept] * np.sqrt(values[kept]), np.ones((len(values), 1))
        self.codes, self.functions, self.features = problem.codes, problem.functions, features
        self.blocks = [features if part < problem.functions else ones for part in range(problem.codes.shape[1])]
        self.edges = np.cumsum([0, *(block.shape[1] for block in self.blocks)])

    def gather(self, alpha: Floats) -> Floats:
        parts = (alpha @ self.codes).T
        return np.concatenate([(parts[: self.functions] @ self.features).ravel(), parts[self.functions :].sum(axis=1)])

    def spread(self, w: Floats) -> Floats:
        split = self.edges[self.functions]
        functions = self.features @ w[:split].reshape(self.functions, -1).T
        return np.asarray(functions @ self.codes[:, : self.functions].T + self.codes[:, self.functions :] @ w[split:])

    def squeezed(self, ease: Floats) -> Floats:
        """gather · M · spread, above the diagonal, where M is diag(ease) held to each point's Σα = 0."""
        centred = self.codes - (ease @ self.codes / ease.sum(axis=1, keepdims=True))[:, None]
        inner = np.matmul((centred * ease[..., None]).transpose(0, 2, 1), centred)
        matrix, edges = np.zeros((self.edges[-1],) * 2), self.edges
        for row, left in enumerate(self.blocks):
            for column, right in enumerate(self.blocks[row:], row):
                block = (left * inner[:, row, column, None]).T @ right
                matrix[edges[row] : edges[row + 1], edges[column] : edges[column + 1]] = block
        return matrix


def approximate(problem: OutputProblem) -> Floats:
    """Near-optimal α, with those that cvxopt is pressing against 0 put on it. Its steps are solved in w's space."""
    own = np.zeros_like(problem.costs)
    own[problem.points, problem.truth] = 1
    unit = min(problem.C, MAX_STIFFNESS / float(problem.gram.diagonal().mean()))
    try:
        answer = _run_cvxopt(problem, _JointFeatures(problem), own, unit)
    except (ArithmeticError, ValueError):
        return own * problem.C  # the finish can start anywhere; it only takes longer
    shares, pressure = (np.reshape(answer[key], own.shape) for key in ("s", "z"))
    scale = float((shares * (1 - own)).max())
    alpha = np.where(np.isfinite(shares) & (shares > pressure * scale), unit * shares, 0) * (1 - own)
    alpha *= problem.C / np.maximum(alpha.sum(axis=1, keepdims=True), problem.C)
    rest = problem.C - alpha.sum(axis=1, keepdims=True)
    alpha += own * np.where((shares > pressure * scale) | (rest > 1e-2 * problem.C), rest, 0).clip(0)
    return np.asarray(alpha * (problem.C / alpha.sum(axis=1, keepdims=True)))


def _run_cvxopt(problem: OutputProblem, space: _JointFeatures, own: Floats, unit: float) -> dict[str, Any]:
    """Solve for x = α/unit with `coneqp`, whose P, G = −I and A, which sums each point's row, are functions."""

    def rows(vector: Any) -> Floats:
        return np.asarray(vector).reshape(len(own), -1)

    def accumulate(into: Any, value: Floats, alpha: float, beta: float) -> None:
        rows(into)[:] = alpha * value + beta * rows(into) if beta else alpha * value

    def quadratic(x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0) -> None:
        accumulate(y, space.spread(space.gather(rows(x))), alpha * unit, beta)

    def bounds(x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0, trans: str = "N") -> None:
        accumulate(y, -rows(x), alpha, beta)

    def totals(x: Any, y: Any, alpha: float = 1.0, beta: float = 0.0, trans: str = "N") -> None:
        accumulate(y, rows(x).sum(axis=1, keepdims=True), alpha, beta)

    def kkt_solver(scaling: dict[str, Any]) -> Callable[[Any, Any, Any], None]:
        checkpoint()
        distance = rows(scaling["d"]).copy()
        ease = distance**2
        total = ease.sum(axis=1, keepdims=True)
        matrix = space.squeezed(ease)
        inverse = cholesky_inverse(matrix.T + np.eye(len(matrix)) / unit)

        def solve(x: Any, y: Any, z: Any) -> None:
            def step_for(pull: Floats) -> tuple[Floats, Floats]:
                shift = ((ease * pull).sum(axis=1, keepdims=True) - rows(y)) / total
                return ease * (pull - shift), shift

            pull = rows(x) - rows(z) / ease
            w = inverse(space.gather(step_for(pull)[0]))
            rows(x)[:], rows(y)[:] = step_for(pull - space.spread(w))
            rows(z)[:] = -(rows(x) + rows(z)) / distance

        return solve

    # The variable is x less the α that makes w = 0, or a huge constant in the objective would blunt cvxopt's gap.
    return dict(
        cvxopt.solvers.coneqp(
            quadratic,
            cvxopt.matrix(-problem.costs.ravel()),
            bounds,
            cvxopt.matrix(own.ravel()),
            A=totals,
            b=cvxopt.matrix(0.0, (len(own), 1)),
            kktsolver=kkt_solver,
            options=OPTIONS,
        )
    )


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
    alpha = on_simplices(pulled, problem.C)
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
            alpha = on_simplices(pulled + length * reach * leads, problem.C)
            slope = start + length * bend + float(np.vdot(alpha, leads))
            if slope <= -0.1 * first_slope:
                break
            length *= max(first_slope / (first_slope - slope), 0.1)
        else:
            alpha = on_simplices(pulled + length * reach * leads, problem.C)
        weights, pulled = weights + length * direction, pulled + length * reach * leads
        if length == 1 and np.array_equal(alpha > 0, before > 0):
            break
    return alpha, weights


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
