"""A formula as a tree, and its values. All arithmetic is in floats, so what is out of range is inf or NaN at once."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels.standard import FEW_AXES
from svmviz.learning.lattice import Lattice

OPERATORS = ("+", "-", "*", "/", "^")
NUMBER, NEGATIVE = "number", "negative"
SIDES = ("x", "z")

Span = tuple[int, int]  # the start and the end of some characters
# Up to here, multiplying is several times as quick as pow.
MOST_MULTIPLIED = 10

FUNCTIONS: dict[str, np.ufunc] = {
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": np.absolute,
    "tanh": np.tanh,
    "sin": np.sin,
    "cos": np.cos,
    "min": np.minimum,
    "max": np.maximum,
}


class FormulaError(ValueError):
    """The message is one line that names the cause, and `span` is where that lies in the text."""

    def __init__(self, message: str, span: Span = (0, 0)) -> None:
        super().__init__(message)
        self.span = span


@dataclass(frozen=True)
class Node:
    kind: str  # NUMBER, a name such as "dot", one of SIDES, an operator, NEGATIVE, or a function's name
    parts: tuple["Node", ...] = ()
    number: float = 0.0  # a number's value
    column: int = 0  # the input of x or z, from 1
    span: Span = field(default=(0, 0), compare=False)

    def walk(self) -> Iterator["Node"]:
        """Every part before its whole, from left to right."""
        for part in self.parts:
            yield from part.walk()
        yield self

    @property
    def kinds(self) -> set[str]:
        return {node.kind for node in self.walk()}

    @property
    def sides(self) -> set[str]:
        """Which of the two points it depends on."""
        kinds = self.kinds
        return set(SIDES) if kinds & {"dot", "dist"} else kinds & set(SIDES)

    def mirrored(self) -> "Node":
        """With x and z swapped."""
        kind = {"x": "z", "z": "x"}.get(self.kind, self.kind)
        return replace(self, kind=kind, parts=tuple(part.mirrored() for part in self.parts))


def _power(base: Any, exponent: Any, out: Floats | None) -> Any:
    if np.ndim(exponent) or exponent not in range(2, MOST_MULTIPLIED + 1):
        return np.power(base, exponent, out=out)
    product = base
    for _ in range(int(exponent) - 2):
        product = product * base
    return np.multiply(product, base, out=out)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **FUNCTIONS,
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    NEGATIVE: np.negative,
}


class Pairs:
    """Each point of `left` as x, with each point of `right` as z."""

    def __init__(self, left: Floats, right: Floats) -> None:
        self.left, self.right = left, right

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.left), len(self.right)

    @cached_property
    def dot(self) -> Floats:
        return self.left @ self.right.T

    @cached_property
    def dist(self) -> Floats:
        """From differences: by way of dot products, a distance near 0 would keep only half its digits."""
        if self.left.shape[1] > FEW_AXES:
            from scipy.spatial.distance import cdist  # it would delay the first window

            return np.asarray(cdist(self.left, self.right))
        squares = self.left[:, :1] - self.right[:, 0]
        squares *= squares
        for axis in range(1, self.left.shape[1]):
            difference = self.left[:, axis, None] - self.right[:, axis]
            difference *= difference
            squares += difference
        return np.sqrt(squares, out=squares)

    def along(self, side: str, axis: int) -> Floats:
        return self.left[:, axis, None] if side == "x" else self.right[:, axis]


class Diagonal(Pairs):
    """Each point with itself."""

    def __init__(self, points: Floats) -> None:
        super().__init__(points, points)

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.left),)

    @cached_property
    def dot(self) -> Floats:
        return np.einsum("ij,ij->i", self.left, self.left)

    @cached_property
    def dist(self) -> Floats:
        return np.zeros(self.shape)

    def along(self, side: str, axis: int) -> Floats:
        return self.left[:, axis]


class OnLattice(Pairs):
    """Each node of a lattice as x, with each centre as z. No input may change both across and up.

    Then dot and dist² are each a row plus a column, and a part on one input is worked out along one edge only."""

    def __init__(self, lattice: Lattice, centres: Floats) -> None:
        super().__init__(lattice.origin[None], centres)
        self._lattice = lattice

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.right), len(self._lattice.ys), len(self._lattice.xs)

    def _summed(self, term: Callable[[Floats, Floats], Floats]) -> Floats:
        """Σ term(xₖ, zₖ) over the inputs."""
        across, up = self._lattice.steps != 0
        held = ~(across | up)
        edges = [term(self._lattice.origin[held], self.right[:, held]).sum(axis=1)[:, None, None], np.zeros(1)]
        for axis in np.flatnonzero(~held).tolist():
            edges[int(up[axis])] = edges[int(up[axis])] + term(self.along("x", axis), self.along("z", axis))
        return np.asarray(edges[0] + edges[1])

    @cached_property
    def dot(self) -> Floats:
        return self._summed(np.multiply)

    @cached_property
    def dist(self) -> Floats:
        squares = self._summed(lambda x, z: (x - z) ** 2)
        return np.sqrt(squares, out=squares)

    def along(self, side: str, axis: int) -> Floats:
        if side == "z":
            return self.right[:, axis, None, None]
        lattice, (across, up) = self._lattice, self._lattice.steps[:, axis]
        return np.asarray(lattice.origin[axis] + (up * lattice.ys[:, None] if up else across * lattice.xs))


def values(node: Node, pairs: Pairs, sigma: float) -> Floats:
    """With the shape of `pairs`. An input that the points lack is NaN."""
    with np.errstate(all="ignore"):
        found = _value(node, pairs, sigma)
    whole = np.shape(found) == pairs.shape and node.kind not in SIDES  # an input is a view of the points
    return found if whole else np.full(pairs.shape, found)


def constant(node: Node, sigma: float) -> float | None:
    """None if it depends on the points."""
    return None if node.sides else float(values(node, Diagonal(np.zeros((1, 1))), sigma)[0])


def _value(node: Node, pairs: Pairs, sigma: float) -> Any:
    if node.parts:
        given = [_value(part, pairs, sigma) for part in node.parts]
        # A part's own result is needed no more, and writing over it saves an array.
        spare = (
            value for part, value in zip(node.parts, given, strict=True) if part.parts and value.shape == pairs.shape
        )
        return _OPERATIONS[node.kind](*given, out=next(spare, None))
    if node.kind in SIDES:
        return pairs.along(node.kind, node.column - 1) if node.column <= pairs.left.shape[1] else math.nan
    if node.kind in ("dot", "dist"):
        return pairs.dot if node.kind == "dot" else pairs.dist
    return {NUMBER: node.number, "sigma": sigma, "pi": math.pi}[node.kind]
