"""The mouse over a panel's figure. Pointing at a point here points at it everywhere."""

from typing import Any, Protocol, runtime_checkable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from svmviz.figures.charts.style import Style
from svmviz.figures.panels.view_state import MISS, Hit
from svmviz.scene.scene import Scene
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView


@runtime_checkable
class OfPoints(Protocol):
    """A figure whose parts stand for points."""

    @property
    def scene(self) -> Scene: ...

    def hit(self, position: QPointF, rect: QRectF, style: Style) -> Hit: ...


@runtime_checkable
class OfCells(Protocol):
    """A figure whose parts stand for anything else."""

    def cell_at(self, position: QPointF, rect: QRectF, style: Style) -> Any: ...


class PanelView(FigureView):
    hovered = Signal(object)  # a cell, or None
    clicked = Signal(object)

    def __init__(self, state: WindowState, name: str) -> None:
        super().__init__(name)
        self._state = state

    def _hit(self, event: QMouseEvent) -> Hit:
        if isinstance(self.figure, OfPoints) and self._state.document.shares_points(self.figure.scene):
            found, text = self.figure.hit(event.position(), self.area, self.figure_style)
            return tuple(self.figure.scene.indices[list(found)].tolist()), text
        return MISS

    def _cell(self, event: QMouseEvent) -> Any:
        figure = self.figure
        return figure.cell_at(event.position(), self.area, self.figure_style) if isinstance(figure, OfCells) else None

    def _point_at(self, hit: Hit, cell: Any) -> None:
        self._state.selection.hover(hit[0])
        if cell is None:
            self._state.messages.read_out(hit[1])
        self.hovered.emit(cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._hit(event), self._cell(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(MISS, None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if isinstance(self.figure, OfPoints):
            indices = np.unique(np.array(self._hit(event)[0], dtype=np.intp))
            extend = event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier)
            self._state.selection.select(np.setxor1d(self._state.selection.selected, indices) if extend else indices)
        elif event.button() == Qt.MouseButton.LeftButton and (cell := self._cell(event)) is not None:
            self.clicked.emit(cell)
