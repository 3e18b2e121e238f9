"""Every α against C. Dragging across it sets C."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from svmviz.analysis.obstacles import Unavailable
from svmviz.analysis.path import path_of
from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.panels.objections import needs_mercer
from svmviz.learning.capabilities import Capability
from svmviz.report.sentences import why_unavailable
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.panels.named_settings import setting_of
from svmviz.ui.panels.panel import Panel
from svmviz.ui.panels.path_figure import PathCurves, PathFigure
from svmviz.ui.panels.view import PanelView
from svmviz.ui.state.knobs import Knobs
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.knobs import tick
from svmviz.ui.widgets.stock import check_box, label

# A press that moves less far than this is a click.
DRAG_PIXELS = 4

# The curves of α and of α/C, or the reason why there are none.
Traced = tuple[PathCurves, PathCurves] | str


def _traced(scene: Scene) -> Traced:
    try:
        path = path_of(scene.sample)
    except Unavailable as reason:
        return why_unavailable(reason)
    both = PathCurves(path, scene.signs, False), PathCurves(path, scene.signs, True)
    for curves in both:
        _ = curves.lines, curves.joins  # made here, to spare the GUI thread
    return both


class PathView(PanelView):
    """A click on a curve selects its point. A drag, or a click elsewhere, sets C."""

    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(state, name)
        self._pressed_at: QPointF | None = None
        self._scrubbing = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and isinstance(self.figure, PathFigure):
            self._pressed_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            super().mouseMoveEvent(event)
        elif self._scrubbing or abs(event.position().x() - self._pressed_at.x()) >= DRAG_PIXELS:
            self._scrub(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._pressed_at is None:
            return
        if not self._scrubbing and self._hit(event)[0]:
            super().mousePressEvent(event)
        else:
            self._scrub(event.position())
        self._let_go()

    def hideEvent(self, event: QEvent) -> None:
        self._let_go()

    def _let_go(self) -> None:
        if self._scrubbing:
            self._state.document.end_gesture()
        self._pressed_at, self._scrubbing = None, False

    def _scrub(self, position: QPointF) -> None:
        state = self._state
        if not isinstance(self.figure, PathFigure):
            return
        if not self._scrubbing:
            self._scrubbing = True
            state.document.begin_gesture()
            state.selection.hover(())
            state.messages.read_out("")
        limit = self.figure.limit_at(position, self.area, self.figure_style)
        machine = state.document.scene.machine.with_setting("C", limit)
        if machine != state.document.scene.machine:
            state.document.change(machine=machine)


class PathPanel(Panel):
    name = "path"
    title = "Regularisation path"
    meaning = "Each point's α for every C. It changes linearly until some point joins or leaves the margin."
    height_share = 340
    needs = Capability.TWO_SIDES | Capability.TEXTBOOK

    def __init__(self, state: WindowState) -> None:
        super().__init__(state, PathView(state, self.title))
        self.divided = check_box("Divide by C", "Show α/C, which runs from 0 to 1, or α itself", self.redraw)
        self.divided.setChecked(True)
        self.add_row(self.divided, label("Drag across to set C", "muted"))
        state.document.changed.connect(self.redraw)

    def _serves(self, scene: Scene) -> bool:
        """One path serves for every C."""
        traced = self.result.scene if self.result else None
        return traced is not None and traced.same_sample(scene) and traced.kernel == scene.kernel

    @property
    def behind(self) -> bool:
        return not self._serves(self.state.document.scene) and super().behind

    def knobs(self) -> Knobs:
        return {"divided": tick(self.divided, True)}

    def job(self, result: Result) -> Callable[[], Traced]:
        known: Traced = self.value
        return (lambda: known) if self._serves(result.scene) else lambda: _traced(result.scene)

    def further_objection(self, scene: Scene) -> str:
        return needs_mercer(scene)

    def figure(self, result: Result) -> Figure:
        if isinstance(self.value, str):
            return Placeholder(self.value)
        limit = setting_of(self.state.document.scene, "C") or math.inf
        curves = self.value[self.divided.isChecked()]
        return PathFigure(result.scene, curves, limit, self.state.selection.highlighted(result.scene))
