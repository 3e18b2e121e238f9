"""A legend, set outside a chart's frame, where it hides no point."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer, shortened

Key = Marker | QPen | None  # None for words alone
Entry = tuple[Key, str]
LONGEST_NAME = 32
# In units of the type's size.
LINE_WIDTH, MARKER_WIDTH, NAME_GAP, ROW_HEIGHT = 1.9, 1.4, 1 / 3, 1.65


@dataclass(frozen=True)
class PlacedEntry:
    key: Key
    name: str
    left: float
    y: float
    key_width: float


@dataclass(frozen=True)
class Legend:
    placed: Sequence[PlacedEntry]
    font: QFont
    colour: str
    height: float

    @staticmethod
    def in_rows(
        entries: Sequence[Entry],
        rect: QRectF,
        style: Style,
        size: float = 12,
        centred: bool = False,
        muted: bool = False,
    ) -> "Legend":
        """Flowing from the top of `rect`, in as many rows as it takes."""
        font, em = style.font(size), size * style.scale
        metrics, row_height = QFontMetricsF(font), round(ROW_HEIGHT * em)
        rows: list[list[tuple[Key, str, float, float]]] = [[]]
        ends = [-em]  # where each row's last name ends
        for key, name in entries:
            name = shortened(name, LONGEST_NAME)
            key_width = 0 if key is None else em * (LINE_WIDTH if isinstance(key, QPen) else MARKER_WIDTH)
            width = key_width + em * NAME_GAP + metrics.horizontalAdvance(name)
            if rows[-1] and ends[-1] + em + width > rect.width():
                rows.append([])
                ends.append(-em)
            rows[-1].append((key, name, ends[-1] + em, key_width))
            ends[-1] += em + width
        placed = []
        for position, (row, end) in enumerate(zip(rows, ends, strict=True)):
            left, y = (
                rect.center().x() - end / 2 if centred else rect.left(),
                rect.top() + (position + 0.5) * row_height,
            )
            placed += [PlacedEntry(key, name, left + x, y, key_width) for key, name, x, key_width in row]
        return Legend(placed, font, style.muted if muted else style.ink, len(rows) * row_height)

    @staticmethod
    def in_column(entries: Sequence[Entry], rect: QRectF, style: Style, size: float = 10) -> "Legend":
        """Down the left of `rect`, closing up if that is short."""
        em = size * style.scale
        row_height = min(ROW_HEIGHT * em, rect.height() / len(entries))
        placed = [
            PlacedEntry(key, name, rect.left(), rect.top() + (position + 0.5) * row_height, LINE_WIDTH * em)
            for position, (key, name) in enumerate(entries)
        ]
        return Legend(placed, style.font(size), style.ink, len(entries) * row_height)

    @property
    def width(self) -> float:
        metrics, gap = QFontMetricsF(self.font), self.font.pixelSize() * NAME_GAP
        right = max(each.left + each.key_width + gap + metrics.horizontalAdvance(each.name) for each in self.placed)
        return right - min(each.left for each in self.placed)

    def draw(self, painter: QPainter) -> None:
        writer = Writer(painter, self.font, self.colour)
        for entry in self.placed:
            right = entry.left + entry.key_width
            if isinstance(entry.key, QPen):
                painter.setPen(entry.key)
                painter.drawLine(QLineF(entry.left, entry.y, right, entry.y))
            elif entry.key:
                entry.key.draw(painter, np.array([[right - entry.key_width / 2, entry.y]]))
            writer.write(right + self.font.pixelSize() * NAME_GAP, entry.y, entry.name)
