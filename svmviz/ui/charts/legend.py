"""A legend that flows in rows above a plot, where it hides no point."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from svmviz.ui.charts.look import Look
from svmviz.ui.charts.markers import Marker
from svmviz.ui.charts.text import Writer

Entry = tuple[Marker | QPen, str]
LONGEST_NAME = 32


class Legend:
    def __init__(self, entries: Sequence[Entry], rect: QRectF, look: Look, size: float = 12) -> None:
        self._look, self._font = look, look.font(size)
        metrics = QFontMetricsF(self._font)
        row_height, gap = round(1.65 * size * look.scale), size * look.scale
        self._placed = []
        x, rows = rect.left(), 1
        for key, name in entries:
            name = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
            key_width = gap * (1.9 if isinstance(key, QPen) else 1.4)
            width = key_width + gap / 3 + metrics.horizontalAdvance(name)
            if x > rect.left() and x + width > rect.right():
                x, rows = rect.left(), rows + 1
            self._placed.append((key, name, x, rect.top() + (rows - 0.5) * row_height, key_width))
            x += width + gap
        self.height = rows * row_height

    def draw(self, painter: QPainter) -> None:
        writer = Writer(painter, self._font, self._look.ink)
        for key, name, x, y, key_width in self._placed:
            if isinstance(key, QPen):
                painter.setPen(key)
                painter.drawLine(QLineF(x, y, x + key_width, y))
            else:
                key.draw(painter, np.array([[x + key_width / 2, y]]))
            writer.write(x + key_width + self._font.pixelSize() / 3, y, name)
