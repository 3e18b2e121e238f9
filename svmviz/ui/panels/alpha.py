"""The α values, as bars and in a table."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.words import number
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.model import Model, Task
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from svmviz.ui.charts.figure import Figure, Placeholder
from svmviz.ui.charts.frame import Frame
from svmviz.ui.charts.look import Look, faded
from svmviz.ui.charts.text import Writer
from svmviz.ui.panels.linked import MISS, Hit, LinkedView
from svmviz.ui.panels.panel import Panel, needs_one_function
from svmviz.ui.panels.point_table import PointTable
from svmviz.ui.state.results import Result
from svmviz.ui.state.window_state import WindowState

# A C more than this many times the tallest bar would flatten them all, so it is named and not drawn.
C_IN_SIGHT = 4


@dataclass(frozen=True, eq=False)
class AlphaFigure:
    """One bar per point, in the Gram matrix's order."""

    scene: Scene
    model: Model
    highlighted: Ints

    @property
    def _order(self) -> Ints:
        return np.argsort(-self.scene.signs, kind="stable")

    @cached_property
    def _sizes(self) -> Floats:
        return np.abs(self.model.alpha)

    @property
    def _limit(self) -> float:
        return self.model.cap

    def _frame(self, rect: QRectF, look: Look) -> Frame:
        tallest = float(self._sizes.max()) or 1.0
        top = self._limit if self._limit <= C_IN_SIGHT * tallest else tallest
        inner = rect.adjusted(*(look.scale * gap for gap in (52, 16, -10, -16)))
        inner.setHeight(max(inner.height(), 4))
        return Frame(inner, View(0, len(self._sizes), 0, top))

    def _bars(self, frame: Frame) -> tuple[Ints, Floats]:
        """The point that each bar shows, and the bars' edges. With more points than pixels, the tallest of each few."""
        order = self._order
        group = math.ceil(len(order) / max(frame.rect.width(), 1))
        padded = np.append(order, np.full(-len(order) % group, order[-1])).reshape(-1, group)
        shown = padded[np.arange(len(padded)), self._sizes[padded].argmax(axis=1)]
        return shown, np.linspace(frame.rect.left(), frame.rect.right(), len(shown) + 1)

    def hit(self, position: QPointF, rect: QRectF, look: Look) -> Hit:
        shown, edges = self._bars(self._frame(rect, look))
        if not edges[0] <= position.x() < edges[-1]:
            return MISS
        # A thin bar is hard to hit, so the tallest within two pixels counts.
        reach = 2 if edges[1] - edges[0] < 4 else 0
        near = shown[(edges[1:] > position.x() - reach) & (edges[:-1] <= position.x() + reach)]
        index = int(near[self._sizes[near].argmax()])
        return (index,), f"α of #{self.scene.number(index)} = {number(self.model.alpha[index], 6)}"

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        frame, alpha = self._frame(rect, look), self._sizes
        box, (shown, edges) = frame.rect, self._bars(frame)
        pitch = float(edges[1] - edges[0])
        width = min(pitch * 0.8, 40 * look.scale) if pitch > 3 else max(pitch, 1.0)
        writer = Writer(painter, look.font(11), look.muted)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        slot = box.width() / len(alpha)
        for position in np.flatnonzero(np.isin(self._order, self.highlighted[:200])).tolist():
            band = QRectF(box.left() + position * slot - 1, box.top(), slot + 2, box.height())
            painter.fillRect(band, QColor(faded(look.highlight, 0.3)))
        styles = self.scene.styles_of(self.scene.labels)[shown]
        for style in np.unique(styles).tolist():
            bars = np.flatnonzero((alpha[shown] > 0) & (styles == style))
            heights = np.maximum(alpha[shown[bars]] / frame.view.top * box.height(), 1.5)
            colour = QColor(look.class_colour(style))
            for left, height in zip((edges[bars] + (pitch - width) / 2).tolist(), heights.tolist(), strict=True):
                painter.fillRect(QRectF(left, box.bottom() - height, width, height), colour)
        painter.setPen(look.pen(look.muted))
        painter.drawLines([QLineF(box.topLeft(), box.bottomLeft()), QLineF(box.bottomLeft(), box.bottomRight())])
        if frame.view.top == self._limit:
            painter.setPen(look.pen(look.ink, 1, (4, 3)))
            painter.drawLine(QLineF(box.topLeft(), box.topRight()))
        painter.restore()

        writer.write(box.left() - 4, box.top(), number(frame.view.top, 3), 1)
        writer.write(box.left() - 4, box.bottom(), "|α| = 0" if self.model.alpha.min() < 0 else "α = 0", 1)
        above = "" if frame.view.top == self._limit else ", far above"
        name = "C" if self._limit == getattr(self.scene.machine, "C", None) else "cap"
        cap = "no cap on α" if self._limit == math.inf else f"{name} = {number(self._limit)}{above}"
        writer.write(box.right(), box.top() - writer.height * 0.6, cap, 1)
        below = box.bottom() + writer.height * 0.6
        if pitch >= writer.width(str(self.scene.number(-1))) + 4 and len(shown) == len(alpha):
            for left, index in zip(edges.tolist(), shown.tolist(), strict=False):
                writer.write(left + pitch / 2, below, str(self.scene.number(index)), 0.5)
        else:
            writer.write(
                box.center().x(),
                below,
                "points, grouped by class" if self.scene.task == Task.CLASSES else "points",
                0.5,
            )


class AlphaPanel(Panel):
    name = "alpha"
    title = "α values"
    meaning = "Each point's weight in f. Only the support vectors have any, and none has more than C."
    height_share = 260

    def __init__(self, state: WindowState) -> None:
        super().__init__(state, LinkedView(state, "Bars of α"))
        self.table = PointTable(state)
        self.body.addWidget(self.table, 3)

    def refreshed(self) -> None:
        self.table.setVisible(self.result is not None)
        self.table.show_result(self.result)

    def objection(self, scene: Scene) -> str:
        return needs_one_function(scene)

    def figure(self, result: Result) -> Figure:
        if result.model is None:
            return Placeholder("Once there is a fit, each point's weight α is shown here.")
        return AlphaFigure(result.scene, result.model, self.state.selection.highlighted(result.scene))
