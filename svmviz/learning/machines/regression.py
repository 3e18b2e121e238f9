"""Machines that predict a number."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.classifiers import SquaredLoss
from svmviz.learning.machines.reduction import described, left_out_by_formula, penalty, solved
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine, Model, Outcome, Role
from svmviz.learning.parameters import Parameter, Tuning, Unit, setting
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Problem
from svmviz.learning.tasks import REGRESSION


def _standardised(sample: Sample) -> tuple[Floats, float, float]:
    """Targets of about 1, with their unit and shift. The unit is a power of two, so C divides by it exactly."""
    shift = float(np.median(sample.targets))
    unit = 2.0 ** math.frexp(float(np.abs(sample.targets - shift).max()))[1]
    return (sample.targets - shift) / unit, unit, shift


def _as_curve(model: Model) -> Outcome:
    outcome = described(model)
    if model.flat and model.certified:
        return replace(outcome, message="The best answer is w = 0: the curve is a constant.")
    return outcome


@dataclass(frozen=True)
class SVR(Machine):
    """Two variables to a point: one pulls the curve up to the tube, the other down. α is their sum, with its sign."""

    name = "svr"
    title = "SV regression"
    objective = "½‖w‖² + C Σ max(0, |yᵢ − f(xᵢ)| − ε)"
    task = REGRESSION
    offers = SVM.offers

    C: float = penalty("The price of a point's distance outside the tube", Unit.TARGET)
    epsilon: float = setting(
        0.1,
        Parameter(
            "ε",
            "Half the tube's height: errors inside it are free",
            (0, 1e12),
            (0, 1),
            tuning=Tuning((0.01, 1), Unit.TARGET, smooths=True),
        ),
    )

    @property
    def margin(self) -> float:
        return self.epsilon

    def loss(self, along: Floats) -> Floats:
        return np.maximum(np.abs(along) - self.epsilon, 0)

    def slack(self, model: Model) -> Floats:
        return np.where(model.roles == Role.BOUND, self.loss(model.margins), 0.0)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        targets, unit, shift = _standardised(sample)
        sides = np.repeat([1.0, -1.0], len(targets))
        limits = sides * self.C / unit
        target, first = np.tile(targets, 2) - sides * self.epsilon / unit, np.tile(np.arange(len(targets)), 2)
        problem = Problem(sample.gram, target, np.minimum(limits, 0), np.maximum(limits, 0), first=first)
        if not self.epsilon:  # the two would cancel at no cost, so one does the work of both
            problem = Problem(sample.gram, targets, limits[len(targets) :], limits[: len(targets)])
        return _as_curve(solved(self, sample, problem, start, unit, shift))


@dataclass(frozen=True)
class Ridge(SquaredLoss):
    """One linear system in K + I/(2C). The bias is not penalised."""

    name = "ridge"
    title = "Ridge regression"
    objective = "½‖w‖² + C Σ(yᵢ − f(xᵢ))²"
    task = REGRESSION
    offers = SquaredLoss.offers & ~Capability.MARGIN

    C: float = penalty("The price of a point's squared error")

    def loss(self, along: Floats) -> Floats:
        return along**2

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        targets, unit, shift = _standardised(sample)
        free = np.full(len(targets), math.inf)
        problem = Problem(sample.gram, targets, -free, free, ridge=self.ridge)
        return _as_curve(solved(self, sample, problem, start, unit, shift))

    def left_out(self, model: Model) -> Floats | None:
        return left_out_by_formula(model, self.ridge)
