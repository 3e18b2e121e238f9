"""The errors and bounds against C, ν, σ or the degree, or against n."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.bounds import BOUNDS, ETA
from svmviz.analysis.risk import SIZE, RiskCurves, curve_names, learning_names, main_curves, risk_curves, sweepable
from svmviz.figures.charts.axes import Axes, Axis, decade_ticks, round_ticks, whole_ticks
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.legend import Entry, Legend
from svmviz.figures.charts.lines import draw_cursor, draw_curve
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import option, with_result
from svmviz.figures.panels.panel import Computed, Panel, ViewState
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.parameters import Parameter
from svmviz.learning.tasks import Task
from svmviz.report.estimates import TOO_FEW, WHY_TIPPED_CURVE, error_text, source_text
from svmviz.report.quantities import QUANTITIES
from svmviz.report.tuning import ON_TEST_POINTS
from svmviz.report.words import number
from svmviz.scene.result import Result
from svmviz.scene.sampling import Draws
from svmviz.scene.scene import Scene
from svmviz.scene.sweep import setting_of, with_setting
from svmviz.scene.view import View

LEGEND_WIDTH = 108
POINTS = Parameter("n", "The number of training points", (2, math.inf), (2, math.inf), log=True, whole=True)
WARNING_HEIGHT = 15
NO_FIT = "Once there is a fit, its errors and any bounds are drawn against a setting here."
SOLID, DASHED, DOTTED = (), (4, 2), (1, 1.5)
# Each curve's name, its position in Style.accents, and its dashes: real errors are solid and bounds dashed.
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


@dataclass(frozen=True, eq=False)
class RiskSweep:
    curves: RiskCurves
    source: str = ""  # of a learning curve's points


@dataclass(frozen=True, eq=False)
class RiskFigure:
    curves: RiskCurves
    parameter: Parameter
    current: float | None
    task: Task
    source: str = ""  # of a learning curve's points

    @property
    def against_n(self) -> bool:
        return self.curves.setting == SIZE

    @property
    def _has_test_curve(self) -> bool:
        """One that could be used to choose a setting."""
        return "test_error" in self.curves.values and not self.against_n

    @property
    def _notes(self) -> list[str]:
        notes = self.source, ON_TEST_POINTS.headline * self._has_test_curve, WHY_TIPPED_CURVE * self.curves.tipped
        return [note for note in notes if note]

    def _has_minimum(self, name: str) -> bool:
        """A bound that says nothing anywhere has no best setting, and n is not for choosing."""
        return not self.against_n and not (name in BOUNDS and np.nanmin(self.curves.values[name]) >= 1)

    def _height(self, errors: Floats | float) -> Floats:
        """For shares a square root, which spreads out the small errors. Vacuous values lie along the top."""
        return np.asarray(np.sqrt(np.minimum(errors, 1)) if self.task.error_is_share else errors)

    def _across(self, values: Floats | float) -> Floats:
        return np.asarray(np.log10(values) if self.parameter.log else values)

    def _style(self, rect: QRectF, style: Style) -> Style:
        """Large type gives way where it would leave the curves no room."""
        return replace(style, scale=max(min(style.scale, rect.width() / 340, rect.height() / 150), 0.8))

    def _axes(self, style: Style, roomy: bool = True) -> Axes:
        low, high = self._across(self.curves.stops[[0, -1]])
        ticks = decade_ticks if self.parameter.log else whole_ticks if self.parameter.whole else round_ticks
        name = "training points n" if self.against_n else self.parameter.label + style.hint(" (drag to set)")
        across = Axis(name, ticks, 30)
        if self.against_n:
            high += 0.03 * (high - low)  # room for the last label
            across = replace(across, ticks=[(math.log10(size), f"{size:.0f}") for size in self.curves.stops])
        if self.task.error_is_share:
            shares = (0, 0.05, 0.2, 0.5) if roomy else (0, 0.2)
            marks = [(float(self._height(share)), f"{100 * share:g}") for share in shares]
            up, top = Axis("error, %", [*marks, (1.0, "≥100")]), 1.0
        else:
            up = Axis(QUANTITIES[self.task.score].symbol, gap=25)
            top = float(np.nanmax(list(self.curves.values.values()))) or 1.0
        margins = -8, 1 + WARNING_HEIGHT * len(self._notes), LEGEND_WIDTH, 1
        return Axes(View(low, high, -0.04 * top, 1.04 * top), across, up, margins=margins)

    def frame(self, rect: QRectF, style: Style) -> Frame:
        return self._axes(style).frame(rect, self._style(rect, style))

    def value_at(self, position: QPointF, rect: QRectF, style: Style) -> float:
        """The setting under the mouse, drawn to a computed stop when one is within two pixels."""
        frame, stops = self.frame(rect, style), self._across(self.curves.stops)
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

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        frame, style = self.frame(rect, style), self._style(rect, style)
        self._axes(style, roomy=frame.rect.height() > 70 * style.scale).draw(painter, frame, style)
        if self.current is not None:
            draw_cursor(painter, style.pen(style.highlight, 1.5), frame, float(self._across(self.current)))
        across, entries = self._across(self.curves.stops), list[Entry]()
        for name in (name for name in reversed(STYLES) if name in self.curves.values):
            title, accent, dashes = STYLES[name]
            pen = style.pen(style.accents[accent], 1.4 if dashes else 2, dashes)
            pixels = frame.to_pixels(np.column_stack([across, self._height(self.curves.values[name])]))
            draw_curve(painter, pen, pixels)
            if self._has_minimum(name):
                _minimum_marker(style, style.accents[accent]).draw(painter, pixels[[self.curves.lowest(name)]])
            entries.append((pen, title))
        self._write_notes(painter, rect, style)
        top = rect.top() + len(self._notes) * WARNING_HEIGHT * style.scale
        beside = QRectF(QPointF(frame.rect.right() + 10 * style.scale, top), rect.bottomRight())
        entries += [] if self.against_n else [(_minimum_marker(style, style.ink), "minimum")]
        Legend.in_column(entries, beside, style).draw(painter)

    def _write_notes(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        """Quietly, until the setting is the one that the test points would choose."""
        chosen = self._has_test_curve and self.current == self.curves.stops[self.curves.lowest("test_error")]
        for row, note in enumerate(self._notes):
            colour = style.alarm if chosen and note == ON_TEST_POINTS.headline else style.muted
            writer, gap = Writer(painter, style.font(11), colour), 8 * style.scale
            y = rect.top() + (row + 0.5) * WARNING_HEIGHT * style.scale
            writer.write(rect.left() + gap, y, writer.elided(note, rect.width() - gap))


def _minimum_marker(style: Style, colour: str) -> Marker:
    return Marker("circle", 3.5 * style.scale, colour, style.paper, 1)


def _parameters(scene: Scene) -> dict[str, Parameter]:
    return sweepable(scene.machine, scene.kernel) | {SIZE: POINTS}


@dataclass(frozen=True)
class RiskPanel(Panel[RiskSweep | str]):
    name = "risk"
    title = "Structural risk"
    meaning = "More capacity lowers the training error and loosens the bounds. The best setting lies between."
    height_share = 195
    needs = Capability.CROSS_VALIDATION
    fits_other_models = True
    follows = ("scene",)

    all_: bool = option(
        False,
        "All curves",
        "Draw every error and bound, and not only the main three",
        text="All",
        shown=lambda result: result.scene.has(Capability.TEXTBOOK),
    )
    against: str = option(
        None,
        "Curves against",
        "What varies along the curves: a setting, or the number of points n",
        choices=lambda scene: {name: each.label for name, each in _parameters(scene).items()},
        shown=with_result,
    )

    def heading(self, result: Result | None) -> str:
        return "Learning curve" if self.against == SIZE else self.title

    def compute(self, result: Result, view: ViewState, earlier: Computed[RiskSweep | str] | None) -> RiskSweep | str:
        """Or why there are no curves."""
        scene, machine, setting = result.scene, result.scene.spec.learner, self.against
        if not len(scene.rows) or scene.task.lack(scene.sample.targets):
            return NO_FIT
        names = learning_names(machine) if setting == SIZE else curve_names(machine, bool(len(scene.test_rows)))
        names = names if self.all_ else main_curves(names)
        if setting != SIZE:
            return RiskSweep(risk_curves(scene.sample, machine, setting, scene.test, names))
        draws = Draws(scene)
        return RiskSweep(draws.curves(names), source_text(draws)) if draws.possible else f"{TOO_FEW}."

    def serves(self, earlier: Computed[RiskSweep | str], scene: Scene, view: ViewState) -> bool:
        """Moving along the curves does not change them."""
        if isinstance(earlier.value, str) or earlier.value.curves.setting != self.against:
            return False
        return with_setting(earlier.result.scene, self.against, 1).same_problem(with_setting(scene, self.against, 1))

    def figure(self, result: Result, value: RiskSweep | str, view: ViewState) -> Figure:
        if isinstance(value, str):
            return Placeholder(value)
        curves, parameter = value.curves, _parameters(result.scene)[value.curves.setting]
        if not curves.values:
            return Placeholder(f"No value of {parameter.label} gives a certified fit. Change the other settings.")
        current = len(result.scene.rows) if curves.setting == SIZE else setting_of(view.scene, curves.setting)
        return RiskFigure(curves, parameter, current, result.scene.task, value.source)
