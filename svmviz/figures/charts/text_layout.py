"""A document's formulas as outlines, which take any colour and size, and the document laid out in one column."""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from xml.etree.ElementTree import Element

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath

from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import flowed
from svmviz.io.writing.latex import column_blocks
from svmviz.learning.progress import checkpoint
from svmviz.report.documents.formulas import AT_SPACE, NESTED, NEVER, pieces, unbroken
from svmviz.report.documents.model import (
    UNBROKEN_ROWS,
    Block,
    Bullets,
    DisplayedFormula,
    Document,
    EmbeddedPicture,
    Heading,
    Line,
    Math,
    Paragraph,
    Pictures,
    Stressed,
    TextTable,
    introduces,
)

EM = 100
# ziamath reads its font through one shared file position.
_one_at_a_time = threading.Lock()
# Most pieces are a number or a product of two α's. Put together from their symbols, they cost next to nothing.
_PLAIN = re.compile(r"-?\d+(\.\d+)?[,)]?|(\\alpha_\{\d+\}){2}")
_SYMBOL = re.compile(r"\\alpha_\{\d+\}|.")
# In pixels, before the style's scale. The formulas' font is the smaller for its size.
TITLE, HEADING, TEXT, FORMULA = 17, 14, 13, 16
INDENT, CELL_GAP = 14, 14
MOST_HELD = 6  # lines of a paragraph that go to the next page with what it introduces
LONGEST_WORD = 40  # in characters; a longer one may be broken
DOCUMENT_MARGIN = 8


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
    """It is slow, so it belongs on a worker."""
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


@dataclass(frozen=True)
class InlineBox:
    """A word in its font, a piece of a formula, or a picture."""

    content: tuple[str, QFont] | Outline | EmbeddedPicture
    width: float
    ascent: float
    descent: float
    gap: float  # before it, unless it begins a line
    cost: int  # of a break before it

    def paint(self, painter: QPainter, x: float, baseline: float, colour: QColor) -> None:
        if isinstance(self.content, Outline):
            size = self.width / self.content.width
            painter.save()
            painter.translate(x, baseline)
            painter.scale(size, size)
            painter.fillPath(self.content.path, colour)
            painter.restore()
        elif isinstance(self.content, EmbeddedPicture):
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            place = QRectF(x, baseline - self.ascent, self.width, self.ascent + self.descent)
            painter.drawImage(place, QImage.fromData(self.content.content))
        else:
            painter.setFont(self.content[1])
            painter.drawText(QPointF(x, baseline), self.content[0])


@dataclass(frozen=True)
class Row:
    """One line of the column."""

    boxes: list[tuple[float, InlineBox]]  # each with its left edge
    padding: float  # above and below
    space: float = 0.0  # before it
    holds_next: bool = False  # a page must not end here
    upright: float | None = None  # where a table's rule crosses it
    underline: tuple[float, float] | None = None

    @cached_property
    def baseline(self) -> float:
        return self.padding + max((box.ascent for _, box in self.boxes), default=0)

    @cached_property
    def height(self) -> float:
        return self.baseline + max((box.descent for _, box in self.boxes), default=0) + self.padding

    @cached_property
    def right(self) -> float:
        return max((x + box.width for x, box in self.boxes), default=0)

    def paint(self, painter: QPainter, left: float, top: float, width: float, style: Style) -> None:
        painter.save()
        painter.translate(left, top)
        if self.right > width:  # what cannot be broken is shrunk, and never cut
            painter.scale(width / self.right, width / self.right)
        painter.setPen(style.pen(style.rule))
        if self.upright is not None:
            painter.drawLine(QLineF(self.upright, 0, self.upright, self.height))
        if self.underline:
            painter.drawLine(QLineF(self.underline[0], self.height, self.underline[1], self.height))
        ink = QColor(style.ink)
        painter.setPen(ink)
        for x, box in self.boxes:
            box.paint(painter, x, self.baseline, ink)
        painter.restore()


def paint_rows(painter: QPainter, rows: Iterable[Row], rect: QRectF, top: float, style: Style) -> None:
    """One under another from `top`, leaving out those that are not in `rect`."""
    for row in rows:
        top += row.space
        if rect.top() - row.height < top < rect.bottom():
            row.paint(painter, rect.left(), top, rect.width(), style)
        top += row.height


def _width(boxes: Sequence[InlineBox]) -> float:
    return sum(box.gap + box.width for box in boxes) - boxes[0].gap if boxes else 0.0


def _placed(boxes: list[InlineBox], left: float) -> Iterator[tuple[float, InlineBox]]:
    for index, box in enumerate(boxes):
        left += box.gap if index else 0
        yield left, box
        left += box.width


