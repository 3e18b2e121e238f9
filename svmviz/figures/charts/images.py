"""Images and heat maps from arrays, and pyqtgraph's colour maps as tables of 256 opaque pixels."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from svmviz.figures.charts.lines import on_screen, unsmoothed
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.learning.arrays import Floats
from svmviz.report.words import number

Pixels = NDArray[np.uint32]
EXPORTED_SIDE, LONGEST_SMOOTH_SIDE = 1024, 2048
BAR_GAP = BAR_WIDTH = 9


@cache
def sequential() -> Pixels:
    return _table(pg.colormap.get("viridis"))


def diverging() -> Pixels:
    """From purple to green, so that neither class's colour is part of it."""
    return gradient("#762a83", "#af8dc3", "#f7f7f7", "#7fbf7b", "#1b7837")


@lru_cache(maxsize=64)
def gradient(*colours: str) -> Pixels:
    """Runs evenly through `colours`."""
    return _table(pg.ColorMap(None, colours))


def tint(paper: str, colour: str, strength: float) -> int:
    """The pixel that is this share of the way from `paper` to `colour`."""
    return int(gradient(paper, colour)[round(255 * strength)])


def coloured(shares: Floats, colours: Pixels) -> Pixels:
    """A pixel for each share from 0 to 1."""
    return colours.take((shares * 255.999).astype(np.intp), mode="clip")


def _table(colour_map: pg.ColorMap) -> Pixels:
    # Asked for bytes, pyqtgraph would round down, and white paper would turn grey.
    shares = colour_map.getLookupTable(nPts=256, alpha=False, mode=pg.ColorMap.FLOAT)
    red, green, blue = np.rint(255 * shares).astype(np.uint32).T
    return (0xFF000000 | red << 16 | green << 8 | blue).astype(np.uint32)


def draw_image(painter: QPainter, rect: QRectF, pixels: Pixels, smooth: bool = False) -> None:
    """Stretch `pixels`, top row first, over `rect`."""
    if not smooth and not on_screen(painter):
        # SVG and PDF viewers blur a small image as they enlarge it.
        side = min(EXPORTED_SIDE, round(3 * max(rect.width(), rect.height())))
        repeat = max(side // max(pixels.shape), 1)
        pixels = pixels.repeat(repeat, axis=0).repeat(repeat, axis=1)
    image = pg.functions.ndarray_to_qimage(np.ascontiguousarray(pixels), QImage.Format.Format_RGB32)
    if smooth and painter.testRenderHint(QPainter.RenderHint.LosslessImageRendering):
        image = _enlarged(image, painter.transform().mapRect(rect))
    with unsmoothed(painter):
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        painter.drawImage(rect, image if on_screen(painter) else image.copy())


def _enlarged(image: QImage, dots: QRectF) -> QImage:
    """To the page's resolution, because a PDF viewer or a printer may show each pixel as a square."""
    sides = zip((image.width(), image.height()), (dots.width(), dots.height()), strict=True)
    width, height = (max(own, min(round(wanted), LONGEST_SMOOTH_SIDE)) for own, wanted in sides)
    return image.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)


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
