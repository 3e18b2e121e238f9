"""The α values, as bars and in a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.ties import Tie, tie_in
from svmviz.figures.charts.bars import Bars, Slots, highlight_mark
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.figures.options import among, option
from svmviz.figures.panels.panel import MISS, WITHOUT, Computed, Hit, Panel, ViewState
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.report.words import number
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.scene.sweep import setting_of

# A C more than this many times the tallest bar would flatten them all, so it is named and not drawn.
C_IN_SIGHT = 4
COLUMN_NAMES = ("number", "name", "across", "up", "class", "predicted", "f", "alpha", "margin", "slack", "role")


def has_alpha(scene: Scene) -> bool:
    """Of several two-class problems, a point shows its largest."""
    return scene.machine.has(Capability.ALPHA) or scene.has(Capability.OUTPUTS)


def alpha_meaning(scene: Scene) -> str:
    """Empty where there is a single f, in which a point has a single α."""
    if scene.has(Capability.MEMBERS):
        return "largest α for any tag" if scene.tags else "largest α in any two-class problem"
    return "α summed over the wrong outputs" if scene.has(Capability.OUTPUTS) else ""


def rows_with_gaps(scene: Scene) -> Ints:
    return np.flatnonzero(np.isnan(scene.data.values[:, scene.input_columns])[scene.all_rows].any(axis=1))


def kinds_for(scene: Scene) -> dict[str, str]:
    labelled = scene.has(Capability.CLASSIFIES) or scene.has(Capability.TAGS)
    wrong = "Mistakes" if labelled else "Outliers" if scene.task.key.wrong else ""
    kinds = {
        "all": "All rows",
        "support": "Support vectors" if scene.machine.has(Capability.SUPPORT_VECTORS) else "",
        "wrong": wrong,
        "test": "Test rows" if len(scene.test_rows) else "",
        "filled": "Filled rows" if len(rows_with_gaps(scene)) else "",
        "selected": "Selected",
    }
    return {kind: title for kind, title in kinds.items() if title}


@dataclass(frozen=True, eq=False)
class AlphaFigure:
    """One bar per point. Where there are classes, they are in the Gram matrix's order."""

    scene: Scene
    model: Model
    highlighted: Ints

    @cached_property
    def _sizes(self) -> Floats:
        return np.abs(self.model.alpha)

    @cached_property
    def _order(self) -> Ints:
        scene = self.scene
        return scene.sample.order if scene.has(Capability.CLASSES) else np.arange(len(scene.rows))

    @property
    def _limit(self) -> float:
        return max((member.model.dual.cap for member in self.model.members), default=self.model.dual.cap)

    def _bars(self, rect: QRectF, style: Style) -> tuple[Bars, Slots]:
        tallest = float(self._sizes.max()) or 1.0
        top = self._limit if self._limit <= C_IN_SIGHT * tallest else tallest
        box = rect.adjusted(*(style.scale * gap for gap in (max(52, 7 * len(number(top, 3)) + 8), 16, -10, -16)))
        box.setHeight(max(box.height(), 4))
        slots = Slots(self._order, box.width())
        return Bars(box, len(slots), 0, top), slots

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        bars, slots = self._bars(rect, style)
        if not len(near := bars.slots_at(position)):
            return MISS
        index = slots.tallest_among(near, self._sizes)
        name, value = f"#{self.scene.numbers[index]}", number(self.model.alpha[index], 6)
        meaning = alpha_meaning(self.scene)
        return (index,), f"{name}: {meaning} = {value}" if meaning else f"α of {name} = {value}"

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        bars, slots = self._bars(rect, style)
        box, shown = bars.box, slots.tallest(self._sizes)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        colours = (style.muted,) if self.scene.has(Capability.TAGS) else style.class_colours  # a set of tags has none
        bars.draw(painter, style, self._sizes[shown], colours, self.scene.styles[shown] % len(colours))
        painter.setPen(style.pen(style.muted))
        painter.drawLines([QLineF(box.topLeft(), box.bottomLeft()), QLineF(box.bottomLeft(), box.bottomRight())])
        if bars.high == self._limit:
            painter.setPen(style.pen(style.ink, 1, (4, 3)))
            painter.drawLine(QLineF(box.topLeft(), box.topRight()))
        painter.restore()
        highlight_mark(style).draw(painter, bars.tips(slots.holding(self.highlighted), self._sizes[self.highlighted]))
        self._label(Writer(painter, style.font(11), style.muted), bars, shown)

    def _label(self, writer: Writer, bars: Bars, shown: Ints) -> None:
        box = bars.box
        writer.write(box.left() - 4, box.top(), number(bars.high, 3), 1)
        writer.write(box.left() - 4, box.bottom(), "|α| = 0" if self.model.alpha.min() < 0 else "α = 0", 1)
        above = "" if bars.high == self._limit else ", far above"
        name = "C" if self._limit == setting_of(self.scene, "C") else "cap"
        cap = "no cap on α" if self._limit == math.inf else f"{name} = {number(self._limit)}{above}"
        if self.scene.machine.singles_out_points:  # a smooth loss may limit α without any α reaching a cap
            writer.write(box.right(), box.top() - writer.height * 0.6, cap, 1)
        if meaning := alpha_meaning(self.scene):
            meaning = writer.elided(meaning, box.width() - writer.width(f" {cap}"))
            writer.write(box.left(), box.top() - writer.height * 0.6, meaning)
        below = box.bottom() + writer.height * 0.6
        if bars.pitch >= writer.width(str(self.scene.numbers.max())) + 4 and len(shown) == len(self._sizes):
            for x, index in zip(bars.middles.tolist(), shown.tolist(), strict=True):
                writer.write(x, below, str(self.scene.numbers[index]), 0.5)
        else:
            order = f", {self.scene.task.order_name}" if self.scene.has(Capability.CLASSES) else ""
            writer.write(box.center().x(), below, f"points{order}", 0.5)


@dataclass(frozen=True)
class AlphaPanel(Panel[Tie | None]):
    """Its options are those of the table of points, which the window has under the bars."""

    name = "alpha"
    title = "α values"
    meaning = "Each point's weight in f. The fit does not rest on a point with α = 0."
    view_name = "Bars of α"
    height_share = 260

    rows: str = option(
        "all", "Rows to show", "Show only some of the rows", choices=kinds_for, redraws=True, place="own"
    )
    find: str = option("", redraws=True)
    sort: str = option("alpha", accepts=among(COLUMN_NAMES), redraws=True)
    ascending: bool = option(False, redraws=True)
    bars: bool = option(True)

    def beside(self, names: Sequence[str]) -> Self:
        """Beside a table's columns it is the list of its rows."""
        return replace(self, bars="columns" not in names)

    def heading(self, result: Result | None) -> str:
        return self.title if self.bars else "Rows"

    def subject(self, result: Result) -> str:
        return self.title

    def further_objection(self, scene: Scene) -> str:
        return "" if has_alpha(scene) else WITHOUT[Capability.ALPHA]

    def compute(self, result: Result, view: ViewState, earlier: Computed[Tie | None] | None) -> Tie | None:
        is_wanted = self.bars and result.scene.has(Capability.ONE_FUNCTION)
        return tie_in(result.model) if result.model and is_wanted else None

    def figure(self, result: Result, value: Tie | None, view: ViewState) -> Figure:
        if result.model is None:
            return Placeholder("Each point's weight α in the fit will be shown here.")
        return AlphaFigure(result.scene, result.model, view.highlighted(result.scene))
