"""Formulas as outlines, which take any colour and size. Setting them is slow, so it belongs on a worker."""

import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainterPath

from svmviz.learning.progress import checkpoint
from svmviz.report.documents.formulas import pieces
from svmviz.report.documents.model import Document

EM = 100
# ziamath reads its font through one shared file position.
_one_at_a_time = threading.Lock()
# Most pieces are a number or a product of two α's. Put together from their symbols, they cost next to nothing.
_PLAIN = re.compile(r"-?\d+(\.\d+)?[,)]?|(\\alpha_\{\d+\}){2}")
_SYMBOL = re.compile(r"\\alpha_\{\d+\}|.")


@dataclass(frozen=True, eq=False)
class Outline:
    """At a size of EM, with the origin on the baseline at the left."""

    path: QPainterPath
    width: float
    ascent: float
    descent: float


@dataclass(frozen=True, eq=False)
class Typeset:
    document: Document
    outlines: Mapping[tuple[str, bool], Outline]  # by a piece's LaTeX, and whether it is displayed


def typeset(document: Document) -> Typeset:
    wanted = dict.fromkeys((piece.tex, display) for tex, display in document.formulas() for piece in pieces(tex))
    outlines = {}
    for done, key in enumerate(wanted):
        checkpoint(done / len(wanted))
        outlines[key] = _outline(*key)
    return Typeset(document, outlines)


@lru_cache(maxsize=2048)
def _outline(tex: str, display: bool) -> Outline:
    path = _from_symbols(tex) if _PLAIN.fullmatch(tex) else _set(tex, display)
    box = path.boundingRect()
    return Outline(path, box.right() + 0.03 * EM, -box.top(), box.bottom())


def _from_symbols(tex: str) -> QPainterPath:
    path, left = QPainterPath(), 0.0
    path.setFillRule(Qt.FillRule.WindingFill)
    for symbol in _SYMBOL.findall(tex):
        shape, advance = _symbol(symbol)
        path.addPath(shape.translated(left, 0))
        left += advance
    return path


@lru_cache(maxsize=256)
def _symbol(tex: str) -> tuple[QPainterPath, float]:
    """Its shape, and how far it pushes a 0 that follows it."""
    tex = {"-": r"\text{−}", ".": r"\text{.}"}.get(tex, tex)  # as operators they would take space
    zero = _set("0", True) if tex == "0" else _symbol("0")[0]
    return _set(tex, True), _set(f"{tex}0", True).boundingRect().right() - zero.boundingRect().right()


def _set(tex: str, display: bool) -> QPainterPath:
    with _one_at_a_time:
        import ziamath  # it takes half a second

        ziamath.config.svg2 = False  # plain paths, with no <symbol>
        # A sign that begins a number or follows a bracket takes no space, which ziamath would give it.
        tight = re.sub(r"(^|[(\[]|, ?)([-+])(?=.)", r"\1\\text{\2}", tex).replace(r"\text{-}", r"\text{−}")
        tight = tight if display else tight.replace(r"\sum", r"\Sigma")  # its smallest ∑ is two lines high
        drawing = ziamath.Latex(tight, size=EM, inline=not display).svgxml()
    return _path(drawing)


def _path(drawing: Element) -> QPainterPath:
    """QSvgRenderer could draw it, but is a QObject of the thread that made it, and fixes the colour."""
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    steps = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo, "Z": path.closeSubpath}
    for rule in drawing.iter("rect"):
        path.addRect(*(float(rule.attrib[name]) for name in ("x", "y", "width", "height")))
    for glyph in drawing.iter("path"):
        for step, numbers in re.findall(r"([MLQZ])([^MLQZ]*)", glyph.attrib["d"]):
            steps[step](*map(float, numbers.split()))  # type: ignore[operator]
    return path
