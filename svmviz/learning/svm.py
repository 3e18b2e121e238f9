"""The support vector machine, as a reduction to the solver's problem."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats, frozen
from svmviz.learning.family.reduction import Dual, described, solved, with_cap
from svmviz.learning.mercer import Curvature, curvature
from svmviz.learning.model import Machine, Model, Outcome, Sample, Status, without_noise
from svmviz.learning.parameters import Parameter, setting
from svmviz.learning.solver.gram import gram_of
from svmviz.learning.solver.problem import TOLERANCE, Problem, Unbounded
from svmviz.learning.warm import warmed

PENALTY = Parameter(
    "C",
    "The price of a point inside the margin: a small C buys a wider margin with more mistakes",
    (1e-12, 1e12),
    (1e-3, 1e6),
    log=True,
    infinite="hard margin",
)

POSITIVE_WEIGHT = Parameter(
    "+1 weight", "How many times as much a point of the +1 class costs", (1e-6, 1e6), (0.1, 10), log=True, quiet=True
)
NO_BIAS = Parameter(
    "No bias", "Hold b at 0, which drops the condition Σαy = 0", (0, 1), (0, 1), switch=True, quiet=True
)


@dataclass(frozen=True)
class SVM(Machine):
    """Minimise ½‖w‖² + C Σξᵢ. C = inf is the hard margin."""

    name = "svm"
    title = "SVM"
    objective = "½‖w‖² + C Σξᵢ"

    C: float = setting(1.0, PENALTY)
    positive_weight: float = setting(1.0, POSITIVE_WEIGHT)
    no_bias: bool = setting(False, NO_BIAS)

    @property
    def plain(self) -> bool:
        return self.positive_weight == 1 and not self.no_bias

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        # Imported here because cvxopt and scipy would delay the first window.
        from svmviz.learning.solver.indefinite import solve_anchored, stationary_point
        from svmviz.learning.solver.solve import solve

        signs = sample.signs
        if math.inf == self.C and _classes_share_a_point(sample.scaled, signs):
            return Outcome(
                Status.NOT_SEPARABLE,
                "Points of both classes lie in the same place, so no hard margin exists with any kernel. "
                "Use a finite C, or move one of them.",
            )
        # With cᵢ = αᵢyᵢ the dual is: minimise ½cᵀKc − yᵀc, with Σc = 0 and cᵢ between 0 and yᵢC.
        caps = np.where(signs > 0, self.C * self.positive_weight, self.C)
        limits = signs * caps
        if self.no_bias:
            return _without_bias(sample, limits, start)
        gram = gram_of(sample.kernel, sample.scaled)
        problem = Problem(gram, signs, np.minimum(limits, 0), np.maximum(limits, 0))
        bend = None if sample.kernel.always_mercer else curvature(sample.kernel, sample.scaled)
        try:
            if bend is None:
                solution = solve(*warmed(problem, sample, start))
            elif not bend.lowest:
                solution = solve_anchored(problem)
            elif math.inf > self.C:
                solution = stationary_point(problem)
            else:
                advice = "With a hard margin it may grow without end. Use a finite C, or another kernel."
                return Outcome(Status.NOT_CONVEX, f"{_not_concave(bend, len(signs))} {advice}")
        except Unbounded:
            return _no_hard_margin(sample)

        alpha = np.abs(solution.coefficients)
        decision = solution.field + solution.level
        if not math.isfinite(decision.dot(decision)):
            return Outcome(Status.INEXACT, "The numbers grew too large to compute with. Scale the axes or lower C.")
        model = Model(
            sample,
            gram.function(solution),
            frozen(alpha),
            roles=(alpha > 0).astype(np.intp) + (alpha == caps),
            decision=frozen(without_noise(decision, solution.resolution)),
            norm=math.sqrt(max(solution.norm_squared, 0)),
            resolution=solution.resolution,
            dual=float(signs.dot(solution.coefficients)) - solution.norm_squared / 2,
            solution=solution,
            cap=self.C * max(self.positive_weight, 1),
            convex=bend is None or bend == Curvature(0.0, len(signs)),
        )
        return _unproven(model, bend) if bend and not model.convex else described(model)


def _not_concave(bend: Curvature, count: int) -> str:
    some = f" of {bend.checked:,} of the points" if bend.checked < count else ""
    return (
        f"The centred Gram matrix{some} has the negative eigenvalue −{-bend.lowest:.4g}: no feature space has "
        "these dot products, and the dual is not concave."
    )


def _unproven(model: Model, bend: Curvature) -> Outcome:
    assert model.solution is not None
    if not bend.lowest:
        message = f"Not certified: Mercer's condition was checked on only {bend.checked:,} points. Use a subsample."
        return Outcome(Status.INEXACT, message, model)
    if model.solution.certificate.violation <= TOLERANCE:
        found = "This is a stationary point, not certified: a better one may exist."
    else:
        found = "The search stopped short of a stationary point, and is not certified. Lower C."
    return Outcome(Status.NOT_CONVEX, f"{_not_concave(bend, len(model.alpha))} {found}", model)


def _without_bias(sample: Sample, limits: Floats, start: Model | None) -> Outcome:
    try:
        model = solved(sample, Dual(sample.signs, np.minimum(limits, 0), np.maximum(limits, 0), total=None), start)
    except Unbounded:
        if sample.kernel.separates_everything:
            return _no_hard_margin(sample)
        message = "With b = 0 this kernel cannot separate the classes, so no hard margin exists."
        return Outcome(Status.NOT_SEPARABLE, f"{message} Allow a bias, use a finite C, or try another kernel.")
    return described(with_cap(model, np.abs(limits)))


def _classes_share_a_point(points: Floats, signs: Floats) -> bool:
    order = np.lexsort(points.T)
    same_place = (np.diff(points[order], axis=0) == 0).all(axis=1)
    return bool((same_place & (np.diff(signs[order]) != 0)).any())


def _no_hard_margin(sample: Sample) -> Outcome:
    if sample.kernel.separates_everything:
        return Outcome(
            Status.INEXACT,
            "A hard margin exists, but it is too thin to compute. Use a finite C or a smaller σ.",
        )
    return Outcome(
        Status.NOT_SEPARABLE,
        "This kernel cannot separate the classes, so no hard margin exists. Use a finite C, or try another kernel.",
    )
