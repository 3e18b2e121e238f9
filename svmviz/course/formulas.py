"""Which formulas a lesson may have. Lessons travel between people, so only plain mathematics is let through."""

import re
from functools import lru_cache
from itertools import accumulate
from xml.etree import ElementTree

from svmviz.report.documents.formulas import mathml, pieces

LONGEST, DEEPEST = 400, 6
_WORDS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi varphi chi psi
    omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell infty partial nabla top
    frac tfrac sqrt sum prod int hat bar tilde vec mathbf mathrm mathcal mathbb boldsymbol text left right quad
    min max exp log ln tanh sin cos arg lim sup inf
    cdot times pm mp circ le leq ge geq ne neq approx equiv in notin subset to mapsto rightarrow Rightarrow iff
    forall exists langle rangle lVert rVert mid dots ldots cdots
"""
COMMANDS = frozenset([*_WORDS.split(), *",;|{} "])
_COMMAND = re.compile(r"\\([A-Za-z]+|.?)")
# The converter copies these into its markup unescaped.
_MARKUP_IN_TEXT = re.compile(r"\\text\s*(?!\{[^<>{}\\]*\})")
_ARGUMENTS = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mover": 2, "munder": 2, "munderover": 3, "mroot": 2}


@lru_cache(maxsize=1024)
def is_sound(tex: str) -> bool:
    depths = list(accumulate((letter == "{") - (letter == "}") for letter in _COMMAND.sub("", tex)))
    if len(tex) > LONGEST or not tex.isprintable() or re.search(r"[&#%]", tex) or _MARKUP_IN_TEXT.search(tex):
        return False
    if not set(_COMMAND.findall(tex)) <= COMMANDS or (
        depths and (depths[-1] or min(depths) < 0 or max(depths) > DEEPEST)
    ):
        return False
    try:
        trees = [ElementTree.fromstring(mathml(part)) for part in (tex, *(piece.tex for piece in pieces(tex)))]
    except Exception:  # the converter's errors have no base class of their own
        return False
    nodes = (node for tree in trees for node in tree.iter())
    return all(len(node) == _ARGUMENTS.get(node.tag.rpartition("}")[2], len(node)) for node in nodes)
