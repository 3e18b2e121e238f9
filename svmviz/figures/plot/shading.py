"""The colour behind the points: f as a wash, or each class's region, with hatching where a vote is tied."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, qGray

from svmviz.analysis.surface import Surface
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.images import Pixels, coloured, draw_image, gradient, tint
from svmviz.figures.charts.lines import draw_segments, polygon
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.learning.arrays import Floats

# How far each class's region is from the paper in grey, out of 255, so that they differ without their colours.
GREY_STEPS = (17, 44, 29, 22, 33, 26, 38, 33, 14, 40)
DEEPEST = 0.3  # as a share of the class's colour, so that its markers stand out
HATCH_GAP = 8
# A sliver that is thinner than the grid's cells is traced as a string of specks, which would show only as blots of ink.
THINNEST = 2.4
LONGEST_SPECK = 60  # in corners


def tie_marker(style: Style) -> Marker:
    return Marker("hatch", 6 * style.scale, None, _hatch_colour(style), style.scale)


def _hatch_colour(style: Style) -> str:
    return faded(style.muted, 0.6)


def without_specks(frame: Frame, style: Style, lines: list[Floats]) -> list[Floats]:
    """The outlines of regions in pixels, but for the loops that are too thin to have an inside."""
    return [pixels for pixels in map(frame.to_pixels, lines) if not _is_speck(pixels, THINNEST * style.scale)]


def _is_speck(pixels: Floats, thinnest: float) -> bool:
    if len(pixels) > LONGEST_SPECK or pixels[0].tolist() != pixels[-1].tolist():
        return False
    (x, y), (across, up) = pixels[:-1].T, np.diff(pixels, axis=0).T
    return bool(abs(x @ up - y @ across) <= thinnest * np.hypot(across, up).sum())  # twice the area, and the perimeter


def draw_shading(painter: QPainter, frame: Frame, style: Style, surface: Surface, styles: tuple[int, int]) -> None:
    if surface.areas is not None:
        _draw_areas(painter, frame, style, surface)
        return
    grid, values = surface.grid, surface.values[::-1]
    if surface.regions is None:
        negative, positive = (
            QColor(tint(style.paper, style.class_colour(class_style), style.wash(class_style, 0.3))).name()
            for class_style in styles
        )
        if style.class_colour(styles[0]) == style.class_colour(styles[1]):  # as two of many classes can be
            negative = style.paper
        pixels = coloured(0.5 + values / (2 + 2 * np.abs(values)), gradient(negative, style.paper, positive))
    else:
        pixels = _tag_tints(style, len(surface.tag_boundaries))[surface.regions[::-1]]
    # A pixel of the image is centred on its node.
    half = np.array([(grid.right - grid.left) / (grid.columns - 1), (grid.bottom - grid.top) / (grid.rows - 1)]) / 2
    corners = frame.to_pixels(np.array([(grid.left, grid.top), (grid.right, grid.bottom)]) + np.array([-half, half]))
    draw_image(painter, QRectF(QPointF(*corners[0]), QPointF(*corners[1])), pixels, smooth=True)


def _draw_areas(painter: QPainter, frame: Frame, style: Style, surface: Surface) -> None:
    """The classes are laid over hatching, which is left to show where none of them wins."""
    painter.save()
    # The boundary covers the edges, and a diagonal needs no smoothing.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if surface.has_ties:
        grid = surface.grid
        corners = frame.to_pixels(np.array([(grid.left, grid.top), (grid.right, grid.bottom)]))
        _hatch(painter, QRectF(QPointF(*corners[0]), QPointF(*corners[1])) & frame.rect, style)
    # Dimmed by colour, for the hatching must not show through.
    strength = painter.opacity()
    painter.setOpacity(1.0)
    painter.setPen(Qt.PenStyle.NoPen)
    for class_style, loops in (surface.areas or {}).items():
        path = QPainterPath()
        for loop in without_specks(frame, style, loops):
            path.addPolygon(polygon(loop))
        painter.setBrush(_region_colour(style, class_style, strength))
        painter.drawPath(path)
    painter.restore()


def _hatch(painter: QPainter, rect: QRectF, style: Style) -> None:
    width, height = rect.width(), rect.height()
    sums = np.arange(0, width + height, HATCH_GAP * style.scale)  # of the distances from the left and from the top
    lefts, rights = np.maximum(sums - height, 0), np.minimum(sums, width)
    starts, ends = (np.column_stack([rect.left() + x, rect.top() + sums - x]) for x in (lefts, rights))
    draw_segments(painter, style.pen(_hatch_colour(style)), starts, ends)


def _region_colour(style: Style, class_style: int, strength: float) -> QColor:
    colour = style.class_colour(class_style)
    contrast = abs(qGray(QColor(colour).rgb()) - qGray(QColor(style.paper).rgb()))
    return QColor(
        tint(style.paper, colour, strength * min(GREY_STEPS[class_style % len(GREY_STEPS)] / contrast, DEEPEST))
    )


@lru_cache(maxsize=8)
def _tag_tints(style: Style, count: int) -> Pixels:
    """For each set of tags, the paper under a wash of each."""
    tints = [QColor(style.paper).rgb()]
    for tag in range(count):
        tints += [tint(QColor(below).name(), style.tag_colour(tag), 0.13) for below in tints]
    return np.array(tints, dtype=np.uint32)
