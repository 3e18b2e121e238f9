"""A grid of coloured cells, with the scale beside it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.figures.charts.images import Pixels, coloured, draw_image
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.learning.arrays import Floats
from svmviz.report.words import number

BAR_GAP = BAR_WIDTH = 9


class HeatMap:
    def __init__(self, shares: Floats, colours: Pixels, labels: Sequence[str]) -> None:
        """`shares` run from 0 to 1, top row first, with NaN for no value. `labels` are spread evenly up the bar."""
        self._missing = np.isnan(shares)
        self._pixels = coloured(np.nan_to_num(shares) if self._missing.any() else shares, colours)
        self._colours, self._labels = colours, labels

    def draw_cells(self, painter: QPainter, box: QRectF, style: Style) -> None:
        pixels = self._pixels
        if self._missing.any():
            pixels = np.where(self._missing, np.uint32(QColor(style.rule).rgb()), pixels)
        draw_image(painter, box, pixels, smooth=box.width() < pixels.shape[1])

    def draw(self, painter: QPainter, box: QRectF, style: Style) -> None:
        """The cells fill `box`, and the colour bar goes to its right."""
        self.draw_cells(painter, box, style)
        bar = QRectF(box.right() + BAR_GAP * style.scale, box.top(), BAR_WIDTH * style.scale, box.height())
        draw_image(painter, bar, self._colours[::-1, None], smooth=True)
        writer, labels = Writer(painter, style.font(11), style.muted), self._labels
        if bar.height() < len(labels) * writer.height:
            labels = labels[0], labels[-1]
        heights = np.linspace(bar.bottom() - writer.height / 2, bar.top() + writer.height / 2, len(labels))
        for label, y in zip(labels, heights.tolist(), strict=True):
            writer.write(bar.right() + 4 * style.scale, y, label)

    def write_values(self, painter: QPainter, box: QRectF, style: Style, values: Floats, largest: int = 15) -> None:
        """Each in its cell, in the largest type that fits, if any does."""
        width, height = box.width() / values.shape[1], box.height() / values.shape[0]
        if min(width, height) < 14 * style.scale:
            return
        for size, digits in ((largest, 4), (12, 4), (12, 3), (10, 3), (9, 2)):
            on_light, on_dark = (Writer(painter, style.font(size), colour) for colour in ("#000000", "#ffffff"))
            texts = [_rounded(value, digits) for value in values.ravel()]
            if max(map(on_light.width, texts)) <= width - max(size - 9, 1) * style.scale:
                for (row, column), text in zip(np.ndindex(values.shape), texts, strict=True):
                    light = self._pixels[row, column] >> 8 & 255 > 135  # green carries most of the brightness
                    place = box.left() + (column + 0.5) * width, box.top() + (row + 0.5) * height
                    (on_light if light else on_dark).write(*place, text, 0.5)
                return


def _rounded(value: float, digits: int) -> str:
    """1.04 becomes 1.0, because 1 would pass for exact."""
    text = number(value, digits)
    figures = text.lstrip("−")
    return f"{text}.0" if figures.isdigit() and len(figures) < digits and number(value, 9) != text else text


def cell_at(box: QRectF, rows: int, columns: int, position: QPointF) -> tuple[int, int] | None:
    """The row, from the top, and the column under the mouse."""
    if not box.contains(position):
        return None
    down, across = (position.y() - box.top()) / box.height(), (position.x() - box.left()) / box.width()
    return min(int(down * rows), rows - 1), min(int(across * columns), columns - 1)
