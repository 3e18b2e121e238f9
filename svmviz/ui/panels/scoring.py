"""The controls of the panels that score predictions. They share one choice of points, and one threshold."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from svmviz.figures.panels.panel import Panel
from svmviz.figures.panels.scoring import ConfusionFigure, CurvesFigure, ScoresPanel, source_for, sources_of
from svmviz.learning.model import REST, Member, Sides
from svmviz.report.scores import SOURCES
from svmviz.report.words import number
from svmviz.scene.advice import on_balance
from svmviz.scene.result import Result
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView
from svmviz.ui.widgets.stock import Chooser, button, label

MOST_PAIRS_LISTED = 45  # those of ten classes
MEANING = (
    "Which predictions are counted. Those for the training points flatter the model. "
    "Cross-validated ones come from five fits, each without the points that it predicts"
)
MOST_ROWS_HELD_OPEN = 12


class ProblemChooser(Chooser):
    """Where the pairs are too many for one list, it lists the classes, and `rival` beside it the other of the two."""

    def __init__(self, state: WindowState, together: str, name: str = "Two-class problem") -> None:
        meaning = "Open one two-class problem, with its boundary, α and Gram matrix"
        super().__init__(name, meaning, self._choose)
        self.rival = Chooser("Other class", "The class that the chosen one is told from", self._open)
        self.rival.setMinimumContentsLength(12)
        self._state, self._together = state, together
        self._members: Sequence[Member] = ()
        self._first: int | None = None
        self.show_options({None: together}, None)

    def _open(self, sides: Sides | None) -> None:
        self._state.document.change(opened=sides)

    def _choose(self, key: Sides | int | None) -> None:
        """A class opens against the one that is hardest to tell from it."""
        if isinstance(key, int):
            self._first = key
            own = [member for member in self._members if key in member.sides]
            key = max(own, key=lambda member: (member.model.error, member.model.norm)).sides
        self._open(key)

    def show_problems(self, result: Result | None) -> None:
        self._members = result.model.members if result and result.model else ()
        problems = [member.sides for member in self._members]
        opened = result.scene.opened if result and result.scene.opened in problems else None
        by_class = len(problems) > MOST_PAIRS_LISTED and problems[0][1] != REST
        if result and by_class:
            self._show_classes(result.scene.data.classes, problems, opened)
        else:
            names = {sides: result.scene.sides_name(sides) for sides in problems} if result else {}
            self.show_options({None: self._together, **names}, opened)
        self.setVisible(bool(problems))
        if self.rival.parent():
            self.rival.setVisible(by_class and opened is not None)

    def _show_classes(self, names: tuple[str, ...], problems: list[Sides], opened: Sides | None) -> None:
        first = opened and (self._first if self._first in opened else opened[0])
        classes = {label: names[label] for label in np.unique(problems).tolist()}
        self.show_options({None: self._together, **classes}, first)
        if first is not None:
            rivals = {sides: f"against {names[sum(sides) - first]}" for sides in problems if first in sides}
            self.rival.show_options(rivals, opened)


def balance_classes(document: SceneDocument) -> None:
    if advice := on_balance(document.scene):
        document.edit(advice.followed)


class ScoringWidget(PanelWidget[Panel[Any]]):
    def __init__(self, state: WindowState, kind: type[Panel[Any]], view: FigureView | None = None) -> None:
        super().__init__(state, kind, view)
        self.source = Chooser(f"Points for {self.title}", MEANING, state.scoring.set_source)
        self.source.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.header.addWidget(self.source)
        self.source.hide()

    def shown_with(self, names: Sequence[str]) -> None:
        self.refreshed()

    def refreshed(self) -> None:
        """Beside the scores, their chooser is enough."""
        needless = self.kind is not ScoresPanel and ScoresPanel.name in self.beside
        self.source.setVisible(self.result is not None and not needless)
        if self.result:
            choices = {source: SOURCES[source] for source in sources_of(self.result.scene)}
            self.source.show_options(choices, source_for(self.result.scene, self.state.scoring.chosen))


class ScoresWidget(ScoringWidget):
    def __init__(self, state: WindowState, kind: type[Panel[Any]]) -> None:
        super().__init__(state, kind)
        meaning = "Weight the classes so that the rare one costs as much in all as the common one"
        self.balance = button("Balance the classes", meaning, partial(balance_classes, state.document))
        self.header.insertWidget(self.header.indexOf(self.source), self.controls["reliability"])
        self._balance_row = self.add_row(self.balance)
        self._balance_row.hide()

    def refreshed(self) -> None:
        super().refreshed()
        advice = on_balance(self.result.scene) if self.result else None
        self._balance_row.setVisible(advice is not None)
        self.balance.setText(advice.remedy if advice else "")


class ConfusionWidget(ScoringWidget):
    """A click on a cell selects the rows that it counts."""

    def __init__(self, state: WindowState, kind: type[Panel[Any]]) -> None:
        super().__init__(state, kind)
        self.opened = ProblemChooser(state, "All classes together")
        self.add_row(self.opened, self.opened.rival)

    @property
    def _matrix(self) -> ConfusionFigure | None:
        """Unless its points have gone."""
        figure = self.view.figure
        return figure if isinstance(figure, ConfusionFigure) and self.state.view.shares_points(figure.scene) else None

    def hovered(self, cell: tuple[int, int] | None) -> None:
        if cell and self._matrix:
            self.state.messages.read_out(f"{self._matrix.about(*cell)}: click to select")

    def clicked(self, cell: tuple[int, int]) -> None:
        if self._matrix:
            self.state.selection.select(self._matrix.scored.points_in(*cell))

    def refreshed(self) -> None:
        super().refreshed()
        self.opened.show_problems(self.result)
        rows = len(self.value.classes) if self.value else 0
        self.view.setMinimumHeight(40 + 13 * min(rows, MOST_ROWS_HELD_OPEN))


class TagsWidget(ScoringWidget):
    def __init__(self, state: WindowState, kind: type[Panel[Any]]) -> None:
        super().__init__(state, kind)
        self.opened = ProblemChooser(state, "All tags together", "One tag's problem")
        self.add_row(self.opened)

    def refreshed(self) -> None:
        super().refreshed()
        self.opened.show_problems(self.result)


class ThresholdView(FigureView):
    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(name)
        self._state = state
        self._chart = 0  # a drag stays on the one that it began on
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._chart = int(event.position().x() > self.area.center().x())
        self._state.document.begin_gesture()
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._state.document.end_gesture()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if isinstance(self.figure, CurvesFigure) and event.buttons() & Qt.MouseButton.LeftButton:
            threshold = self.figure.threshold_near(event.position(), self._chart, self.area, self.figure_style)
            self._state.scoring.set_threshold(threshold)


class CurvesWidget(ScoringWidget):
    def __init__(self, state: WindowState, kind: type[Panel[Any]]) -> None:
        super().__init__(state, kind, ThresholdView(state, kind.view_name))
        self.threshold = label(style="muted")
        self.reset = button(
            "Back to 0", "Predict and score at the model's own threshold", lambda: state.scoring.set_threshold(0)
        )
        self.add_row(self.threshold, self.reset)

    def refreshed(self) -> None:
        super().refreshed()
        threshold = self.state.document.scene.threshold
        self.threshold.setText(f"Threshold: f ≥ {number(threshold, 12)}" + ("" if threshold else ". Drag a dot."))
        self.reset.setEnabled(bool(threshold))
