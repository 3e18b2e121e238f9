"""The numbers of an SVM's worked solution: in fractions where those are proven and short, and otherwise the fit's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Ints, without_noise
from svmviz.learning.functions import FeatureFunction
from svmviz.learning.kernels.features import Monomials, multinomial
from svmviz.learning.kernels.formula.feature_map import GivenFeatures, exact_values, root_and_rest
from svmviz.learning.kernels.formula.tree import Diagonal, Node, values
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model, Role
from svmviz.learning.rational import Number, Numbers, as_typed, is_readable, recognised, solve
from svmviz.learning.sample import Sample

MAX_EXACT_POINTS = 60
MAX_EXACT_UNKNOWNS = 12


@dataclass(frozen=True)
class Feature:
    """One component of Φ: √square times the product of these axes, or times a formula."""

    axes: tuple[int, ...]
    square: Number
    formula: Node | None = None

    def product(self, points: Numbers) -> Numbers:
        if self.formula:
            is_exact = points.dtype == object
            return exact_values(self.formula, points) if is_exact else values(self.formula, Diagonal(points), 1.0)
        return np.asarray(points[:, list(self.axes)].prod(axis=1))


@dataclass(frozen=True, eq=False)
class Statement:
    """The problem, with the points as the model sees them."""

    sample: Sample
    machine: SVM
    exact: bool
    points: Numbers
    shift: Numbers
    unit: Numbers

    def number(self, setting: float) -> Number:
        return as_typed(setting) if self.exact and math.isfinite(setting) else setting

    @property
    def has_bias(self) -> bool:
        return not self.machine.no_bias

    @property
    def hard(self) -> bool:
        return math.isinf(self.machine.C)

    @cached_property
    def signs(self) -> Numbers:
        return self.sample.signs.astype(int).astype(self.points.dtype)

    @cached_property
    def side_caps(self) -> tuple[Number, Number]:
        """Of the −1 and the +1 class."""
        cap, (negative, positive) = self.number(self.machine.C), self.machine.balancing(self.sample)
        return cap * negative, cap * positive * self.number(self.machine.positive_weight)

    @cached_property
    def caps(self) -> Numbers:
        return np.array(self.side_caps)[(self.sample.signs > 0).astype(int)]

    def gram(self, rows: Ints, columns: Ints) -> Numbers:
        if self.exact:
            return self._exact_gram[np.ix_(rows, columns)]
        return self.sample.kernel(self.points[rows], self.points[columns])

    @cached_property
    def _exact_gram(self) -> Numbers:
        if form := self.sample.kernel.power_form:
            return np.asarray((self.points @ self.points.T + as_typed(form[1])) ** form[0])
        products = np.array([feature.product(self.points) for feature in self.features])
        return np.asarray(products.T * [feature.square for feature in self.features] @ products)

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        """Φ, where it is finite and of a size to compute. A constant comes first."""
        kernel = self.sample.kernel
        form, monomials = kernel.power_form, kernel.feature_map(self.points.shape[1])
        if isinstance(monomials, GivenFeatures):
            forms = map(root_and_rest, monomials.trees)
            return tuple(Feature((), square if self.exact else float(square), rest) for square, rest in forms)
        if form is None or not isinstance(monomials, Monomials):
            return ()
        degree, offset = form[0], self.number(form[1])
        every = (
            Feature(axes, multinomial(axes, degree) * offset ** (degree - len(axes))) for axes in ((), *monomials.terms)
        )
        return tuple(feature for feature in every if feature.square)


@dataclass(frozen=True, eq=False)
class ExactOptimum:
    statement: Statement
    alpha: Numbers
    roles: Ints
    sums: Numbers  # f − b at each point
    bias: Number
    margins: Numbers  # y·f
    slack: Numbers
    norm_squared: Number
    moments: Numbers  # Σαy times each feature's product, so that w is √square times this

    @property
    def coefficients(self) -> Numbers:
        return self.alpha * self.statement.signs

    def having(self, role: Role) -> Ints:
        return np.flatnonzero(self.roles == role)

    @property
    def support(self) -> Ints:
        return np.flatnonzero(self.roles)

    @property
    def penalty(self) -> Number:
        return 0 if self.statement.hard else (self.statement.caps * self.slack).sum()

    @property
    def primal(self) -> Number:
        return self.norm_squared / 2 + self.penalty

    @property
    def dual(self) -> Number:
        return self.alpha.sum() - self.norm_squared / 2

    @property
    def bias_limits(self) -> tuple[tuple[int, Number], tuple[int, Number]]:
        return _bias_limits(self.statement, self.roles, self.sums)

    @property
    def equations(self) -> Numbers:
        return _equations(self.statement, self.roles)

    def in_data_units(self) -> tuple[Numbers, Number]:
        """The linear kernel's w and b, with the scaling multiplied out."""
        weights: Numbers = self.moments / self.statement.unit
        return weights, self.bias - (weights * self.statement.shift).sum()


