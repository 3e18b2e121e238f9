"""A formula as a tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

OPERATORS = ("+", "-", "*", "/", "^")
NUMBER, NEGATIVE = "number", "negative"
SIDES = ("x", "z")

Span = tuple[int, int]  # the start and the end of some characters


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
