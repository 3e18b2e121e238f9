"""What is behind the points: f as a wash, or each class's region and its name, hatched where a vote is tied."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, qGray

from svmviz.analysis.surface import Surface
from svmviz.figures.charts.frame import Frame, within
from svmviz.figures.charts.images import Pixels, coloured, draw_image, gradient, tint
from svmviz.figures.charts.lines import draw_segments, polygon, unsmoothed
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer, shortened
from svmviz.learning.arrays import Floats
from svmviz.scene.scene import Scene

# How far each class's region is from the paper in grey, out of 255, so that they differ without their colours.
GREY_STEPS = (17, 44, 29, 22, 33, 26, 38, 33, 14, 40)
DEEPEST = 0.3  # as a share of the class's colour, so that its markers stand out
HATCH_GAP = 8
# A sliver that is thinner than the grid's cells is traced as a string of specks, which would show only as blots of ink.
THINNEST = 2.4
LONGEST_SPECK = 60  # in corners
LONGEST_NAME = 16
TRIES = 20
SHALLOWEST = 4  # in pixels from the region's edge; a thinner one gets no name
EDGE_COST = 6  # of a name that reaches into another region, where one that covers points costs 1
ROOMY, TIGHT, MOST_ROOMY = 13, 10, 30  # the type's sizes, and how many regions get the larger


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
    # The boundary covers the edges, and a diagonal needs no smoothing.
    with unsmoothed(painter):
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


def _hatch(painter: QPainter, rect: QRectF, style: Style) -> None:
    width, height = rect.width(), rect.height()
    sums = np.arange(0, width + height, HATCH_GAP * style.scale)  # of the distances from the left and from the top
    lefts, rights = np.maximum(sums - height, 0), np.minimum(sums, width)
    starts, ends = (np.column_stack([rect.left() + x, rect.top() + sums - x]) for x in (lefts, rights))
    draw_segments(painter, style.pen(_hatch_colour(style)), starts, ends)


def _region_colour(style: Style, class_style: int, strength: float) -> QColor:
    colour = style.class_colour(class_style)
    contrast = abs(qGray(QColor(colour).rgb()) - qGray(QColor(style.paper).rgb()))
    depth = min(GREY_STEPS[class_style % len(GREY_STEPS)] / contrast, DEEPEST)
    return QColor(tint(style.paper, colour, strength * depth))


@lru_cache(maxsize=8)
def _tag_tints(style: Style, count: int) -> Pixels:
    """For each set of tags, the paper under a wash of each."""
    tints = [QColor(style.paper).rgb()]
    for tag in range(count):
        tints += [tint(QColor(below).name(), style.tag_colour(tag), 0.13) for below in tints]
    return np.array(tints, dtype=np.uint32)


def draw_region_names(painter: QPainter, frame: Frame, style: Style, surface: Surface, scene: Scene) -> None:
    writer = Writer(painter, style.font(_type_size(surface)), style.ink)
    for name, box in region_names(frame, style, surface, scene):
        painter.fillRect(box, QColor(faded(style.paper, 0.7)))
        writer.write(box.center().x(), box.center().y(), name, 0.5)


def _type_size(surface: Surface) -> int:
    return ROOMY if len(surface.areas or ()) <= MOST_ROOMY else TIGHT


@lru_cache(maxsize=4)
def region_names(frame: Frame, style: Style, surface: Surface, scene: Scene) -> list[tuple[str, QRectF]]:
    """Each name is centred within its region, where it covers least. The largest regions have first choice."""
    from scipy import ndimage  # it would delay the first window

    assert surface.regions is not None
    grid, metrics = surface.grid, QFontMetricsF(style.font(_type_size(surface)))
    nodes = frame.to_pixels(np.column_stack([along.ravel() for along in np.meshgrid(grid.xs, grid.ys)]))
    cell = np.abs(nodes[grid.columns + 1] - nodes[0])[::-1]  # its height and width
    if cell.min() < 0.05:  # traced for a view that has since been left far behind
        return []
    regions = np.where(within(frame.rect, nodes).reshape(surface.regions.shape), surface.regions, -1)
    edges = ndimage.maximum_filter(regions, 2) != ndimage.minimum_filter(regions, 2)
    edges[[0, -1]] = edges[:, [0, -1]] = True
    depth = ndimage.distance_transform_edt(~edges, cell)
    spans = (grid.bottom, grid.top), (grid.left, grid.right)
    across, up = scene.projection.all_points.T
    points = np.histogram2d(up, across, regions.shape, spans)[0]
    covered = EDGE_COST * edges + ndimage.maximum_filter(points > 0, 3)

    @lru_cache
    def costs(columns: int) -> Floats:
        rows = round(metrics.height() / cell[0]) | 1
        under = ndimage.uniform_filter(covered.astype(float), (rows, columns), mode="constant", cval=EDGE_COST)
        return np.asarray(under - 1e-4 * depth).ravel()

    placed: list[tuple[str, QRectF]] = []
    deep = np.where(depth >= SHALLOWEST * style.scale, regions, -1).ravel()
    labels, sizes = np.unique(deep[deep >= 0], return_counts=True)
    for label in labels[np.argsort(-sizes, kind="stable")].tolist():
        name, own = shortened(scene.data.classes[label], LONGEST_NAME), np.flatnonzero(deep == label)
        box = QRectF(0, 0, metrics.horizontalAdvance(name) + 4 * style.scale, metrics.height())
        for node in own[np.argsort(costs(round(box.width() / cell[1]) | 1)[own])[:TRIES]].tolist():
            box.moveCenter(QPointF(*nodes[node]))
            if frame.rect.contains(box) and not any(box.intersects(other) for _, other in placed):
                placed.append((name, box))
                break
    return placed
