"""What the machine minimises, with each term on the loss curve."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from svmviz.figures.charts.axes import Axes, Axis
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.frame import Frame, nearest
from svmviz.figures.charts.lines import draw_line
from svmviz.figures.charts.markers import Marker, draw_in_styles
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.panels.panel import MISS, Computed, Hit, Panel, ViewState
from svmviz.figures.plot.points import PointStyles
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model, Status
from svmviz.report.quantities import MISSING, QUANTITIES
from svmviz.report.sentences import objective_working
from svmviz.report.words import number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.view import View

# Where the loss is flat further out than this, points there would only squeeze its corner out of sight.
FURTHEST = 4.0
CURVE_STEPS = 200
LINE_HEIGHT = 17


@dataclass(frozen=True, eq=False)
class Losses:
    working: str
    values: str
    as_lambda: str
    places: Floats  # each term's argument and its loss
    curve: Floats
    across: str


def _losses(result: Result) -> Losses | None:
    model = result.model
    if model is None or not model.certified:
        return None
    machine, task, objective = model.machine, model.task, model.machine.objective_at(model)
    values = f"primal {number(objective.primal, 8)}"
    if result.outcome.status != Status.OPTIMAL:
        values += ", a local answer"
    elif (dual := QUANTITIES["dual"].read(result)) is not None:
        values += f"    dual {number(dual, 8)}"

    penalty = QUANTITIES["C"].text(result), QUANTITIES["lambda"].text(result)
    as_lambda = "" if MISSING in penalty else "C = {} on the loss, or λ = 1/C = {} on the regulariser".format(*penalty)

    arguments, across = task.loss_arguments(model), task.loss_axis
    places = np.column_stack([arguments, machine.loss(arguments)])
    levels_off = arguments.max() > FURTHEST and places[arguments.argmax(), 1] <= machine.loss(np.array([FURTHEST]))[0]
    if levels_off and task.error_is_share:
        places[:, 0], across = np.minimum(arguments, FURTHEST), f"{across} (drawn at {FURTHEST:g} if larger)"
    low, high = task.loss_range
    if not model.has(Capability.CLASSES):  # no labels of ±1 set the scale of f
        high = max(float(np.abs(places[:, 0]).max()), 1.5 * machine.margin) or high
        low = -high
    low, high = min(low, float(places[:, 0].min())), max(high, float(places[:, 0].max()))
    low, high = low - 0.04 * (high - low), high + 0.04 * (high - low)
    corners = np.clip([0, 1, machine.margin, -machine.margin], low, high)
    along = np.union1d(np.linspace(low, high, CURVE_STEPS), corners)
    curve = np.column_stack([along, machine.loss(along)])
    return Losses(objective_working(objective), values, as_lambda, places, curve, across)


@dataclass(frozen=True, eq=False)
class ObjectiveFigure:
    scene: Scene
    model: Model
    losses: Losses
    highlighted: Ints

    @property
    def _of_pairs(self) -> bool:
        return bool(self.scene.task.key.pairs)

    @property
    def _loss_name(self) -> str:
        # A cap on α is the dual of a loss that is the slack itself.
        return self.scene.machine.slack_name if self.scene.has(Capability.CAP) else "loss"

    def _heading(self, painter: QPainter, rect: QRectF, style: Style) -> tuple[list[str], Writer]:
        """A long formula has its numbers on the next line, and smaller type if that is not enough."""
        working, room = self.losses.working, rect.width() - 12
        writer, lines = Writer(painter, style.font(12), style.ink), [working]
        if writer.width(working) > room:
            formula, _, numbers = working.rpartition(" = ")
            lines = [formula, f"= {numbers}"]
        lines += filter(None, (self.losses.values, self.losses.as_lambda))
        for size in range(12, 6, -1):
            writer = Writer(painter, style.font(size), style.ink)
            if max(map(writer.width, lines)) <= room:
                break
        return lines, writer

    @cached_property
    def _axes(self) -> Axes:
        curve = self.losses.curve
        top = float(curve[:, 1].max()) or 1.0
        name = "loss of a pair" if self._of_pairs else "loss"
        if self.scene.has(Capability.CAP):
            name = f"{'hinge loss' if self.scene.has(Capability.TWO_SIDES) else 'loss'} {self._loss_name}"
        view = View(curve[0, 0], curve[-1, 0], -0.12 * top, 1.04 * top)
        return Axes(view, Axis(self.losses.across, gap=45), Axis(name, gap=25), margins=(-4, 2, 0, 0))

    def _frame(self, rect: QRectF, style: Style) -> Frame:
        lines = self._heading(QPainter(), rect, style)[0]
        return self._axes.frame(rect.adjusted(0, len(lines) * LINE_HEIGHT * style.scale, 0, 0), style)

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        if self._of_pairs:
            return MISS
        places = self.losses.places
        for index in nearest(self._frame(rect, style).to_pixels(places), position):
            loss = self.model.slack[index] if self.scene.has(Capability.CAP) else places[index, 1]
            return (index,), f"{self._loss_name} of #{self.scene.numbers[index]} = {number(loss, 6)}"
        return MISS

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        lines, writer = self._heading(painter, rect, style)
        for row, text in enumerate(lines):
            writer.write(rect.center().x(), rect.top() + (row + 0.6) * LINE_HEIGHT * style.scale, text, 0.5)
        frame = self._frame(rect, style)
        pixels = frame.to_pixels(self.losses.places)
        self._axes.draw(painter, frame, style)
        draw_line(painter, style.pen(style.ink, 1.5), frame.to_pixels(self.losses.curve))
        if self._of_pairs:
            distinct = np.unique(pixels.round() @ (1, 1j), return_index=True)[1]
            Marker("circle", 3 * style.scale, style.accents[1], None).draw(painter, pixels[distinct])
            return
        styles = PointStyles.of(style, max(len(pixels), 500))
        styles.halo.draw(painter, pixels[self.highlighted])
        draw_in_styles(painter, style, pixels, self.scene.styles, styles.radius)


@dataclass(frozen=True)
class ObjectivePanel(Panel[Losses | None]):
    name = "objective"
    title = "Objective and loss"
    meaning = "The machine trades small weights against its loss. At the optimum the primal and the dual are equal."
    needs = Capability.ONE_FUNCTION | Capability.OBJECTIVE

    def compute(self, result: Result, view: ViewState, earlier: Computed[Losses | None] | None) -> Losses | None:
        return _losses(result)

    def figure(self, result: Result, value: Losses | None, view: ViewState) -> Figure:
        if result.model is None or value is None:
            return Placeholder("Once there is a certified fit, its objective and each point's loss are shown here.")
        return ObjectiveFigure(result.scene, result.model, value, view.highlighted(result.scene))