@dataclass(frozen=True, eq=False)
class WorkedSolution:
    statement: Statement
    solution: ExactOptimum | None  # None without a certified fit
    too_long: bool = False  # the problem is rational, but its fractions are unfit to read


def worked_solution_of(sample: Sample, machine: SVM, model: Model | None) -> WorkedSolution:
    rounded = Statement(sample, machine, False, sample.scaled, sample.scaler.shift, sample.scaler.unit)
    exact = _exact_statement(sample, machine)
    readable = exact if exact and all(map(is_readable, _stated_numbers(exact))) else None
    if model is None or not model.certified:
        return WorkedSolution(readable or rounded, None)
    proven = exact_solution(readable, model) if readable else None
    if proven and all(map(is_readable, _found_numbers(proven))):
        return WorkedSolution(proven.statement, proven)
    return WorkedSolution(rounded, _fitted_solution(rounded, model), too_long=bool(proven or (exact and not readable)))


def _exact_statement(sample: Sample, machine: SVM) -> Statement | None:
    if not sample.kernel.is_rational or not 0 < len(sample.points) <= MAX_EXACT_POINTS or sample.overflows:
        return None
    scaler = sample.scaler
    sizes = np.abs(scaler.shift) + scaler.unit
    shift, unit = (list(map(recognised, each, sizes)) for each in (scaler.shift, scaler.unit))
    if None in shift or not all(unit):
        return None
    points = np.array([list(map(as_typed, point)) for point in sample.points], dtype=object)
    statement = Statement(sample, machine, True, (points - shift) / unit, np.array(shift), np.array(unit))
    try:
        statement.gram(np.arange(0), np.arange(0))
    except (ZeroDivisionError, IndexError):  # a given Φ that does not suit the points
        return None
    return statement


def _stated_numbers(statement: Statement) -> Iterator[Fraction]:
    everyone = np.arange(len(statement.points))
    yield from statement.points.flat
    yield from statement.gram(everyone, everyone).flat


def _found_numbers(solution: ExactOptimum) -> list[Fraction]:
    totals = solution.bias, solution.norm_squared, solution.primal
    return [Fraction(value) for value in (*solution.alpha, *solution.margins, *solution.moments, *totals)]


def _equations(statement: Statement, roles: Ints) -> Numbers:
    """f = y at each free vector, and then Σαy = 0 if there is a bias.

    The columns are the factors of the free α, that of b, what the bound vectors add, and the right-hand side.
    """
    free, bound = np.flatnonzero(roles == Role.FREE), np.flatnonzero(roles == Role.BOUND)
    signs, kind = statement.signs, statement.points.dtype
    fixed = statement.caps[bound] * signs[bound]
    bias = np.full(len(free), int(statement.has_bias), kind)
    added = statement.gram(free, bound) @ fixed if len(bound) else bias * 0
    rows = np.column_stack([statement.gram(free, free) * signs[free], bias, added, signs[free]])
    return np.vstack([rows, np.array([*signs[free], 0, fixed.sum(), 0], kind)]) if statement.has_bias else rows


