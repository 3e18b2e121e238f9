"""Dragging along the risk curves, which sets what they are drawn against."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent

from svmviz.figures.charts.figure import Figure
from svmviz.figures.charts.style import Style
from svmviz.figures.panels.risk import RiskFigure, RiskPanel
from svmviz.scene.sweep import setting_of, with_setting
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView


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
