"""Turning feature space with the mouse."""

import math

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from svmviz.figures.panels.feature_plane import FeaturePlaneFigure
from svmviz.figures.panels.feature_space import FeatureSpaceFigure, FeatureSpacePanel
from svmviz.ui.panels.widget import PanelView, PanelWidget
from svmviz.ui.state.window_state import WindowState

RADIANS_PER_PIXEL = 0.012
CLICK_PIXELS = 4


class TurningView(PanelView):
    """A drag turns the view, and a click selects."""

    dragged = Signal(QPointF)  # by so many pixels

    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(state, name)
        self._held: QPointF | None = None
        self._turning = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held, self._turning = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None or not event.buttons():
            super().mouseMoveEvent(event)
        elif self._turning or (event.position() - self._held).manhattanLength() > CLICK_PIXELS:
            self.dragged.emit(event.position() - self._held)
            self._held, self._turning = event.position(), True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (
            self._held is not None
            and not self._turning
            and isinstance(self.figure, FeatureSpaceFigure | FeaturePlaneFigure)
        ):
            super().mousePressEvent(event)
        self._held = None


class FeatureSpaceWidget(PanelWidget[FeatureSpacePanel]):
    def __init__(self, state: WindowState, kind: type[FeatureSpacePanel]) -> None:
        super().__init__(state, kind, view := TurningView(state, kind.title))
        view.dragged.connect(self._turn)
        self.rows.clear()  # the option alone says when its row is shown, so a turn lays nothing out again

    def _turn(self, pixels: QPointF) -> None:
        angles = pixels * RADIANS_PER_PIXEL
        tilt = min(max(self.panel.tilt + angles.y(), -math.pi / 2), math.pi / 2)
        self.change(turn=self.panel.turn - angles.x(), tilt=tilt)

    def refreshed(self) -> None:
        turns = self.panel.view == "picture" and not isinstance(self.view.figure, FeaturePlaneFigure)
        self.view.viewport().setCursor(Qt.CursorShape.OpenHandCursor if turns else Qt.CursorShape.ArrowCursor)
