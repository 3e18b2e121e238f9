"""Point markers: outlines in exports, and cached sprites on the screen, where they are six times faster."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPainterPath, QPen, QPixmap

from svmviz.figures.charts.lines import on_screen, polygon, unsmoothed
from svmviz.figures.charts.style import COLOURS, Style
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.progress import checkpoint
from svmviz.learning.tasks.tags import FIRST_TAG_STYLE, tags_of_style


def _corners(reaches: list[float], turn: float = 0) -> Floats:
    """Evenly round the centre. `turn` is that of the first from straight up, in degrees."""
    angles = math.radians(turn) + 2 * np.pi * np.arange(len(reaches)) / len(reaches)
    return np.column_stack([reaches * np.sin(angles), reaches * -np.cos(angles)])


# For a radius of 1. At a marker's size, a polygon of many sides passes for a circle, so some are stars.
_POLYGONS = {
    "triangle": _corners([1.28] * 3),
    "square": _corners([1.28] * 4, 45),
    "diamond": _corners([1.28] * 4),
    "wedge": _corners([1.28] * 3, 180),
    "left": _corners([1.28] * 3, 270),
    "right": _corners([1.28] * 3, 90),
    "hexagon": _corners([1.28] * 6),
    "star": _corners([1.6, 0.8] * 5),
    "sparkle": _corners([1.6, 0.672] * 4),
    "bow tie": np.array([(-1.2, -1.1), (0, -0.3), (1.2, -1.1), (1.2, 1.1), (0, 0.3), (-1.2, 1.1)]),
}
_STROKES = {  # each from one x and y to another
    "cross": np.array([(-1, 1, 1, -1), (-1, -1, 1, 1)]),
    "open cross": np.array([(0.55 * x, 0.55 * y, x, y) for x in (-1, 1) for y in (-1, 1)]),
    "plus": np.array([(-1, 0, 1, 0), (0, -1, 0, 1)]),
    "hatch": np.array([(-1, 0, 0, -1), (-1, 1, 1, -1), (0, 1, 1, 0)]),
}
_CLASS_SHAPES = ("triangle", "circle", "square", "diamond", "wedge", "star", "left", "right", "sparkle", "bow tie")
TAG_SIZE = 1.7  # sectors need more room to be read than a shape does


@dataclass(frozen=True)
class Marker:
    shape: str  # "circle", a key of _POLYGONS or _STROKES, or text to write
    radius: float
    fill: str | None
    edge: str | None
    edge_width: float = 1.0
    sectors: tuple[str | None, ...] = ()  # of a circle, clockwise from the top; with no fill, they are arcs

    def outline(self) -> QPainterPath:
        path, radius = QPainterPath(), self.radius
        if self.shape == "circle":
            path.addEllipse(QPointF(), radius, radius)
        elif self.shape in _POLYGONS:
            path.addPolygon(polygon(radius * _POLYGONS[self.shape]))
            path.closeSubpath()
        elif self.shape in _STROKES:
            if self.shape == "hatch":
                path.addRect(-radius, -radius, 2 * radius, 2 * radius)
            for stroke in (radius * _STROKES[self.shape]).tolist():
                path.moveTo(*stroke[:2])
                path.lineTo(*stroke[2:])
        else:
            font = QFont()
            font.setPixelSize(max(round(radius), 1))
            path.addText(-radius * 0.32 * len(self.shape), radius * 0.36, font, self.shape)
        return path

    def draw(self, painter: QPainter, places: Floats) -> None:
        """Draw at each of `places`, in pixels."""
        if not len(places):
            return
        if on_screen(painter):
            stamp(painter, sprite_of(self, painter.device().devicePixelRatioF()), places)
            return
        layers = [(self.outline(), self.fill, self.edge), *self._sector_layers(), *self._spokes()]
        for x, y in places.tolist():
            checkpoint()  # a crowd takes seconds at a fine resolution
            for outline, fill, edge in layers:
                painter.setPen(QPen(QColor(edge), self.edge_width) if edge else Qt.PenStyle.NoPen)
                painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
                painter.drawPath(outline.translated(x, y))

    def _sector_layers(self) -> Iterator[tuple[QPainterPath, str | None, str | None]]:
        outer = QRectF(-self.radius, -self.radius, 2 * self.radius, 2 * self.radius)
        hole = (0.01 if self.fill else 0.45) * self.radius  # Qt skips an arc of no size
        for position, colour in enumerate(self.sectors):
            path, sweep = QPainterPath(), -360 / len(self.sectors)
            start = 90 + position * sweep
            path.arcMoveTo(outer, start)
            path.arcTo(outer, start, sweep)
            path.arcTo(QRectF(-hole, -hole, 2 * hole, 2 * hole), start + sweep, -sweep)
            path.closeSubpath()
            if colour:
                yield path, colour, None

    def _spokes(self) -> Iterator[tuple[QPainterPath, str | None, str | None]]:
        """They part the sectors, so that an empty one has a place too, and neighbours can be told apart in grey."""
        if self.fill and len(self.sectors) > 1:
            path = QPainterPath()
            for position in range(len(self.sectors)):
                angle = 2 * math.pi * position / len(self.sectors)
                path.moveTo(0, 0)
                path.lineTo(self.radius * math.sin(angle), -self.radius * math.cos(angle))
            yield path, None, self.edge

    def icon(self) -> QIcon:
        return QIcon(sprite_of(self, 2.0))


def side_marker(style: Style, class_style: int, radius: float) -> Marker:
    """Style 0, or False, is the −1 class; 1, or True, the +1 class; and the rest are further classes.

    Each tag has its own sector of a circle, so that it can be read by place as well as by colour."""
    if class_style >= FIRST_TAG_STYLE:
        sectors = tuple(style.tag_colour(tag) if on else None for tag, on in enumerate(tags_of_style(class_style)))
        return Marker("circle", TAG_SIZE * radius, style.paper, style.muted, radius / 6, sectors)
    # Each time the colours come round, they meet other shapes, so no two of a hundred classes share both.
    shape = _CLASS_SHAPES[(class_style + class_style // COLOURS) % len(_CLASS_SHAPES)]
    return Marker(shape, radius, style.class_colour(class_style), style.paper, radius / 6)


def draw_in_styles(painter: QPainter, style: Style, places: Floats, styles: Ints, radius: float) -> None:
    """Each place with its class's marker. Those that share a pixel and a style are drawn once."""
    for class_style in np.unique(styles).tolist():
        own = places[styles == class_style]
        distinct = np.unique(own.round() @ (1, 1j), return_index=True)[1]
        side_marker(style, class_style, radius).draw(painter, own[distinct])


@lru_cache(maxsize=2048)
def sprite_of(marker: Marker, density: float) -> QPixmap:
    box: QRectF = marker.outline().boundingRect()
    reach = max(-box.left(), box.right(), -box.top(), box.bottom()) + marker.edge_width / 2
    side = 2 * math.ceil(reach * density + 0.5)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(density, density)
        marker.draw(painter, np.zeros((1, 2)))
    return pixmap


def stamp(painter: QPainter, sprite: QPixmap, places: Floats) -> None:
    density, side = painter.device().devicePixelRatioF(), sprite.width()
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(places))
    table = fragments.ndarray()
    # On whole device pixels Qt copies the sprite instead of resampling it.
    table[:, :2] = np.rint(places * density) / density
    table[:, 2:] = (0, 0, side, side, 1 / density, 1 / density, 0, 1)
    with unsmoothed(painter):
        painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]
