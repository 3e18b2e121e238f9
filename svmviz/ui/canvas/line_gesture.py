"""Dragging a handle of the user's own line. It edits nothing, so it is no undo step."""

import numpy as np
from PySide6.QtCore import QPointF

from svmviz.figures.plot.own_line import SHIFT, TURN, LineOnPlot
from svmviz.learning.arrays import Floats
from svmviz.ui.canvas.gestures import Gesture
from svmviz.ui.state.window_state import WindowState

NARROWEST = 1.5  # pixels from the line to a margin


class MoveLine(Gesture):
    """Each handle takes its line through the place under the mouse, which snaps as a point does."""

    def __init__(self, state: WindowState, start: QPointF, shown: LineOnPlot, handle: str) -> None:
        super().__init__(state, shown.frame, start)
        self._shown, self._handle = shown, handle

    def _input_at(self, position: QPointF) -> Floats:
        return np.asarray(
            self._tidy(self._frame.to_data(position)[None])[0] @ self._shown.scene.projection.slice.input_steps
        )

    def _drag(self, position: QPointF) -> None:
        shown, line, point = self._shown, self._shown.line, self._input_at(position)
        if self._handle == SHIFT:
            line = line.through(point)
        elif self._handle == TURN:
            pivot = self._input_at(QPointF(*shown.pivot))
            if np.array_equal(point, pivot):
                return
            line = line.turned(pivot, shown.normal_towards(pivot, point), shown.scene.scaler.unit)
        else:
            line = line.times(1 / max(abs(float(line(point))), NARROWEST / shown.half_width))
        self._state.attempt.set_line(line)
