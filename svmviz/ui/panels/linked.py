"""A panel's figure whose parts stand for points: pointing at one here points at it everywhere."""

from typing import Protocol, runtime_checkable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from svmviz.figures.charts.style import Style
from svmviz.scene.scene import Scene
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView

Hit = tuple[tuple[int, ...], str]
MISS: Hit = ((), "")
# A point with more inputs than this is named, and not written out.
LONGEST_VECTOR = 3


@runtime_checkable
class Pointable(Protocol):
    @property
    def scene(self) -> Scene: ...

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit:
        """The points under `position`, and a line about them."""


class LinkedView(FigureView):
    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(name)
        self._state = state

    def _hit(self, event: QMouseEvent) -> Hit:
        if isinstance(self.figure, Pointable) and self._state.document.shares_points(self.figure.scene):
            found, text = self.figure.hit(event.position(), self.area, self.figure_style)
            return tuple(self.figure.scene.indices[list(found)].tolist()), text
        return MISS

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        indices, text = self._hit(event)
        self._state.selection.hover(indices)
        self._state.messages.read_out(text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        indices = np.unique(np.array(self._hit(event)[0], dtype=np.intp))
        extend = event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier)
        self._state.selection.select(np.setxor1d(self._state.selection.selected, indices) if extend else indices)

    def leaveEvent(self, event: QEvent) -> None:
        self._state.selection.hover(())
        self._state.messages.read_out("")
