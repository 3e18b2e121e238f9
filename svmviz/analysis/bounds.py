"""A fit's errors, and for the textbook SVM the bounds on them, each with the numbers that went into it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from svmviz.analysis.cross_validation import CV_ERROR, cross_validated, over_folds
from svmviz.analysis.leave_one_out import leave_one_out, rests_on_a_tie, tips_the_balance
from svmviz.analysis.spans import MAX_FREE, Spans
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Machine, Model, Role
from svmviz.learning.progress import as_substep
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.gram import FeatureGram, gram_of
from svmviz.learning.solver.problem import Problem, WarmStart

ETA = 0.05
FEW_REPEATS = 0.1  # as a share of the points, they hardly affect a bound
# What each estimate needs.
ERRORS = {
    "training_error": Capability.CROSS_VALIDATION,
    "test_error": Capability.CROSS_VALIDATION,
    "loo_error": Capability.LEAVE_ONE_OUT,
    "cv_error": Capability.CROSS_VALIDATION,
}
BOUNDS = dict.fromkeys(
    ("sv_bound", "radius_margin_bound", "span_bound", "span_estimate", "vc_bound"), Capability.TEXTBOOK
)
ESTIMATES = ERRORS | BOUNDS


@dataclass(frozen=True, eq=False)
class Sphere:
    """The smallest around the points in feature space."""

    radius: float
    weights: Floats  # the centre is Σβᵢ Φ(xᵢ)

    def circle(self, sample: Sample) -> Floats:
        """The linear kernel's sphere for two inputs, as a polyline in the data's units."""
        angles = np.linspace(0, 2 * math.pi, 181)
        offsets = self.radius * np.column_stack([np.cos(angles), np.sin(angles)])
        return np.asarray(self.weights @ sample.points + offsets * sample.scaler.unit)


def enclosing_sphere(sample: Sample) -> Sphere:
    """R² = max Σβᵢ Kᵢᵢ − βᵀKβ over β ≥ 0, Σβ = 1."""
    # Imported here because cvxopt and scipy would delay the first window.
    from svmviz.learning.solver.solve import solve

    points, kernel = sample.scaled, sample.kernel
    gram = gram_of(kernel, points)
    if isinstance(gram, FeatureGram):
        squares = ((gram.features - gram.features[0]) ** 2).sum(axis=1)
    else:
        diagonal = kernel.diagonal(points)
        squares = diagonal + diagonal[0] - 2 * kernel(points[:1], points)[0]
    first, scale = np.eye(1, len(points))[0], float(squares.max())
    if scale <= 0:
        return Sphere(0.0, first)
    # With β = first + scale·c the weights sum to 0, and the targets are at most ½ in any units.
    problem = Problem(gram, squares / (2 * scale), -first / scale, (2 - first) / scale)
    with as_substep(), np.errstate(all="ignore"):
        solution = solve(problem, WarmStart(np.zeros(len(points))))  # few points hold the sphere, so start from one
    # The furthest point sets R, so the sphere encloses them all even if the centre is a little off.
    from_centre = squares - 2 * scale * (solution.sums - solution.sums[0]) + scale * (scale * solution.norm_squared)
    return Sphere(math.sqrt(max(from_centre.max(), 0.0)), first + scale * solution.coefficients)


def estimates_for(machine: Machine) -> list[str]:
    return [name for name, needed in ESTIMATES.items() if machine.has(needed)]


class Caveat(Enum):
    VACUOUS = auto()
    OTHER_MACHINE = auto()
    NO_TEST_POINTS = auto()
    UNCERTIFIED_REFIT = auto()
    TIE = auto()
    SOFT_MARGIN = auto()
    TOO_MANY_FREE = auto()
    NO_FREE = auto()
    TOO_FEW_POINTS = auto()
    TIPPED = auto()
    GROUPED = auto()


@dataclass(frozen=True)
class Estimate:
    value: float | None  # an error, as the task measures it; None where it does not apply
    terms: tuple[float, ...] = ()  # the numbers in its formula, in order
    caveat: Caveat | None = None
    counts_margin: bool = False  # its errors are all the points with y·f < 1
    by_group: bool = False  # a point is left out with all of its group


@dataclass(frozen=True)
class Capacity:
    """A VC dimension h, with the share of errors that a bound which uses it must count."""

    h: float
    errors: float
    from_margin: bool

    def bound(self, count: int, eta: float) -> float:
        """Infinite unless h < n."""
        if self.h >= count * (1 - 1e-9):
            return math.inf
        return self.errors + math.sqrt((self.h * (math.log(2 * count / self.h) + 1) - math.log(eta / 4)) / count)


def _bound(value: float, *terms: float) -> Estimate:
    return Estimate(value, terms, Caveat.VACUOUS if value >= 1 else None)


def margin_errors(model: Model) -> int:
    """The number of points with y·f < 1."""
    return int(np.count_nonzero(model.slack > 0))


class Generalisation:
    """What can be said of a sound fit. Each name in ESTIMATES is a method, and costly parts are computed once."""

    def __init__(self, model: Model, test_error: float | None = None) -> None:
        self.model, self._test_error = model, test_error
        self._count = len(model.alpha)
        self._free = int(np.count_nonzero(model.roles == Role.FREE))

    def estimates(self, names: Iterable[str] = ESTIMATES) -> dict[str, Estimate]:
        lacking = Estimate(None, caveat=Caveat.OTHER_MACHINE)
        found = {name: getattr(self, name)() if self.model.has(ESTIMATES[name]) else lacking for name in names}
        return {name: self.noting_groups(each) if name in BOUNDS else each for name, each in found.items()}

    def noting_groups(self, bound: Estimate) -> Estimate:
        groups = self.model.sample.groups
        repeated = groups is not None and groups.max() + 1 < (1 - FEW_REPEATS) * self._count
        return replace(bound, caveat=Caveat.GROUPED) if repeated and not bound.caveat else bound

    @cached_property
    def sphere(self) -> Sphere:
        return enclosing_sphere(self.model.sample)

    @cached_property
    def left_out(self) -> Floats | None:
        """Each point's error when it is left out."""
        return leave_one_out(self.model)

    @cached_property
    def _spans(self) -> Spans | None:
        return Spans(self.model) if 0 < self._free <= MAX_FREE else None

    @cached_property
    def dimension(self) -> float:
        feature_map = self.model.sample.kernel.feature_map(self.model.sample.points.shape[1])
        return float(np.count_nonzero(feature_map.factors)) if feature_map else math.inf

    @property
    def vc_dimension(self) -> float:
        # A product that is whole by hand must not go up by 1 for its last digits.
        product = (self.sphere.radius * self.model.norm) ** 2 * (1 - 1e-9)
        return min(float(np.ceil(product)), self.dimension) + 1

    def capacity(self, eta: float = ETA) -> Capacity:
        """The one that gives the smaller VC bound.

        The margin limits h only for a classifier that leaves its inside undecided, so every point there is an error."""
        by_dimension = Capacity(self.dimension + 1, self.model.error, from_margin=False)
        if self.vc_dimension >= by_dimension.h:
            return by_dimension
        by_margin = Capacity(self.vc_dimension, margin_errors(self.model) / self._count, from_margin=True)
        return min(by_margin, by_dimension, key=lambda each: each.bound(self._count, eta))

    def _error(self, error: float | None) -> Estimate:
        if error is None:
            return Estimate(None, caveat=Caveat.UNCERTIFIED_REFIT)
        answers = self._count * self.model.task.answers_per_point
        return Estimate(error, (round(error * answers), answers) if self.model.task.key.wrong else ())

    def training_error(self) -> Estimate:
        return self._error(self.model.error)

    def test_error(self) -> Estimate:
        return Estimate(self._test_error, caveat=Caveat.NO_TEST_POINTS if self._test_error is None else None)

    def loo_error(self) -> Estimate:
        errors = self.left_out
        if errors is None:
            return self._error(None)
        estimate = self._error(self.model.task.pooled(errors, np.ones(self._count)))
        estimate = replace(estimate, by_group=self.model.sample.groups is not None)
        return replace(estimate, caveat=Caveat.TIPPED) if tips_the_balance(self.model, errors) else estimate

    def cv_error(self) -> Estimate:
        predictions = cross_validated(self.model.sample, self.model.machine, self.model)
        score = predictions and over_folds(CV_ERROR, self.model.task, predictions)
        return self._error(score.value if score else None)

    def sv_bound(self) -> Estimate:
        support = len(self.model.support)
        if rests_on_a_tie(self.model):
            return Estimate(None, caveat=Caveat.TIE)
        return _bound(support / self._count, support, self._count)

    def radius_margin_bound(self) -> Estimate:
        if math.inf > self.model.dual.cap:
            return Estimate(None, caveat=Caveat.SOFT_MARGIN)
        across, norm = (2 * self.sphere.radius) ** 2, self.model.norm**2
        return _bound(across * norm / self._count, across, norm, self._count)

    def _without_spans(self) -> Estimate:
        return Estimate(None, caveat=Caveat.TOO_MANY_FREE if self._free else Caveat.NO_FREE)

    def span_bound(self) -> Estimate:
        if self._spans is None:
            return self._without_spans()
        reach = max(2 * self.sphere.radius, self.model.dual.cap**-0.5)
        terms = self._spans.terms(reach)
        value = (terms.span * reach * terms.alpha + terms.bound) / self._count
        return _bound(value, terms.span, reach, terms.alpha, terms.bound, self._count)

    def span_estimate(self) -> Estimate:
        return self._error(self._spans.estimated_errors() / self._count) if self._spans else self._without_spans()

    def vc_bound(self, eta: float = ETA) -> Estimate:
        """A bound on the risk that holds with probability 1 − `eta`."""
        capacity, count = self.capacity(eta), self._count
        value = capacity.bound(count, eta)
        if math.isinf(value):
            return Estimate(None, caveat=Caveat.TOO_FEW_POINTS, counts_margin=capacity.from_margin)
        estimate = _bound(value, capacity.errors, capacity.h, 2 * count, capacity.h, eta, count)
        return replace(estimate, counts_margin=capacity.from_margin)
