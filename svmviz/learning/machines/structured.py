"""The structured SVM: over classes with a table of costs, or over sets of tags with a term for each pair."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from typing import Self

import numpy as np

from svmviz.learning.arrays import Floats, Ints, frozen, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.functions import KernelExpansion
from svmviz.learning.lattice import Lattice
from svmviz.learning.machines.multiclass import too_many_classes
from svmviz.learning.machines.reduction import described, penalty, require_convex, without_mercer
from svmviz.learning.model import DualSolution, Machine, Model, Outcome, Status
from svmviz.learning.parameters import Parameter
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import TOLERANCE, Method
from svmviz.learning.solver.structured.problem import Answer, OutputProblem
from svmviz.learning.tasks import MANY_CLASSES
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.learning.tasks.tags import Tagging, carried, tagging

MAX_POINTS = 600
MAX_STRUCTURED_CLASSES = 10  # it has a variable for each point and class, and a cost for each pair
# Entries of w: K's rank times the number of functions. With more, ADMM is the quicker start.
MOST_WEIGHTS, MOST_FOR_CVXOPT = 1000, 2500
ATTEMPTS = 6
WARM_STEPS = 40  # after so many, cvxopt is the quicker way
# A line may break only at the plain space.
CONSTRAINT = "F(xᵢ,~Yᵢ)~−~F(xᵢ,~Y) ≥~Δ(Yᵢ,~Y)~−~ξᵢ".replace("~", "\N{NO-BREAK SPACE}")
COST = Parameter("Cost", "The price of taking a point of one class for another", (0, 1e6), (0.1, 10))


@dataclass(frozen=True, eq=False)
class Outputs:
    """F for each of them. As a function it gives F for each class, or f for each tag."""

    labels: Ints
    codes: Floats  # see OutputProblem
    costs: Floats  # Δ, with a row for each true output
    tags: int = 0
    functions: tuple[KernelExpansion, ...] = ()
    pair_terms: tuple[float, ...] = ()
    bias: float = 0.0

    def _scores(self, values: list[Floats]) -> Floats:
        """With the outputs along the first axis, over which a maximum is many times quicker than over the last."""
        varying, constant = np.hsplit(self.codes, [len(values)])
        scores = varying @ np.reshape(values, (len(values), -1)) + (constant @ self.pair_terms)[:, None]
        return np.asarray(scores.reshape(len(scores), *values[0].shape))

    def scores(self, points: Floats) -> Floats:
        return self._scores([function(points) for function in self.functions])

    def _decision(self, scores: Floats) -> Floats:
        """A tag's f is half the lead of the best output with it over the best without: the signs spell the winner."""
        if not self.tags:
            return np.moveaxis(scores, 0, -1)
        having = carried(self.labels, self.tags).T
        return np.stack([scores[has].max(axis=0) - scores[~has].max(axis=0) for has in having], axis=-1) / 2

    def __call__(self, points: Floats) -> Floats:
        return self._decision(self.scores(points))

    def on(self, lattice: Lattice) -> Floats:
        return self._decision(self._scores([function.on(lattice) for function in self.functions]))


