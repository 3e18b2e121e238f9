"""The SVM's problem, tried by hand: a line for the primal, or α for the dual."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.attempts import DualAttempt, Line, PrimalAttempt, lost_in_rounding
from svmviz.figures.charts.bars import Bars, highlight_mark
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import among, between, list_of, option
from svmviz.figures.panels.panel import MISS, Computed, Hit, OwnAttempt, Panel, ViewState
from svmviz.figures.plot.overlays import Overlay
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model, Status
from svmviz.learning.textbook import Programme
from svmviz.report.attempts import VALUE_DIGITS, dual_column, first_failure_sentence, primal_column, slack_sentence
from svmviz.report.words import number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

OWN_COLOUR = 1  # a position in Style.accents
GAP_HEIGHT = 82
TABLE_HEIGHT = 180
LEAST_ROW, EASY_ROW = 17, 19  # pixels; the second grows with the type
NOTE_ROWS = 2
FEWEST_ROWS = 5  # the heading, w, b and the width
WIDE = 1.7  # width to height, from which the bars go beside their table
BARS_SHARE = 0.42  # of the width, then
CLOSED = 1e-9  # as a share of the primal; a smaller gap is rounding
MAX_PRIMAL_POINTS = 2000  # each may have a slack to draw
MAX_DUAL_POINTS = 150  # each needs a bar that can be hit
SIDES = ("primal", "dual")
SMALLEST, LARGEST = 1e-30, 1e30  # the sizes of a number that the user gives, besides 0
ONLY_DUAL = "The primal needs the linear kernel and two plotted inputs."
NO_BOUND = "This kernel can break Mercer's condition, and then no gap is certain."
YOURS = "Yours".rjust(9, "\u2007")  # as wide as a number, so that the column holds still during a drag
TOO_ALIKE = "The kernel's values are so alike that rounding would decide W. Scale the axes, or change the kernel."
SCALED = "Lengths and the origin are those of the scaled axes."
AnyAttempt = PrimalAttempt | DualAttempt


@dataclass(frozen=True)
class Gap:
    """An axis from 0 to dual + primal, so that the gap closes on its middle and the scale hides the optimum."""

    dual: float
    primal: float
    optimum: float | None

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        rect, colour = rect.adjusted(12, 0, -12, 0), style.accents[OWN_COLOUR]
        end = self.dual + self.primal if self.primal < math.inf else 2 * (self.optimum or self.dual)
        y, reach = rect.center().y() - 4 * style.scale, 6 * style.scale

        def x(value: float) -> float:
            return rect.left() + min(value / (end or 1), 1) * rect.width()

        painter.setPen(style.pen(style.rule, 1.5))
        painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
        band = QRectF(QPointF(x(self.dual), y - reach), QPointF(x(self.primal), y + reach))
        painter.fillRect(band, QColor(faded(colour, 0.25)))
        for value, shape, away in ((self.dual, "right", -1), (self.primal, "left", 1)):
            if value < math.inf:  # the tip is at the value
                Marker(shape, reach / 1.28, colour, None).draw(painter, np.array([[x(value) + away * reach, y]]))
        own, plain = Writer(painter, style.font(12), colour), Writer(painter, style.font(12), style.ink)
        below = y + reach + 0.7 * own.height
        own.write(rect.left(), below, f"best dual {number(self.dual, VALUE_DIGITS)}")
        own.write(rect.right(), below, f"best primal {number(self.primal, VALUE_DIGITS)}", 1)
        gap = 0.0 if math.isclose(self.primal, self.dual, rel_tol=CLOSED) else self.primal - self.dual
        strong = Writer(painter, style.font(12, bold=True), style.ink)
        strong.write(rect.center().x(), below + own.height, f"gap {number(gap)}", 0.5)
        if self.optimum is not None:
            at, text = x(self.optimum), f"optimum {number(self.optimum, VALUE_DIGITS)}"
            painter.setPen(style.pen(style.ink, 2))
            painter.drawLine(QLineF(at, y - 1.5 * reach, at, y + reach))
            left = min(max(at - plain.width(text) / 2, rect.left()), rect.right() - plain.width(text))
            plain.write(left, y - 1.5 * reach - 0.55 * plain.height, text)


def _above_gap(rect: QRectF, style: Style) -> QRectF:
    return rect.adjusted(0, 0, 0, -min(GAP_HEIGHT * style.scale, rect.height() / 2))


def _rest(rect: QRectF, upper: QRectF) -> QRectF:
    return QRectF(upper.bottomLeft(), rect.bottomRight())


@dataclass(frozen=True, eq=False)
class PrimalFigure:
    table: TableFigure
    gap: Gap
    presenting: bool = False

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        upper = _above_gap(rect, style)
        self._table_for(upper.height(), style).paint(painter, upper, style)
        self.gap.paint(painter, _rest(rect, upper), style)

    def _table_for(self, height: float, style: Style) -> TableFigure:
        """Short of height in large type, the rows before the objective give way, so that the rest can be read."""
        *rows, objective = self.table.rows
        if style.printed or not self.presenting or height >= LEAST_ROW * (len(self.table.rows) + NOTE_ROWS):
            return self.table
        rows = rows[: max(int(height / (EASY_ROW * style.scale)) - NOTE_ROWS - 1, FEWEST_ROWS)]
        return replace(self.table, rows=[*rows, objective], marked=len(rows))


@dataclass(frozen=True, eq=False)
class DualFigure:
    scene: Scene
    attempt: DualAttempt
    top: float  # of the bars' axis
    table: TableFigure
    gap: Gap | None
    highlighted: Ints

    def _parts(self, rect: QRectF, style: Style) -> tuple[QRectF, QRectF]:
        """For the bars, and for the table."""
        upper = _above_gap(rect, style) if self.gap else rect
        if rect.width() > WIDE * max(rect.height(), TABLE_HEIGHT * style.scale + GAP_HEIGHT):
            split = BARS_SHARE * rect.width()
            return upper.adjusted(0, 0, split - rect.width(), 0), upper.adjusted(split, 0, 0, 0)
        chart = upper.adjusted(0, 0, 0, -min(TABLE_HEIGHT * style.scale, 0.6 * upper.height()))
        return chart, _rest(upper, chart)

    def bars(self, rect: QRectF, style: Style) -> Bars:
        box = self._parts(rect, style)[0].adjusted(*(style.scale * gap for gap in (52, 20, -10, -20)))
        box.setHeight(max(box.height(), 4))
        return Bars(box, len(self.attempt.alpha), 0, self.top)

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        bars = self.bars(rect, style)
        if not self._parts(rect, style)[0].contains(position) or not len(bars.slots_at(position)):
            return MISS
        index, failing = int(np.abs(bars.middles - position.x()).argmin()), self.attempt.first_failure
        if failing is not None and failing in bars.slots_at(position):  # of several thin bars, the one that is ringed
            index = failing
        alpha, margin = number(self.attempt.alpha[index], 6), number(self.attempt.margins[index])
        return (index,), f"your α of #{self.scene.numbers[index]} = {alpha}, y·f = {margin}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        table = self._parts(rect, style)[1]
        self._paint_bars(painter, self.bars(rect, style), style)
        self.table.paint(painter, table, style)
        if self.gap:
            self.gap.paint(painter, _rest(rect, _above_gap(rect, style)), style)

    def _paint_bars(self, painter: QPainter, bars: Bars, style: Style) -> None:
        box, colours, cap = bars.box, style.class_colours, self.attempt.cap
        heights, styles = np.minimum(self.attempt.alpha, self.top), self.scene.styles % len(colours)
        bars.draw(painter, style, heights, colours, styles)
        painter.setPen(style.pen(style.muted))
        painter.drawLines([QLineF(box.topLeft(), box.bottomLeft()), QLineF(box.bottomLeft(), box.bottomRight())])
        if self.top == cap:
            painter.setPen(style.pen(style.ink, 1, (4, 3)))
            painter.drawLine(QLineF(box.topLeft(), box.topRight()))
        handles = np.column_stack([bars.middles, [bars.pixel(height) for height in heights]])
        radius = min(5 * style.scale, max(bars.pitch / 2 - 1, 1.5))
        for class_style in np.unique(styles).tolist():
            Marker("circle", radius, style.paper, colours[class_style], radius / 2.5).draw(
                painter, handles[styles == class_style]
            )
        highlight_mark(style).draw(painter, handles[self.highlighted])

        writer = Writer(painter, style.font(11), style.muted)
        writer.write(box.left() - 7, box.top(), number(self.top, 3), 1)
        writer.write(box.left() - 7, box.bottom(), "α = 0", 1)
        above, below = box.top() - 0.8 * writer.height, box.bottom() + 0.85 * writer.height
        writer.write(box.left(), above, style.hint("Drag a bar"))
        writer.write(box.right(), above, "no cap on α" if cap == math.inf else f"C = {number(cap)}", 1)
        every = math.ceil((writer.width(str(self.scene.numbers.max())) + 6) / bars.pitch)
        for x, name in zip(bars.middles[::every].tolist(), self.scene.numbers[::every].tolist(), strict=True):
            writer.write(x, below, str(name), 0.5)
        if not self.attempt.imbalance and (failing := self.attempt.first_failure) is not None:
            Marker("circle", radius + 3 * style.scale, None, style.alarm, 1.5).draw(painter, handles[[failing]])


def has_line(scene: Scene) -> bool:
    in_the_plane = len(scene.numeric_inputs) == len(scene.input_columns) == 2 and not scene.projection.hides_inputs
    return in_the_plane and scene.kernel.is_linear


def _table(own: dict[str, str], best: dict[str, str] | None, footnote: str, alarmed: bool) -> TableFigure:
    """The last row is the objective."""
    rows = [["", YOURS, "Optimum"], *([name, text, best[name] if best else "?"] for name, text in own.items())]
    return TableFigure(rows, footnote.replace(" = ", "\u00a0=\u00a0"), marked=len(own), alarmed=alarmed)


def _primal_table(scene: Scene, own: PrimalAttempt, model: Model | None) -> TableFigure:
    scaled = scene.scaling != "none"
    best = primal_column(PrimalAttempt.of_fit(model, own.price), scaled) if model else None
    footnote = f"{slack_sentence(own, scene.numbers)} {SCALED * scaled}".strip()
    return _table(primal_column(own, scaled), best, footnote, own.value == math.inf)


def _dual_table(scene: Scene, own: DualAttempt, model: Model | None) -> TableFigure:
    bounded = scene.kernel.always_mercer
    best = dual_column(replace(own, alpha=model.alpha), bounded) if model else None
    footnote = f"{first_failure_sentence(own, scene.numbers)} {NO_BOUND * (not bounded)}".strip()
    return _table(dual_column(own, bounded), best, footnote, bool(own.imbalance))


def _top(attempt: DualAttempt) -> float:
    """A round number with room above the tallest bar, unless C is lower."""
    wanted = 1.3 * max(attempt.likely_size, float(attempt.alpha.max()))
    decade = 10.0 ** math.floor(math.log10(wanted))
    return min(next(step * decade for step in (1, 2, 5, 10, 20) if step * decade >= wanted), attempt.cap)


def with_best(own: OwnAttempt, attempt: AnyAttempt) -> OwnAttempt:
    """With this attempt's values, where they are feasible and better than the best so far."""
    if isinstance(attempt, PrimalAttempt):
        return replace(own, line=attempt.line, best_primal=min(own.best_primal, attempt.value))
    dual = 0.0 if attempt.imbalance else attempt.value
    return replace(own, best_primal=min(own.best_primal, attempt.primal), best_dual=max(own.best_dual, dual))


