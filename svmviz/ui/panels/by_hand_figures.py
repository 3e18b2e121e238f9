"""What the By hand panel draws: an attempt's numbers, the α bars, and the gap between the best attempts."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.dual_attempt import DualAttempt
from svmviz.figures.charts.bars import Bars, highlight_mark
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.charts.text import Writer
from svmviz.figures.panels.view_state import MISS, Hit
from svmviz.learning.arrays import Ints
from svmviz.report.attempts import VALUE_DIGITS
from svmviz.report.words import number
from svmviz.scene.scene import Scene

OWN_COLOUR = 1  # a position in Look.accents
GAP_HEIGHT = 82
TABLE_HEIGHT = 180
LEAST_ROW, EASY_ROW = 17, 19  # pixels; the second grows with the type
NOTE_ROWS = 2
FEWEST_ROWS = 5  # the heading, w, b and the width
WIDE = 1.7  # width to height, from which the bars go beside their table
BARS_SHARE = 0.42  # of the width, then
CLOSED = 1e-9  # as a share of the primal; a smaller gap is rounding


@dataclass(frozen=True)
class Gap:
    """An axis from 0 to dual + primal, so that the gap closes on its middle, and its scale betrays no optimum."""

    dual: float
    primal: float
    optimum: float | None

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        rect, colour = rect.adjusted(12, 0, -12, 0), style.accents[OWN_COLOUR]
        end = self.dual + self.primal if self.primal < math.inf else 2 * (self.optimum or self.dual)
        y, reach = rect.center().y() - 4 * style.scale, 6 * style.scale

        def x(value: float) -> float:
            return rect.left() + min(value / (end or 1), 1) * rect.width()

        painter.setPen(style.pen(style.rule, 1.5))
        painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
        band = QRectF(QPointF(x(self.dual), y - reach), QPointF(x(self.primal), y + reach))
        painter.fillRect(band, QColor(faded(colour, 0.25)))
        for value, shape, away in ((self.dual, "right", -1), (self.primal, "left", 1)):
            if value < math.inf:  # the tip is at the value
                Marker(shape, reach / 1.28, colour, None).draw(painter, np.array([[x(value) + away * reach, y]]))
        own, plain = Writer(painter, style.font(12), colour), Writer(painter, style.font(12), style.ink)
        below = y + reach + 0.7 * own.height
        own.write(rect.left(), below, f"best dual {number(self.dual, VALUE_DIGITS)}")
        own.write(rect.right(), below, f"best primal {number(self.primal, VALUE_DIGITS)}", 1)
        gap = 0.0 if math.isclose(self.primal, self.dual, rel_tol=CLOSED) else self.primal - self.dual
        strong = Writer(painter, style.font(12, bold=True), style.ink)
        strong.write(rect.center().x(), below + own.height, f"gap {number(gap)}", 0.5)
        if self.optimum is not None:
            at, text = x(self.optimum), f"optimum {number(self.optimum, VALUE_DIGITS)}"
            painter.setPen(style.pen(style.ink, 2))
            painter.drawLine(QLineF(at, y - 1.5 * reach, at, y + reach))
            left = min(max(at - plain.width(text) / 2, rect.left()), rect.right() - plain.width(text))
            plain.write(left, y - 1.5 * reach - 0.55 * plain.height, text)


def _above_gap(rect: QRectF, style: Style) -> QRectF:
    return rect.adjusted(0, 0, 0, -min(GAP_HEIGHT * style.scale, rect.height() / 2))


def _rest(rect: QRectF, upper: QRectF) -> QRectF:
    return QRectF(upper.bottomLeft(), rect.bottomRight())


@dataclass(frozen=True, eq=False)
class PrimalFigure:
    table: TableFigure
    gap: Gap
    for_a_hall: bool = False

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        upper = _above_gap(rect, style)
        self._table_for(upper.height(), style).paint(painter, upper, style)
        self.gap.paint(painter, _rest(rect, upper), style)

    def _table_for(self, height: float, style: Style) -> TableFigure:
        """Short of height before a hall, the rows before the objective give way, so that the rest can be read."""
        *rows, objective = self.table.rows
        if style.printed or not self.for_a_hall or height >= LEAST_ROW * (len(self.table.rows) + NOTE_ROWS):
            return self.table
        rows = rows[: max(int(height / (EASY_ROW * style.scale)) - NOTE_ROWS - 1, FEWEST_ROWS)]
        return replace(self.table, rows=[*rows, objective], marked=len(rows))


@dataclass(frozen=True, eq=False)
class DualFigure:
    scene: Scene
    attempt: DualAttempt
    top: float  # of the bars' axis
    table: TableFigure
    gap: Gap | None
    highlighted: Ints

    def _parts(self, rect: QRectF, style: Style) -> tuple[QRectF, QRectF]:
        """For the bars, and for the table."""
        upper = _above_gap(rect, style) if self.gap else rect
        if rect.width() > WIDE * max(rect.height(), TABLE_HEIGHT * style.scale + GAP_HEIGHT):
            split = BARS_SHARE * rect.width()
            return upper.adjusted(0, 0, split - rect.width(), 0), upper.adjusted(split, 0, 0, 0)
        chart = upper.adjusted(0, 0, 0, -min(TABLE_HEIGHT * style.scale, 0.6 * upper.height()))
        return chart, _rest(upper, chart)

    def bars(self, rect: QRectF, style: Style) -> Bars:
        box = self._parts(rect, style)[0].adjusted(*(style.scale * gap for gap in (52, 20, -10, -20)))
        box.setHeight(max(box.height(), 4))
        return Bars(box, len(self.attempt.alpha), 0, self.top)

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        bars = self.bars(rect, style)
        if not self._parts(rect, style)[0].contains(position) or not len(bars.slots_at(position)):
            return MISS
        index, failing = int(np.abs(bars.middles - position.x()).argmin()), self.attempt.first_failure
        if failing is not None and failing in bars.slots_at(position):  # of several thin bars, the one that is ringed
            index = failing
        alpha, margin = number(self.attempt.alpha[index], 6), number(self.attempt.margins[index])
        return (index,), f"your α of #{self.scene.numbers[index]} = {alpha}, y·f = {margin}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        table = self._parts(rect, style)[1]
        self._paint_bars(painter, self.bars(rect, style), style)
        self.table.paint(painter, table, style)
        if self.gap:
            self.gap.paint(painter, _rest(rect, _above_gap(rect, style)), style)

    def _paint_bars(self, painter: QPainter, bars: Bars, style: Style) -> None:
        box, colours, cap = bars.box, style.class_colours, self.attempt.cap
        heights, styles = np.minimum(self.attempt.alpha, self.top), self.scene.styles % len(colours)
        bars.draw(painter, style, heights, colours, styles)
        painter.setPen(style.pen(style.muted))
        painter.drawLines([QLineF(box.topLeft(), box.bottomLeft()), QLineF(box.bottomLeft(), box.bottomRight())])
        if self.top == cap:
            painter.setPen(style.pen(style.ink, 1, (4, 3)))
            painter.drawLine(QLineF(box.topLeft(), box.topRight()))
        knobs = np.column_stack([bars.middles, [bars.pixel(height) for height in heights]])
        radius = min(5 * style.scale, max(bars.pitch / 2 - 1, 1.5))
        for class_style in np.unique(styles).tolist():
            Marker("circle", radius, style.paper, colours[class_style], radius / 2.5).draw(
                painter, knobs[styles == class_style]
            )
        highlight_mark(style).draw(painter, knobs[self.highlighted])

        writer = Writer(painter, style.font(11), style.muted)
        writer.write(box.left() - 7, box.top(), number(self.top, 3), 1)
        writer.write(box.left() - 7, box.bottom(), "α = 0", 1)
        above, below = box.top() - 0.8 * writer.height, box.bottom() + 0.85 * writer.height
        writer.write(box.left(), above, style.hint("Drag a bar"))
        writer.write(box.right(), above, "no cap on α" if cap == math.inf else f"C = {number(cap)}", 1)
        every = math.ceil((writer.width(str(self.scene.numbers.max())) + 6) / bars.pitch)
        for x, name in zip(bars.middles[::every].tolist(), self.scene.numbers[::every].tolist(), strict=True):
            writer.write(x, below, str(name), 0.5)
        if not self.attempt.imbalance and (failing := self.attempt.first_failure) is not None:
            Marker("circle", radius + 3 * style.scale, None, style.alarm, 1.5).draw(painter, knobs[[failing]])
