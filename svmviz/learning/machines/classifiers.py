"""Two-class machines with another loss than the SVM's, or with ν in place of C."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import DUAL, Capability
from svmviz.learning.machines.overlap import overlapping_share
from svmviz.learning.machines.parts import PartRows
from svmviz.learning.machines.reduction import Dual, DualMachine, left_out_by_formula, penalty
from svmviz.learning.machines.remedies import against_rounding
from svmviz.learning.machines.svm import SVM, fitted
from svmviz.learning.model import Model, Objective, Outcome, Status
from svmviz.learning.parameters import Parameter, Tuning, setting
from svmviz.learning.progress import as_substep
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.gram import Gram
from svmviz.learning.solver.problem import Problem, svm_dual

NU = Parameter(
    "ν",
    "At most this share of the points is bound, and at least this share has weight",
    (1e-6, 1),
    (0.01, 1),
    tuning=Tuning((0.01, 0.9), smooths=True),
)


class SquaredLoss(DualMachine):
    """A squared loss is a ridge on K, and gives α = 2Cξ."""

    offers = DUAL | Capability.SUPPORT_VECTORS | Capability.MARGIN | Capability.SUM_OF_LOSSES
    role_names = ("unused", "in use")
    C: float

    @property
    def ridge(self) -> float:
        return 1 / (2 * self.C)

    def slack(self, model: Model) -> Floats:
        return model.alpha / (2 * self.C)

    def losses(self, model: Model) -> Floats:
        return model.slack**2


@dataclass(frozen=True)
class SquaredSVM(SquaredLoss):
    """The hard-margin dual on K + I/(2C). α = 2Cξ has no cap."""

    name = "squared-svm"
    title = "Squared-slack SVM"
    objective = "½‖w‖² + C Σξᵢ²"

    C: float = penalty("The price of a point's squared slack")

    def loss(self, along: Floats) -> Floats:
        return np.maximum(1 - along, 0) ** 2

    def dual(self, gram: Gram, points: Sample | PartRows, whole: Dual | None = None) -> Dual:
        return Dual(svm_dual(gram, points.signs, math.inf, ridge=self.ridge))


@dataclass(frozen=True)
class LeastSquares(SquaredLoss):
    """One linear system in K + I/(2C). Every point has weight, and α < 0 where y·f > 1."""

    name = "least-squares"
    title = "Least squares"
    objective = "½‖w‖² + C Σ(yᵢ − f(xᵢ))²"

    C: float = penalty("The price of a point's squared distance from its margin, on either side")

    def loss(self, along: Floats) -> Floats:
        return (1 - along) ** 2

    def dual(self, gram: Gram, points: Sample | PartRows, whole: Dual | None = None) -> Dual:
        free = np.full(points.signs.shape, math.inf)
        return Dual(Problem(gram, points.signs, -free, free, ridge=self.ridge))

    def left_out(self, model: Model) -> Floats | None:
        return left_out_by_formula(model, self.ridge)


@dataclass(frozen=True)
class NuSVM(DualMachine):
    """The ν-SVM's answer, scaled to put its margins at ±1, is the plain SVM's at the C = 1/(nρ) where Σα = νnC.

    That share is piecewise linear in 1/C, so a secant search lands on it exactly.
    """

    name = "nu-svm"
    title = "ν-SVM"
    objective = "½‖w‖² − νρ + Σξᵢ/n"
    offers = SVM.offers & ~Capability.SUM_OF_LOSSES  # its C changes when a point is left out

    nu: float = setting(0.5, NU)

    def objective_at(self, model: Model) -> Objective:
        return replace(super().objective_at(model), formula=f"as the SVM, {SVM.objective}")

    def dual(self, gram: Gram, points: Sample | PartRows, whole: Dual | None = None) -> Dual:
        return Dual(svm_dual(gram, points.signs, 1.0), share=self.nu)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        most = 1 - abs(float(sample.signs.sum())) / len(sample.signs)
        if self.nu > most + 1e-12:
            message = f"ν can be at most twice the smaller class's share, {math.floor(most * 1e4) / 1e4:g}. Lower it."
            return Outcome(Status.INFEASIBLE, message)
        if outcome := self._alone(sample, start) or self._search(sample, start):
            return outcome
        if self.nu <= (least := overlapping_share(sample)):
            message = "The classes overlap too much for so small a ν: no margin is left."
            return Outcome(Status.INFEASIBLE, f"{message} Raise ν above {math.ceil(least * 1e4) / 1e4:g}.")
        return Outcome(Status.INEXACT, f"At this ν the margin is too thin to compute. {against_rounding(sample, self)}")

    def _at(self, sample: Sample, cap: float, start: Model | None) -> Outcome:
        with as_substep():
            return fitted(self, sample, svm_dual(sample.gram, sample.signs, cap), start)

    def _first_trial(self, sample: Sample) -> float:
        # Imported here because cvxopt and scipy would delay the first window.
        from svmviz.learning.solver.start.cold import rough_nu_margin

        scale = sample.gram.largest or 1.0
        problem = svm_dual(sample.gram, sample.signs, 1.0)
        margin = rough_nu_margin(problem, self.nu) if sample.kernel.always_mercer else None
        return margin if margin and 1e-4 < margin / scale < len(sample.signs) else scale

    def _search(self, sample: Sample, start: Model | None) -> Outcome | None:
        """None if rounding ends it first."""
        # 1/C, and by how much the share exceeds ν there, on either side of the answer.
        below: tuple[float, float] | None = None
        above: tuple[float, float] | None = None
        trial = 1 / start.dual.cap if start and 0 < start.dual.cap < math.inf else self._first_trial(sample)
        tried: list[tuple[float, float]] = []
        method = None
        while len(tried) < 100:
            outcome = self._at(sample, 1 / trial, start)
            start = outcome.model
            if start is None or outcome.status == Status.NOT_CONVEX:
                return replace(outcome, model=None, message=outcome.message.partition(" This is")[0])
            excess, method = float(start.alpha.mean()) * trial - self.nu, method or start.method
            if abs(excess) <= 1e-10 and start.certified:
                margin = _middle_margin(start)
                if abs(margin - 1) > 1e-9 and margin > 1e-9:
                    outcome = self._at(sample, start.dual.cap / margin, start)
                return replace(outcome, model=outcome.model and replace(outcome.model, method=method))
            if not start.certified and excess > -1e-10:
                break  # a larger C would be no better
            tried.append((trial, excess))
            below, above = (below, tried[-1]) if excess > 0 else (tried[-1], above)
            trial = _next_trial(tried, below, above)
        return None


def _middle_margin(model: Model) -> float:
    """Where a class has no free vector its margin has room to move, and a whole range of C gives the same share.

    As in LIBSVM, each margin goes in the middle of its room. This is their mean y·f, which divides C.
    """
    shares, middles = model.alpha / model.dual.cap, []
    for side in (model.sample.signs > 0, model.sample.signs < 0):
        inner = model.margins[side & (shares > 1e-7)].max(initial=-math.inf)
        outer = model.margins[side & (shares < 1 - 1e-7)].min(initial=math.inf)
        middles.append(np.mean([edge for edge in (inner, outer) if math.isfinite(edge)]))
    return float(np.mean(middles))


def _next_trial(
    tried: list[tuple[float, float]], below: tuple[float, float] | None, above: tuple[float, float] | None
) -> float:
    last, excess = tried[-1]
    if len(tried) == 1:
        return last * math.exp(-max(min(20 * excess, 2), -2))
    before, earlier_excess = tried[-2]
    secant = last - excess * (last - before) / (excess - earlier_excess) if excess != earlier_excess else math.nan
    if below and above:
        return secant if below[0] < secant < above[0] and len(tried) % 6 else math.sqrt(below[0] * above[0])
    low, high = (last / 10, last) if excess > 0 else (last, last * 10)
    return secant if low < secant < high else low if excess > 0 else high
