"""The user's own line on the plot: its margins and slacks, and the handles that move it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from svmviz.analysis.attempts import Line, PrimalAttempt
from svmviz.figures.charts.frame import Frame, nearest
from svmviz.figures.charts.labels import Label
from svmviz.figures.charts.lines import draw_segments
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.learning.arrays import Floats
from svmviz.scene.scene import Scene

SHIFT, TURN, PLUS, MINUS = HANDLES = "shift", "turn", "f = +1", "f = −1"
HANDLE_RADIUS = 8
# How far along the line the other handles are from the middle one, as shares of the plot's shorter side.
TURN_REACH, MARGIN_REACH = 0.3, -0.2


@dataclass(frozen=True, eq=False)
class LineOnPlot:
    """For a line with w ≠ 0. It is laid out in pixels, so that its handles are in reach in any view."""

    line: Line
    scene: Scene
    frame: Frame
    colour: str

    @property
    def steps(self) -> Floats:
        return self.scene.projection.slice.input_steps

    @cached_property
    def _gradient(self) -> Floats:
        """Of f, per pixel."""
        return np.asarray(self.steps @ self.line.w * self.frame.pixel * (1, -1))

    @cached_property
    def half_width(self) -> float:
        return 1 / math.hypot(*self._gradient)

    @property
    def _normal(self) -> Floats:
        return self._gradient * self.half_width

    @property
    def _along(self) -> Floats:
        return np.array([-self._normal[1], self._normal[0]])

    def _foot(self, pixel: Floats, level: float = 0.0) -> Floats:
        """The nearest pixel at which f has this level."""
        value = self.line(self.frame.to_data(QPointF(*pixel)) @ self.steps)
        return np.asarray(pixel + (level - value) * self.half_width * self._normal)

    @property
    def _centre(self) -> Floats:
        return np.array([self.frame.rect.center().x(), self.frame.rect.center().y()])

    @cached_property
    def pivot(self) -> Floats:
        own = self._foot(self.frame.to_pixels(self.steps @ self.line.pivot))
        return own if self.frame.rect.contains(QPointF(*own)) else self._foot(self._centre)

    def normal_towards(self, pivot: Floats, point: Floats) -> Floats:
        """The direction of w that puts the turning handle on the way from one input to another."""
        across, up = self.steps @ (point - pivot)
        return np.asarray(np.array([-up, across]) @ self.steps)

    @cached_property
    def handles(self) -> Floats:
        """In the order of HANDLES. One that would be outside the plot waits at its edge."""
        rect = self.frame.rect.adjusted(12, 12, -12, -12)
        reach = self._along * min(rect.width(), rect.height())
        margins = [self._foot(self.pivot + MARGIN_REACH * reach, level) for level in (1, -1)]
        places = np.array([self.pivot, self.pivot + TURN_REACH * reach, *margins])
        return np.clip(places, (rect.left(), rect.top()), (rect.right(), rect.bottom()))

    def handle_at(self, position: QPointF, points: Floats, style: Style) -> str | None:
        """A point that is nearer than any handle is left to be edited."""
        pixels = np.concatenate([self.handles, self.frame.to_pixels(points)])
        found = nearest(pixels, position, (HANDLE_RADIUS + 4) * style.scale)
        return HANDLES[found[0]] if found and found[0] < len(HANDLES) else None

    def draw(self, painter: QPainter, style: Style, problem: Scene) -> None:
        """`problem` has the points whose slacks are drawn."""
        reach = math.hypot(self.frame.rect.width(), self.frame.rect.height())
        colour, margin = self.colour, style.pen(self.colour, 1.2, (7, 4))
        for level, pen in ((-1, margin), (1, margin), (0, style.pen(colour, 2.2))):
            middle = self._foot(self._centre, level)[None]
            if np.abs(middle - self._centre).max() < reach:
                draw_segments(painter, pen, middle - reach * self._along, middle + reach * self._along)
        segments = PrimalAttempt.of(problem.sample, math.inf, self.line).slack_segments
        ends = self.frame.to_pixels(segments @ self.steps.T)
        draw_segments(painter, style.pen(faded(colour, 0.7), 1.4, (1.5, 1.5)), *ends)

    def draw_handles(self, painter: QPainter, style: Style) -> None:
        square = Marker("square", HANDLE_RADIUS * style.scale, self.colour, style.paper, 1.5 * style.scale)
        for name, pixel in zip(HANDLES, self.handles, strict=True):
            (replace(square, shape="circle") if name == TURN else square).draw(painter, pixel[None])

    def handle_labels(self, style: Style) -> list[Label]:
        labels, gap = [], (HANDLE_RADIUS + 3) * style.scale
        for name, (x, y) in zip(HANDLES, self.handles.tolist(), strict=True):
            across, down = self._normal * (1 if name == PLUS else -1)
            labels.append(Label(name, x, y, gap, 12, True, True, math.atan2(down, across), self.colour))
        return labels

    @property
    def along_lines(self) -> Floats:
        """Pixels along the line and its margins, for labels to keep off."""
        reach = math.hypot(self.frame.rect.width(), self.frame.rect.height()) / 2
        steps = np.arange(-reach, reach, 8)[:, None] * self._along
        return np.concatenate([self._foot(self._centre, level) + steps for level in (-1, 0, 1)])