def _bias_limits(statement: Statement, roles: Ints, sums: Numbers) -> tuple[tuple[int, Number], tuple[int, Number]]:
    """The least and the greatest b that the KKT conditions allow, each after the point that sets it."""
    on_margin = statement.signs - sums  # the b that would put each point there
    positive, can_rise, can_fall = statement.sample.signs > 0, roles != Role.BOUND, roles != Role.NONE
    low = max(np.flatnonzero(np.where(positive, can_rise, can_fall)).tolist(), key=on_margin.__getitem__)
    high = min(np.flatnonzero(np.where(positive, can_fall, can_rise)).tolist(), key=on_margin.__getitem__)
    return (low, on_margin[low]), (high, on_margin[high])


def exact_solution(statement: Statement, model: Model) -> ExactOptimum | None:
    """Takes from the fit only which α are free and which bound. None unless every KKT condition then holds exactly."""
    free, everyone = np.flatnonzero(model.roles == Role.FREE), np.arange(len(model.roles))
    if len(free) > MAX_EXACT_UNKNOWNS:
        return None
    signs, caps = statement.signs, statement.caps
    alpha = np.where(model.roles == Role.BOUND, caps, np.array(Fraction(0)))
    if len(free):
        equations = _equations(statement, model.roles)
        system = np.column_stack([equations[:, :-2], equations[:, -1] - equations[:, -2]])
        # Where α is not unique, an open unknown stays as near to the fit's as a short number can.
        spare = [recognised(value, 1e4 * value) or Fraction(f"{value:.2g}") for value in model.alpha[free]]
        if (found := solve(system, [*spare, Fraction(0)])) is None:
            return None
        alpha[free] = found[:-1]
    if (alpha < 0).any() or (alpha > caps).any() or (statement.has_bias and alpha @ signs):
        return None
    roles = (alpha > 0).astype(np.intp) + (alpha == caps)
    sums, bias = statement.gram(everyone, everyone) @ (alpha * signs), Fraction(0)
    if statement.has_bias:
        bias = Fraction(sum(limit for _, limit in _bias_limits(statement, roles, sums))) / 2
    margins = signs * (sums + bias)
    if (margins[roles != Role.BOUND] < 1).any() or (margins[roles != Role.NONE] > 1).any():
        return None
    moments = np.array([alpha * signs @ feature.product(statement.points) for feature in statement.features])
    slack = np.maximum(1 - margins, np.array(Fraction(0)))
    return ExactOptimum(statement, alpha, roles, sums, bias, margins, slack, alpha * signs @ sums, moments)


def _fitted_solution(statement: Statement, model: Model) -> ExactOptimum:
    bias = model.kernel_bias if statement.has_bias else 0.0
    sums = without_noise(model.decision - bias, model.resolution)
    moments = _fitted_moments(statement, model)
    return ExactOptimum(
        statement, model.alpha, model.roles, sums, bias, model.margins, model.slack, model.norm**2, moments
    )


def _fitted_moments(statement: Statement, model: Model) -> Numbers:
    features = statement.features
    if not features or model.flat:
        return np.zeros(len(features))
    products = np.array([feature.product(statement.points) for feature in features])
    squares = np.array([feature.square for feature in features])
    moments = products @ model.dual.coefficients
    if isinstance(model.function, FeatureFunction):  # its weights have the digits that the sum over α cancels away
        varying = len(model.function.weights)
        moments[-varying:] = model.function.weights / np.sqrt(squares[-varying:])
    if statement.has_bias and not (features[0].axes or features[0].formula):
        moments[0] = 0.0
    felt = np.abs(moments) * squares * np.abs(products).max(axis=1) > model.resolution
    return np.where(felt, moments, 0.0)
