"""Named rows with a bar and a number each, as many as there is room for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from svmviz.figures.charts.bars import Bars
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.learning.arrays import Floats

LINE_HEIGHT = 16
TYPE_SIZE = 11
NAMES_SHARE = 0.52  # of the width, at most


def lines_in(rect: QRectF, style: Style) -> int:
    return max(int(rect.height() / (LINE_HEIGHT * style.scale) + 1e-6), 0)


def line_at(position: QPointF, rect: QRectF, style: Style) -> int:
    return int((position.y() - rect.top()) // (LINE_HEIGHT * style.scale))


def line_box(rect: QRectF, style: Style, line: int) -> QRectF:
    height = LINE_HEIGHT * style.scale
    return QRectF(rect.left(), rect.top() + line * height, rect.width(), height)


@dataclass(frozen=True, eq=False)
class Listing:
    names: Sequence[str]
    values: Floats
    numbers: Sequence[str]
    colours: tuple[str, str]  # of bars below and above 0
    spreads: Floats | None = None
    muted: Sequence[int] = ()  # lines in grey
    bold: Sequence[int] = ()

    def draw(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        if not self.names:
            return
        plain, grey = (Writer(painter, style.font(TYPE_SIZE), ink) for ink in (style.ink, style.muted))
        bold = Writer(painter, style.font(TYPE_SIZE, True), style.ink)
        writers = [bold if at in self.bold else grey if at in self.muted else plain for at in range(len(self.names))]
        widest = max(writer.width(name) for writer, name in zip(writers, self.names, strict=True))
        names, gap = min(widest, NAMES_SHARE * rect.width()), 6 * style.scale
        for line, (writer, name, text) in enumerate(zip(writers, self.names, self.numbers, strict=True)):
            middle = line_box(rect, style, line).center().y()
            writer.write(rect.left(), middle, writer.elided(name, names))
            writer.write(rect.right(), middle, text, 1)
        spreads = np.zeros(len(self.values)) if self.spreads is None else self.spreads
        low, high = min((self.values - spreads).min(), 0), max((self.values + spreads).max(), 0)
        box = rect.adjusted(names + gap, 0, -max(map(bold.width, self.numbers)) - gap, 0)
        box.setHeight(len(self.names) * LINE_HEIGHT * style.scale)
        if not 0 < high - low < np.inf or box.width() < 4 * gap:
            return
        bars = Bars(box, len(self.names), low, high, sideways=True, thickness=0.6, shortest=0)
        bars.draw(painter, style, self.values, self.colours, self.values > 0)
        painter.setPen(style.pen(style.rule))
        painter.drawLine(QLineF(bars.pixel(0), box.top(), bars.pixel(0), box.bottom()))
        painter.setPen(style.pen(style.ink))
        for middle, value, spread in zip(bars.middles.tolist(), self.values.tolist(), spreads.tolist(), strict=True):
            if spread:
                painter.drawLine(QLineF(bars.pixel(value - spread), middle, bars.pixel(value + spread), middle))
