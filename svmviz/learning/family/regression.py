"""Machines that fit a curve to (x, target)."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.family.reduction import Dual, described, penalty, solved, with_cap
from svmviz.learning.model import Machine, Model, Outcome, Sample, Task
from svmviz.learning.parameters import Parameter, setting


def _standardised(sample: Sample) -> tuple[Floats, float, float]:
    """Targets of about 1, with their unit and shift. The unit is a power of two, so C divides by it exactly."""
    assert sample.targets is not None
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
    task = Task.REGRESSION

    C: float = penalty("The price of a point's distance outside the tube")
    epsilon: float = setting(
        0.1, Parameter("ε", "Half the tube's height: errors inside it are free", (0, 1e12), (0, 1))
    )

    def loss(self, along: Floats) -> Floats:
        return np.maximum(np.abs(along) - self.epsilon, 0)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        targets, unit, shift = _standardised(sample)
        sides = np.repeat([1.0, -1.0], len(targets))
        limits = sides * self.C / unit
        target, first = np.tile(targets, 2) - sides * self.epsilon / unit, np.tile(np.arange(len(targets)), 2)
        dual = Dual(target, np.minimum(limits, 0), np.maximum(limits, 0), first=first, unit=unit, shift=shift)
        model = with_cap(solved(sample, dual, start), self.C, task=self.task, tube=self.epsilon)
        losses = np.where(model.roles == 2, self.loss(model.margins), 0.0)
        return _as_curve(replace(model, alpha=model.coefficients, losses=losses))


@dataclass(frozen=True)
class Ridge(Machine):
    """One linear system in K + I/(2C). The bias is not penalised."""

    name = "ridge"
    title = "Ridge regression"
    objective = "½‖w‖² + C Σ(yᵢ − f(xᵢ))²"
    task = Task.REGRESSION
    role_names = ("none", "in use")

    C: float = penalty("The price of a point's squared error")

    def loss(self, along: Floats) -> Floats:
        return along**2

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        targets, unit, shift = _standardised(sample)
        free = np.full(len(targets), math.inf)
        model = solved(sample, Dual(targets, -free, free, ridge=1 / (2 * self.C), unit=unit, shift=shift), start)
        return _as_curve(replace(model, task=self.task, alpha=model.coefficients, losses=model.alpha / (2 * self.C)))
