"""Two-class machines with another loss, or another knob."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import DUAL, Capability
from svmviz.learning.machines.machine import Machine, Objective
from svmviz.learning.machines.reduction import Dual, described, left_out_by_formula, penalty, solved
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model, Outcome, Status
from svmviz.learning.parameters import Parameter, setting
from svmviz.learning.progress import as_substep
from svmviz.learning.sample import Sample

NU = Parameter(
    "ν", "At most this share of the points is bound, and at least this share has weight", (1e-6, 1), (0.01, 1)
)


class SquaredLoss(Machine):
    """A squared loss is a ridge on K, and gives α = 2Cξ."""

    offers = DUAL | Capability.SUPPORT_VECTORS | Capability.MARGIN | Capability.SUM_OF_LOSSES
    role_names = ("none", "in use")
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

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        limits = sample.signs * math.inf
        dual = Dual(sample.signs, np.minimum(limits, 0), np.maximum(limits, 0), ridge=self.ridge)
        return described(solved(self, sample, dual, start))


@dataclass(frozen=True)
class LeastSquares(SquaredLoss):
    """One linear system in K + I/(2C). Every point has weight, and α < 0 where y·f > 1."""

    name = "least-squares"
    title = "Least squares"
    objective = "½‖w‖² + C Σ(yᵢ − f(xᵢ))²"

    C: float = penalty("The price of a point's squared distance from its margin, on either side")

    def loss(self, along: Floats) -> Floats:
        return (1 - along) ** 2

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        free = np.full(len(sample.signs), math.inf)
        return described(solved(self, sample, Dual(sample.signs, -free, free, ridge=self.ridge), start))

    def left_out(self, model: Model) -> Floats | None:
        return left_out_by_formula(model, self.ridge)


@dataclass(frozen=True)
class NuSVM(Machine):
    """The ν-SVM's answer, scaled to put its margins at ±1, is the plain SVM's at the C = 1/(nρ) where Σα = νnC.

    That share is piecewise linear in 1/C, so a secant search lands on it exactly.
    """

    name = "nu-svm"
    title = "ν-SVM"
    objective = "½‖w‖² − νρ + Σξᵢ/n"
    offers = SVM.offers & ~Capability.SUM_OF_LOSSES  # the price hangs on the count of points

    nu: float = setting(0.5, NU)

    def objective_at(self, model: Model) -> Objective:
        return replace(super().objective_at(model), formula=f"as the SVM, {SVM.objective}")

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        outcome = self._search(sample, start)
        return replace(outcome, model=replace(outcome.model, machine=self)) if outcome.model else outcome

    def _search(self, sample: Sample, start: Model | None) -> Outcome:
        count = len(sample.signs)
        most = 1 - abs(float(sample.signs.sum())) / count
        if self.nu > most + 1e-12:
            message = f"ν can be at most twice the smaller class's share, {math.floor(most * 1e4) / 1e4:g}. Lower it."
            return Outcome(Status.INFEASIBLE, message)
        # 1/C, and by how much the share exceeds ν there, on either side of the answer.
        below: tuple[float, float] | None = None
        above: tuple[float, float] | None = None
        trial = 1 / start.dual.cap if start and 0 < start.dual.cap < math.inf else 1.0
        tried: list[tuple[float, float]] = []
        while len(tried) < 100 and 1e-12 <= trial <= 1e12:
            with as_substep():
                outcome = SVM(1 / trial).train(sample, start)
            start = outcome.model
            if start is None or outcome.status == Status.NOT_CONVEX:
                return replace(outcome, model=None, message=outcome.message.partition(" This is")[0])
            excess = float(start.alpha.sum()) * trial / count - self.nu
            if abs(excess) <= 1e-10 or not start.certified:
                break
            tried.append((trial, excess))
            below, above = (below, tried[-1]) if excess > 0 else (tried[-1], above)
            trial = _next_trial(tried, below, above)
        else:
            excess = math.inf
        if abs(excess) <= 1e-10:
            assert start is not None
            level = _middle_level(start)
            with as_substep():
                return (
                    outcome
                    if abs(level - 1) < 1e-9 or level < 1e-9
                    else SVM(start.dual.cap / level).train(sample, start)
                )
        return Outcome(Status.INFEASIBLE, "The classes overlap too much for so small a ν: no margin is left. Raise ν.")


def _middle_level(model: Model) -> float:
    """Where a class has no free vector its margin has room to move, and a whole range of C gives the same share.

    As in LIBSVM, each margin goes in the middle of its room. This is their mean y·f, which divides C.
    """
    shares, levels = model.alpha / model.dual.cap, []
    for side in (model.sample.signs > 0, model.sample.signs < 0):
        inner = model.margins[side & (shares > 1e-7)].max(initial=-math.inf)
        outer = model.margins[side & (shares < 1 - 1e-7)].min(initial=math.inf)
        levels.append(np.mean([edge for edge in (inner, outer) if math.isfinite(edge)]))
    return float(np.mean(levels))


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
