"""Two-class machines whose regulariser sets weights to exactly 0."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from svmviz.learning.arrays import Floats, frozen, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.functions import FeatureFunction, Function, KernelExpansion
from svmviz.learning.machines.reduction import described, penalty, require_room
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import DualSolution, Machine, Model, Objective, Outcome, Status
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Method

if TYPE_CHECKING:
    from svmviz.learning.solver.linear import Vertex, VertexBasis

MAX_KERNEL_TERMS = 1000
MAX_ROUNDS = 100
# The optimum need not be unique, so nothing follows about a left-out point.
OFFERS = SVM.offers & ~Capability.EXPANSION & ~Capability.SUM_OF_LOSSES | Capability.FEATURE_WEIGHTS


@dataclass(frozen=True)
class OneNorm(Machine):
    """A linear programme over the explicit features, or where there are none over the terms k(x, xⱼ)."""

    name = "one-norm"
    title = "1-norm SVM"
    objective = "‖w‖₁ + C Σξᵢ"
    norm_order = 1
    offers = OFFERS

    C: float = penalty("The price of a point's slack: as it falls, weights drop to exactly 0")

    def objective_at(self, model: Model) -> Objective:
        return replace(super().objective_at(model), regulariser=sum(map(abs, (model.feature_weights or {}).values())))

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        design = _Design(sample)
        vertex = design.solve(self.C, next(design.bases_of(start), None))
        return _outcome(design.model(self, vertex, [vertex.basis]), "")


@dataclass(frozen=True)
class ZeroNorm(Machine):
    """Weston et al. (2003): 1-norm fits, each pricing a weight at 1/|its last value|, until they repeat."""

    name = "zero-norm"
    title = "0-norm SVM"
    objective = "‖w‖₀ + C Σξᵢ"
    norm_order = 0
    offers = OFFERS

    C: float = penalty("The price of a point's slack, against 1 for each weight that is not 0")

    def objective_at(self, model: Model) -> Objective:
        return replace(super().objective_at(model), regulariser=sum(map(bool, (model.feature_weights or {}).values())))

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        design = _Design(sample)
        earlier = design.bases_of(start)
        vertex = design.solve(self.C, next(earlier, None))
        bases, settled = [vertex.basis], not vertex.weights[1:].any()
        for _ in range(MAX_ROUNDS):
            if settled or not vertex.certified:
                break
            last, vertex = vertex.weights[1:], design.reweighted(self.C, vertex, next(earlier, None))
            bases.append(vertex.basis)
            settled = not vertex.weights[1:].any() or np.allclose(vertex.weights[1:], last, rtol=1e-9, atol=0)
        model = design.model(self, vertex, bases)
        if model.certified and not settled:
            message = f"The weights were still changing after {MAX_ROUNDS} rounds of reweighting. Try another C."
            return Outcome(Status.NOT_CONVERGED, message, model)
        return _outcome(model, "A local answer: its last reweighted 1-norm fit is certified, but fewer weights may do.")


def _outcome(model: Model, local: str) -> Outcome:
    outcome = described(model)
    if not model.certified:
        return outcome
    if model.flat:
        lead = "A local answer: every" if local else "Every"
        outcome = replace(
            outcome, message=f"{lead} weight is 0, so there is no boundary. Raise C or change the kernel."
        )
    return Outcome(Status.CONVERGED, outcome.message if model.flat else local, model) if local else outcome


class _Design:
    """What the weights multiply, at each point. The solver sees every column divided by its largest value."""

    def __init__(self, sample: Sample) -> None:
        points = sample.scaled
        self._sample, self._origin, self._method = sample, points.mean(axis=0), Method.WARM
        self._features = sample.kernel.feature_map(points.shape[1])
        if not self._features:
            require_room(sample, MAX_KERNEL_TERMS)
        self._values = self._features(points, self._origin) if self._features else sample.kernel(points, points)
        extents = np.abs(self._values).max(axis=0)
        self._units = np.where(extents > 0, extents, 1.0)
        self._matrix = np.column_stack([np.ones(len(points)), self._values / self._units]) * sample.signs[:, None]

    def bases_of(self, start: Model | None) -> Iterator[VertexBasis]:
        """`restart` marks the points and then the columns of a basis, for one round after another."""
        from svmviz.learning.solver.linear import VertexBasis  # cvxopt and scipy would delay the first window

        count, width = self._matrix.shape
        if start is None or start.feature_weights is None or not isinstance(start.restart, np.ndarray):
            return
        if self._sample.only_cvxopt:
            return
        if (len(start.alpha), len(start.feature_weights)) == (count, width - 1):
            for marks in start.restart.reshape(-1, count + width):
                yield VertexBasis(np.flatnonzero(marks[:count]), np.flatnonzero(marks[count:]))

    def solve(self, cap: float, start: VertexBasis | None) -> Vertex:
        from svmviz.learning.solver.linear import LinearProgramme, solve_programme

        vertex, self._method = solve_programme(
            LinearProgramme(self._matrix, np.append(0.0, 1 / self._units), cap), start
        )
        return vertex

    def reweighted(self, cap: float, last: Vertex, earlier: VertexBasis | None) -> Vertex:
        """A weight that was 0 has an infinite price, so its column is left out."""
        from svmviz.learning.solver.linear import LinearProgramme, VertexBasis, solve_programme

        kept = np.append(0, 1 + np.flatnonzero(last.weights[1:]))
        programme = LinearProgramme(self._matrix[:, kept], np.append(0.0, 1 / np.abs(last.weights[kept[1:]])), cap)
        usable = (basis for basis in (earlier, last.basis) if basis and last.weights[basis.columns[1:]].all())
        start = next((VertexBasis(basis.points, kept.searchsorted(basis.columns)) for basis in usable), None)
        vertex, _ = solve_programme(programme, start)
        weights = np.zeros_like(last.weights)
        weights[kept] = vertex.weights
        return replace(vertex, weights=weights, basis=VertexBasis(vertex.basis.points, kept[vertex.basis.columns]))

    def model(self, machine: OneNorm | ZeroNorm, vertex: Vertex, bases: list[VertexBasis]) -> Model:
        sample, weights, bias = self._sample, vertex.weights[1:] / self._units + 0.0, float(vertex.weights[0])
        function: Function
        if self._features:
            function, squared = FeatureFunction(self._features, self._origin, weights, bias), weights @ weights
        else:
            function = KernelExpansion(sample.kernel, sample.scaled[weights != 0], weights[weights != 0], bias)
            squared = weights @ self._values @ weights
        variables = np.zeros((len(bases), sum(self._matrix.shape)))
        for marks, basis in zip(variables, bases, strict=True):
            marks[basis.points] = marks[len(vertex.alpha) + basis.columns] = 1
        names = self._features.names if self._features else _term_names(len(weights))
        decision: Floats = self._values @ weights + bias
        alpha = frozen(vertex.alpha)
        roles = (alpha > 0).astype(np.intp) + (alpha >= machine.C)
        return Model(
            sample,
            function,
            frozen(without_noise(decision, vertex.resolution)),
            math.sqrt(max(float(squared), 0)),
            vertex.resolution,
            machine=machine,
            dual=DualSolution(alpha, alpha * sample.signs, roles, float(alpha.sum()), machine.C),
            certified=vertex.certified,
            method=self._method,
            feature_weights=dict(zip(names, weights.tolist(), strict=True)),
            restart=variables.ravel(),
        )


@lru_cache(maxsize=4)
def _term_names(count: int) -> list[str]:
    return [f"k(x, #{number})" for number in range(1, count + 1)]
