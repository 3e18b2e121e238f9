"""An SVM's errors, and the bounds on them, each with its formula and the numbers that went into it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.analysis.leave_one_out import leave_one_out, rests_on_a_tie
from svmviz.analysis.spans import MAX_FREE, Spans
from svmviz.analysis.sphere import Sphere, enclosing_sphere
from svmviz.analysis.words import number, percent
from svmviz.learning.arrays import Bools
from svmviz.learning.model import Model, Role
from svmviz.learning.svm import SVM

ETA = 0.05
ERRORS = {"training_error": "Training error", "test_error": "Test error", "loo_error": "Leave-one-out error"}
BOUNDS = {
    "sv_bound": "Support-vector bound",
    "radius_margin_bound": "Radius–margin bound",
    "span_bound": "Span bound",
    "span_estimate": "Span estimate",
    "vc_bound": "VC bound",
}
QUANTITIES = ERRORS | BOUNDS


@dataclass(frozen=True)
class Quantity:
    value: float | None  # a share of the points; None where it does not apply
    formula: str
    numbers: str = ""  # the formula, filled in
    caveat: str = ""

    @property
    def shown(self) -> str:
        return f"{number(100 * self.value, 3)}%" if self.value is not None and self.value > 10 else percent(self.value)

    @property
    def working(self) -> str:
        return f"{self.formula} = {self.numbers}" if self.numbers else self.formula


def _bound(value: float, formula: str, numbers: str, caveat: str = "") -> Quantity:
    return Quantity(value, formula, numbers, "vacuous" if value >= 1 else caveat)


class Generalisation:
    """What can be said of a certified fit. Each name in QUANTITIES is a method, and costly parts are computed once."""

    def __init__(self, model: Model, machine: SVM, test_accuracy: float | None = None) -> None:
        self.model, self._machine, self._test_accuracy = model, machine, test_accuracy
        self._count = len(model.alpha)
        self._free = int(np.count_nonzero(model.roles == Role.FREE))

    def quantities(self, names: Iterable[str] = QUANTITIES) -> dict[str, Quantity]:
        return {name: getattr(self, name)() for name in names}

    @cached_property
    def sphere(self) -> Sphere:
        return enclosing_sphere(self.model.sample)

    @cached_property
    def loo_wrong(self) -> Bools | None:
        return leave_one_out(self.model, self._machine)

    @cached_property
    def _spans(self) -> Spans | None:
        return Spans(self.model, self._machine.C) if 0 < self._free <= MAX_FREE else None

    @cached_property
    def _dimension(self) -> float:
        feature_map = self.model.sample.kernel.feature_map(self.model.sample.points.shape[1])
        return float(np.count_nonzero(feature_map.factors)) if feature_map else math.inf

    @property
    def vc_dimension(self) -> float:
        return min((self.sphere.radius * self.model.norm) ** 2, self._dimension) + 1

    @property
    def vc_working(self) -> str:
        filled = f"min({number(self.sphere.radius**2)}·{number(self.model.norm**2)}, {number(self._dimension)}) + 1"
        return f"h = min(R²‖w‖², dim) + 1 = {filled} = {number(self.vc_dimension)}"

    def _share(self, count: int, formula: str) -> Quantity:
        return Quantity(count / self._count, formula, f"{count}/{self._count}")

    def training_error(self) -> Quantity:
        return self._share(int(self.model.wrong.sum()), "mistakes/n")

    def test_error(self) -> Quantity:
        if self._test_accuracy is None:
            return Quantity(None, "mistakes/test points", caveat="no test points")
        return Quantity(1 - self._test_accuracy, "mistakes/test points")

    def loo_error(self) -> Quantity:
        formula = "mistakes when left out/n"
        if self.loo_wrong is None:
            return Quantity(None, formula, caveat="a refit could not be certified")
        return self._share(int(self.loo_wrong.sum()), formula)

    def sv_bound(self) -> Quantity:
        support = len(self.model.support)
        if rests_on_a_tie(self.model):
            return Quantity(None, "#SV/n", caveat="fails: w = 0 and no free vector")
        return _bound(support / self._count, "#SV/n", f"{support}/{self._count}")

    def radius_margin_bound(self) -> Quantity:
        formula = "D²‖w‖²/n"
        if math.inf > self._machine.C:
            return Quantity(None, formula, caveat="needs a hard margin")
        across, norm = (2 * self.sphere.radius) ** 2, self.model.norm**2
        return _bound(across * norm / self._count, formula, f"{number(across)}·{number(norm)}/{self._count}")

    def _without_spans(self, formula: str) -> Quantity:
        return Quantity(None, formula, caveat=f"over {MAX_FREE:,} free vectors" if self._free else "no free vector")

    def span_bound(self) -> Quantity:
        formula = "(S·max(D, 1/√C)·Σα + #bound)/n"
        if self._spans is None:
            return self._without_spans(formula)
        reach = max(2 * self.sphere.radius, self._machine.C**-0.5)
        terms = self._spans.terms(reach)
        numbers = f"({number(terms.span)}·{number(reach)}·{number(terms.alpha)} + {terms.bound})/{self._count}"
        return _bound((terms.span * reach * terms.alpha + terms.bound) / self._count, formula, numbers)

    def span_estimate(self) -> Quantity:
        formula = "#{SV with αS̃² ≥ y·f}/n"
        return self._share(self._spans.estimated_errors(), formula) if self._spans else self._without_spans(formula)

    def vc_bound(self, eta: float = ETA) -> Quantity:
        """A bound on the risk that holds with probability 1 − `eta`."""
        formula = "training error + √((h(ln(2n/h) + 1) − ln(η/4))/n)"
        h, count, error = self.vc_dimension, self._count, 1 - self.model.accuracy
        if h >= count * (1 - 1e-9):
            return Quantity(None, formula, caveat="needs h < n")
        value = error + math.sqrt((h * (math.log(2 * count / h) + 1) - math.log(eta / 4)) / count)
        root = f"√(({number(h)}(ln({2 * count}/{number(h)}) + 1) − ln({number(eta)}/4))/{count})"
        # Below the feature space's own dimension, h rests on every point being outside the margin.
        guide = h < self._dimension + 1 and bool(self.model.slack.any())
        return _bound(value, formula, f"{number(error)} + {root}", "a guide: points in the margin" if guide else "")


def quantities(
    model: Model, machine: SVM, names: Iterable[str] = QUANTITIES, test_accuracy: float | None = None
) -> dict[str, float | None]:
    """The named QUANTITIES of a fit, as shares. None where one does not apply, and all None without a certificate."""
    if not model.certified:
        return dict.fromkeys(names)
    found = Generalisation(model, machine, test_accuracy).quantities(names)
    return {name: quantity.value for name, quantity in found.items()}
