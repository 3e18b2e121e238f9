"""A run of steps that can be watched, and what all the methods share. Step 0 is where a run starts."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.learning.arrays import EPS, Floats, Ints
from svmviz.learning.functions import KernelExpansion
from svmviz.learning.kernels.mercer import meets_mercer
from svmviz.learning.machines.perceptron import Perceptron, model_after
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine, Model, Status, Trace
from svmviz.learning.predictor import Predictor
from svmviz.learning.progress import as_substep
from svmviz.learning.sample import Sample
from svmviz.learning.textbook import Programme
from svmviz.learning.training import train_on

MAX_POINTS = 500  # each method holds all of K
CLOSED = 1e-6  # a run has arrived once its objective is within this share of the optimum
BLUR = 1e-4  # the most rounding error in f that a run may have


class Run(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    sample: Sample

    @property
    @abstractmethod
    def total(self) -> int:
        """The number of steps."""

    @abstractmethod
    def alpha(self, step: int) -> Floats: ...

    @abstractmethod
    def touched(self, step: int) -> Ints:
        """The points that this step worked on. None is named where it works on all."""

    @abstractmethod
    def model(self, step: int) -> Predictor: ...


@dataclass(frozen=True, eq=False)
class Solver(Run):
    """A run towards the optimum of an objective."""

    goal: Model  # the solver's fit of the problem that this method ends at
    primal: Floats  # at each step, with NaN where there is none
    dual: Floats
    bias: Floats

    @classmethod
    @abstractmethod
    def of(cls, sample: Sample, machine: Machine, seed: int = 0, steps: int | None = None) -> Self:
        """Raises Unavailable. `steps` is the most to take, and `seed` matters to a method that draws at random."""

    @property
    def sample(self) -> Sample:  # type: ignore[override]
        return self.goal.sample

    @property
    def total(self) -> int:
        return len(self.bias) - 1

    @property
    def optimum(self) -> float:
        """Where the problem is not convex, W at the solver's stationary point."""
        assert self.goal.dual.value is not None
        return self.goal.dual.value

    @property
    def shortfall(self) -> float:
        """How far the last step's objective is from the optimum, as a share of that."""
        reached = self.primal[-1] if np.isnan(self.dual[-1]) else self.dual[-1]
        return abs(float(reached) - self.optimum) / abs(self.optimum)

    def model(self, step: int) -> Predictor:
        sample, bias = self.sample, float(self.bias[step])
        coefficients = self.alpha(step) * sample.signs
        used = coefficients != 0
        function = KernelExpansion(sample.kernel, sample.scaled[used], coefficients[used], bias)
        decision = function(sample.scaled)
        return Predictor(sample, function, decision, math.sqrt(max(float(coefficients @ (decision - bias)), 0)), 0.0)


def as_svm(machine: Machine, finite: bool = False) -> SVM:
    if not isinstance(machine, SVM):
        raise Unavailable(Obstacle.METHOD_NEEDS_SVM)
    if finite and math.inf == machine.C:
        raise Unavailable(Obstacle.METHOD_NEEDS_FINITE_C)
    return machine


def goal_of(sample: Sample, machine: Machine, convex: bool = True) -> Model:
    """With `convex`, K must have no negative eigenvalue."""
    if not len(sample.targets) or sample.task.lack(sample.targets):
        raise Unavailable(Obstacle.METHOD_NEEDS_TWO_CLASSES)
    if len(sample.targets) > MAX_POINTS:
        raise Unavailable(Obstacle.METHOD_TOO_LARGE, len(sample.targets))
    if sample.overflows:
        raise Unavailable(Obstacle.OVERFLOW)
    gram = sample.kernel(sample.scaled, sample.scaled)
    if convex and not sample.kernel.always_mercer and not meets_mercer(gram):
        raise Unavailable(Obstacle.METHOD_NEEDS_MERCER)
    with as_substep():
        outcome = train_on(sample, machine)
    if outcome.model is None or outcome.status is Status.INEXACT:
        unbounded = outcome.status in (Status.NOT_SEPARABLE, Status.NOT_CONVEX)
        raise Unavailable(Obstacle.METHOD_NO_OPTIMUM if unbounded else Obstacle.METHOD_ROUNDING)
    # The solver centres the points and K. A textbook method sums K as it is, and its terms may cancel to noise.
    if EPS * (np.abs(gram) @ np.abs(outcome.model.alpha)).max() > BLUR:
        raise Unavailable(Obstacle.METHOD_ROUNDING)
    return outcome.model


def hinge_primal(programme: Programme, alpha: Floats, sums: Floats, bias: float) -> float:
    """½‖w‖² + CΣξ, where `sums` is f − b.

    A hard margin allows no slack, so (w, b) is first rescaled to put the nearest point at ±1, if it can be."""
    half_norm, margins = float((alpha * programme.signs) @ sums) / 2, programme.signs * (sums + bias)
    if programme.hard:
        return half_norm / float(margins.min()) ** 2 if margins.min() > 0 else math.nan
    return half_norm + float(programme.caps @ np.maximum(1 - margins, 0))


def made_feasible(programme: Programme, alpha: Floats) -> Floats:
    """Cut to the box, and with the heavier class scaled down until Σαy = 0."""
    alpha, positive = np.clip(alpha, 0, programme.caps), programme.signs > 0
    totals = np.where(positive, alpha[positive].sum(), alpha[~positive].sum())
    return alpha * totals.min() / np.where(totals > 0, totals, 1) if programme.has_bias else alpha


@dataclass(frozen=True, eq=False)
class Updates(Run):
    name = "perceptron"
    title = "Perceptron"

    sample: Sample
    machine: Perceptron
    trace: Trace

    @staticmethod
    def of(sample: Sample, seed: int) -> "Updates":
        return Updates(sample, Perceptron(seed), Perceptron(seed).run(sample))

    @property
    def total(self) -> int:
        return len(self.trace.updates)

    def alpha(self, step: int) -> Floats:
        return np.bincount(self.trace.updates[:step], minlength=len(self.sample.signs)).astype(float)

    def touched(self, step: int) -> Ints:
        return self.trace.updates[max(step - 1, 0) : step]

    def model(self, step: int) -> Model:
        return model_after(self.machine, self.sample, self.trace, step)
