"""The SVM's problem, tried by hand: a line for the primal, or α for the dual."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QRadioButton

from svmviz.analysis.dual_attempt import DualAttempt, lost_in_rounding
from svmviz.analysis.primal_attempt import Line, PrimalAttempt
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.table import TableFigure
from svmviz.figures.plot.overlays import Overlay
from svmviz.figures.plot.toggles import HIDE
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model, Status
from svmviz.learning.textbook import Programme
from svmviz.report.attempts import dual_column, first_failure_sentence, primal_column, slack_sentence
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.by_hand_controls import LARGEST, BarsView, FractionEntry
from svmviz.ui.panels.by_hand_figures import OWN_COLOUR, DualFigure, Gap, PrimalFigure
from svmviz.ui.panels.panel import Panel
from svmviz.ui.state.knobs import Knob, Knobs, among, between, list_of
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.knobs import tick
from svmviz.ui.widgets.stock import button, check_box, describe, label

MAX_PRIMAL_POINTS = 2000  # each may have a slack to draw
MAX_DUAL_POINTS = 150  # each needs a bar that can be hit
SIDES = ("primal", "dual")
PRIMAL = "Move a line and its margins, to make ½‖w‖² + CΣξ small"
ONLY_DUAL = "The primal needs the linear kernel and two plotted inputs."
NO_BOUND = "This kernel can break Mercer's condition, and then no gap is certain."
YOURS = "Yours".rjust(9, "\u2007")  # as wide as a number, so that the column holds still during a drag
TOO_ALIKE = "The kernel's values are so alike that rounding would decide W. Scale the axes, or change the kernel."
SCALED = "Lengths and the origin are those of the scaled axes."


def _svm(scene: Scene) -> SVM:
    return cast(SVM, scene.machine)


def _has_line(scene: Scene) -> bool:
    in_the_plane = len(scene.numeric_inputs) == len(scene.input_columns) == 2 and not scene.projection.hides_inputs
    return in_the_plane and scene.kernel.is_linear


def _optimum(result: Result) -> Model | None:
    return result.model if result.outcome.status == Status.OPTIMAL else None


def _table(own: dict[str, str], best: dict[str, str] | None, footnote: str, alarmed: bool) -> TableFigure:
    """The last row is the objective."""
    rows = [["", YOURS, "Optimum"], *([name, text, best[name] if best else "?"] for name, text in own.items())]
    return TableFigure(rows, footnote.replace(" = ", "\u00a0=\u00a0"), marked=len(own), alarmed=alarmed)


class ByHandPanel(Panel):
    name = "by-hand"
    title = "By hand"
    meaning = "Try the problem yourself. No line gets below the optimum, and no feasible α gets above it."
    height_share = 560
    needs = Capability.TWO_SIDES | Capability.TEXTBOOK
    gives_answer_away = False

    def __init__(self, state: WindowState) -> None:
        self.bars = BarsView(state, "Your attempt", lambda: self.balance.isChecked())
        super().__init__(state, self.bars)
        self._prefers_primal = True
        self._shown: PrimalAttempt | DualAttempt | None = None
        self._obstacle = ""
        self.primal = self._switch("Primal", PRIMAL, True)
        self.dual = self._switch("Dual", "Move the α, to make W(α) large", False)
        self.complaint = label(style="complaint", wrap=True)
        self.complaint.setContentsMargins(8, 0, 6, 4)
        self._add_primal_controls()
        self._add_dual_controls()
        self.body.addWidget(self.complaint)
        self.hider = check_box("Hide the answer", "Predict, then reveal", self._hide_or_reveal)
        again = button("Start again", "Forget your line, your α and your best values", state.attempt.start_again)
        self.add_row(self.hider, again)
        for entry in (*self.weights, self.bias, self.alpha):
            entry.refused.connect(self._complain)
        self.bars.dragged.connect(self._take_alpha)
        self.bars.released.connect(self.redraw)
        state.attempt.changed.connect(self._follow_attempt)
        state.selection.changed.connect(self._show_selected_alpha)
        state.tools.changed.connect(self._follow_hiding)
        self._follow_hiding()
        self.refreshed()

    def _switch(self, text: str, meaning: str, primal: bool) -> QRadioButton:
        switch = QRadioButton(text)
        describe(switch, text, meaning)
        switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        switch.clicked.connect(lambda: self._choose(primal))
        self.header.addWidget(switch)
        return switch

    def _add_primal_controls(self) -> None:
        self.weights = [
            FractionEntry(name, "A weight, in the data's units", partial(self._type_weight, position))
            for position, name in enumerate(("w₁", "w₂"))
        ]
        self.bias = FractionEntry("b", "The bias, in the data's units", self._type_bias)
        normalise = button("Normalise", "Scale w and b so that the nearest point has f = ±1", self._normalise)
        self.add_row(label("w"), *self.weights, label("b"), self.bias, normalise)
        self._primal_row = self._control_rows[-1]

    def _add_dual_controls(self) -> None:
        self.alpha_name = label()
        self.alpha_name.setIndent(12)  # or it would read as the end of "Keep Σαy = 0"
        self.alpha = FractionEntry("α", "The α of the selected point", self._type_alpha)
        self.alpha.setPlaceholderText("select a point")
        meaning = "As one α moves, others make up for it, so that the attempt stays feasible"
        self.balance = check_box("Keep Σαy = 0", meaning, self._switch_balance)
        self.balance.setChecked(True)
        step = button("Best step", "Move the two α that break the KKT conditions most, as SMO would", self._step)
        step.setAutoRepeat(True)
        self.add_row(self.balance, self.alpha_name, self.alpha, step)
        self._dual_row = self._control_rows[-1]

    # What the user does

    def _choose(self, primal: bool) -> None:
        self._prefers_primal = primal
        self._follow_attempt()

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
            moved = self._shown.moved(index, value, self.balance.isChecked())
            self._take_alpha(moved)
            if not math.isclose(moved.alpha[index], value):
                self._complain("The other α cannot make up for more than this.")

    def _switch_balance(self) -> None:
        """What is on show is kept, or switching off would bring back α from before they were balanced."""
        if isinstance(self._shown, DualAttempt):
            self._take_alpha(self._shown)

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

    def knobs(self) -> Knobs:
        attempt, is_size = self.state.attempt, between(0, LARGEST)
        numbers = [str(number) for number in self.state.document.scene.numbers[:MAX_PRIMAL_POINTS].tolist()]

        def choose(side: str) -> None:
            self._prefers_primal = side == "primal"

        def is_alpha(values: Any) -> bool:
            return isinstance(values, dict) and values.keys() <= set(numbers) and all(map(is_size, values.values()))

        def read_alpha() -> dict[str, float]:
            return {number: alpha for number in numbers if (alpha := attempt.alpha.get(int(number)))}

        def write_alpha(values: dict[str, float]) -> None:
            attempt.alpha = {int(number): float(alpha) for number, alpha in values.items()}

        return {
            "side": Knob("primal", lambda: "primal" if self._prefers_primal else "dual", choose, among(SIDES)),
            "balanced": tick(self.balance, True),
            "line": Knob(None, self._own_line, self._restore_line, list_of(between(-LARGEST, LARGEST), 3)),
            "alpha": Knob({}, read_alpha, write_alpha, is_alpha),
        }

    def _own_line(self) -> list[float] | None:
        """w₁, w₂ and b, unless they are the first guess, which comes back by itself."""
        if (line := self.state.attempt.line) is None:
            return None
        guess = Line.first_guess(self._shown.sample) if isinstance(self._shown, PrimalAttempt) else None
        untouched = guess and np.array_equal(guess.w, line.w) and guess.b == line.b
        return None if untouched else [*line.w.tolist(), float(line.b)]

    def _restore_line(self, numbers: list[float] | None) -> None:
        scene = self.state.document.scene
        if numbers and _has_line(scene) and len(scene.rows):
            middle = Line.first_guess(scene.sample).pivot
            self.state.attempt.line = Line(np.array(numbers[:2], dtype=float), float(numbers[2]), middle)
        else:
            self.state.attempt.line = None

    def start_afresh(self) -> None:
        self.state.attempt.forget_best()
        super().start_afresh()

    # What the panel makes of it

    def job(self, result: Result) -> Callable[[], Programme | None]:
        scene = result.scene
        return lambda: Programme.of(scene.sample, _svm(scene)) if 0 < len(scene.rows) <= MAX_DUAL_POINTS else None

    def _follow_attempt(self) -> None:
        self.refreshed()
        self.publish()
        self.redraw()

    def refreshed(self) -> None:
        # The result may be of points that have gone, and must not seed an attempt at the new ones.
        result, scene = self.result, self.state.document.scene
        if result and not (result.scene.origin is scene.origin and result.scene.same_columns(scene)):
            result = None
        possible = result is None or _has_line(result.scene)
        primal = possible and self._prefers_primal
        self._obstacle = self._obstacle_to(result, primal) if result else ""
        self._shown = None
        if result and not self._obstacle:
            self._shown = self._try_line(result.scene) if primal else self._try_alpha(result.scene)
        self.primal.setEnabled(possible)
        self.primal.setToolTip(PRIMAL if possible else ONLY_DUAL)
        (self.primal if primal else self.dual).setChecked(True)
        self._primal_row.setVisible(isinstance(self._shown, PrimalAttempt))
        self._dual_row.setVisible(isinstance(self._shown, DualAttempt))
        self._complain("")
        self._show_selected_alpha()

    def _obstacle_to(self, result: Result, primal: bool) -> str:
        count, most = len(result.scene.rows), MAX_PRIMAL_POINTS if primal else MAX_DUAL_POINTS
        if result.outcome.status == Status.NEEDS_TWO_CLASSES:
            return "Once there are points of both classes, you can look for the optimum yourself here."
        if count > most:
            limit = f"The {'primal' if primal else 'dual'} can be tried on up to {most:,} points"
            return f"{limit}, and there are {count:,}. {'' if _has_line(result.scene) else ONLY_DUAL}".strip()
        if result.scene.sample.overflows:
            return "The kernel's values are too large to compute with."
        return TOO_ALIKE if not primal and lost_in_rounding(self.value, result.scene.sample) else ""

    def _try_line(self, scene: Scene) -> PrimalAttempt:
        attempt = PrimalAttempt.of(scene.sample, _svm(scene).C, self.state.attempt.line_for(scene))
        self.state.attempt.record(scene, attempt.value, 0.0)
        for entry, value in zip((*self.weights, self.bias), (*attempt.line.w, attempt.line.b), strict=True):
            entry.show_value(float(value))
        return attempt

    def _try_alpha(self, scene: Scene) -> DualAttempt:
        """The points or C may have changed since the α were set."""
        attempt = DualAttempt(self.value, np.minimum(self.state.attempt.alpha_for(scene), self.value.caps))
        attempt = attempt.balanced() if self.balance.isChecked() else attempt
        if scene.kernel.always_mercer:
            self.state.attempt.record(scene, attempt.primal, 0.0 if attempt.imbalance else attempt.value)
        return attempt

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

    def overlays(self, result: Result) -> dict[str, Overlay]:
        scene, shown = result.scene, self._shown
        if isinstance(shown, PrimalAttempt):
            return {"boundary": Overlay("your line", OWN_COLOUR, scene, own_line=shown.line)}
        if shown is None or not shown.alpha.any():  # f is then flat, and has no lines to name
            return {}
        boundary, *margins = (shown.predictor(scene.sample, level) for level in (0, -1, 1))
        return {
            "boundary": Overlay("your f = 0", OWN_COLOUR, scene, (boundary,)),
            "margins": Overlay("your f = ±1", OWN_COLOUR, scene, tuple(margins)),
        }

    @property
    def subject(self) -> str:
        return f"By hand: the {'primal' if self.primal.isChecked() else 'dual'}"

    def figure(self, result: Result) -> Figure:
        if self._shown is None:
            return Placeholder(self._obstacle)
        model, attempt = _optimum(result), self.state.attempt
        gap = Gap(attempt.best_dual, attempt.best_primal, model.dual.value if model else None)
        if isinstance(self._shown, PrimalAttempt):
            for_a_hall = self.state.theme.figure_style.scale > 1 and not self.enlarged
            return PrimalFigure(self._primal_table(result.scene, self._shown, model), gap, for_a_hall)
        scene, table = result.scene, self._dual_table(result.scene, self._shown, model)
        highlighted = self.state.selection.highlighted(scene)
        top = self.bars.grip.bars.high if self.bars.grip else _top(self._shown)
        return DualFigure(scene, self._shown, top, table, gap if scene.kernel.always_mercer else None, highlighted)

    def _primal_table(self, scene: Scene, own: PrimalAttempt, model: Model | None) -> TableFigure:
        scaled = scene.scaling != "none"
        best = primal_column(PrimalAttempt.of_fit(model, own.price), scaled) if model else None
        footnote = f"{slack_sentence(own, scene.numbers)} {SCALED * scaled}".strip()
        return _table(primal_column(own, scaled), best, footnote, own.value == math.inf)

    def _dual_table(self, scene: Scene, own: DualAttempt, model: Model | None) -> TableFigure:
        bounded = scene.kernel.always_mercer
        best = dual_column(replace(own, alpha=model.alpha), bounded) if model else None
        footnote = f"{first_failure_sentence(own, scene.numbers)} {NO_BOUND * (not bounded)}".strip()
        return _table(dual_column(own, bounded), best, footnote, bool(own.imbalance))


def _top(attempt: DualAttempt) -> float:
    """A round number with room above the tallest bar, unless C is lower."""
    wanted = 1.3 * max(attempt.likely_size, float(attempt.alpha.max()))
    decade = 10.0 ** math.floor(math.log10(wanted))
    return min(next(step * decade for step in (1, 2, 5, 10, 20) if step * decade >= wanted), attempt.cap)
