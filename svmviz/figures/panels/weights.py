"""A sparse machine's weights, or the linear kernel's w, as named bars. Two of them are also shown in their plane."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.loss_contours import LossContours, has_contours, loss_contours
from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.bars import Bars
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.legend import Entry, Legend
from svmviz.figures.charts.lines import draw_line, draw_segments, polygon
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.figures.panels.panel import Computed, Panel, ViewState
from svmviz.learning.capabilities import Capability
from svmviz.report.quantities import QUANTITIES
from svmviz.report.words import counted, number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

LEGEND_WIDTH = 112
# The most of the width that the names may take.
NAME_SHARE = 0.45
# Above the plane of the weights, and the least that the plane can be read at.
BARS_HEIGHT, PLANE_HEIGHT = 62, 130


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
        rim = style.pen(style.accents[0], 2)
        dot = Marker("circle", 4 * style.scale, style.ink, style.paper, style.scale)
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


Ball = BallFigure | None  # there is one only for two weights


@dataclass(frozen=True, eq=False)
class WeightsFigure:
    weights: dict[str, float]
    sentence: str
    ball: BallFigure | None = None

    def rows(self, room: int) -> tuple[list[tuple[str, float]], str]:
        """All the weights if they fit. Otherwise the largest, in their own order, and a line about the rest."""
        every = list(self.weights.items())
        if len(every) <= room:
            return every, ""
        used = sorted((name for name, weight in every if weight), key=lambda name: -abs(self.weights[name]))
        shown = set(used[: max(room - 1, 0)])
        smaller = f"{len(used) - len(shown):,} smaller" if len(used) > len(shown) else ""
        zeros = f"{len(every) - len(used):,} at 0" if len(every) > len(used) else ""
        return [row for row in every if row[0] in shown], "Not shown: " + " and ".join(filter(None, (smaller, zeros)))

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        if self.ball and rect.height() >= (BARS_HEIGHT + PLANE_HEIGHT) * style.scale:
            self.ball.paint(painter, rect.adjusted(0, BARS_HEIGHT * style.scale, 0, -2), style)
            rect = QRectF(rect.left(), rect.top(), rect.width(), BARS_HEIGHT * style.scale)
        self._paint_bars(painter, rect, style)

    def _paint_bars(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        ink, muted = (Writer(painter, style.font(11), colour) for colour in (style.ink, style.muted))
        heading, gap = Writer(painter, style.font(12), style.ink), 8 * style.scale
        height = heading.wrapped_height(self.sentence, rect.width())
        heading.write_wrapped(QRectF(rect.left(), rect.top(), rect.width(), height), self.sentence)
        box = rect.adjusted(gap, height + gap / 2, -gap, -gap / 2)
        rows, rest = self.rows(int(box.height() / ink.height))
        pitch = min(box.height() / (len(rows) + bool(rest)), 2 * ink.height)
        if rest:
            muted.write(box.center().x(), box.top() + (len(rows) + 0.5) * pitch, rest, 0.5)
        if not rows:
            return
        name_room = min(max(ink.width(name) for name, _ in rows), NAME_SHARE * box.width())
        left = box.left() + name_room + gap
        right = box.right() - ink.width("−0.0008888") - gap
        values = np.array([weight for _, weight in rows])
        low, high = (min(values.min(), 0), max(values.max(), 0)) if values.any() else (-1, 1)
        area = QRectF(left, box.top(), right - left, len(rows) * pitch)
        bars = Bars(area, len(rows), low, high, sideways=True, thickness=0.7, shortest=2)
        zero, ring = bars.pixel(0), Marker("circle", 3 * style.scale, style.paper, style.muted, style.scale)
        painter.setPen(style.pen(style.muted))
        painter.drawLine(QLineF(zero, area.top(), zero, area.bottom()))
        bars.draw(painter, style, values, style.sides, values > 0)
        ring.draw(painter, np.column_stack([np.full(len(rows), zero), bars.middles])[values == 0])
        for y, (name, weight) in zip(bars.middles.tolist(), rows, strict=True):
            writer = ink if weight else muted
            writer.write(left - gap, y, writer.elided(name, name_room), 1)
            writer.write(box.right(), y, number(weight), 1)


@dataclass(frozen=True)
class WeightsPanel(Panel[Ball]):
    name = "weights"
    title = "Weights"
    meaning = "The weight on each input, feature or kernel term. A sparse machine's drop to exactly 0 as C falls."
    height_share = 320
    needs = Capability.ONE_FUNCTION | Capability.ALPHA

    def further_objection(self, scene: Scene) -> str:
        has_weights = scene.has(Capability.FEATURE_WEIGHTS) or scene.kernel.is_linear or scene.kernel.has_given_map
        return (
            "" if has_weights else "This panel is for the linear kernel, a feature map, and the 1-norm and 0-norm SVMs."
        )

    def compute(self, result: Result, view: ViewState, earlier: Computed[Ball] | None) -> Ball:
        model = result.model
        return BallFigure(loss_contours(model), result.scene.input_names) if model and has_contours(model) else None

    def figure(self, result: Result, value: Ball, view: ViewState) -> Figure:
        scene, model = result.scene, result.model
        if model and model.feature_weights is not None:
            return replace(_sparse_figure(scene, model.feature_weights), ball=value)
        if model and model.w is not None:
            # In the data's units, a column that is measured in small ones would dwarf the rest.
            weights = dict(zip(scene.input_names, (model.w * scene.scaler.unit).tolist(), strict=True))
            as_given = f"w, with {QUANTITIES['b'].in_words(result)}"
            return WeightsFigure(weights, as_given if scene.scaling == "none" else "w, on scaled axes", value)
        if model and model.stated_w is not None and (features := scene.kernel.feature_map(len(scene.input_names))):
            weights = dict(zip(features.names, model.stated_w.tolist(), strict=True))
            return WeightsFigure(weights, f"w, with {QUANTITIES['b'].in_words(result)}")
        return Placeholder("Once there is a fit, its weights are shown here.")


def _sparse_figure(scene: Scene, weights: dict[str, float]) -> WeightsFigure:
    """The machine knows inputs and points only by their positions, so they get the scene's names here."""
    names = list(weights)
    if "k(x, #1)" in weights:
        names = [f"k(x, #{point})" for point in scene.numbers]
    elif scene.kernel.is_linear:
        names = scene.input_names
    zeros, scaled = sum(not weight for weight in weights.values()), scene.scaling != "none"
    sentence = f"{len(weights) - zeros:,} of {counted(len(weights), 'weight')} used"
    sentence += f", {zeros:,} exactly 0" * bool(zeros) + ", on scaled axes" * scaled
    return WeightsFigure(dict(zip(names, weights.values(), strict=True)), sentence)
