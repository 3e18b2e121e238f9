"""A feature space of two dimensions, drawn flat: the lifted points, the curve they lie on, and the boundary's line."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.lift import Lift
from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.frame import Frame, nearest
from svmviz.figures.charts.lines import draw_graph, draw_segments
from svmviz.figures.charts.markers import draw_in_styles
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.panels.panel import Hit
from svmviz.figures.plot.key import boundary_pen, margin_pen
from svmviz.figures.plot.points import PointStyles
from svmviz.learning.arrays import Floats, Ints
from svmviz.report.words import vector
from svmviz.scene.scene import Scene
from svmviz.scene.view import View


@dataclass(frozen=True, eq=False)
class FeaturePlaneFigure:
    scene: Scene
    lift: Lift
    highlighted: Ints

    @property
    def places(self) -> Floats:
        return self.lift.coordinates[:, :2]

    @cached_property
    def axes(self) -> Axes:
        across, up = self.lift.names
        return Axes(View.around(self.places, free=True), Axis(f"Φ₁ = {across}"), Axis(f"Φ₂ = {up}"))

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        rows = nearest(self.axes.frame(rect, style).to_pixels(self.places), position)
        found = tuple(int(self.lift.indices[row]) for row in rows)
        images = (vector(self.places[row]) for row in rows)
        return found, "; ".join(f"Φ(#{self.scene.numbers[at]}) = {z}" for at, z in zip(found, images, strict=True))

    def line_at(self, level: float, frame: Frame) -> Floats:
        """Two places where f is `level`, either side of the view."""
        assert self.lift.plane is not None
        size, centre = np.array([frame.view.width, frame.view.height]), np.array(frame.view.centre)
        normal = self.lift.plane[:2] * size
        foot = normal * (level - self.lift.plane[:2] @ centre - self.lift.plane[3]) / (normal @ normal)
        along = np.array([-normal[1], normal[0]]) / np.hypot(*normal)
        return np.asarray(centre + size * np.array([foot - along, foot + along]))

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        frame, lift, margin = self.axes.frame(rect, style), self.lift, self.scene.machine.margin
        painter.save()
        painter.setClipRect(frame.rect)
        for line in lift.surface:
            draw_graph(painter, style.pen(faded(style.accents[0], 0.7), 1.4), frame, line[:, :2])
        if lift.plane is not None and lift.plane[:2].any():
            for level in {-margin, margin, 0.0}:
                ends = frame.to_pixels(self.line_at(level, frame))
                draw_segments(painter, margin_pen(style) if level else boundary_pen(style), ends[:1], ends[1:])
        pixels, styles = frame.to_pixels(self.places), PointStyles.of(style, max(len(self.places), 200))
        styles.halo.draw(painter, pixels[np.isin(lift.indices, self.highlighted)])
        draw_in_styles(painter, style, pixels, self.scene.styles[lift.indices], styles.radius)
        painter.restore()
        self.axes.draw(painter, frame, style)
