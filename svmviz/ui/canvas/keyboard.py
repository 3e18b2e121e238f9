"""The plot without a mouse: arrows nudge the selection or steer a cursor, and Enter adds a point there."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from svmviz.figures.charts.frame import Frame, rounded
from svmviz.figures.charts.ticks import round_step
from svmviz.learning.arrays import Floats
from svmviz.scene import edits
from svmviz.ui.canvas.gestures import may_place, placing_steps
from svmviz.ui.state.window_state import WindowState

ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class Keyboard:
    def __init__(self, state: WindowState) -> None:
        self._state = state
        self.cursor: Floats | None = None
        self._nudging = False

    def press(self, event: QKeyEvent, frame: Frame) -> bool:
        """True if the key meant something here."""
        state = self._state
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, *ARROWS) and not may_place(state):
            return True
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            place = self._cursor_in(frame)
            if state.tools.tool == "probe":
                state.selection.set_probe(place)
            else:
                state.tools.add(place[None], other=shifted)
            return True
        if event.key() not in ARROWS:
            return False
        steps = placing_steps(state, frame)
        if "snap" not in state.tools.toggles:
            steps = np.array([round_step(pixel * (2 if len(state.selection.selected) else 8)) for pixel in frame.pixel])
        stride = steps * ARROWS[Qt.Key(event.key())] * (5 if shifted else 1)
        if not len(state.selection.selected):
            self.cursor = rounded((self._cursor_in(frame) + stride)[None], steps)[0]
            return True
        if not (self._nudging and state.document.in_gesture):
            state.document.begin_gesture()  # a held key is one gesture
            self._nudging = True
        places = state.document.scene.projection.all_points[state.selection.selected] + stride
        # Rounding far below the step keeps 0.1 + 0.2 at 0.3.
        places = rounded(places, steps if "snap" in state.tools.toggles else steps * 1e-9)
        state.tools.edit_rows(edits.moved(state.document.scene, state.selection.selected, places))
        return True

    def release(self) -> None:
        if self._nudging:
            self._nudging = False
            self._state.document.end_gesture()

    def _cursor_in(self, frame: Frame) -> Floats:
        if self.cursor is None or not frame.rect.contains(*frame.to_pixels(self.cursor)):
            self.cursor = rounded(np.array([frame.view.centre]), placing_steps(self._state, frame))[0]
        return self.cursor
