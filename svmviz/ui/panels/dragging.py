"""Dragging along the regularisation path or the risk curves, to set what they are drawn against."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.style import Style
from svmviz.figures.panels.path import PathFigure, PathPanel
from svmviz.figures.panels.risk import RiskFigure, RiskPanel
from svmviz.scene.sweep import setting_of, with_setting
from svmviz.ui.panels.widget import PanelView, PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView
from svmviz.ui.widgets.stock import label

# A press that moves less far than this is a click.
DRAG_PIXELS = 4


class PathView(PanelView):
    """A click on a curve selects its point. A drag, or a click elsewhere, sets C."""

    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(state, name)
        self._pressed_at: QPointF | None = None
        self._dragging = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and isinstance(self.figure, PathFigure):
            self._pressed_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            super().mouseMoveEvent(event)
        elif self._dragging or abs(event.position().x() - self._pressed_at.x()) >= DRAG_PIXELS:
            self._drag_to(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._pressed_at is None:
            return
        if not self._dragging and self._hit(event)[0]:
            super().mousePressEvent(event)
        else:
            self._drag_to(event.position())
        self._let_go()

    def hideEvent(self, event: QEvent) -> None:
        self._let_go()

    def _let_go(self) -> None:
        if self._dragging:
            self._state.document.end_gesture()
        self._pressed_at, self._dragging = None, False

    def _drag_to(self, position: QPointF) -> None:
        state = self._state
        if not isinstance(self.figure, PathFigure):
            return
        if not self._dragging:
            self._dragging = True
            state.document.begin_gesture()
            state.selection.hover(())
            state.messages.read_out("")
        limit = self.figure.limit_at(position, self.area, self.figure_style)
        machine = state.document.scene.machine.with_setting("C", limit)
        if machine != state.document.scene.machine:
            state.document.change(machine=machine)


class PathWidget(PanelWidget[PathPanel]):
    def __init__(self, state: WindowState, kind: type[PathPanel]) -> None:
        super().__init__(state, kind, PathView(state, kind.title))
        self.add_row(self.controls["divided"], label("Drag across to set C", "muted"))


class RiskView(FigureView):
    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(name)
        self._state = state
        self._held: RiskFigure | None = None

    @property
    def _settable(self) -> RiskFigure | None:
        return self.figure if isinstance(self.figure, RiskFigure) and not self.figure.against_n else None

    def show_figure(self, figure: Figure, style: Style) -> None:
        super().show_figure(figure, style)
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor if self._settable else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._settable:
            edge = self._settable.frame(self.area, self.figure_style).rect.right()
            if event.position().x() <= edge + 6:  # not on the legend
                self._held = self._settable
                self._state.document.begin_gesture()
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        figure, scene = self._held or self.figure, self._state.document.scene
        if isinstance(figure, RiskFigure):
            value = figure.value_at(event.position(), self.area, self.figure_style)
            if self._held and setting_of(scene, figure.curves.setting) not in (value, None):
                self._state.document.edit(with_setting(scene, figure.curves.setting, value))
            self._state.messages.read_out(figure.readout(value))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held and event.button() == Qt.MouseButton.LeftButton:
            self._held = None
            self._state.document.end_gesture()

    def leaveEvent(self, event: QEvent) -> None:
        self._state.messages.read_out("")


class RiskWidget(PanelWidget[RiskPanel]):
    def __init__(self, state: WindowState, kind: type[RiskPanel]) -> None:
        super().__init__(state, kind, RiskView(state, kind.title))
