"""The kernel of a feature map that the user types, and its features in exact fractions."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels.formula.kernel import check_diagonal, check_inputs
from svmviz.learning.kernels.formula.parsing import parse_map
from svmviz.learning.kernels.formula.spelling import as_map_function, as_read
from svmviz.learning.kernels.formula.tree import NEGATIVE, NUMBER, Diagonal, FormulaError, Node, values
from svmviz.learning.kernels.kernel import Kernel
from svmviz.learning.numerals import X, Z
from svmviz.learning.rational import Number, Numbers, as_typed

HIGHEST_EXACT_DEGREE = 100  # past it, the fractions would be too long to work out
_RATIONAL: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    NEGATIVE: operator.neg,
    "abs": abs,
    "min": np.minimum,
    "max": np.maximum,
}


@dataclass(frozen=True, eq=False)
class GivenFeatures:
    trees: tuple[Node, ...]
    inputs: int
    constant = 0.0
    linear = False

    @property
    def factors(self) -> Floats:
        return np.ones(len(self.trees))

    @property
    def names(self) -> list[str]:
        return [as_read(tree, self.inputs == 1) for tree in self.trees]

    def of(self, points: Floats) -> Floats:
        return np.array([values(tree, Diagonal(points), 1.0) for tree in self.trees]).T

    def __call__(self, points: Floats, origin: Floats) -> Floats:
        return self.of(points) - self.offset(origin)

    def offset(self, origin: Floats) -> Floats:
        at_origin = self.of(origin[None])[0]
        return np.where(np.isfinite(at_origin) & origin.any(), at_origin, 0.0)


@dataclass(frozen=True)
class FeatureMap(Kernel):
    """k(x, z) = Φ(x)·Φ(z), for a Φ such as "x, x^2" or "x1, x2, x1*x2". A fit's `w` has an entry for each feature.

    The text is never run as code. Raises ValueError if it is no list of formulas."""

    name = "map"
    title = "Feature map"
    has_given_map = True
    is_typed = True

    text: str = "x, x^2"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.text, str):
            raise ValueError(f"a feature map must be text, not {type(self.text).__name__}")
        if not any(feature.sides for feature in self.tree.parts):
            raise FormulaError("no feature depends on the point: try x, x^2", (0, len(self.text)))

    @cached_property
    def tree(self) -> Node:
        """Its parts are the features."""
        return Node(",", parse_map(self.text))

    @property
    def title_in_text(self) -> str:
        return "feature-map"

    def particulars(self) -> dict[str, str]:
        return {"Φ": self.listing}

    @property
    def listing(self) -> str:
        inputs = max(node.column for node in self.tree.walk())
        return f"({', '.join(self.feature_map(inputs).names)})"

    def feature_map(self, dimensions: int) -> GivenFeatures:
        return GivenFeatures(self.tree.parts, dimensions)

    def __call__(self, left: Floats, right: Floats) -> Floats:
        features = self.feature_map(left.shape[1])
        return features.of(left) @ features.of(right).T

    def diagonal(self, points: Floats) -> Floats:
        return np.asarray(np.square(self.feature_map(points.shape[1]).of(points)).sum(axis=1))

    def check(self, points: Floats, others: Floats, most: int | None = None) -> None:
        """Raises FormulaError for what `fault` would report."""
        check_inputs(self.tree, points.shape[1])
        for feature in self.tree.parts:
            for some in (points, others):
                check_diagonal(feature, some, 1.0)

    def fault(self, points: Floats, others: Floats) -> str:
        try:
            self.check(points, others)
        except FormulaError as error:
            return f"The feature map does not suit these points: {error}."
        return ""

    @property
    def is_rational(self) -> bool:
        rests = (rest for _, rest in map(root_and_rest, self.tree.parts))
        return all(rest is None or _degree(rest) <= HIGHEST_EXACT_DEGREE for rest in rests)

    def formula(self) -> str:
        return "Φ(x)·Φ(z)"

    def latex(self, other: str = Z) -> str:
        return rf"\Phi({X})\cdot\Phi({other})"

    def code(self, left: str, right: str) -> str:
        return f"phi({left}) @ phi({right}).T"

    def definitions(self) -> list[str]:
        return as_map_function(self.tree.parts)


def _factors(tree: Node) -> Iterator[Node]:
    if tree.kind == "*":
        for part in tree.parts:
            yield from _factors(part)
    else:
        yield tree


def root_and_rest(feature: Node) -> tuple[Number, Node | None]:
    """The s and r of √s·r, so that √2·x₁x₂ too has rational dot products. r is None if the feature is constant."""
    square, rest = as_typed(1.0), []
    for factor in _factors(feature):
        if factor.kind == "sqrt" and factor.parts[0].kind == NUMBER and factor.parts[0].number:
            square *= as_typed(factor.parts[0].number)
        elif factor.kind == NUMBER and factor.number:
            square *= as_typed(factor.number) ** 2
        else:
            rest.append(factor)
    return square, reduce(lambda left, right: Node("*", (left, right)), rest) if rest else None


def _degree(tree: Node) -> float:
    """A bound on how much longer its fractions are than the inputs'; ∞ if its values need not be fractions."""
    if tree.kind == "^":
        base, power = tree.parts
        return _degree(base) * max(power.number, 1) if power.kind == NUMBER and power.number.is_integer() else math.inf
    if tree.kind in _RATIONAL:
        return sum(map(_degree, tree.parts))
    return 1 if tree.kind in (NUMBER, "x") else math.inf


def exact_values(tree: Node, points: Numbers) -> Numbers:
    """Of a rational feature. Raises ZeroDivisionError where only rounding kept a divisor from 0."""
    if tree.kind == "^":
        return np.asarray(exact_values(tree.parts[0], points) ** int(tree.parts[1].number))
    if tree.parts:
        return np.asarray(_RATIONAL[tree.kind](*(exact_values(part, points) for part in tree.parts)))
    return points[:, tree.column - 1] if tree.column else np.full(len(points), as_typed(tree.number))