@dataclass(frozen=True)
class ByHandPanel(Panel[Programme | None]):
    name = "by-hand"
    title = "By hand"
    meaning = "Try the problem yourself. No line gets below the optimum, and no feasible α gets above it."
    height_share = 560
    needs = Capability.TWO_SIDES | Capability.TEXTBOOK
    gives_answer_away = False
    view_name = "Your attempt"
    follows = ("attempt",)

    side: str = option("primal", accepts=among(SIDES), redraws=True)
    balanced: bool = option(
        True,
        "Keep Σαy = 0",
        "As one α moves, others make up for it, so that the attempt stays feasible",
        redraws=True,
        place="own",
    )
    # Where the attempt starts: w₁, w₂ and b, and α by the points' numbers.
    line: tuple[float, ...] | None = option(None, accepts=list_of(between(-LARGEST, LARGEST), 3), redraws=True)
    alpha: Mapping[str, float] = option({}, redraws=True)

    def accepts(self, name: str, value: Any, scene: Scene) -> bool:
        if name != "alpha" or not isinstance(value, dict):
            return super().accepts(name, value, scene)
        numbers = set(map(str, scene.numbers[:MAX_PRIMAL_POINTS].tolist()))
        return value.keys() <= numbers and all(map(between(0, LARGEST), value.values()))

    def start(self, scene: Scene) -> OwnAttempt:
        line = None
        if self.line and has_line(scene) and len(scene.rows):
            middle = Line.first_guess(scene.sample).pivot
            line = Line(np.array(self.line[:2], dtype=float), float(self.line[2]), middle)
        return OwnAttempt(line, {int(number): float(alpha) for number, alpha in self.alpha.items()})

    def is_primal(self, scene: Scene) -> bool:
        return self.side == "primal" and has_line(scene)

    def subject(self, result: Result) -> str:
        return f"By hand: the {'primal' if self.is_primal(result.scene) else 'dual'}"

    def compute(self, result: Result, view: ViewState, earlier: Computed[Programme | None] | None) -> Programme | None:
        scene = result.scene
        return Programme.of(scene.sample, cast(SVM, scene.machine)) if 0 < len(scene.rows) <= MAX_DUAL_POINTS else None

    def attempt(self, result: Result, programme: Programme | None, view: ViewState) -> AnyAttempt | str:
        """Or why there can be none."""
        scene, primal = result.scene, self.is_primal(result.scene)
        count, most = len(scene.rows), MAX_PRIMAL_POINTS if primal else MAX_DUAL_POINTS
        if result.outcome.status == Status.NEEDS_TWO_CLASSES:
            return "Once there are points of both classes, you can look for the optimum yourself here."
        if count > most:
            limit = f"The {'primal' if primal else 'dual'} can be tried on up to {most:,} points"
            return f"{limit}, and there are {count:,}. {'' if has_line(scene) else ONLY_DUAL}".strip()
        if scene.sample.overflows:
            return "The kernel's values are too large to compute with."
        own = view.attempt or self.start(scene)
        if primal:
            line = own.line or Line.first_guess(scene.sample)
            return PrimalAttempt.of(scene.sample, cast(SVM, scene.machine).C, line)
        if programme is None or lost_in_rounding(programme, scene.sample):
            return TOO_ALIKE
        # The points or C may have changed since the α were set.
        alpha = np.array([own.alpha.get(number, 0.0) for number in scene.numbers.tolist()])
        attempt = DualAttempt(programme, np.minimum(alpha, programme.caps))
        return attempt.balanced() if self.balanced else attempt

    def overlays(self, result: Result, value: Programme | None, view: ViewState) -> dict[str, Overlay]:
        scene, shown = result.scene, self.attempt(result, value, view)
        if isinstance(shown, PrimalAttempt):
            return {"boundary": Overlay("your line", OWN_COLOUR, scene, own_line=shown.line)}
        if isinstance(shown, str) or not shown.alpha.any():  # f is then flat, and has no lines to name
            return {}
        boundary, *margins = (shown.predictor(scene.sample, level) for level in (0, -1, 1))
        return {
            "boundary": Overlay("your f = 0", OWN_COLOUR, scene, (boundary,)),
            "margins": Overlay("your f = ±1", OWN_COLOUR, scene, tuple(margins)),
        }

    def figure(self, result: Result, value: Programme | None, view: ViewState) -> Figure:
        scene, shown = result.scene, self.attempt(result, value, view)
        if isinstance(shown, str):
            return Placeholder(shown)
        model = result.model if result.outcome.status == Status.OPTIMAL else None
        own = with_best(view.attempt or OwnAttempt(), shown)
        gap = Gap(own.best_dual, own.best_primal, model.dual.value if model else None)
        if isinstance(shown, PrimalAttempt):
            return PrimalFigure(_primal_table(scene, shown, model), gap)
        table, bounded = _dual_table(scene, shown, model), scene.kernel.always_mercer
        return DualFigure(scene, shown, _top(shown), table, gap if bounded else None, view.highlighted(scene))
