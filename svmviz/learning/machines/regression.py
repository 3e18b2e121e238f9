"""Machines that predict a number."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.classifiers import SquaredLoss
from svmviz.learning.machines.parts import PartRows
from svmviz.learning.machines.reduction import Dual, DualMachine, described, left_out_by_formula, penalty, solved
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model, Outcome, Role
from svmviz.learning.parameters import Parameter, Tuning, Unit, setting
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.gram import Gram
from svmviz.learning.solver.problem import Problem
from svmviz.learning.tasks import REGRESSION


def _standardised(points: Sample | PartRows, whole: Dual | None) -> tuple[Floats, float, float]:
    """Targets of about 1, with their unit and shift. The unit is a power of two, so C divides by it exactly."""
    if whole:
        unit, shift = whole.unit, whole.shift
    else:
        shift = float(np.sort(points.targets)[len(points.targets) // 2])
        unit = 2.0 ** math.frexp(float(np.abs(points.targets - shift).max()))[1]
    return (points.targets - shift) / unit, unit, shift


def _as_curve(model: Model) -> Outcome:
    outcome = described(model)
    if model.flat and model.certified:
        return replace(outcome, message="The best answer is w = 0: the curve is a constant.")
    return outcome


@dataclass(frozen=True)
class SVR(DualMachine):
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

    def dual(self, gram: Gram, points: Sample | PartRows, whole: Dual | None = None) -> Dual:
        targets, unit, shift = _standardised(points, whole)
        count = targets.shape[-1]
        sides = np.repeat([1.0, -1.0], count)
        limits, first = sides * self.C / unit, np.arange(2 * count) % count
        if not self.epsilon:  # the two would cancel at no cost, so one does the work of both
            return Dual(Problem(gram, targets, limits[count:], limits[:count]), unit, shift)
        target = targets.take(first, -1) - sides * self.epsilon / unit
        return Dual(Problem(gram, target, np.minimum(limits, 0), np.maximum(limits, 0), first=first), unit, shift)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        return _as_curve(solved(self, sample, self.dual(sample.gram, sample), start))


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

    def dual(self, gram: Gram, points: Sample | PartRows, whole: Dual | None = None) -> Dual:
        targets, unit, shift = _standardised(points, whole)
        free = np.full(targets.shape, math.inf)
        return Dual(Problem(gram, targets, -free, free, ridge=self.ridge), unit, shift)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        return _as_curve(solved(self, sample, self.dual(sample.gram, sample), start))

    def left_out(self, model: Model) -> Floats | None:
        return left_out_by_formula(model, self.ridge)
