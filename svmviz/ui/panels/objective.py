"""What the machine minimises, with each point on the loss curve."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.explain import objective_of
from svmviz.analysis.words import number
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.model import Model
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from svmviz.ui.canvas.points import PointStyles
from svmviz.ui.charts.axes import Axes, Axis
from svmviz.ui.charts.figure import Figure, Placeholder
from svmviz.ui.charts.frame import Frame, nearest
from svmviz.ui.charts.lines import draw_line
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.text import Writer
from svmviz.ui.panels.linked import Hit, LinkedView
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.results import Result
from svmviz.ui.state.window_state import WindowState

# Further out the hinge is flat, and points there would only squeeze its corner out of sight.
FURTHEST_MARGIN = 4.0


@dataclass(frozen=True, eq=False)
class ObjectiveFigure:
    scene: Scene
    model: Model
    highlighted: Ints

    def lines(self) -> tuple[str, str]:
        limit = self.model.cap
        parts = objective_of(self.model, limit)
        values = f"primal {number(parts.primal, 8)}    dual {number(self.model.dual, 8)}"
        if limit == math.inf:
            return f"½‖w‖² = {number(parts.regulariser, 6)}, with no slack allowed", values
        return (
            f"½‖w‖² + CΣξ = {number(parts.regulariser, 6)} + {number(limit)} × {number(parts.total_slack, 6)}",
            values,
        )

    @property
    def _axes(self) -> Axes:
        low = min(float(self.model.margins.min()), -0.5) * 1.1
        high = min(max(float(self.model.margins.max()), 2.0), FURTHEST_MARGIN)
        name = "y·f" if self.model.margins.max() <= FURTHEST_MARGIN else f"y·f (drawn at {FURTHEST_MARGIN:g} if larger)"
        view = View(low, high + 0.2, -0.12 * (1 - low), 1 - low)
        return Axes(view, Axis(name, gap=45), Axis("hinge loss ξ", gap=25), margins=(-10, 36, 0, 0))

    def _pixels(self, frame: Frame) -> Floats:
        return frame.to_pixels(np.column_stack([np.minimum(self.model.margins, FURTHEST_MARGIN), self.model.slack]))

    def hit(self, position: QPointF, rect: QRectF, look: Look) -> Hit:
        found = nearest(self._pixels(self._axes.frame(rect, look)), position)
        return found, "".join(
            f"ξ of #{self.scene.number(index)} = {number(self.model.slack[index], 6)}" for index in found
        )

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        writer = Writer(painter, look.font(12), look.ink)
        for row, text in enumerate(self.lines()):
            writer.write(rect.center().x(), rect.top() + (row + 0.6) * 17 * look.scale, text, 0.5)
        frame = self._axes.frame(rect, look)
        view, pixels = frame.view, self._pixels(frame)
        self._axes.draw(painter, frame, look)
        hinge = np.array([(view.left, 1 - view.left), (1, 0), (view.right, 0)])
        draw_line(painter, look.pen(look.ink, 1.5), frame.to_pixels(hinge))
        styles = PointStyles.of(look, max(len(pixels), 500))
        styles.halo.draw(painter, pixels[self.highlighted])
        for marker, sign in zip(styles.sides, (-1, 1), strict=True):
            marker.draw(
                painter, np.unique(pixels[self.scene.signs == sign].round() @ (1, 1j)).view(float).reshape(-1, 2)
            )


class ObjectivePanel(Panel):
    name = "objective"
    title = "Objective and hinge loss"
    meaning = "The SVM trades a wide margin against slack. At the optimum the primal and the dual are equal."

    def __init__(self, state: WindowState) -> None:
        super().__init__(state, LinkedView(state, self.title))

    def figure(self, result: Result) -> Figure:
        if result.model is None or not result.model.certified:
            return Placeholder("Once there is a certified fit, its objective and each point's loss are shown here.")
        return ObjectiveFigure(result.scene, result.model, self.state.selection.highlighted(result.scene))
