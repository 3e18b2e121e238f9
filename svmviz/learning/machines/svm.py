"""The support vector machine, as a reduction to the solver's problem."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import DUAL, Capability
from svmviz.learning.kernels.mercer import Curvature, curvature
from svmviz.learning.machines.overlap import coincident_pairs, hulls_meet
from svmviz.learning.machines.parts import PartRows
from svmviz.learning.machines.reduction import (
    PENALTY_LIMITS,
    TRIED_PENALTIES,
    Dual,
    DualMachine,
    described,
    model_of,
    solved,
    warmed,
)
from svmviz.learning.model import Machine, Model, Objective, Outcome, Status
from svmviz.learning.parameters import Parameter, Tuning, setting
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.gram import Gram
from svmviz.learning.solver.problem import TOLERANCE, Problem, Solution, Unbounded, svm_dual

PENALTY = Parameter(
    "C",
    "The price of a point inside the margin: a small C buys a wider margin with more mistakes",
    PENALTY_LIMITS,
    (1e-3, 1e6),
    log=True,
    infinite="hard margin",
    tuning=Tuning(TRIED_PENALTIES),
)

POSITIVE_WEIGHT = Parameter(
    "+1 weight", "How many times as much a point of the +1 class costs", (1e-6, 1e6), (0.1, 10), log=True, quiet=True
)
NO_BIAS = Parameter(
    "No bias", "Hold b at 0, which drops the condition Σαy = 0", (0, 1), (0, 1), switch=True, quiet=True
)
BALANCE = Parameter(
    "Balanced classes",
    "Weight the classes so that a rare one costs as much in all as a common one",
    (0, 1),
    (0, 1),
    switch=True,
    quiet=True,
)


@dataclass(frozen=True)
class SVM(DualMachine):
    """Minimise ½‖w‖² + C Σξᵢ. C = inf is the hard margin."""

    name = "svm"
    title = "SVM"
    objective = "½‖w‖² + C Σξᵢ"
    offers = DUAL | Capability.SUPPORT_VECTORS | Capability.CAP | Capability.MARGIN | Capability.SUM_OF_LOSSES

    C: float = setting(1.0, PENALTY)
    positive_weight: float = setting(1.0, POSITIVE_WEIGHT)
    no_bias: bool = setting(False, NO_BIAS)
    balance: bool = setting(False, BALANCE)

    @property
    def weighs_classes(self) -> bool:
        return self.balance or self.positive_weight != 1

    @cached_property
    def capabilities(self) -> Capability:
        textbook = not self.weighs_classes and not self.no_bias
        always = self.offers | self.task.capabilities | Capability.PROGRAMME
        if self.balance:  # the weights change when a point is left out
            return always & ~Capability.SUM_OF_LOSSES
        return always | Capability.TEXTBOOK if textbook else always

    def balancing(self, sample: Sample | PartRows) -> tuple[Any, Any]:
        """What C is multiplied by for the −1 and the +1 class, but for `positive_weight`. A Sample's are fractions."""
        return sample.balancing if self.balance else (Fraction(1), Fraction(1))

    def side_weights(self, sample: Sample | PartRows) -> tuple[Any, Any]:
        """How many times C a point of the −1 class costs, and one of the +1 class."""
        negative, positive = self.balancing(sample)
        return 1.0 * negative, 1.0 * positive * self.positive_weight

    def point_weights(self, sample: Sample | PartRows) -> Floats:
        negative, positive = self.side_weights(sample)
        return np.where(sample.signs > 0, positive, negative)

    def caps(self, sample: Sample | PartRows) -> Floats:
        """The most that each α can be."""
        return self.C * self.point_weights(sample)

    def losses(self, model: Model) -> Floats:
        return model.slack * self.point_weights(model.sample)

    def objective_at(self, model: Model) -> Objective:
        objective = super().objective_at(model)
        return replace(objective, formula="½‖w‖² + C Σ weightᵢ ξᵢ") if self.weighs_classes else objective

    def dual(self, gram: Gram, points: Sample | PartRows, whole: Dual | None = None) -> Dual:
        """With cᵢ = αᵢyᵢ: minimise ½cᵀKc − yᵀc, with Σc = 0 and cᵢ between 0 and yᵢC."""
        return Dual(svm_dual(gram, points.signs, self.caps(points), None if self.no_bias else 0.0))

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        if math.inf == self.C and coincident_pairs(sample):
            return Outcome(
                Status.NOT_SEPARABLE,
                "Points of both classes lie in the same place, so no hard margin exists with any kernel. "
                "Use a finite C, or move one of them.",
            )
        if not sample.kernel.always_mercer and (outcome := self._alone(sample, start)):
            return outcome
        try:
            if self.no_bias:
                return super().train(sample, start)
            return fitted(self, sample, self.dual(sample.gram, sample).problem, start)
        except Unbounded as error:
            if math.inf > self.C:
                raise
            return _no_hard_margin(sample, self.no_bias, error.ray)


