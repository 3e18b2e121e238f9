"""Kernel logistic regression: a smooth loss, so no margin, and no weight is 0."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import EPS, Floats, frozen, without_noise
from svmviz.learning.capabilities import DUAL, Capability
from svmviz.learning.functions import FeatureFunction, Function, KernelExpansion
from svmviz.learning.machines.reduction import described, penalty, require_convex, require_room
from svmviz.learning.model import DualSolution, Machine, Model, Outcome
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.gram import FeatureGram
from svmviz.learning.solver.problem import TOLERANCE, Method

MAX_STEPS = 200
SHORTEST_STEP = 2.0**-40


@dataclass(frozen=True)
class Logistic(Machine):
    """Newton's method. At the optimum α = C/(1 + exp(y·f)), and Σαy = 0."""

    name = "logistic"
    title = "Logistic regression"
    objective = "½‖w‖² + C Σ ln(1 + exp(−yᵢf(xᵢ)))"
    offers = DUAL | Capability.SUM_OF_LOSSES | Capability.LOG_ODDS
    suits_cvxopt = False
    role_names = ("unused", "in use")
    slack_name = "loss"

    C: float = penalty("The price of a point's logistic loss")

    def loss(self, along: Floats) -> Floats:
        return np.logaddexp(0, -along)

    def slack(self, model: Model) -> Floats:
        return self.loss(model.margins)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        gram = sample.gram
        space = _Features(gram) if isinstance(gram, FeatureGram) else _Kernel(sample)
        weights, bias, last_change = self._minimise(space, sample, start)
        sums, signs = space.sums(weights), sample.signs
        resolution = min(1e-12 * (1 + float(np.abs(sums).max())), TOLERANCE)
        flat = bool(np.ptp(sums) <= resolution)
        decision = without_noise(sums + bias, resolution)

        # Any α between 0 and C with Σαy = 0 has the dual value C Σ entropy(α/C) − ½‖Σαᵢyᵢ Φ(xᵢ)‖².
        margins = signs * decision
        shares, coefficients = _doubt(margins), self.C * signs * _doubt(margins)
        entropy = float(shares @ self.loss(-margins) + _doubt(-margins) @ self.loss(margins))
        dual = self.C * entropy - space.norm_squared(space.weights_of(coefficients)) / 2
        primal = self._primal(space, weights, margins)
        balanced = abs(coefficients.sum()) <= TOLERANCE * np.abs(coefficients).sum()
        coefficients = space.coefficients(weights, coefficients)
        model = Model(
            sample,
            space.function(weights * (not flat), bias + float(sums.mean()) * flat),
            frozen(decision),
            0.0 if flat else math.sqrt(space.norm_squared(weights)),
            resolution,
            machine=self,
            dual=DualSolution(frozen(np.abs(coefficients)), coefficients, np.ones(len(signs), dtype=np.intp), dual),
            method=Method.NEWTON,
            certified=bool(balanced and last_change <= TOLERANCE and abs(primal - dual) <= TOLERANCE * primal),
        )
        return described(model)

    def _primal(self, space: "_Features | _Kernel", weights: Floats, margins: Floats) -> float:
        return space.norm_squared(weights) / 2 + self.C * float(self.loss(margins).sum())

    def _minimise(
        self, space: "_Features | _Kernel", sample: Sample, start: Model | None
    ) -> tuple[Floats, float, float]:
        """The weights, the bias, and the most that a further step would change f."""
        signs = sample.signs
        weights, bias = space.weights_of(np.zeros(len(signs))), 0.0

        def primal(weights: Floats, bias: float) -> float:
            return self._primal(space, weights, signs * (space.sums(weights) + bias))

        def newton(weights: Floats, decision: Floats, lead: Floats) -> tuple[Floats, float]:
            """The step to the minimum of the loss's quadratic model at `decision`, which is `lead` ahead of f."""
            doubt = _doubt(signs * decision)
            curvature = self.C * doubt * _doubt(-signs * decision)
            return space.step(weights, self.C * signs * doubt + curvature * lead, curvature)

        if start and np.isfinite(earlier := start.decide(sample.points)).all():
            near = newton(weights, earlier, earlier)
            if primal(*near) < primal(weights, bias):
                weights, bias = near
        change = math.inf
        for _ in range(MAX_STEPS):
            checkpoint()
            step, rise = newton(weights, space.sums(weights) + bias, np.zeros(len(signs)))
            before, change = change, float(np.abs(space.sums(step) + rise).max())
            # Near the optimum the gain is lost in the objective's rounding, and a whole step is safe.
            length, ceiling = 1.0, primal(weights, bias) if change > 0.1 else math.inf
            while length >= SHORTEST_STEP and not primal(weights + length * step, bias + length * rise) <= ceiling:
                length /= 2
            if length < SHORTEST_STEP:
                break
            weights, bias = weights + length * step, bias + length * rise
            if change <= 1e-9 or before / 2 < change <= TOLERANCE:
                break
        return weights, bias, change


