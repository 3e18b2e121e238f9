"""What the By hand panel draws: an attempt's numbers, the α bars, and the gap between the best attempts."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.dual_attempt import DualAttempt
from svmviz.learning.arrays import Ints
from svmviz.report.attempts import VALUE_DIGITS
from svmviz.report.words import number
from svmviz.scene.scene import Scene
from svmviz.ui.charts.bars import Bars, highlight_mark
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.charts.markers import Marker
from svmviz.ui.charts.table import TableFigure
from svmviz.ui.charts.text import Writer
from svmviz.ui.panels.linked import MISS, Hit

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

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        rect, colour = rect.adjusted(12, 0, -12, 0), look.accents[OWN_COLOUR]
        end = self.dual + self.primal if self.primal < math.inf else 2 * (self.optimum or self.dual)
        y, reach = rect.center().y() - 4 * look.scale, 6 * look.scale

        def x(value: float) -> float:
            return rect.left() + min(value / (end or 1), 1) * rect.width()

        painter.setPen(look.pen(look.rule, 1.5))
        painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
        band = QRectF(QPointF(x(self.dual), y - reach), QPointF(x(self.primal), y + reach))
        painter.fillRect(band, QColor(faded(colour, 0.25)))
        for value, shape, away in ((self.dual, "right", -1), (self.primal, "left", 1)):
            if value < math.inf:  # the tip is at the value
                Marker(shape, reach / 1.28, colour, None).draw(painter, np.array([[x(value) + away * reach, y]]))
        own, plain = Writer(painter, look.font(12), colour), Writer(painter, look.font(12), look.ink)
        below = y + reach + 0.7 * own.height
        own.write(rect.left(), below, f"best dual {number(self.dual, VALUE_DIGITS)}")
        own.write(rect.right(), below, f"best primal {number(self.primal, VALUE_DIGITS)}", 1)
        gap = 0.0 if math.isclose(self.primal, self.dual, rel_tol=CLOSED) else self.primal - self.dual
        strong = Writer(painter, look.font(12, bold=True), look.ink)
        strong.write(rect.center().x(), below + own.height, f"gap {number(gap)}", 0.5)
        if self.optimum is not None:
            at, text = x(self.optimum), f"optimum {number(self.optimum, VALUE_DIGITS)}"
            painter.setPen(look.pen(look.ink, 2))
            painter.drawLine(QLineF(at, y - 1.5 * reach, at, y + reach))
            left = min(max(at - plain.width(text) / 2, rect.left()), rect.right() - plain.width(text))
            plain.write(left, y - 1.5 * reach - 0.55 * plain.height, text)


def _above_gap(rect: QRectF, look: Look) -> QRectF:
    return rect.adjusted(0, 0, 0, -min(GAP_HEIGHT * look.scale, rect.height() / 2))


def _rest(rect: QRectF, upper: QRectF) -> QRectF:
    return QRectF(upper.bottomLeft(), rect.bottomRight())


@dataclass(frozen=True, eq=False)
class PrimalFigure:
    table: TableFigure
    gap: Gap
    for_a_hall: bool = False

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        upper = _above_gap(rect, look)
        self._table_for(upper.height(), look).paint(painter, upper, look)
        self.gap.paint(painter, _rest(rect, upper), look)

    def _table_for(self, height: float, look: Look) -> TableFigure:
        """Short of height before a hall, the rows before the objective give way, so that the rest can be read."""
        *rows, objective = self.table.rows
        if look.printed or not self.for_a_hall or height >= LEAST_ROW * (len(self.table.rows) + NOTE_ROWS):
            return self.table
        rows = rows[: max(int(height / (EASY_ROW * look.scale)) - NOTE_ROWS - 1, FEWEST_ROWS)]
        return replace(self.table, rows=[*rows, objective], marked=len(rows))


@dataclass(frozen=True, eq=False)
class DualFigure:
    scene: Scene
    attempt: DualAttempt
    top: float  # of the bars' axis
    table: TableFigure
    gap: Gap | None
    highlighted: Ints

    def _parts(self, rect: QRectF, look: Look) -> tuple[QRectF, QRectF]:
        """For the bars, and for the table."""
        upper = _above_gap(rect, look) if self.gap else rect
        if rect.width() > WIDE * max(rect.height(), TABLE_HEIGHT * look.scale + GAP_HEIGHT):
            split = BARS_SHARE * rect.width()
            return upper.adjusted(0, 0, split - rect.width(), 0), upper.adjusted(split, 0, 0, 0)
        chart = upper.adjusted(0, 0, 0, -min(TABLE_HEIGHT * look.scale, 0.6 * upper.height()))
        return chart, _rest(upper, chart)

    def bars(self, rect: QRectF, look: Look) -> Bars:
        box = self._parts(rect, look)[0].adjusted(*(look.scale * gap for gap in (52, 20, -10, -20)))
        box.setHeight(max(box.height(), 4))
        return Bars(box, len(self.attempt.alpha), 0, self.top)

    def hit(self, position: QPointF, rect: QRectF, look: Look) -> Hit:
        bars = self.bars(rect, look)
        if not self._parts(rect, look)[0].contains(position) or not len(bars.slots_at(position)):
            return MISS
        index, failing = int(np.abs(bars.middles - position.x()).argmin()), self.attempt.first_failure
        if failing is not None and failing in bars.slots_at(position):  # of several thin bars, the one that is ringed
            index = failing
        alpha, margin = number(self.attempt.alpha[index], 6), number(self.attempt.margins[index])
        return (index,), f"your α of #{self.scene.numbers[index]} = {alpha}, y·f = {margin}"

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        table = self._parts(rect, look)[1]
        self._paint_bars(painter, self.bars(rect, look), look)
        self.table.paint(painter, table, look)
        if self.gap:
            self.gap.paint(painter, _rest(rect, _above_gap(rect, look)), look)

    def _paint_bars(self, painter: QPainter, bars: Bars, look: Look) -> None:
        box, colours, cap = bars.box, look.class_colours, self.attempt.cap
        heights, styles = np.minimum(self.attempt.alpha, self.top), self.scene.styles % len(colours)
        bars.draw(painter, look, heights, colours, styles)
        painter.setPen(look.pen(look.muted))
        painter.drawLines([QLineF(box.topLeft(), box.bottomLeft()), QLineF(box.bottomLeft(), box.bottomRight())])
        if self.top == cap:
            painter.setPen(look.pen(look.ink, 1, (4, 3)))
            painter.drawLine(QLineF(box.topLeft(), box.topRight()))
        knobs = np.column_stack([bars.middles, [bars.pixel(height) for height in heights]])
        radius = min(5 * look.scale, max(bars.pitch / 2 - 1, 1.5))
        for style in np.unique(styles).tolist():
            Marker("circle", radius, look.paper, colours[style], radius / 2.5).draw(painter, knobs[styles == style])
        highlight_mark(look).draw(painter, knobs[self.highlighted])

        writer = Writer(painter, look.font(11), look.muted)
        writer.write(box.left() - 7, box.top(), number(self.top, 3), 1)
        writer.write(box.left() - 7, box.bottom(), "α = 0", 1)
        above, below = box.top() - 0.8 * writer.height, box.bottom() + 0.85 * writer.height
        writer.write(box.left(), above, look.hint("Drag a bar"))
        writer.write(box.right(), above, "no cap on α" if cap == math.inf else f"C = {number(cap)}", 1)
        every = math.ceil((writer.width(str(self.scene.numbers.max())) + 6) / bars.pitch)
        for x, name in zip(bars.middles[::every].tolist(), self.scene.numbers[::every].tolist(), strict=True):
            writer.write(x, below, str(name), 0.5)
        if not self.attempt.imbalance and (failing := self.attempt.first_failure) is not None:
            Marker("circle", radius + 3 * look.scale, None, look.alarm, 1.5).draw(painter, knobs[[failing]])