def fitted(machine: Machine, sample: Sample, problem: Problem, start: Model | None) -> Outcome:
    """For an SVM's dual, whether or not the kernel keeps Mercer's condition. Raises Refused or Unbounded."""
    if sample.keeps_mercer:
        return described(solved(machine, sample, Dual(problem), start))
    # Imported here because cvxopt and scipy would delay the first window.
    from svmviz.learning.solver.indefinite import solve_anchored, stationary_point

    bend, count = curvature(sample.kernel, sample.scaled, not sample.is_drawing), len(sample.signs)
    if bend.lowest and problem.upper.max() == math.inf:
        advice = "With a hard margin it may grow without end. Use a finite C, or another kernel."
        return Outcome(Status.NOT_CONVEX, f"{_not_concave(bend, count)} {advice}")
    if bend.lowest:
        solution = stationary_point(problem)
    else:
        solution = solve_anchored(problem, sample.only_cvxopt, warmed(problem, sample, start)[1])
    return judged(model_of(machine, sample, solution), bend)


def judged(model: Model, bend: Curvature) -> Outcome:
    """A stationary point is the optimum if K is known to curve upwards everywhere."""
    if bend == Curvature(0.0, len(model.alpha)):
        return described(model)
    return _unproven(replace(model, certified=False, convex=False), bend)


def _not_concave(bend: Curvature, count: int) -> str:
    some = f" of {bend.checked:,} of the points" if bend.checked < count else ""
    return (
        f"The centred Gram matrix{some} has the negative eigenvalue −{-bend.lowest:.4g}: no feature space has "
        "these dot products, and the dual is not concave."
    )


def _unproven(model: Model, bend: Curvature) -> Outcome:
    assert isinstance(model.restart, Solution)
    if not bend.lowest:
        message = f"Not certified: Mercer's condition was checked on only {bend.checked:,} points. Use a subsample."
        return Outcome(Status.INEXACT, message, model)
    if model.restart.certificate.violation <= TOLERANCE:
        found = "This is a stationary point, not certified: a better one may exist."
    else:
        found = "The search stopped short of a stationary point, and is not certified. Lower C."
    return Outcome(Status.NOT_CONVEX, f"{_not_concave(bend, len(model.alpha))} {found}", model)


def _no_hard_margin(sample: Sample, no_bias: bool, ray: Floats | None) -> Outcome:
    if sample.kernel.separates_everything:
        message = "A hard margin exists, but it is too thin to compute. Use a finite C or a smaller σ."
        return Outcome(Status.INEXACT, message)
    if not hulls_meet(sample, no_bias, ray):
        message = "No hard margin was found: there is none, or it is too thin to compute. Use a finite C."
        return Outcome(Status.INEXACT, message)
    if no_bias:
        message = "With b = 0 this kernel cannot separate the classes, so no hard margin exists."
        return Outcome(Status.NOT_SEPARABLE, f"{message} Allow a bias, use a finite C, or try another kernel.")
    return Outcome(
        Status.NOT_SEPARABLE,
        "This kernel cannot separate the classes, so no hard margin exists. Use a finite C, or try another kernel.",
    )
