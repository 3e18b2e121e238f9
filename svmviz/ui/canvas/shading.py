"""The colour behind the points: f as a wash, or each class's region, with hatching where a vote is tied."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, qGray

from svmviz.analysis.surface import Surface
from svmviz.learning.arrays import Floats
from svmviz.ui.charts.colours import Pixels, coloured, gradient, tint
from svmviz.ui.charts.frame import Frame
from svmviz.ui.charts.images import draw_image
from svmviz.ui.charts.lines import draw_segments, polygon
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.charts.markers import Marker

# How far each class's region is from the paper in grey, out of 255, so that they differ without their colours.
GREY_STEPS = (17, 44, 29, 22, 33, 26, 38, 33, 14, 40)
DEEPEST = 0.3  # as a share of the class's colour, so that its markers stand out
HATCH_GAP = 8
# A sliver that is thinner than the grid's cells is traced as a string of specks, which would show only as blots of ink.
THINNEST = 2.4
LONGEST_SPECK = 60  # in corners


def tie_marker(look: Look) -> Marker:
    return Marker("hatch", 6 * look.scale, None, _hatch_colour(look), look.scale)


def _hatch_colour(look: Look) -> str:
    return faded(look.muted, 0.6)


def without_specks(frame: Frame, look: Look, lines: list[Floats]) -> list[Floats]:
    """The outlines of regions in pixels, but for the loops that are too thin to have an inside."""
    return [pixels for pixels in map(frame.to_pixels, lines) if not _is_speck(pixels, THINNEST * look.scale)]


def _is_speck(pixels: Floats, thinnest: float) -> bool:
    if len(pixels) > LONGEST_SPECK or pixels[0].tolist() != pixels[-1].tolist():
        return False
    (x, y), (across, up) = pixels[:-1].T, np.diff(pixels, axis=0).T
    return bool(abs(x @ up - y @ across) <= thinnest * np.hypot(across, up).sum())  # twice the area, and the perimeter


def draw_shading(painter: QPainter, frame: Frame, look: Look, surface: Surface, styles: tuple[int, int]) -> None:
    if surface.areas is not None:
        _draw_areas(painter, frame, look, surface)
        return
    grid, values = surface.grid, surface.values[::-1]
    if surface.regions is None:
        negative, positive = (
            QColor(tint(look.paper, look.class_colour(style), look.wash(style, 0.3))).name() for style in styles
        )
        if look.class_colour(styles[0]) == look.class_colour(styles[1]):  # as two of many classes can be
            negative = look.paper
        pixels = coloured(0.5 + values / (2 + 2 * np.abs(values)), gradient(negative, look.paper, positive))
    else:
        pixels = _tag_tints(look, len(surface.tag_boundaries))[surface.regions[::-1]]
    # A pixel of the image is centred on its node.
    half = np.array([(grid.right - grid.left) / (grid.columns - 1), (grid.bottom - grid.top) / (grid.rows - 1)]) / 2
    corners = frame.to_pixels(np.array([(grid.left, grid.top), (grid.right, grid.bottom)]) + np.array([-half, half]))
    draw_image(painter, QRectF(QPointF(*corners[0]), QPointF(*corners[1])), pixels, smooth=True)


def _draw_areas(painter: QPainter, frame: Frame, look: Look, surface: Surface) -> None:
    """The classes are laid over hatching, which is left to show where none of them wins."""
    painter.save()
    # The boundary covers the edges, and a diagonal needs no smoothing.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if surface.has_ties:
        grid = surface.grid
        corners = frame.to_pixels(np.array([(grid.left, grid.top), (grid.right, grid.bottom)]))
        _hatch(painter, QRectF(QPointF(*corners[0]), QPointF(*corners[1])) & frame.rect, look)
    # Dimmed by colour, for the hatching must not show through.
    strength = painter.opacity()
    painter.setOpacity(1.0)
    painter.setPen(Qt.PenStyle.NoPen)
    for style, loops in (surface.areas or {}).items():
        path = QPainterPath()
        for loop in without_specks(frame, look, loops):
            path.addPolygon(polygon(loop))
        painter.setBrush(_region_colour(look, style, strength))
        painter.drawPath(path)
    painter.restore()


def _hatch(painter: QPainter, rect: QRectF, look: Look) -> None:
    width, height = rect.width(), rect.height()
    sums = np.arange(0, width + height, HATCH_GAP * look.scale)  # of the distances from the left and from the top
    lefts, rights = np.maximum(sums - height, 0), np.minimum(sums, width)
    starts, ends = (np.column_stack([rect.left() + x, rect.top() + sums - x]) for x in (lefts, rights))
    draw_segments(painter, look.pen(_hatch_colour(look)), starts, ends)


def _region_colour(look: Look, style: int, strength: float) -> QColor:
    colour = look.class_colour(style)
    contrast = abs(qGray(QColor(colour).rgb()) - qGray(QColor(look.paper).rgb()))
    return QColor(tint(look.paper, colour, strength * min(GREY_STEPS[style % len(GREY_STEPS)] / contrast, DEEPEST)))


@lru_cache(maxsize=8)
def _tag_tints(look: Look, count: int) -> Pixels:
    """For each set of tags, the paper under a wash of each."""
    tints = [QColor(look.paper).rgb()]
    for tag in range(count):
        tints += [tint(QColor(below).name(), look.tag_colour(tag), 0.13) for below in tints]
    return np.array(tints, dtype=np.uint32)
