"""A cold start: cvxopt's interior-point method on the dual, with a linear solver that works in the space of w."""

from collections.abc import Callable
from typing import Any

import cvxopt
import cvxopt.solvers
import numpy as np
from scipy.linalg import lapack

from svmviz.learning.arrays import Floats
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.structured.problem import OutputProblem

# Of w. Past this, K's smaller eigenvalues are left to the finish, which uses all of K.
MOST_WEIGHTS = 2500
MAX_STIFFNESS = 1e7
OPTIONS = {"show_progress": False, "abstol": 0.0, "reltol": 1e-4, "feastol": 1e-4, "maxiters": 40, "refinement": 0}


class _JointFeatures:
    """w with explicit features Φ, where ΦΦᵀ ≈ K + 1.

    `gather` takes α to −w but for a constant, and `spread` is its transpose."""

    def __init__(self, problem: OutputProblem) -> None:
        values, vectors = np.linalg.eigh(problem.gram)
        kept = np.flatnonzero(values > 1e-9 * values[-1])[-(MOST_WEIGHTS // problem.functions) :]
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
    """Near-optimal α, with those that cvxopt is pressing against 0 put on it."""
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
        try:
            upper = np.linalg.cholesky(matrix.T + np.eye(len(matrix)) / unit).T
        except np.linalg.LinAlgError as error:
            raise ArithmeticError from error  # cvxopt's signal to stop at the last good iterate

        def solve(x: Any, y: Any, z: Any) -> None:
            def step_for(pull: Floats) -> tuple[Floats, Floats]:
                shift = ((ease * pull).sum(axis=1, keepdims=True) - rows(y)) / total
                return ease * (pull - shift), shift

            pull = rows(x) - rows(z) / ease
            w = lapack.dpotrs(upper, space.gather(step_for(pull)[0]))[0]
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
