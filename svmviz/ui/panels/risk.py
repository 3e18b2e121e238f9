"""The errors and bounds against C, ν, σ or the degree. Dragging along them sets it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from svmviz.analysis.bounds import ETA
from svmviz.analysis.risk import Curves, risk_curves, sweepable
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.parameters import Parameter
from svmviz.learning.tasks import Task
from svmviz.report.estimates import error_text
from svmviz.report.quantities import QUANTITIES
from svmviz.report.tuning import ON_TEST_POINTS
from svmviz.report.words import number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from svmviz.ui.charts.axes import Axes, Axis
from svmviz.ui.charts.figure import Figure, FigureView, Placeholder
from svmviz.ui.charts.frame import Frame
from svmviz.ui.charts.legend import Entry, Legend
from svmviz.ui.charts.lines import draw_cursor, draw_curve
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.markers import Marker
from svmviz.ui.charts.text import Writer
from svmviz.ui.charts.ticks import decade_ticks, round_ticks, whole_ticks
from svmviz.ui.panels.named_settings import setting_of, with_setting
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import Chooser

LEGEND_WIDTH = 108
WARNING_HEIGHT = 15
SOLID, DASHED, DOTTED = (), (4, 2), (1, 1.5)
# Each curve's name, its position in Look.accents, and its dashes: real errors are solid and bounds dashed.
STYLES: dict[str, tuple[str, int, tuple[float, ...]]] = {
    "training_error": ("training", 5, SOLID),
    "test_error": ("test", 0, SOLID),
    "loo_error": ("leave-one-out", 1, SOLID),
    "cv_error": ("cross-validation", 1, SOLID),
    "span_estimate": ("span estimate", 2, DOTTED),
    "sv_bound": ("SV bound", 4, DASHED),
    "span_bound": ("span bound", 2, DASHED),
    "radius_margin_bound": ("radius–margin", 0, DASHED),
    "vc_bound": (f"VC, η = {ETA}", 3, DASHED),
}


def _curves(scene: Scene, setting: str) -> Curves | None:
    if not len(scene.rows) or scene.task.lack(scene.sample.targets):
        return None
    return risk_curves(scene.sample, scene.spec.learner, setting, scene.test)


@dataclass(frozen=True, eq=False)
class RiskFigure:
    curves: Curves
    parameter: Parameter
    current: float | None
    task: Task

    @property
    def _has_test_curve(self) -> bool:
        return "test_error" in self.curves.values

    def _height(self, errors: Floats | float) -> Floats:
        """For shares a square root, which spreads out the small errors. Vacuous values lie along the top."""
        return np.asarray(np.sqrt(np.minimum(errors, 1)) if self.task.error_is_share else errors)

    def _across(self, values: Floats | float) -> Floats:
        return np.asarray(np.log10(values) if self.parameter.log else values)

    def _look(self, rect: QRectF, look: Look) -> Look:
        """Large type gives way where it would leave the curves no room."""
        return replace(look, scale=max(min(look.scale, rect.width() / 340, rect.height() / 150), 0.8))

    def _axes(self, roomy: bool = True) -> Axes:
        low, high = self._across(self.curves.stops[[0, -1]])
        ticks = decade_ticks if self.parameter.log else whole_ticks if self.parameter.whole else round_ticks
        across = Axis(f"{self.parameter.label} (drag to set)", ticks, 30)
        if self.task.error_is_share:
            shares = (0, 0.05, 0.2, 0.5) if roomy else (0, 0.2)
            marks = [(float(self._height(share)), f"{100 * share:g}") for share in shares]
            up, top = Axis("error, %", [*marks, (1.0, "≥100")]), 1.0
        else:
            up = Axis(QUANTITIES[self.task.score].symbol, gap=25)
            top = float(np.nanmax(list(self.curves.values.values()))) or 1.0
        margins = -8, 1 + WARNING_HEIGHT * self._has_test_curve, LEGEND_WIDTH, 1
        return Axes(View(low, high, -0.04 * top, 1.04 * top), across, up, margins=margins)

    def frame(self, rect: QRectF, look: Look) -> Frame:
        return self._axes().frame(rect, self._look(rect, look))

    def value_at(self, position: QPointF, rect: QRectF, look: Look) -> float:
        """The setting under the mouse, drawn to a computed stop when one is within two pixels."""
        frame, stops = self.frame(rect, look), self._across(self.curves.stops)
        across = float(np.clip(frame.to_data(position)[0], stops[0], stops[-1]))
        nearest = int(np.abs(stops - across).argmin())
        if self.parameter.whole or abs(stops[nearest] - across) <= 2 * frame.pixel[0]:
            return float(self.curves.stops[nearest])
        return float(f"{10**across if self.parameter.log else across:.3g}")

    def readout(self, value: float) -> str:
        nearest = int(np.abs(self._across(self.curves.stops) - self._across(value)).argmin())
        errors = {STYLES[name][0]: row[nearest] for name, row in self.curves.values.items() if name.endswith("error")}
        parts = [f"{name} {error_text(error, self.task)}" for name, error in errors.items() if not math.isnan(error)]
        return f"{self.parameter.label} = {number(self.curves.stops[nearest], 3)}: {', '.join(parts) or 'no fit'}"

    def paint(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        frame, look = self.frame(rect, look), self._look(rect, look)
        self._axes(roomy=frame.rect.height() > 70 * look.scale).draw(painter, frame, look)
        if self.current is not None:
            draw_cursor(painter, look.pen(look.highlight, 1.5), frame, float(self._across(self.current)))
        across, entries = self._across(self.curves.stops), list[Entry]()
        for name in (name for name in reversed(STYLES) if name in self.curves.values):
            title, accent, dashes = STYLES[name]
            pen = look.pen(look.accents[accent], 1.4 if dashes else 2, dashes)
            pixels = frame.to_pixels(np.column_stack([across, self._height(self.curves.values[name])]))
            draw_curve(painter, pen, pixels)
            _minimum_marker(look, look.accents[accent]).draw(painter, pixels[[self.curves.lowest(name)]])
            entries.append((pen, title))
        top = rect.top()
        if self._has_test_curve:
            self._warn(painter, rect, look)
            top += WARNING_HEIGHT * look.scale
        beside = QRectF(QPointF(frame.rect.right() + 10 * look.scale, top), rect.bottomRight())
        Legend.in_column([*entries, (_minimum_marker(look, look.ink), "minimum")], beside, look).draw(painter)

    def _warn(self, painter: QPainter, rect: QRectF, look: Look) -> None:
        """Quietly, until the setting is the one that the test points would choose."""
        chosen = self.current == self.curves.stops[self.curves.lowest("test_error")]
        writer, gap = Writer(painter, look.font(11), look.alarm if chosen else look.muted), 8 * look.scale
        text = writer.elided(ON_TEST_POINTS.headline, rect.width() - gap)
        writer.write(rect.left() + gap, rect.top() + WARNING_HEIGHT * look.scale / 2, text)


def _minimum_marker(look: Look, colour: str) -> Marker:
    return Marker("circle", 3.5 * look.scale, colour, look.paper, 1)


class RiskView(FigureView):
    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(name)
        self._state = state
        self._held: RiskFigure | None = None
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and isinstance(self.figure, RiskFigure):
            edge = self.figure.frame(self.area, self.look).rect.right()
            if event.position().x() <= edge + 6:  # not on the legend
                self._held = self.figure
                self._state.document.begin_gesture()
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        figure, scene = self._held or self.figure, self._state.document.scene
        if isinstance(figure, RiskFigure):
            value = figure.value_at(event.position(), self.area, self.look)
            if self._held and setting_of(scene, figure.curves.setting) not in (value, None):
                self._state.document.edit(with_setting(scene, figure.curves.setting, value))
            self._state.messages.read_out(figure.readout(value))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held and event.button() == Qt.MouseButton.LeftButton:
            self._held = None
            self._state.document.end_gesture()

    def leaveEvent(self, event: QEvent) -> None:
        self._state.messages.read_out("")


class RiskPanel(Panel):
    name = "risk"
    title = "Structural risk"
    meaning = "More capacity lowers the training error and loosens the bounds. The best setting lies between."
    height_share = 200
    needs = Capability.CROSS_VALIDATION

    def __init__(self, state: WindowState) -> None:
        super().__init__(state, RiskView(state, self.title))
        self.setting = Chooser("Curves against", "The setting that varies along the curves", lambda _: self.recompute())
        self.setting.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.header.addWidget(self.setting)
        self._offer_settings()
        state.document.changed.connect(self._offer_settings)
        state.document.changed.connect(self.redraw)

    def _offer_settings(self) -> None:
        scene = self.state.document.scene
        options = {name: each.label for name, each in sweepable(scene.machine, scene.kernel).items()} or {"C": "C"}
        self.setting.show_options(options, self.setting.key if self.setting.key in options else next(iter(options)))

    def further_objection(self, scene: Scene) -> str:
        return (
            ""
            if sweepable(scene.machine, scene.kernel)
            else "Neither this machine nor this kernel has a setting to vary."
        )

    def refreshed(self) -> None:
        self.setting.setVisible(self.result is not None)

    def job(self, result: Result) -> Callable[[], Curves | None]:
        curves = self.value
        return (lambda: curves) if self._serves(result.scene) else partial(_curves, result.scene, self.setting.key)

    def _serves(self, scene: Scene) -> bool:
        """Moving along the curves does not change them."""
        setting = self.setting.key
        if not (self.result and self.value and self.value.setting == setting):
            return False
        return with_setting(self.result.scene, setting, 1).same_problem(with_setting(scene, setting, 1))

    @property
    def behind(self) -> bool:
        return not self._serves(self.state.document.scene) and super().behind

    def figure(self, result: Result) -> Figure:
        curves, scene = self.value, self.state.document.scene
        parameter = sweepable(result.scene.machine, result.scene.kernel).get(curves.setting) if curves else None
        if parameter is None:
            return Placeholder("Once there is a fit, its errors and any bounds are drawn against a setting here.")
        if not curves.values:
            return Placeholder(f"No value of {parameter.label} gives a certified fit. Change the other settings.")
        return RiskFigure(curves, parameter, setting_of(scene, curves.setting), result.scene.task)
