"""The controls with which the user tries a line, or α: boxes that take fractions, and bars that can be dragged."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QRadioButton

from svmviz.analysis.attempts import DualAttempt, Line, PrimalAttempt
from svmviz.figures.charts.bars import Bars
from svmviz.figures.charts.figure import Figure
from svmviz.figures.panels.by_hand import (
    LARGEST,
    MAX_PRIMAL_POINTS,
    ONLY_DUAL,
    SMALLEST,
    AnyAttempt,
    ByHandPanel,
    DualFigure,
    PrimalFigure,
    has_line,
)
from svmviz.figures.panels.panel import Computed
from svmviz.figures.plot.toggles import HIDE
from svmviz.ui.panels.widget import PanelView, PanelWidget
from svmviz.ui.settings.parameter_control import Entry, typed_number
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import button, check_box, describe, label

SNAP_PIXELS = 3  # within this many pixels of where W peaks, a bar goes exactly there
PRIMAL = "Move a line and its margins, to make ½‖w‖² + CΣξ small"


def typed_fraction(text: str) -> float:
    """Such as 2.5 or −10/3. A ValueError says what is wrong."""
    above, slash, below = text.partition("/")
    numerator, denominator = typed_number(above.strip()), typed_number(below.strip()) if slash else 1.0
    if isinstance(numerator, str) or isinstance(denominator, str) or not denominator:
        raise ValueError("is a number such as 2.5 or 10/3")
    if numerator and not SMALLEST <= abs(numerator / denominator) <= LARGEST:
        raise ValueError("is 0, or between 1e-30 and 1e30 in size")
    return numerator / denominator + 0.0


class FractionEntry(Entry):
    refused = Signal(str)

    def __init__(self, name: str, meaning: str, typed: Callable[[float], None]) -> None:
        super().__init__()
        describe(self, name, f"{meaning}. A fraction such as 10/3 will do")
        self._typed = typed
        self.setMinimumWidth(40)
        self.editingFinished.connect(self._read)

    def _read(self) -> None:
        if not self.isModified():
            return
        text = self.text().strip()
        self.show_value(self._value)
        try:
            value = typed_fraction(text)
        except ValueError as error:
            self.refused.emit(f"{self.accessibleName()} {error}, not “{text[:40]}”.")
        else:
            self._typed(value)


@dataclass(frozen=True, eq=False)
class BarDrag:
    """A drag works from the α and the axis that it began with, so that going back undoes it."""

    figure: DualFigure
    bars: Bars
    index: int
    start: float  # the height of the press, in pixels


class BarsView(PanelView):
    dragged = Signal(object)  # a DualAttempt
    released = Signal()

    def __init__(self, state: WindowState, name: str, keeps_balance: Callable[[], bool]) -> None:
        super().__init__(state, name)
        self._keeps_balance = keeps_balance
        self.drag: BarDrag | None = None
        self._moved = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if isinstance(self.figure, DualFigure) and event.button() == Qt.MouseButton.LeftButton:
            for index in self.figure.hit(event.position(), self.area, self.figure_style)[0]:
                bars = self.figure.bars(self.area, self.figure_style)
                self.drag, self._moved = BarDrag(self.figure, bars, index, event.position().y()), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag, y = self.drag, event.position().y()
        if drag is None:
            super().mouseMoveEvent(event)
            shapes = Qt.CursorShape
            self.viewport().setCursor(shapes.SizeVerCursor if self._hit(event)[0] else shapes.ArrowCursor)
        elif self._moved or abs(y - drag.start) > 1:  # a click only selects
            self._moved = True
            start, bars, balance = drag.figure.attempt, drag.bars, self._keeps_balance()
            goal, peak = (bars.box.bottom() - y) / bars.box.height() * bars.high, start.peak(drag.index)
            snaps = balance and peak != start.alpha[drag.index] and abs(bars.pixel(peak) - y) <= SNAP_PIXELS
            self._state.messages.read_out("")
            self.dragged.emit(start.moved(drag.index, peak if snaps else goal, balance))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.drag and event.button() == Qt.MouseButton.LeftButton:
            self.drag = None
            self.released.emit()


class ByHandWidget(PanelWidget[ByHandPanel]):
    def __init__(self, state: WindowState, kind: type[ByHandPanel]) -> None:
        self.bars = BarsView(state, kind.view_name, lambda: self.panel.balanced)
        super().__init__(state, kind, self.bars)
        self._shown: AnyAttempt | None = None
        self.primal = self._switch("Primal", PRIMAL)
        self.dual = self._switch("Dual", "Move the α, to make W(α) large")
        self.complaint = label(style="complaint", wrap=True)
        self.complaint.setContentsMargins(8, 0, 6, 4)
        self._add_primal_controls()
        self._add_dual_controls()
        self.rows.clear()  # these two come and go with the side
        self.body.addWidget(self.complaint)
        self.hider = check_box("Hide the answer", "Predict, then reveal", self._hide_or_reveal)
        again = button("Start again", "Forget your line, your α and your best values", state.attempt.start_again)
        self.add_row(self.hider, again)
        for entry in (*self.weights, self.bias, self.alpha):
            entry.refused.connect(self._complain)
        self.bars.dragged.connect(self._take_alpha)
        self.bars.released.connect(self.redraw)
        state.selection.changed.connect(self._show_selected_alpha)
        state.tools.changed.connect(self._follow_hiding)
        self._follow_hiding()
        self.refreshed()

    def _switch(self, text: str, meaning: str) -> QRadioButton:
        switch = QRadioButton(text)
        describe(switch, text, meaning)
        switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        switch.clicked.connect(lambda: self.change(side=text.lower()))
        self.header.addWidget(switch)
        return switch

    def _add_primal_controls(self) -> None:
        self.weights = [
            FractionEntry(name, "A weight, in the data's units", partial(self._type_weight, position))
            for position, name in enumerate(("w₁", "w₂"))
        ]
        self.bias = FractionEntry("b", "The bias, in the data's units", self._type_bias)
        normalise = button("Normalise", "Scale w and b so that the nearest point has f = ±1", self._normalise)
        self._primal_row = self.add_row(label("w"), *self.weights, label("b"), self.bias, normalise)

    def _add_dual_controls(self) -> None:
        self.alpha_name = label()
        self.alpha_name.setIndent(12)  # or it would read as the end of "Keep Σαy = 0"
        self.alpha = FractionEntry("α", "The α of the selected point", self._type_alpha)
        self.alpha.setPlaceholderText("select a point")
        step = button("Best step", "Move the two α that break the KKT conditions most, as SMO would", self._step)
        step.setAutoRepeat(True)
        self._dual_row = self.add_row(self.controls["balanced"], self.alpha_name, self.alpha, step)

    # What the user does

    def _follow_hiding(self) -> None:
        self.hider.setChecked(HIDE in self.state.tools.toggles)

    def _hide_or_reveal(self) -> None:
        self.state.tools.set_toggle(HIDE, self.hider.isChecked())

    def _complain(self, text: str) -> None:
        self.complaint.setText(text)
        self.complaint.setVisible(bool(text))

    def _type_weight(self, position: int, value: float) -> None:
        if isinstance(self._shown, PrimalAttempt):
            w = self._shown.line.w.copy()
            w[position] = value
            self.state.attempt.set_line(replace(self._shown.line, w=w))

    def _type_bias(self, value: float) -> None:
        if isinstance(self._shown, PrimalAttempt):
            self.state.attempt.set_line(replace(self._shown.line, b=value))

    def _normalise(self) -> None:
        if not isinstance(self._shown, PrimalAttempt):
            return
        if line := self._shown.line.normalised(self._shown.sample.points):
            self.state.attempt.set_line(line)
        else:
            self._complain("A point has f = 0, and no scale takes that to ±1. Move the line off it.")

    def _type_alpha(self, value: float) -> None:
        if isinstance(self._shown, DualAttempt) and (index := self._selected) is not None:
            if not 0 <= value <= self._shown.cap:
                self._complain("α cannot be below 0." if value < 0 else "α cannot be above C.")
                return
            moved = self._shown.moved(index, value, self.panel.balanced)
            self._take_alpha(moved)
            if not math.isclose(moved.alpha[index], value):
                self._complain("The other α cannot make up for more than this.")

    def change(self, **options: Any) -> None:
        """What is on show is kept, or switching off would bring back α from before they were balanced."""
        if "balanced" in options and isinstance(self._shown, DualAttempt):
            self._take_alpha(self._shown)
        super().change(**options)

    def _step(self) -> None:
        if isinstance(before := self._shown, DualAttempt):
            self._take_alpha(after := before.stepped())
            if after is before and before.first_failure is not None:
                self._complain("W grows without end along the best pair. Use a finite C.")

    def _take_alpha(self, attempt: DualAttempt) -> None:
        # A key can change the points in the middle of a drag.
        if self.result and isinstance(self._shown, DualAttempt) and len(attempt.alpha) == len(self._shown.alpha):
            self.state.attempt.set_alpha(self.result.scene, attempt.alpha)

    # What a lesson's step keeps

    @property
    def as_shown(self) -> ByHandPanel:
        """The first guess at a line is left out, since it comes back by itself."""
        own, numbers = self.state.attempt.own, self.state.document.scene.numbers[:MAX_PRIMAL_POINTS].tolist()
        line, guess = own.line, Line.first_guess(self._shown.sample) if isinstance(self._shown, PrimalAttempt) else None
        untouched = line and guess and np.array_equal(guess.w, line.w) and guess.b == line.b
        return replace(
            self.panel,
            line=(*line.w.tolist(), float(line.b)) if line and not untouched else None,
            alpha={str(number): alpha for number in numbers if (alpha := own.alpha.get(number))},
        )

    def start_afresh(self) -> None:
        self.state.attempt.own = self.panel.start(self.state.document.scene)
        super().start_afresh()

    # What is on show

    @property
    def on_show(self) -> Computed[Any] | None:
        """The result may be of points that have gone, and must not seed an attempt at the new ones."""
        shown, scene = super().on_show, self.state.document.scene
        same_data = shown and shown.result.scene.origin is scene.origin and shown.result.scene.same_columns(scene)
        return shown if same_data else None

    def refreshed(self) -> None:
        shown, self._shown = self.on_show, None
        if shown and not isinstance(tried := self.panel.attempt(shown.result, shown.value, self.state.view), str):
            self._shown = tried
            self.state.attempt.record(shown.result.scene, tried)
        if isinstance(self._shown, PrimalAttempt):
            for entry, value in zip((*self.weights, self.bias), (*self._shown.line.w, self._shown.line.b), strict=True):
                entry.show_value(float(value))
        possible = shown is None or has_line(shown.result.scene)
        self.primal.setEnabled(possible)
        self.primal.setToolTip(PRIMAL if possible else ONLY_DUAL)
        (self.primal if possible and self.panel.side == "primal" else self.dual).setChecked(True)
        self._primal_row.setVisible(isinstance(self._shown, PrimalAttempt))
        self._dual_row.setVisible(isinstance(self._shown, DualAttempt))
        self._complain("")
        self._show_selected_alpha()

    def figure(self) -> Figure:
        figure = super().figure()
        if isinstance(figure, PrimalFigure):
            return replace(figure, presenting=self.state.theme.figure_style.scale > 1 and not self.enlarged)
        if isinstance(figure, DualFigure) and self.bars.drag:
            return replace(figure, top=self.bars.drag.bars.high)
        return figure

    @property
    def _selected(self) -> int | None:
        """The position of the one selected training point."""
        selected = self.state.selection.selected
        if self.result is None or len(selected) != 1 or not self.state.document.shares_points(self.result.scene):
            return None
        return next(iter(np.flatnonzero(self.result.scene.indices == selected[0]).tolist()), None)

    def _show_selected_alpha(self) -> None:
        if self.result and isinstance(self._shown, DualAttempt) and not self.alpha.isModified():
            index = self._selected
            self.alpha.setEnabled(index is not None)
            self.alpha_name.setText("α" if index is None else f"α of #{self.result.scene.numbers[index]}")
            self.alpha.show_value("" if index is None else float(self._shown.alpha[index]))
