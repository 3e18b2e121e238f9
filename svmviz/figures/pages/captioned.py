"""A figure with its title and caption, painted on a page. A worker may do that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.legend import Entry, Legend
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.charts.text import Writer
from svmviz.figures.pages import formats
from svmviz.figures.pages.plot_grid import NO_ROOM, PlotGrid
from svmviz.figures.plot.plot import AXIS_TYPE_SIZE
from svmviz.io.writing.figures import MM_PER_INCH, POINTS_PER_INCH, Page
from svmviz.scene.scene import InputError

STYLE = Style(printed=True)
# Figures are laid out in the screen's units, and scaled so that type of this size has the page's size in points.
EM = AXIS_TYPE_SIZE
TITLE_SIZE, LINE_HEIGHT, MARGIN = 14, 1.3, 5
SMALLEST_BODY = 130, 80
BETWEEN = " · "


@dataclass(frozen=True)
class _Line:
    text: str
    writer: Writer
    size: int = EM

    @property
    def height(self) -> float:
        return LINE_HEIGHT * self.size


@dataclass(frozen=True)
class CaptionedFigure:
    figure: Figure
    title: str = ""
    caption: Sequence[Sequence[str]] = ()  # paragraphs of clauses
    warning: str = ""  # stays when the caption is left out, because the figure would mislead without it
    label: tuple[str, str] | None = None  # of an animation's frame: what it shows, and what came of that
    runs_on: bool = True  # the caption's paragraphs may be joined, to save a line
    key: Sequence[Entry] = ()  # for a panel whose colours the plot's legend explains on the screen

    def encoded(self, page: Page, suffix: str) -> bytes:
        """Raises InputError."""
        if suffix == ".png":
            return formats.as_png(self.image(page))
        writer = formats.as_svg if suffix == ".svg" else formats.as_pdf
        return writer(page, lambda painter: self._paint(painter, page), page.title or self.title)

    def image(self, page: Page) -> QImage:
        return formats.as_image(page, lambda painter: self._paint(painter, page))

    def _paint(self, painter: QPainter, page: Page) -> None:
        """The painter counts in dots of the page's resolution."""
        unit = page.type_size / EM / POINTS_PER_INCH  # in inches
        painter.scale(unit * page.dpi, unit * page.dpi)
        paper = QRectF(0, 0, page.width / MM_PER_INCH / unit, page.height / MM_PER_INCH / unit)
        painter.fillRect(paper.adjusted(0, 0, 1, 1), QColor(STYLE.paper))
        area = paper.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        head, foot = self._head(painter, page, area.width()), self._foot(painter, page, area.width())
        above = sum(line.height for line in head) + (MARGIN / 2 if head else 0)
        below = sum(line.height for line in foot) + (MARGIN if foot else 0)
        body = area.adjusted(0, above, 0, -below)
        if body.width() < SMALLEST_BODY[0] or body.height() < SMALLEST_BODY[1]:
            raise InputError(NO_ROOM)

        figure, top, bottom = self.figure, body.top(), body.bottom()
        if isinstance(figure, PlotGrid):
            figure = figure.without(page.omitted).traced(body, STYLE).abridged(body, STYLE)
            top, bottom = figure.extent(body, STYLE)
        elif isinstance(figure, TableFigure):
            figure = replace(figure, centred=True)
        _write(head, area.center().x(), top - above)
        if self.key and "legend" not in page.omitted:
            legend = Legend.in_rows(self.key, body, STYLE, centred=True)
            legend.draw(painter)
            body = body.adjusted(0, legend.height, 0, 0)
        figure.paint(painter, body, STYLE)
        _write(foot, area.center().x(), bottom + MARGIN)

    def _head(self, painter: QPainter, page: Page, width: float) -> list[_Line]:
        """A label is never wrapped, so that what is under it holds still."""
        lines = []
        if "title" not in page.omitted:
            bold = Writer(painter, STYLE.font(TITLE_SIZE, True), STYLE.ink)
            words = (page.title or self.title).split()
            lines += [_Line(text, bold, TITLE_SIZE) for text in bold.lines(words, " ", width)]
        for text, colour in zip(self.label or (), (STYLE.ink, STYLE.muted), strict=False):
            writer = Writer(painter, STYLE.font(EM), colour)
            lines.append(_Line(writer.elided(text, width), writer))
        return lines

    def _foot(self, painter: QPainter, page: Page, width: float) -> list[_Line]:
        red, grey = (Writer(painter, STYLE.font(EM), colour) for colour in (STYLE.alarm, STYLE.muted))
        paragraphs = () if "caption" in page.omitted else self.caption
        caption = [line for clauses in paragraphs for line in _even_lines(clauses, grey, width)]
        if self.runs_on:
            caption = min(caption, _even_lines([*chain(*paragraphs)], grey, width), key=len)
        warning = red.lines(self.warning.split(), " ", width)
        return [_Line(text, red) for text in warning] + [_Line(text, grey) for text in caption]


def _write(lines: Sequence[_Line], middle: float, top: float) -> None:
    for line in lines:
        line.writer.write(middle, top + line.height / 2, line.text, 0.5)
        top += line.height


def _even_lines(clauses: Sequence[str], writer: Writer, width: float) -> list[str]:
    """As few as can be, and of like lengths."""
    lines, longest = writer.lines(clauses, BETWEEN, width), max(map(writer.width, clauses), default=0)
    while (width := width - 2 * EM) > longest:
        narrower = writer.lines(clauses, BETWEEN, width)
        if len(narrower) > len(lines):
            break
        lines = narrower
    return lines
