"""A Formula kernel in LaTeX, written from its tree."""

from svmviz.learning.kernels import Formula
from svmviz.learning.kernels.formula.spelling import Spelling
from svmviz.learning.kernels.formula.tree import NEGATIVE, NUMBER, Node
from svmviz.report.worked.notation import X, Z
from svmviz.report.worked.numerals import given

_FORMS = {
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


def formula_tex(kernel: Formula) -> str:
    """k(x, z), with σ's value in its place."""
    names = {"dot": rf"{X}\cdot{Z}", "dist": rf"\|{X}-{Z}\|", "sigma": given(kernel.sigma), "pi": r"\pi"}

    def leaf(node: Node) -> str:
        if node.column:
            return f"{node.kind}_{{{node.column}}}"
        return given(node.number) if node.kind == NUMBER else names[node.kind]

    def is_product(node: Node) -> bool:
        return node.kind == "dot" or (not node.parts and r"\times" in leaf(node))

    return Spelling(leaf, _FORMS, is_product)(kernel.tree)
