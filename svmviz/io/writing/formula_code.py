"""A Formula kernel as a Python function. It is written from the tree, so none of the user's text enters a script."""

from svmviz.learning.kernels import Formula
from svmviz.learning.kernels.formula.spelling import Spelling
from svmviz.learning.kernels.formula.tree import NEGATIVE, NUMBER, Node
from svmviz.learning.kernels.formula.values import FUNCTIONS

_OPERATORS = {"+": "{} + {}", "-": "{} - {}", "*": "{} * {}", "/": "{} / {}", "^": "{} ** {}", NEGATIVE: "-{}"}
_CALLS = {name: f"np.{each.__name__}({', '.join(['{}'] * each.nin)})" for name, each in FUNCTIONS.items()}


def _leaf(node: Node) -> str:
    if node.column:
        return f"{node.kind}{node.column}"
    return repr(node.number) if node.kind == NUMBER else "np.pi" if node.kind == "pi" else node.kind


def kernel_lines(kernel: object) -> list[str]:
    """The definition of `kernel(A, B)` for a formula, and nothing for any other kernel."""
    if not isinstance(kernel, Formula):
        return []
    meanings = {
        "dot": "A @ B.T",
        "dist": "np.array([np.linalg.norm(B - a, axis=1) for a in A])",
        "sigma": f"np.float64({kernel.sigma!r})",
    }
    for node in kernel.tree.walk():
        if node.column:
            meanings[_leaf(node)] = f"A[:, [{node.column - 1}]]" if node.kind == "x" else f"B[:, {node.column - 1}]"
    used = {_leaf(node) for node in kernel.tree.walk() if not node.parts}
    value = Spelling(_leaf, _OPERATORS | _CALLS)(kernel.tree)
    return [
        "\n\ndef kernel(A, B):",
        '    """k(x, z) for each row x of A and each row z of B."""',
        *(f"    {name} = {meaning}" for name, meaning in meanings.items() if name in used),
        f"    return {value}\n" if len(kernel.tree.sides) == 2 else f"    return np.full((len(A), len(B)), {value})\n",
    ]
