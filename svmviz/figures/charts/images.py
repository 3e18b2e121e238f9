"""Images from arrays, and pyqtgraph's colour maps as tables of 256 opaque pixels."""

from functools import cache, lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from svmviz.figures.charts.lines import on_screen, unsmoothed
from svmviz.learning.arrays import Floats

Pixels = NDArray[np.uint32]
EXPORTED_SIDE, LONGEST_SMOOTH_SIDE = 1024, 2048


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
