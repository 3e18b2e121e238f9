"""The points in feature space, where the boundary is flat. The mouse turns the view."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from svmviz.analysis.lift import Lift, lift_of
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.report.sentences import lift_caption, lift_names
from svmviz.report.words import vector
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.points import PointStyles
from svmviz.ui.charts.figure import Figure, Placeholder
from svmviz.ui.charts.frame import nearest
from svmviz.ui.charts.lines import draw_segments, polygon
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.charts.markers import draw_in_styles
from svmviz.ui.charts.text import Writer
from svmviz.ui.panels.linked import LONGEST_VECTOR, Hit, LinkedView
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.window_state import WindowState

RADIANS_PER_PIXEL = 0.012
CLICK_PIXELS = 4
CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
EDGES = np.array([pair for pair in combinations(CORNERS, 2) if np.count_nonzero(pair[0] != pair[1]) == 1])


@dataclass(frozen=True, eq=False)
class Box:
    """A lift with each axis stretched to run from −1 to 1, which keeps a plane flat."""

    lift: Lift
    places: Floats
    plane: Floats | None


def boxed(result: Result) -> Box | str:
    """The picture, or why there is none."""
    sample = result.scene.sample
    if len(sample.signs) < 2:
        return "The points will be shown in the kernel's feature space, where the boundary is flat."
    if sample.overflows:
        return "The kernel's values are too large to show. Scale the axes."
    lift = lift_of(sample, result.model)
    low, high = lift.coordinates.min(axis=0), lift.coordinates.max(axis=0)
    middle, half = (low + high) / 2, 0.55 * (high - low)
    half = np.where(half > 1e-12 * half.max(), half, half.max() or 1.0)
    plane = None if lift.plane is None else np.append(lift.plane[:3] * half, lift.plane[3] + lift.plane[:3] @ middle)
    return Box(lift, (lift.coordinates - middle) / half, plane)


def section(plane: Floats) -> Floats:
    """The corners, in order, of the polygon in which a plane cuts the box."""
    values = EDGES @ plane[:3] + plane[3]
    cut = (values[:, 0] > 0) != (values[:, 1] > 0)
    starts, ends, before, after = EDGES[cut, 0], EDGES[cut, 1], values[cut, :1], values[cut, 1:]
    corners = starts + (ends - starts) * before / (before - after)
    if not len(corners):
        return corners
    flat = np.delete(corners - corners.mean(axis=0), np.abs(plane[:3]).argmax(), axis=1)
    return corners[np.argsort(np.arctan2(flat[:, 1], flat[:, 0]))]


def rotation(turn: float, tilt: float) -> Floats:
    """Its rows point right, up and at the viewer."""
    right, level = np.array([math.cos(turn), math.sin(turn), 0]), np.array([math.sin(turn), -math.cos(turn), 0])
    towards = level * math.cos(tilt) + (0, 0, math.sin(tilt))
    return np.array([right, np.cross(towards, right), towards])


@dataclass(frozen=True, eq=False)
class FeatureSpaceFigure:
    scene: Scene
    box: Box
    rotation: Floats
    highlighted: Ints

    @property
    def caption(self) -> str:
        lift, total = self.box.lift, len(self.scene.signs)
        some = f" ({len(lift.indices):,} of {total:,} points)" if len(lift.indices) < total else ""
        plane = "" if lift.plane is None else "Plane: f = 0.".replace(" ", "\N{NO-BREAK SPACE}")
        return f"{lift_caption(lift)}{some}. {plane}".strip()

    def pixels(self, places: Floats, rect: QRectF, look: Look) -> Floats:
        room = rect.adjusted(0, 2, 0, -30 * look.scale)
        unit = max(min(room.width() / 4.4, room.height() / 3), 5)
        across = min(1.4 * unit, max(room.width() / 4.4, 5))
        return places @ self.rotation[:2].T * (across, -unit) + (room.center().x(), room.center().y())

    def hit(self, position: QPointF, rect: QRectF, look: Look) -> Hit:
        lift, rows = self.box.lift, nearest(self.pixels(self.box.places, rect, look), position)
        found = tuple(int(lift.indices[row]) for row in rows)
        return found, "".join(map(self._where, found))

    def _where(self, index: int) -> str:
        name, inputs = f"#{self.scene.numbers[index]}", self.scene.inputs[index]
        spelled = len(inputs) <= LONGEST_VECTOR and not self.scene.precomputed
        return f"{name} is at {vector(inputs)}" if spelled else f"Point {name}"

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        box, project = self.box, partial(self.pixels, rect=rect, look=look)
        draw_segments(painter, look.pen(look.rule), project(EDGES[:, 0]), project(EDGES[:, 1]))
        self._name_axes(painter, project, look)
        pixels, kinds = project(box.places), self.scene.styles[box.lift.indices]
        styles = PointStyles.of(look, max(len(pixels), 200))

        def draw_points(chosen: np.ndarray) -> None:
            draw_in_styles(painter, look, pixels[chosen], kinds[chosen], styles.radius)

        behind = np.zeros(len(pixels), dtype=bool)
        if box.plane is not None:
            behind = (box.places @ box.plane[:3] + box.plane[3]) * (self.rotation[2] @ box.plane[:3]) < 0
            draw_points(behind)
            painter.setPen(look.pen(look.ink, 1.2))
            painter.setBrush(QColor(faded(look.muted, 0.25)))
            painter.drawPolygon(polygon(project(section(box.plane))))
        styles.halo.draw(painter, pixels[np.isin(box.lift.indices, self.highlighted)])
        draw_points(~behind)
        foot = QRectF(rect.left() + 4, rect.bottom() - 30 * look.scale, rect.width() - 8, 30 * look.scale)
        Writer(painter, look.font(11), look.muted).write_wrapped(foot, self.caption)

    def _name_axes(self, painter: QPainter, project: Callable[[Floats], Floats], look: Look) -> None:
        """Each name goes beside an outer edge that runs along its axis."""
        writer, centre = Writer(painter, look.font(11), look.ink), project(np.zeros(3))
        for axis, name in enumerate(lift_names(self.box.lift)):
            middles = project(EDGES[EDGES[:, 0, axis] != EDGES[:, 1, axis]].mean(axis=1))
            x, y = middles[middles[:, 0].argmin() if axis == 2 else middles[:, 1].argmax()]
            left, gap = x < centre[0], 6 * look.scale
            writer.write(x - gap if left else x + gap, y + (0 if axis == 2 else gap), name, float(left))


class TurningView(LinkedView):
    """A drag turns the view, and a click selects."""

    def __init__(self, state: WindowState, name: str, turned: Callable[[], None]) -> None:
        super().__init__(state, name)
        self.turn, self.tilt = 0.45, 0.25
        self._turned = turned
        self._held: QPointF | None = None
        self._dragged = False
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None or not event.buttons():
            super().mouseMoveEvent(event)
        elif self._dragged or (event.position() - self._held).manhattanLength() > CLICK_PIXELS:
            angles = (event.position() - self._held) * RADIANS_PER_PIXEL
            self.turn -= angles.x()
            self.tilt = min(max(self.tilt + angles.y(), -math.pi / 2), math.pi / 2)
            self._held, self._dragged = event.position(), True
            self._turned()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held is not None and not self._dragged:
            super().mousePressEvent(event)
        self._held = None


class FeatureSpacePanel(Panel):
    name = "feature-space"
    title = "Feature space"
    meaning = "Where the kernel puts the points, with each axis stretched to fill the box. Drag to turn it."
    height_share = 300
    needs = Capability.TWO_SIDES

    def __init__(self, state: WindowState) -> None:
        self._turning = TurningView(state, self.title, self.redraw)
        super().__init__(state, self._turning)

    def job(self, result: Result) -> Callable[[], Box | str]:
        return partial(boxed, result)

    def figure(self, result: Result) -> Figure:
        if isinstance(self.value, str):
            return Placeholder(self.value)
        turned = rotation(self._turning.turn, self._turning.tilt)
        return FeatureSpaceFigure(result.scene, self.value, turned, self.state.selection.highlighted(result.scene))
