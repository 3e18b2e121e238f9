"""A sparse machine's weights, or the linear kernel's w, as named bars. Two of them are also shown in their plane."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.loss_contours import has_contours, loss_contours
from svmviz.figures.charts.bars import Bars
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.panels.ball_figure import BallFigure
from svmviz.figures.panels.panel import Computed, Panel
from svmviz.figures.panels.view_state import ViewState
from svmviz.learning.capabilities import Capability
from svmviz.report.quantities import QUANTITIES
from svmviz.report.words import counted, number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

# The most of the width that the names may take.
NAME_SHARE = 0.45
# Above the plane of the weights, and the least that the plane can be read at.
BARS_HEIGHT, PLANE_HEIGHT = 62, 130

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
        zero, nought = bars.pixel(0), Marker("circle", 3 * style.scale, style.paper, style.muted, style.scale)
        painter.setPen(style.pen(style.muted))
        painter.drawLine(QLineF(zero, area.top(), zero, area.bottom()))
        bars.draw(painter, style, values, style.sides, values > 0)
        nought.draw(painter, np.column_stack([np.full(len(rows), zero), bars.middles])[values == 0])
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
        has_weights = scene.has(Capability.FEATURE_WEIGHTS) or scene.kernel.is_linear
        return "" if has_weights else "This panel is for the linear kernel, and for the 1-norm and 0-norm SVMs."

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
