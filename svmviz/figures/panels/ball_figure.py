"""The plane of two weights: the loss's contours, and the ball of the regulariser."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.loss_contours import LossContours
from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.legend import Entry, Legend
from svmviz.figures.charts.lines import draw_line, draw_segments, polygon
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.report.words import number
from svmviz.scene.view import View

LEGEND_WIDTH = 112


@dataclass(frozen=True, eq=False)
class BallFigure:
    contours: LossContours
    names: list[str]

    def __str__(self) -> str:
        zeros = np.count_nonzero(self.contours.weights == 0)
        if zeros == 2:
            return "The ball has shrunk to the point w = 0."
        if self.contours.order == 1 and zeros:
            return "The least loss in the ball is at a corner, where a weight is 0."
        shape = "on a side, so no weight is 0" if self.contours.order == 1 else "on its rim, which has no corners"
        return f"The least loss in the ball is {shape}."

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        found, writer = self.contours, Writer(painter, style.font(11), style.ink)
        height = writer.wrapped_height(str(self), rect.width())
        view = View(-found.reach, found.reach, -found.reach, found.reach)
        across, up = (Axis(f"weight on {name}") for name in self.names)
        axes = Axes(view, across, up, margins=(-4, 0, LEGEND_WIDTH, 0))
        box = axes.box(rect.adjusted(0, 0, 0, -height), style)
        side = min(box.width(), box.height())
        spare = (box.height() - side) / 2
        frame = Frame(QRectF(box.center().x() - side / 2, box.top() + spare, side, side), view)
        writer.write_wrapped(QRectF(rect.left(), rect.bottom() - spare - height, rect.width(), height), str(self))

        thin, thick = style.pen(faded(style.accents[1], 0.45)), style.pen(style.accents[1], 2)
        rim, dot = (
            style.pen(style.accents[0], 2),
            Marker("circle", 4 * style.scale, style.ink, style.paper, style.scale),
        )
        painter.save()
        painter.setClipRect(frame.rect)
        ends = frame.to_pixels(found.reach * np.array([(-1.0, 0), (0, -1), (1, 0), (0, 1)]))
        draw_segments(painter, style.pen(style.rule), ends[:2], ends[2:])
        painter.setPen(rim)
        painter.setBrush(QColor(faded(style.accents[0], 0.18)))
        painter.drawPolygon(polygon(frame.to_pixels(found.ball[:-1])))
        for pen, lines in ((thin, found.others), (thick, found.touching)):
            for line in lines:
                draw_line(painter, pen, frame.to_pixels(line))
        painter.restore()
        dot.draw(painter, frame.to_pixels(found.weights[None]))
        axes.draw(painter, frame, style)
        entries: list[Entry] = [
            (dot, "w"),
            (rim, f"‖w‖{'₁₂'[found.order - 1]} ≤ {number(found.radius, 3)}"),
            (thick, f"loss = {number(found.loss, 3)}"),
            (thin, "other losses"),
        ]
        beside = QRectF(frame.rect.right() + 10 * style.scale, frame.rect.top(), LEGEND_WIDTH * style.scale, side)
        Legend.in_column(entries, beside, style, 11).draw(painter)
