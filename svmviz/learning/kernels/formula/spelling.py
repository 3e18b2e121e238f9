"""A tree written out on one line, with only the brackets that keep its order."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from svmviz.learning.kernels.formula.tree import NEGATIVE, NUMBER, OPERATORS, SIDES, Node

_BINDING = {"+": 0, "-": 0, "*": 1, "/": 1, NEGATIVE: 2, "^": 3}
_ATOM = 4


@dataclass(frozen=True)
class Spelling:
    leaf: Callable[[Node], str]
    forms: Mapping[str, str]  # for each operator, NEGATIVE and any function that is no plain call, with {} for a part
    bracket: Callable[[Node], bool] = lambda node: False  # true of a leaf that is written as a product

    def __call__(self, node: Node) -> str:
        if not node.parts:
            return self.leaf(node)
        parts = [f"({self(part)})" if self._loose(node, at) else self(part) for at, part in enumerate(node.parts)]
        return self.forms[node.kind].format(*parts) if node.kind in self.forms else f"{node.kind}({', '.join(parts)})"

    def _loose(self, whole: Node, position: int) -> bool:
        """True if the part would come apart without brackets."""
        if whole.kind not in _BINDING:
            return False
        part, outer = whole.parts[position], _BINDING[whole.kind]
        if self.bracket(part):
            return whole.kind in ("*", "/", "^")
        inner = _BINDING.get(part.kind, _ATOM)
        if whole.kind == "^":
            return inner < _ATOM
        if whole.kind in OPERATORS and position:
            return inner <= outer or part.kind == NEGATIVE
        return inner < outer or part.kind == whole.kind == NEGATIVE


def _typed_leaf(node: Node) -> str:
    if node.kind == NUMBER:
        return repr(node.number).removesuffix(".0")
    return f"{node.kind}{node.column}" if node.kind in SIDES else node.kind


# It can be typed in again, and gives the same tree.
as_typed = Spelling(
    _typed_leaf, {"+": "{} + {}", "-": "{} - {}", "*": "{}*{}", "/": "{}/{}", "^": "{}^{}", NEGATIVE: "-{}"}
)
