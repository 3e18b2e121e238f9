"""A legend, set outside a chart's frame, where it hides no point."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer, flowed, shortened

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


def _key_width(key: Key, em: float) -> float:
    return 0 if key is None else em * (LINE_WIDTH if isinstance(key, QPen) else MARKER_WIDTH)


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
        named = [(key, shortened(name, LONGEST_NAME)) for key, name in entries]
        advances = {name: metrics.horizontalAdvance(name) for _, name in named}

        def width(row: Sequence[Entry]) -> float:
            return sum(_key_width(key, em) + em * NAME_GAP + advances[name] + em for key, name in row) - em

        rows, placed = flowed(named, lambda row: width(row) <= rect.width()), []
        for position, row in enumerate(rows):
            left = rect.center().x() - width(row) / 2 if centred else rect.left()
            y = rect.top() + (position + 0.5) * row_height
            for key, name in row:
                placed.append(PlacedEntry(key, name, left, y, _key_width(key, em)))
                left += width([(key, name)]) + em
        return Legend(placed, font, style.muted if muted else style.ink, max(len(rows), 1) * row_height)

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
