"""Where there are more classes than colours, each class's region has its name written in it."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmviz.analysis.surface import Surface
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer, shortened
from svmviz.figures.plot.numbering import within
from svmviz.learning.arrays import Floats
from svmviz.scene.scene import Scene

LONGEST_NAME = 16
TRIES = 20
SHALLOWEST = 4  # in pixels from the region's edge; a thinner one gets no name
EDGE_COST = 6  # of a name that reaches into another region, where one that covers points costs 1
ROOMY, TIGHT, MOST_ROOMY = 13, 10, 30  # the type's sizes, and how many regions get the larger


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
    regions = np.where(within(frame, nodes).reshape(surface.regions.shape), surface.regions, -1)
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
