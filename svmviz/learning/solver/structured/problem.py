"""The structured SVM's problem (Tsochantaridis et al., 2005).

An output Y has a code, and F(x, Y) is that code's dot product with some functions of x, followed by some constants.

    primal:  minimise ½‖w‖² + C Σᵢ max_Y violation(i, Y),  where violation = Δ(Yᵢ, Y) + F(xᵢ, Y) − F(xᵢ, Yᵢ)
    dual:    maximise Σ α_iY Δ(Yᵢ, Y) − ½‖w(α)‖²,  where α ≥ 0 and each point's row of α sums to C

A w is held as "weights": a row for each point, with its coefficient in each function and its share of each constant.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import EPS, Floats, Ints


@dataclass(frozen=True, eq=False)
class OutputProblem:
    gram: Floats  # K + 1, because the biases are weights too
    codes: Floats  # shape (outputs, functions + constants)
    functions: int
    truth: Ints  # each point's own output
    costs: Floats  # Δ(Yᵢ, Y), with shape (n, outputs)
    C: float

    @cached_property
    def points(self) -> Ints:
        return np.arange(len(self.truth))

    @cached_property
    def spectrum(self) -> tuple[Floats, Floats]:
        """Of K + 1, from the smallest eigenvalue up."""
        values, vectors = np.linalg.eigh(self.gram)
        return values, vectors

    @property
    def rank(self) -> int:
        values = self.spectrum[0]
        return int(np.count_nonzero(values > 1e-9 * values[-1]))

    def weights_of(self, alpha: Floats) -> Floats:
        """The α of a point's own output cancels, and is left out: it may be huge beside the others."""
        others = alpha.copy()
        others[self.points, self.truth] = 0
        return np.asarray(others.sum(axis=1)[:, None] * self.codes[self.truth] - others @ self.codes)

    def sums(self, weights: Floats) -> Floats:
        """The functions and the constants at each point. Times other weights, they add up to the two w's product."""
        sums = np.empty_like(weights)
        sums[:, : self.functions] = self.gram @ weights[:, : self.functions]
        sums[:, self.functions :] = weights[:, self.functions :].sum(axis=0)
        return sums

    def leads(self, sums: Floats) -> Floats:
        """F(xᵢ, Y) − F(xᵢ, Yᵢ)."""
        scores = sums @ self.codes.T
        return np.asarray(scores - scores[self.points, self.truth, None])


@dataclass(frozen=True, eq=False)
class Answer:
    problem: OutputProblem
    alpha: Floats
    weights: Floats
    norm_squared: float
    violations: Floats

    @staticmethod
    def of(problem: OutputProblem, alpha: Floats) -> "Answer":
        weights = problem.weights_of(alpha)
        sums = problem.sums(weights)
        return Answer(problem, alpha, weights, float(np.vdot(weights, sums)), problem.costs + problem.leads(sums))

    @property
    def primal(self) -> float:
        return self.norm_squared / 2 + self.problem.C * float(self.violations.max(axis=1).sum())

    @property
    def dual(self) -> float:
        return float(np.vdot(self.alpha, self.problem.costs)) - self.norm_squared / 2

    @cached_property
    def residual(self) -> float:
        """At the optimum only a point's most violated outputs have weight. This is how far that fails, in F."""
        return float(np.where(self.alpha > 0, self.violations.max(axis=1, keepdims=True) - self.violations, 0).max())

    @cached_property
    def noise(self) -> float:
        """The most that rounding can have put into F."""
        problem = self.problem
        sizes = np.abs(problem.gram) @ np.abs(self.weights).sum(axis=1)
        return 8 * EPS * float(sizes.max() + problem.costs.max())


def on_simplices(values: Floats, total: float) -> Floats:
    """The nearest rows that are nowhere negative and sum to `total`."""
    values = values - values.max(axis=1, keepdims=True)
    falling = -np.sort(-values, axis=1)
    thresholds = (np.cumsum(falling, axis=1) - total) / np.arange(1, values.shape[1] + 1)
    return np.asarray(np.maximum(values - thresholds.max(axis=1, keepdims=True), 0))
