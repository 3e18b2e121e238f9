r"""A lesson's text as blocks of a document.

*emphasis*, **strong**, $a formula$, a line that starts with "- ", and {names}.
A backslash makes any of * $ { - \ plain.
Everything else is text, so nothing in it can load a file or an address.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, groupby
from xml.etree import ElementTree

from svmviz.course.names import NAME, quantity_named
from svmviz.report.documents.formulas import mathml, pieces
from svmviz.report.documents.model import Block, Bullets, Line, Math, Paragraph, Stressed
from svmviz.report.documents.text import plain_line
from svmviz.report.quantities import MISSING, Quantity
from svmviz.scene.result import Result

Fill = Callable[[Quantity], str]

# A mark hugs what it encloses, so "2 * 3 * 4" and "$5 or $6" are plain.
_INSIDE = r"(?!\s)(?:\\.|[^\\{0}])+?(?<!\s)"
_MARK = re.compile(
    rf"\\(?P<escaped>[\\*${{-])|\$(?P<formula>{_INSIDE.format('$')})\$(?!\d)|\{{(?P<name>{NAME})\}}"
    rf"|\*\*(?P<strong>{_INSIDE.format('*')})\*\*|\*(?P<emphasis>{_INSIDE.format('*')})\*"
)
# The plural of what a name counts, straight after it.
_COUNTED = re.compile(r"\A( (?:(?:training|test|margin|free|bound|support) )*(?:error|point|vector|outlier|weight))s\b")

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
_MARKUP_IN_TEXT = re.compile(r"\\text\s*(?!\{[^<>&{}\\]*\})")
_MATRIX = re.compile(r"\\begin\{([pb]?matrix)\}(.*?)\\end\{\1\}")
_ARGUMENTS = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "mover": 2, "munder": 2, "munderover": 3, "mroot": 2}


def filling(result: Result | None, blank: str = MISSING) -> Fill:
    """Without a result, every name becomes `blank`."""
    return lambda quantity: quantity.text(result) if result else blank


def spans(text: str, fill: Fill) -> Line:
    return tuple(span for span in _spans(text, fill) if span)


def _spans(text: str, fill: Fill) -> Iterator[str | Math | Stressed]:
    done, filled = 0, ""
    for mark in _MARK.finditer(text):
        yield _following(filled, text[done : mark.start()])
        done, filled = mark.end(), ""
        if mark["escaped"]:
            yield mark["escaped"]
        elif mark["formula"]:
            yield Math(mark["formula"]) if is_sound(mark["formula"]) else mark[0]
        elif mark["name"]:
            filled = fill(quantity) if (quantity := quantity_named(mark["name"])) else mark[0]
            yield filled
        else:
            inner = spans(mark["strong"] or mark["emphasis"], fill)
            yield from (Stressed(span, bool(mark["strong"])) if isinstance(span, str) else span for span in inner)
    yield _following(filled, text[done:])


def _following(value: str, text: str) -> str:
    """The text after a value, in the singular if that counts one thing."""
    return _COUNTED.sub(r"\1", text) if value == "1" else text


def blocks(text: str, fill: Fill) -> tuple[Block, ...]:
    """Each line is a paragraph, or an item of a list."""
    found: list[Block] = []
    for listed, lines in groupby(text.splitlines(), lambda line: line.startswith("- ")):
        if listed:
            found.append(Bullets(tuple(spans(line[2:], fill) for line in lines)))
        else:
            found += [Paragraph(spans(line, fill)) for line in lines]
    return tuple(found)


def led(lead: str, found: tuple[Block, ...]) -> tuple[Block, ...]:
    """The blocks, if there are any, after a few words in bold."""
    if not found or not lead:
        return found
    first, words = found[0], (Stressed(lead, strong=True), " ")
    return (Paragraph(words + first.text), *found[1:]) if isinstance(first, Paragraph) else (Paragraph(words), *found)


def plain(marked: tuple[Block, ...]) -> str:
    """For a screen reader."""
    lines: list[str] = []
    for block in marked:
        if isinstance(block, Bullets):
            lines += [f"• {plain_line(item)}" for item in block.items]
        elif isinstance(block, Paragraph):
            lines.append(plain_line(block.text))
    return "\n".join(lines)


def slips(text: str) -> list[str]:
    """What looks like a formula or a name, but will appear as typed."""
    return [
        mark[0]
        for line in text.splitlines()
        for mark in _MARK.finditer(line)
        if (mark["formula"] and not is_sound(mark["formula"])) or (mark["name"] and not quantity_named(mark["name"]))
    ]


@lru_cache(maxsize=1024)
def is_sound(tex: str) -> bool:
    """Lessons travel between people, so only plain mathematics is let through."""
    if len(tex) > LONGEST or not tex.isprintable() or _MARKUP_IN_TEXT.search(tex):
        return False
    flat = _MATRIX.sub(lambda found: "{" + re.sub(r"&|\\\\", ",", found[2]) + "}", tex)
    depths = [0, *accumulate((letter == "{") - (letter == "}") for letter in _COMMAND.sub("", flat))]
    if re.search(r"[&#%]", flat):
        return False
    if not set(_COMMAND.findall(flat)) <= COMMANDS or depths[-1] or min(depths) < 0 or max(depths) > DEEPEST:
        return False
    try:
        trees = [ElementTree.fromstring(mathml(part)) for part in (tex, *(piece.tex for piece in pieces(tex)))]
    except Exception:  # the converter's errors have no base class of their own
        return False
    nodes = (node for tree in trees for node in tree.iter())
    return all(len(node) == _ARGUMENTS.get(node.tag.rpartition("}")[2], len(node)) for node in nodes)