class TextLayout:
    def __init__(self, typeset: Typeset, width: float, style: Style) -> None:
        self._outlines, self._width, self._style = typeset.outlines, width, style
        title = typeset.document.title
        self.rows = self._wrapped(self._words((title,), TITLE, bold=True)) if title else []
        blocks = typeset.document.blocks
        for block, following in zip(blocks, (*blocks[1:], None), strict=False):
            rows = list(self._rows(block))
            if introduces(block, following):
                rows[-MOST_HELD:] = [replace(row, holds_next=True) for row in rows[-MOST_HELD:]]
            self.rows += rows
        self.height = sum(row.space + row.height for row in self.rows)

    def _rows(self, block: Block) -> Iterable[Row]:
        indent = INDENT * self._style.scale
        match block:
            case Heading(text):
                return self._wrapped(self._words(text, HEADING, bold=True), space=16)
            case Paragraph(text):
                return self._wrapped(self._words(text), space=6)
            case DisplayedFormula(tex):
                return self._wrapped(self._formula(tex, True), indent, 2 * indent, space=4, padding=2.5)
            case Bullets(items):
                return (row for item in items for row in self._bullet(item, indent))
            case TextTable(header, rows):
                return self._table((header, *rows))
            case Pictures(pictures):
                return self._pictures(pictures)

    def _pictures(self, pictures: tuple[EmbeddedPicture, ...]) -> Iterator[Row]:
        scale, room = self._style.scale, self._width / min(len(pictures), 2)
        for first in range(0, len(pictures), 2):
            boxes = []
            for picture in pictures[first : first + 2]:
                width = min(picture.width * scale, room)
                boxes.append(InlineBox(picture, width, 0, width * picture.height / picture.width, 0, NEVER))
            yield Row(list(_placed(boxes, (self._width - _width(boxes)) / 2)), 2 * scale, 6 * scale)

    def _bullet(self, item: Line, indent: float) -> list[Row]:
        rows = self._wrapped(self._words(item), indent, indent, space=3)
        marker = (indent / 5, self._words(("•",))[0])
        return [replace(row, boxes=[marker, *row.boxes]) for row in rows[:1]] + rows[1:]

    def _wrapped(
        self, boxes: list[InlineBox], first: float = 0, later: float = 0, space: float = 0, padding: float = 1
    ) -> list[Row]:
        def fits(some: Sequence[InlineBox]) -> bool:
            return _width(some) <= self._width - (first if some[0] is boxes[0] else later)

        lines = [[*chain(*runs)] for runs in flowed(unbroken(boxes, fits), lambda runs: fits([*chain(*runs)]))]
        scale = self._style.scale
        return [
            Row(list(_placed(line, later if index else first)), padding * scale, 0 if index else space * scale)
            for index, line in enumerate(lines)
        ]

    def _table(self, lines: tuple[tuple[Line, ...], ...]) -> Iterator[Row]:
        scale = self._style.scale
        cells = [[self._words(cell, display=True) for cell in line] for line in lines]
        widths, gap = [max(map(_width, column)) for column in zip(*cells, strict=True)], CELL_GAP * scale
        for block in column_blocks(widths, self._width, gap):
            for index, line in enumerate(cells):
                boxes, right = list[tuple[float, InlineBox]](), 0.0
                for column in block:
                    right += gap + widths[column]
                    boxes += _placed(line[column], right - _width(line[column]))
                together = index + 1 < min(len(cells), UNBROKEN_ROWS)
                row = Row(boxes, 3 * scale, holds_next=together, upright=1.5 * gap + widths[0])
                yield row if index else replace(row, space=8 * scale, underline=(gap / 2, right))

    def _formula(self, tex: str, display: bool) -> list[InlineBox]:
        size = FORMULA * self._style.scale
        boxes = []
        for piece in pieces(tex):
            outline = self._outlines[piece.tex, display]
            ascent, descent = max(outline.ascent / EM, 0.72), max(outline.descent / EM, 0.22)
            width = outline.width / EM
            boxes.append(InlineBox(outline, size * width, size * ascent, size * descent, size * piece.gap, piece.cost))
        return boxes

    def _words(self, text: Line, size: float = TEXT, bold: bool = False, display: bool = False) -> list[InlineBox]:
        boxes: list[InlineBox] = []
        gap, cost = 0.0, NEVER
        for span in text:
            if isinstance(span, Math):
                formula = [replace(box, cost=box.cost + NESTED) for box in self._formula(span.tex, display)]
                boxes += [replace(box, gap=gap, cost=cost) for box in formula[:1]] + formula[1:]
                gap, cost = 0.0, NEVER
                continue
            font = self._style.font(size, bold or (isinstance(span, Stressed) and span.strong))
            font.setItalic(isinstance(span, Stressed) and not span.strong)
            font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # a page has no pixels to snap to
            metrics = QFontMetricsF(font)
            for word in re.findall(rf"\s+|\S{{1,{LONGEST_WORD}}}", str(span)):
                width = metrics.horizontalAdvance(" " if word.isspace() else word)
                if word.isspace():
                    gap, cost = width, AT_SPACE
                else:
                    boxes.append(InlineBox((word, font), width, metrics.ascent(), metrics.descent(), gap, cost))
                    gap, cost = 0.0, AT_SPACE if len(word) == LONGEST_WORD else NEVER
        return boxes


class DocumentFigure:
    def __init__(self, typeset: Typeset) -> None:
        self.typeset = typeset
        self._laid_out: tuple[tuple[float, Style], TextLayout] | None = None

    def laid_out(self, width: float, style: Style) -> TextLayout:
        if self._laid_out is None or self._laid_out[0] != (width, style):
            self._laid_out = (width, style), TextLayout(self.typeset, width - 2 * DOCUMENT_MARGIN, style)
        return self._laid_out[1]

    def paint(self, painter: QPainter, rect: QRectF, style: Style, scrolled: float = 0) -> None:
        column = rect.adjusted(DOCUMENT_MARGIN, 0, -DOCUMENT_MARGIN, 0)
        rows = self.laid_out(rect.width(), style).rows
        paint_rows(painter, rows, column, rect.top() + DOCUMENT_MARGIN - scrolled, style)
