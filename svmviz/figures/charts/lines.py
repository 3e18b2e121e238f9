"""Lines from arrays."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QObject, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from svmviz.figures.charts.frame import Frame
from svmviz.learning.arrays import Floats

# Qt strokes a long antialiased line about three times faster in pieces.
CHUNK = 48
SUBPIXELS = 64  # Qt's raster engine counts in these


def on_screen(painter: QPainter) -> bool:
    """There speed counts, and in a file exactness."""
    device = painter.device()
    return isinstance(device, QObject) and device.isWidgetType()


@contextmanager
def unsmoothed(painter: QPainter) -> Iterator[None]:
    """Edges stay on whole pixels. Afterwards the painter is as it was."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform, False)
    yield
    painter.restore()


def polygon(pixels: Floats) -> QPolygonF:
    shape: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    if len(pixels):  # an empty polygon has no memory to write to
        pg.functions.ndarray_from_qpolygonf(shape)[:] = pixels
    return shape


def draw_line(painter: QPainter, pen: QPen, pixels: Floats) -> None:
    painter.setPen(pen)
    if not on_screen(painter):
        painter.drawPolyline(polygon(pixels))
        return
    if pen.style() != Qt.PenStyle.SolidLine:
        # Qt rounds down, so a corner's last bit, which the widget's place changes, would shift every dash after it.
        painter.drawPolyline(polygon(np.rint(pixels * SUBPIXELS) / SUBPIXELS))
        return
    overlap = int(pen.color().alpha() == 255)  # pieces that only met would show a hairline between them
    for first in range(0, len(pixels) - 1, CHUNK):
        painter.drawPolyline(polygon(pixels[first : first + CHUNK + 1 + overlap]))


def draw_segments(painter: QPainter, pen: QPen, starts: Floats, ends: Floats) -> None:
    painter.setPen(pen)
    if len(starts):
        painter.drawLines([QLineF(*row) for row in np.hstack([starts, ends]).tolist()])


def draw_curve(painter: QPainter, pen: QPen, pixels: Floats) -> None:
    """A line that breaks off wherever it has no value."""
    known = np.flatnonzero(~np.isnan(pixels).any(axis=1))
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        draw_line(painter, pen, pixels[run])


def draw_cursor(painter: QPainter, pen: QPen, frame: Frame, across: float) -> float:
    """An upright line at a value, or a dashed one at the edge that the value is beyond. Gives its pixel."""
    shown, pen = min(max(across, frame.view.left), frame.view.right), QPen(pen)
    if abs(shown - across) > frame.pixel[0]:
        pen.setDashPattern([3, 3])
    x = frame.x(shown)
    painter.setPen(pen)
    painter.drawLine(QLineF(x, frame.rect.top(), x, frame.rect.bottom()))
    return x


def draw_graph(painter: QPainter, pen: QPen, frame: Frame, places: Floats) -> None:
    """A curve in the frame's coordinates, broken where it has no value."""
    pixels = frame.to_pixels(places).clip(-1e5, 1e5)
    known = np.flatnonzero(np.isfinite(places).all(axis=1))
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        if len(run) > 1:
            draw_line(painter, pen, pixels[run])
