"""The one-class SVM: a region that holds most of the points, whatever their classes."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import DUAL, Capability
from svmviz.learning.machines.classifiers import NU
from svmviz.learning.machines.reduction import Dual, described, solved
from svmviz.learning.model import Machine, Model, Objective, Outcome, Role
from svmviz.learning.parameters import Parameter, setting
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Problem
from svmviz.learning.tasks import ONE_CLASS

CLUSTERS = Parameter(
    "Show clusters",
    "Mark the points by cluster: two are joined if f ≥ 0 all the way between them. Try the Gaussian, and lower σ",
    (0, 1),
    (0, 1),
    switch=True,
)


@dataclass(frozen=True)
class OneClass(Machine):
    """Scaled as in LIBSVM: 0 ≤ α ≤ 1, Σα = νn and f = Σαᵢk(x, xᵢ) − ρ. An outlier has f < 0."""

    name = "one-class"
    title = "One-class SVM"
    objective = "½‖w‖² − νnρ + Σξᵢ"
    task = ONE_CLASS
    offers = DUAL | Capability.SUPPORT_VECTORS | Capability.CAP

    nu: float = setting(0.1, NU)
    clusters: bool = setting(False, CLUSTERS)

    @cached_property
    def capabilities(self) -> Capability:
        return super().capabilities | (Capability.CLUSTERS if self.clusters else Capability.NONE)

    def loss(self, along: Floats) -> Floats:
        return np.maximum(-along, 0)

    def slack(self, model: Model) -> Floats:
        return self.loss(model.decision)

    def objective_at(self, model: Model) -> Objective:
        # With w = 0, f is −ρ everywhere.
        rho = -float(model.decision.mean()) if model.flat else -model.function.bias
        return replace(super().objective_at(model), reward=self.nu * len(model.alpha) * rho)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        zeros = np.zeros(len(sample.targets))
        unit = 2.0 ** (math.frexp(sample.gram.largest)[1] - 1)  # f grows with K. A power of two divides exactly.
        problem = Problem(sample.gram, zeros, zeros, zeros + 1 / unit, self.nu * len(zeros) / unit)
        model = solved(self, sample, Dual(problem, unit), start)
        decision = np.where((model.roles == Role.FREE) & model.certified, 0.0, model.decision)
        return described(replace(model, values=decision))