@dataclass(frozen=True)
class Structured(Machine):
    """`costs` has a row for each true class and a column for each predicted one. Any that it leaves out is 1."""

    name = "structured"
    title = "Structured SVM"
    task = MANY_CLASSES
    objective = f"½‖w‖² + C Σξᵢ, where {CONSTRAINT}"
    offers = Capability.SUPPORT_VECTORS | Capability.CAP | Capability.OUTPUTS

    C: float = penalty("The price of a point's most violated output")
    costs: Sequence[Sequence[float]] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            costs = tuple(tuple(COST.checked("a cost", cost) for cost in row) for row in self.costs)
        except TypeError:
            raise ValueError(f"costs must be a square table of numbers, not {self.costs!r}") from None
        if any(len(row) != len(costs) or row[at] for at, row in enumerate(costs)):
            raise ValueError("costs must be a square table with 0 on its diagonal")
        plain = np.array_equal(np.reshape(costs, (len(costs),) * 2), 1 - np.eye(len(costs)))
        object.__setattr__(self, "costs", () if plain else costs)

    def cost_table(self, classes: int) -> Floats:
        table, given = 1 - np.eye(max(classes, len(self.costs))), len(self.costs)
        table[:given, :given] = np.reshape(self.costs, (given, given))
        return table

    def with_cost(self, true: int, predicted: int, cost: float) -> Self:
        table = self.cost_table(max(true, predicted) + 1)
        table[true, predicted] = cost
        return replace(self, costs=table.tolist())

    def particulars(self) -> dict[str, str]:
        rows = (" ".join(f"{cost:g}" for cost in row) for row in self.costs)
        return {"Δ": f"({'; '.join(rows)})"} if self.costs else {}

    def over_tags(self, count: int) -> Machine:
        return StructuredTags(self.C, (), count)

    def outputs(self, sample: Sample) -> Outputs:
        labels = np.unique(sample.targets).astype(np.intp)
        return Outputs(labels, np.eye(len(labels)), self.cost_table(labels[-1] + 1)[np.ix_(labels, labels)])

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        # Imported here because cvxopt and scipy would delay the first window.
        from svmviz.learning.solver.structured.admm import approximations
        from svmviz.learning.solver.structured.solve import approximate, finished

        remedy = f"Choose the SVM, which takes {MAX_CLASSES}."
        if self.has(Capability.EACH_CLASS) and (refusal := too_many_classes(sample, MAX_STRUCTURED_CLASSES, remedy)):
            return refusal
        if (count := len(sample.targets)) > MAX_POINTS:
            message = f"The structured SVM takes up to {MAX_POINTS} points, and there are {count:,}."
            return Outcome(Status.TOO_LARGE, f"{message} Use a random subsample.")
        gram, outputs = sample.kernel(sample.scaled, sample.scaled), self.outputs(sample)
        if not sample.keeps_mercer:
            require_convex(gram + 1, with_bias=False, name="matrix of k + 1")
        truth = outputs.labels.searchsorted(sample.targets)
        functions = outputs.tags or len(outputs.labels)
        problem = OutputProblem(gram + 1, outputs.codes, functions, truth, outputs.costs[truth], self.C)
        earlier = start.restart if start and start.has(Capability.OUTPUTS) and not sample.only_cvxopt else None
        if isinstance(earlier, np.ndarray) and earlier.shape == problem.costs.shape:
            answer = finished(problem, earlier * (self.C / earlier.sum(axis=1, keepdims=True)), WARM_STEPS)
            if _is_certified(answer):
                return self._outcome(sample, outputs, answer, Method.WARM)
        if (weights := problem.rank * functions) > MOST_WEIGHTS and not sample.only_cvxopt:
            for alpha in islice(approximations(problem), ATTEMPTS):
                if _is_certified(answer := finished(problem, alpha, 3 * WARM_STEPS)):
                    break
            return self._outcome(sample, outputs, answer, Method.ADMM)
        if weights > MOST_FOR_CVXOPT:
            message = f"Here w has {weights:,} entries, and cvxopt alone takes up to {MOST_FOR_CVXOPT:,}."
            return Outcome(Status.TOO_LARGE, f"{message} Use the automatic solver, or a random subsample.")
        return self._outcome(sample, outputs, finished(problem, approximate(problem)), Method.CVXOPT)

    def _outcome(self, sample: Sample, outputs: Outputs, answer: Answer, method: Method) -> Outcome:
        problem, used = answer.problem, answer.weights.any(axis=1)
        varying, constant = np.hsplit(answer.weights[used], [problem.functions])
        functions = (KernelExpansion(sample.kernel, sample.scaled[used], each, float(each.sum())) for each in varying.T)
        function = replace(outputs, functions=tuple(functions), pair_terms=tuple(constant.sum(axis=0).tolist()))
        own = np.arange(len(outputs.labels)) == problem.truth[:, None]
        roles = np.where(own, 0, answer.alpha).any(axis=1).astype(np.intp) + (answer.alpha[own] == 0)
        alpha = np.where(answer.alpha[own] == 0, self.C, np.where(own, 0, answer.alpha).sum(axis=1))
        resolution = 16 * answer.noise
        model = Model(
            sample,
            function,
            frozen(without_noise(function(sample.scaled), resolution)),
            math.sqrt(answer.norm_squared) if answer.norm_squared > resolution**2 else 0.0,
            resolution,
            machine=self,
            dual=DualSolution(frozen(alpha), alpha, roles, answer.dual, self.C),
            certified=_is_certified(answer),
            method=method,
            restart=answer.alpha,
        )
        if model.certified:
            return without_mercer(model) or Outcome(
                Status.OPTIMAL, "Certified optimal: the duality gap is closed.", model
            )
        return described(model)


@dataclass(frozen=True)
class StructuredTags(Structured):
    """F(x, Y) = Σ yₜ(wₜ·Φ(x) + bₜ) + Σ v_st yₛyₜ, and Δ counts the wrong tags."""

    count: int = 0

    @property
    def task(self) -> Tagging:  # type: ignore[override]
        return tagging(self.count)

    def outputs(self, sample: Sample) -> Outputs:
        labels = np.arange(1 << self.count)
        signs = np.where(carried(labels, self.count), 1.0, -1.0)
        codes = np.column_stack([signs, *(first * second for first, second in combinations(signs.T, 2))])
        return Outputs(labels, codes, (self.count - signs @ signs.T) / 2, self.count)


def _is_certified(answer: Answer) -> bool:
    """α is feasible, so no w does better than its dual value. The gap is measured where rounding cannot hide it."""
    problem, scale = answer.problem, float(answer.problem.costs.max()) or 1.0
    feasible = answer.alpha.min() >= 0 and np.allclose(answer.alpha.sum(axis=1), problem.C, rtol=1e-9, atol=0)
    slack = problem.C * len(problem.truth) * answer.noise
    closed = answer.primal - answer.dual <= TOLERANCE * abs(answer.primal) + slack
    return bool(feasible and closed and answer.residual + answer.noise <= TOLERANCE * scale)


@dataclass(frozen=True)
class Violation:
    label: int  # of the wrong output that comes nearest to beating the true one, its cost included
    cost: float
    lead: float  # of the true output's F over its F


def most_violated(model: Model, index: int) -> Violation:
    outputs = model.function
    assert isinstance(outputs, Outputs)
    own = int(outputs.labels.searchsorted(model.sample.targets[index]))
    scores = outputs.scores(model.sample.scaled[[index]])[:, 0]
    leads = without_noise(scores[own] - scores, model.resolution)
    worst = int(np.where(np.arange(len(scores)) == own, -np.inf, outputs.costs[own] - leads).argmax())
    return Violation(int(outputs.labels[worst]), float(outputs.costs[own, worst]), float(leads[worst]))
