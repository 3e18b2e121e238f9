"""What a lesson can name: every named quantity, and those of one point or pair, such as alpha:3 and gram:1,2."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.ties import alpha_may_vary, tie_in
from svmviz.learning.arrays import Bools, Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model, Role
from svmviz.learning.solver.problem import TOLERANCE
from svmviz.report.quantities import QUANTITIES, Quantity
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

NAME = r"[A-Za-z_]+(?::\d{1,9}(?:,\d{1,9})?)?"
_SIDES_AND_ALPHA = Capability.TWO_SIDES | Capability.ALPHA


@dataclass(frozen=True)
class OfEachPoint:
    symbol: str
    needs: Capability
    read: Callable[[Model], Floats]


OF_EACH_POINT = {
    "alpha": OfEachPoint("α", Capability.ALPHA | Capability.ONE_FUNCTION, lambda model: model.alpha),
    "slack": OfEachPoint("ξ", Capability.ALPHA | Capability.ONE_FUNCTION, lambda model: model.slack),
    "f": OfEachPoint("f", Capability.ONE_FUNCTION, lambda model: model.decision),
    "yf": OfEachPoint("y·f", Capability.TWO_SIDES, lambda model: model.margins),
}


@dataclass(frozen=True)
class PointSet:
    title: str
    needs: Capability
    holds: Callable[[Model], Bools]


POINT_SETS = {
    "support_vectors": PointSet("the support vectors", Capability.SUPPORT_VECTORS, lambda model: model.roles > 0),
    "free": PointSet("the free support vectors", Capability.CAP, lambda model: model.roles == Role.FREE),
    "bound": PointSet("the bound support vectors", Capability.CAP, lambda model: model.roles == Role.BOUND),
    "unused": PointSet("the points with α = 0", Capability.SUPPORT_VECTORS, lambda model: model.roles == Role.NONE),
    "errors": PointSet("the misclassified points", Capability.CLASSIFIES, lambda model: model.wrong),
    "on_margin": PointSet(
        "the points on the margin", _SIDES_AND_ALPHA, lambda model: np.abs(model.margins - 1) <= TOLERANCE
    ),
    "inside_margin": PointSet("the points with ξ > 0", _SIDES_AND_ALPHA, lambda model: model.margins < 1 - TOLERANCE),
}
_MADE_OF_ALPHA = ("support_vectors", "free", "bound", "unused")


def _index(result: Result, number: int) -> int | None:
    found = np.flatnonzero(result.scene.numbers == number)
    return int(found[0]) if len(found) else None


def _of_point(each: OfEachPoint, number: int, result: Result) -> float | None:
    fit = result.focus
    index = _index(fit, number)
    return float(each.read(fit.model)[index]) if fit.model and fit.scene.has(each.needs) and index is not None else None


def _gram(first: int, second: int, result: Result) -> float | None:
    row, column = _index(result, first), _index(result, second)
    if row is None or column is None:
        return None
    points = result.scene.sample.scaled
    with np.errstate(all="ignore"):
        return float(result.scene.kernel(points[[row]], points[[column]])[0, 0])


def _squared_distance(first: int, second: int, result: Result) -> float | None:
    own, shared, other = (_gram(*pair, result) for pair in ((first, first), (first, second), (second, second)))
    return None if own is None or shared is None or other is None else own - 2 * shared + other


def _weight(position: int, result: Result) -> float | None:
    w = QUANTITIES["w"].read(result)
    return float(w[position - 1]) if w is not None and 1 <= position <= len(w) else None


def quantity_named(name: str) -> Quantity | None:
    if not re.fullmatch(NAME, name):
        return None
    stem, _, listed = name.partition(":")
    match stem, [int(number) for number in listed.split(",") if number]:
        case _, []:
            return QUANTITIES.get(name)
        case "gram", [first, second]:
            symbol = f"k of points {first} and {second}"
            return Quantity(name, symbol, symbol, lambda result: _gram(first, second, result))
        case "squared_distance", [first, second]:
            symbol = f"d² of points {first} and {second}"
            return Quantity(name, symbol, symbol, lambda result: _squared_distance(first, second, result))
        case "w", [position]:
            return Quantity(name, f"w{position}", f"entry {position} of w", lambda result: _weight(position, result))
        case _, [number] if each := OF_EACH_POINT.get(stem):
            symbol = f"{each.symbol} of point {number}"
            return Quantity(name, symbol, symbol, lambda result: _of_point(each, number, result))
    return None


def is_unsettled(name: str, result: Result) -> bool:
    """True if another optimum could give this quantity, or this set of points, another value."""
    model, (stem, _, number) = result.focus.model, name.partition(":")
    if model is None or not (stem in _MADE_OF_ALPHA or stem == "alpha"):
        return False
    if not model.has(Capability.TEXTBOOK):
        return alpha_may_vary(model)
    tie = tie_in(model)
    return tie is not None and (not number or _index(result.focus, int(number)) in tie.points)


def points_mentioned(texts: Iterable[str]) -> frozenset[int]:
    """The numbers of those that are spoken of as "point 3"."""
    return frozenset(int(number) for text in texts for number in re.findall(r"\b[Pp]oint (\d{1,9})\b", text))


def names_on_offer(scene: Scene) -> dict[str, str]:
    """Each with its meaning. Those of one point are given for the scene's first."""
    first, second = [*scene.numbers[:2].tolist(), 1, 2][:2]
    pairs = (f"{stem}:{first},{second}" for stem in ("gram", "squared_distance"))
    examples = [*(f"{stem}:{first}" for stem in OF_EACH_POINT), *pairs, "w:1"]
    return {each.name: each.meaning for name in (*QUANTITIES, *examples) if (each := quantity_named(name))}
