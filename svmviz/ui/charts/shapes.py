"""Lines and images from arrays."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from svmviz.learning.arrays import Floats

Pixels = NDArray[np.uint32]

# Qt strokes a long antialiased line about three times faster in pieces.
CHUNK = 48


def polygon(pixels: Floats) -> QPolygonF:
    shape: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    if len(pixels):  # an empty polygon has no memory to write to
        pg.functions.ndarray_from_qpolygonf(shape)[:] = pixels
    return shape


def draw_line(painter: QPainter, pen: QPen, pixels: Floats) -> None:
    painter.setPen(pen)
    if not isinstance(painter.device(), QWidget) or pen.style() != Qt.PenStyle.SolidLine:
        painter.drawPolyline(polygon(pixels))
        return
    for first in range(0, len(pixels) - 1, CHUNK):
        painter.drawPolyline(polygon(pixels[first : first + CHUNK + 1]))


def draw_segments(painter: QPainter, pen: QPen, starts: Floats, ends: Floats) -> None:
    painter.setPen(pen)
    if len(starts):
        painter.drawLines([QLineF(*row) for row in np.hstack([starts, ends]).tolist()])


@lru_cache(maxsize=32)
def gradient(*colours: str) -> Pixels:
    """256 opaque pixels that run evenly through `colours`."""
    stops = np.array([(stop.red(), stop.green(), stop.blue()) for stop in map(QColor, colours)])
    along = np.linspace(0, len(stops) - 1, 256)
    red, green, blue = (np.interp(along, range(len(stops)), part).round().astype(np.uint32) for part in stops.T)
    return (0xFF000000 | red << 16 | green << 8 | blue).astype(np.uint32)


def coloured(shares: Floats, colours: Pixels) -> Pixels:
    """A pixel for each share from 0 to 1."""
    return colours.take((shares * 255.999).astype(np.intp), mode="clip")


def draw_image(painter: QPainter, rect: QRectF, pixels: Pixels, smooth: bool = False) -> None:
    """Stretch `pixels`, top row first, over `rect`."""
    on_screen = isinstance(painter.device(), QWidget)
    if not smooth and not on_screen:
        # SVG and PDF viewers blur a small image as they enlarge it.
        repeat = max(1024 // max(pixels.shape), 1)
        pixels = pixels.repeat(repeat, axis=0).repeat(repeat, axis=1)
    image = pg.functions.ndarray_to_qimage(np.ascontiguousarray(pixels), QImage.Format.Format_RGB32)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.drawImage(rect, image if on_screen else image.copy())
    painter.restore()
