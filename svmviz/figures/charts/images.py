"""Images from arrays."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from svmviz.figures.charts.colours import Pixels
from svmviz.figures.charts.lines import on_screen

EXPORTED_SIDE, LONGEST_SMOOTH_SIDE = 1024, 2048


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
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.drawImage(rect, image if on_screen(painter) else image.copy())
    painter.restore()


def _enlarged(image: QImage, dots: QRectF) -> QImage:
    """To the page's resolution, because a PDF viewer or a printer may show each pixel as a square."""
    sides = zip((image.width(), image.height()), (dots.width(), dots.height()), strict=True)
    width, height = (max(own, min(round(wanted), LONGEST_SMOOTH_SIDE)) for own, wanted in sides)
    return image.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)