def _doubt(margins: Floats) -> Floats:
    """The probability that the model gives to the other class."""
    return np.exp(-np.logaddexp(0, margins))


class _Features:
    """w as weights on explicit features."""

    def __init__(self, gram: FeatureGram) -> None:
        self._gram = gram
        self._design = np.column_stack([gram.features, np.ones(len(gram.points))])

    def sums(self, weights: Floats) -> Floats:
        """w·Φ(xᵢ) at each point."""
        return self._gram.features @ weights

    def norm_squared(self, weights: Floats) -> float:
        return float(weights @ weights)

    def weights_of(self, coefficients: Floats) -> Floats:
        """Σ cᵢΦ(xᵢ)."""
        return coefficients @ self._gram.features

    def coefficients(self, weights: Floats, optimal: Floats) -> Floats:
        """The c that make these weights, given those that the optimality conditions ask for."""
        return optimal

    def step(self, weights: Floats, pull: Floats, curvature: Floats) -> tuple[Floats, float]:
        """Newton's step in the weights and the bias, from the loss's slope and curvature in each f(xᵢ)."""
        hessian = (self._design.T * curvature) @ self._design + np.diag(np.append(np.ones(len(weights)), EPS**2))
        units = np.sqrt(hessian.diagonal())  # features in raw units differ by many powers of ten
        downhill = pull @ self._design - np.append(weights, 0.0)
        step = _solved(hessian / np.outer(units, units), downhill / units) / units
        return step[:-1], float(step[-1])

    def function(self, weights: Floats, bias: float) -> Function:
        return FeatureFunction(self._gram.feature_map, self._gram.origin, weights, bias)


class _Kernel:
    """w as coefficients c on the points. It has the methods of _Features."""

    def __init__(self, sample: Sample) -> None:
        require_room(sample)
        self._sample, self._matrix = sample, sample.kernel(sample.scaled, sample.scaled)
        if not sample.kernel.always_mercer:
            require_convex(self._matrix, with_bias=True)

    def sums(self, weights: Floats) -> Floats:
        return self._matrix @ weights

    def norm_squared(self, weights: Floats) -> float:
        return max(float(weights @ self._matrix @ weights), 0.0)

    def weights_of(self, coefficients: Floats) -> Floats:
        return coefficients

    def coefficients(self, weights: Floats, optimal: Floats) -> Floats:
        return weights

    def step(self, weights: Floats, pull: Floats, curvature: Floats) -> tuple[Floats, float]:
        """(I + WK)Δc + W·Δb = pull − c with Σ(c + Δc) = 0, where W holds the curvatures."""
        count = len(weights)
        system = np.ones((count + 1, count + 1))
        system[:count, :count] = curvature[:, None] * self._matrix + np.eye(count)
        system[:count, count], system[count, count] = curvature, 0.0
        step = _solved(system, np.append(pull - weights, -weights.sum()))
        return step[:-1], float(step[-1])

    def function(self, weights: Floats, bias: float) -> Function:
        return KernelExpansion(self._sample.kernel, self._sample.scaled, weights, bias)


def _solved(matrix: Floats, side: Floats) -> Floats:
    """NaN where rounding has made the matrix singular, which ends the search and fails the certificate."""
    try:
        return np.asarray(np.linalg.solve(matrix, side), dtype=float)
    except np.linalg.LinAlgError:
        return np.full(len(side), np.nan)
