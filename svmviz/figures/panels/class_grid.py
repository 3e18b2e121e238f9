"""A square of cells with true classes going down and predicted ones across."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmviz.figures.charts.images import cell_at
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer

LARGEST_CELL = 130, 70
SMALLEST_TYPE = 8
MOST_LETTERED = 10


@dataclass(frozen=True)
class ClassGrid:
    names: list[str]

    def _labels(self, rect: QRectF, style: Style) -> tuple[list[str], list[str]]:
        """Down and across. Where the columns are too narrow for the names, letters stand for them, or numbers."""
        names, metrics = self.names, QFontMetricsF(style.font(11))
        widest = max(map(metrics.horizontalAdvance, names))
        fits = len(names) * (widest + 4) + widest + 30 * style.scale <= rect.width()
        lettered = len(names) <= MOST_LETTERED
        if fits or (not lettered and max(map(len, names)) <= 3):
            return names, names
        keys = [chr(ord("A") + position) if lettered else str(position + 1) for position in range(len(names))]
        return [f"{key}: {name}" for key, name in zip(keys, names, strict=True)], keys

    def box(self, rect: QRectF, style: Style) -> QRectF:
        metrics, count = QFontMetricsF(style.font(11)), len(self.names)
        names = min(max(map(metrics.horizontalAdvance, self._labels(rect, style)[0])), 0.3 * rect.width())
        room = rect.adjusted(names + 2 * metrics.height(), 2.3 * metrics.height(), -6, -4)
        width, height = (
            max(min(side, count * most * style.scale), count)
            for side, most in zip((room.width(), room.height()), LARGEST_CELL, strict=True)
        )
        return QRectF(room.center().x() - width / 2, room.center().y() - height / 2, width, height)

    def cell_at(self, position: QPointF, rect: QRectF, style: Style) -> tuple[int, int] | None:
        return cell_at(self.box(rect, style), len(self.names), len(self.names), position)

    def cell(self, box: QRectF, row: int, column: int) -> QRectF:
        width, height = box.width() / len(self.names), box.height() / len(self.names)
        gap = 1 if min(width, height) > 5 else 0
        return QRectF(box.left() + column * width, box.top() + row * height, width - gap, height - gap)

    def _type_size(self, box: QRectF, style: Style, longest: int) -> float:
        width, height = (side / len(self.names) / style.scale for side in (box.width(), box.height()))
        tallest = min(18, max(0.7 * height, 11), 0.85 * height)  # with a gap, where there is room
        return min(tallest, 1.45 * width / longest)

    def has_room(self, box: QRectF, style: Style, longest: int) -> bool:
        """True if so many characters in a cell could be read."""
        return len(self.names) <= MOST_LETTERED or round(self._type_size(box, style, longest)) >= SMALLEST_TYPE

    def inks(self, painter: QPainter, box: QRectF, style: Style, longest: int) -> tuple[Writer, Writer]:
        """A muted and a full one, in which so many characters fit a cell."""
        font = style.font(self._type_size(box, style, longest))
        return Writer(painter, font, style.muted), Writer(painter, font, style.ink)

    def outline(self, painter: QPainter, cell: QRectF, style: Style) -> None:
        painter.setPen(style.pen(style.highlight, 2))
        painter.setBrush(QColor(0, 0, 0, 0))
        painter.drawRect(cell)

    def label(self, painter: QPainter, rect: QRectF, box: QRectF, style: Style, title: str) -> None:
        count, titles = len(self.names), Writer(painter, style.font(11), style.muted)
        size = min(11, max(0.9 * box.height() / count / style.scale, SMALLEST_TYPE + 1))
        writer = Writer(painter, style.font(size), style.ink)
        down, across = self._labels(rect, style)
        down = [writer.elided(name, 0.3 * rect.width()) for name in down]
        # Where the labels would run together, only every so many is written.
        for row in range(0, count, math.ceil(size * style.scale * count / box.height())):
            writer.write(box.left() - 5, box.top() + (row + 0.5) / count * box.height(), down[row], 1)
        widest = max(map(writer.width, across)) + (4 if max(map(len, across)) > 1 else 0)
        for column in range(0, count, math.ceil(widest * count / box.width())):
            x = box.left() + (column + 0.5) / count * box.width()
            writer.write(x, box.top() - 0.6 * titles.height, across[column], 0.5)
        title = titles.elided(title, rect.width())
        middle = min(box.center().x(), rect.right() - titles.width(title) / 2 - 2)
        titles.write(middle, box.top() - 1.65 * titles.height, title, 0.5)
        beside = box.left() - 5 - max(map(writer.width, down)) - 0.8 * titles.height
        titles.write_upwards(beside, box.center().y(), "true")
