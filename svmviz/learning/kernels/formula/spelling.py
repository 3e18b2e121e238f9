"""A tree written out as it is typed, in LaTeX or in Python, with only the brackets that keep its order."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from svmviz.learning.kernels.features import LOWERED, RAISED
from svmviz.learning.kernels.formula.tree import FUNCTIONS, NEGATIVE, NUMBER, OPERATORS, SIDES, Node
from svmviz.learning.numerals import X, Z, as_input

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


def as_read(tree: Node, alone: bool) -> str:
    """Such as x₁·x₂². An input that is `alone` is plain x."""
    text = re.sub(r"x(\d+)", lambda found: "x" if alone else found[0].translate(LOWERED), as_typed(tree))
    text = re.sub(r"\^(\d+)(?![\d.e^])", lambda found: found[1].translate(RAISED), text)
    return re.sub(r"sqrt\((\d+)\)", r"√\1", text).replace("*", "·").replace("-", "−")


_LATEX = {
    "+": "{} + {}",
    "-": "{} - {}",
    "*": r"{}\cdot {}",
    "/": "{}/{}",
    "^": "{}^{{{}}}",
    NEGATIVE: "-{}",
    "sqrt": r"\sqrt{{{}}}",
    "abs": "|{}|",
    "log": r"\ln({})",
    **{name: rf"\{name}({{}})" for name in ("exp", "tanh", "sin", "cos")},
    **{name: rf"\{name}({{}}, {{}})" for name in ("min", "max")},
}


def as_latex(tree: Node, sigma: float) -> str:
    """k(x, z), with σ's value in its place."""
    names = {"dot": rf"{X}\cdot{Z}", "dist": rf"\|{X}-{Z}\|", "sigma": as_input(sigma), "pi": r"\pi"}

    def leaf(node: Node) -> str:
        if node.column:
            return f"{node.kind}_{{{node.column}}}"
        return as_input(node.number) if node.kind == NUMBER else names[node.kind]

    def is_product(node: Node) -> bool:
        return node.kind == "dot" or (not node.parts and r"\times" in leaf(node))

    return Spelling(leaf, _LATEX, is_product)(tree)


_OPERATORS = {"+": "{} + {}", "-": "{} - {}", "*": "{} * {}", "/": "{} / {}", "^": "{} ** {}", NEGATIVE: "-{}"}
_CALLS = {name: f"np.{each.__name__}({', '.join(['{}'] * each.nin)})" for name, each in FUNCTIONS.items()}


def _code_leaf(node: Node) -> str:
    if node.column:
        return f"{node.kind}{node.column}"
    return repr(node.number) if node.kind == NUMBER else "np.pi" if node.kind == "pi" else node.kind


def as_map_function(trees: Sequence[Node]) -> list[str]:
    """The lines of Python that define `phi(A)`."""
    columns = sorted({node.column for tree in trees for node in tree.walk()} - {0})
    features = ", ".join(map(Spelling(_code_leaf, _OPERATORS | _CALLS), trees))
    return [
        "\n\ndef phi(A):",
        '    """The features of each row of A."""',
        *(f"    x{column} = A[:, {column - 1}]" for column in columns),
        f"    return np.column_stack([np.broadcast_to(feature, len(A)) for feature in [{features}]])\n",
    ]


def as_function(tree: Node, sigma: float) -> list[str]:
    """The lines of Python that define `kernel(A, B)`. None of the user's own text enters them."""
    meanings = {
        "dot": "A @ B.T",
        "dist": "np.array([np.linalg.norm(B - a, axis=1) for a in A])",
        "sigma": f"np.float64({sigma!r})",
    }
    for node in tree.walk():
        if node.column:
            meanings[_code_leaf(node)] = (
                f"A[:, [{node.column - 1}]]" if node.kind == "x" else f"B[:, {node.column - 1}]"
            )
    used = {_code_leaf(node) for node in tree.walk() if not node.parts}
    value = Spelling(_code_leaf, _OPERATORS | _CALLS)(tree)
    return [
        "\n\ndef kernel(A, B):",
        '    """k(x, z) for each row x of A and each row z of B."""',
        *(f"    {name} = {meaning}" for name, meaning in meanings.items() if name in used),
        f"    return {value}\n" if len(tree.sides) == 2 else f"    return np.full((len(A), len(B)), {value})\n",
    ]
