"""The ROC and precision–recall curves, with a threshold to drag along them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.scored import Scored
from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.lines import draw_line
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.panels.scoring import Scores, ScoringPanel, at_threshold, unscored
from svmviz.figures.panels.view_state import ViewState
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.scores import Sweep
from svmviz.report.scores import counted_points, score_text
from svmviz.scene.result import Result
from svmviz.scene.view import View

COLOUR = 1
SQUARE = View(-0.04, 1.04, -0.04, 1.04)
TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))


def _axes(across: str, up: str) -> Axes:
    return Axes(SQUARE, Axis(across, TICKS), Axis(up, TICKS), margins=(-15, 14, -5, 0), type_size=10)


ROC, PRECISION_RECALL = _axes("false-positive rate", "recall"), _axes("recall", "precision")


@dataclass(frozen=True, eq=False)
class CurvesFigure:
    scored: Scored
    sweep: Sweep

    def _charts(self, rect: QRectF, style: Style) -> list[tuple[Axes, Frame, Floats]]:
        """Each with the pixel of every stop of the sweep."""
        sweep, half = self.sweep, rect.width() / 2
        curves = (ROC, (sweep.false_positive_rate, sweep.recall)), (PRECISION_RECALL, (sweep.recall, sweep.precision))
        charts = []
        for position, (axes, places) in enumerate(curves):
            frame = axes.frame(QRectF(rect.left() + position * half, rect.top(), half, rect.height()), style)
            charts.append((axes, frame, frame.to_pixels(np.column_stack(places))))
        return charts

    def threshold_near(self, position: QPointF, chart: int, rect: QRectF, style: Style) -> float:
        offsets = self._charts(rect, style)[chart][2] - (position.x(), position.y())
        return self.sweep.threshold_for(int(np.hypot(*offsets.T).argmin()))

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        sweep, share = self.sweep, float(self.sweep.precision[-1])
        chances = np.array([[(0, 0), (1, 1)], [(0, share), (1, share)]])
        handle = Marker("circle", 5 * style.scale, style.accents[COLOUR], style.paper, style.scale)
        for (axes, frame, pixels), chance in zip(self._charts(rect, style), chances, strict=True):
            axes.draw(painter, frame, style)
            draw_line(painter, style.pen(style.muted, 1, (4, 3)), frame.to_pixels(chance))
            line = pixels[np.append(True, np.diff(np.rint(2 * pixels), axis=0).any(axis=1))]  # many stops share a pixel
            if axes is PRECISION_RECALL:  # in steps: no threshold reaches the straight line between two stops
                line = np.column_stack([line[:, 0].repeat(2)[:-1], line[:, 1].repeat(2)[1:]])
            draw_line(painter, style.pen(style.ink, 1.6), line)
            handle.draw(painter, pixels[[sweep.stop_at(self.scored.threshold)]])
        writer = Writer(painter, style.font(11), style.muted)
        caption = f"{counted_points(self.scored)}: AUC {score_text('auc', sweep.auc)}. Dashed: chance"
        writer.write(rect.center().x(), rect.top() + 9 * style.scale, writer.elided(caption, rect.width()), 0.5)


@dataclass(frozen=True)
class CurvesPanel(ScoringPanel):
    name = "curves"
    title = "ROC and precision–recall"
    meaning = "What each threshold on f would give. Drag the dot to try one: the model itself keeps f ≥ 0."
    needs = Capability.TWO_SIDES
    follows_sub_problem = True
    view_name = "Curves with the threshold"

    def overlays(self, result: Result, value: Scores, view: ViewState) -> dict[str, Overlay]:
        """The legend names no number, or the plot would change size under the hand."""
        level = view.threshold
        if result.model is None or not level:
            return {}
        return {"level": Overlay("threshold", COLOUR, result.scene, (result.model,), level=level)}

    def figure(self, result: Result, value: Scores, view: ViewState) -> Figure:
        if value is None:
            return unscored(result, "Once there is a fit, its ROC and precision–recall curves are drawn here.")
        if value.sweep is None:
            return Placeholder("The curves need points of both classes.")
        return CurvesFigure(at_threshold(value, result.scene, view), value.sweep)
