"""What the mouse and the keys do on the plot. Each gesture is at most one undo step."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent

from svmviz.figures.charts.axes import round_step
from svmviz.figures.charts.frame import NO_POINTS, Frame, nearest, rounded, within
from svmviz.figures.plot.own_line import SHIFT, TURN, LineOnPlot
from svmviz.figures.plot.plot import snap_steps
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.training import MAX_POINTS
from svmviz.scene import edits
from svmviz.ui.state.window_state import WindowState

# A hand that moves less than this many pixels was clicking.
SLIP = 5
PICK_RADIUS = 10
SPRAY_RADIUS = 32
NOT_HERE = "A place in the margin view stands for no one input. Add, move and probe points on the slice."
NO_NUMBERS = "This table has no input of numbers to draw along, so no point can be added, moved or probed."
NO_COORDINATES = "These objects have no coordinates, only a kernel matrix, so none can be added, moved or probed."
NARROWEST = 1.5  # pixels from the line to a margin
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


def may_place(state: WindowState) -> bool:
    """False, with the reason on show, if a place on the plot stands for no input."""
    if not state.document.scene.has_coordinates:
        state.messages.notify(NO_COORDINATES, topic="view")
    elif not state.document.scene.projection.has_slice:
        state.messages.notify(NO_NUMBERS, topic="view")
    elif state.document.scene.projection.in_margin_view:
        state.messages.notify(NOT_HERE, {"Show the slice": lambda: state.document.change(mode="slice")}, "view")
    return not state.document.scene.projection.in_margin_view


def point_at(state: WindowState, places: Floats, frame: Frame, position: QPointF) -> int | None:
    found = nearest(frame.to_pixels(places), position, PICK_RADIUS * state.theme.figure_style.scale)
    return found[0] if found else None


def placing_steps(state: WindowState, frame: Frame) -> Floats:
    """The grid that placed points land on: the visible one, or else a decimal just finer than a pixel."""
    if "snap" in state.tools.toggles:
        return snap_steps(frame, state.theme.figure_style)
    return 10.0 ** np.floor(np.log10(frame.pixel))


class Gesture:
    """Works in the frame that it began in, so the plot holds still under the hand."""

    band: QRectF | None = None

    def __init__(self, state: WindowState, frame: Frame, start: QPointF) -> None:
        self._state, self._frame, self._start = state, frame, start
        self._dragging = False

    def move(self, position: QPointF) -> None:
        self._dragging = self._dragging or (position - self._start).manhattanLength() > SLIP
        if self._dragging:
            self._drag(position)

    def _drag(self, position: QPointF) -> None:
        """The hand has moved further than a slip."""

    def release(self) -> None:
        """The button came up."""

    def _snapped(self, places: Floats) -> Floats:
        return rounded(places, placing_steps(self._state, self._frame))

    def _add(self, places: Floats, other: bool) -> None:
        if may_place(self._state):
            self._state.tools.add(self._snapped(places), other)


class Place(Gesture):
    """A right click: the point is there at once, however the hand slips."""

    def __init__(self, state: WindowState, frame: Frame, start: QPointF, other: bool) -> None:
        super().__init__(state, frame, start)
        self._add(frame.to_data(start)[None], other)


class PlaceOrBand(Gesture):
    """On empty space a click adds a point and a drag selects with a rubber band."""

    def __init__(self, state: WindowState, frame: Frame, start: QPointF, places: Floats, extend: bool) -> None:
        super().__init__(state, frame, start)
        self._places, self._extend = places, extend
        self._kept = state.selection.selected if extend else NO_POINTS

    def _drag(self, position: QPointF) -> None:
        self.band = QRectF(self._start, position).normalized()
        inside = within(self.band, self._frame.to_pixels(self._places))
        self._state.selection.select(np.union1d(self._kept, np.flatnonzero(inside)))

    def release(self) -> None:
        if self._dragging or self._extend:
            return
        if self._state.tools.locked and len(self._state.selection.selected):
            self._state.selection.select(NO_POINTS)
        else:
            self._add(self._frame.to_data(self._start)[None], False)


class DragPoints(Gesture):
    """A press on a point selects it, and a drag moves the whole selection."""

    def __init__(self, state: WindowState, frame: Frame, start: QPointF, index: int, extend: bool) -> None:
        super().__init__(state, frame, start)
        self._index, self._extend = index, extend
        self._was_selected = index in state.selection.selected
        if not self._was_selected:
            state.selection.select(np.union1d(state.selection.selected if extend else NO_POINTS, [index]))
        self._indices: Ints = state.selection.selected
        self._before = state.document.scene.projection.all_points

    def _drag(self, position: QPointF) -> None:
        if not may_place(self._state):
            return
        scene, grabbed = self._state.document.scene, self._before[self._index]
        goal = self._snapped((grabbed + self._frame.to_data(position) - self._frame.to_data(self._start))[None])
        places = self._before[self._indices] - grabbed + goal
        if not np.array_equal(places, scene.projection.all_points[self._indices], equal_nan=True):
            self._state.tools.edit_rows(edits.moved(scene, self._indices, places))

    def release(self) -> None:
        if self._was_selected and not self._dragging:
            alone = np.array([self._index])
            self._state.selection.select(np.setdiff1d(self._indices, alone) if self._extend else alone)


class Pick(DragPoints):
    """While a question asks for points, a click chooses or drops one. A drag moves that one, and chooses nothing."""

    def __init__(self, state: WindowState, frame: Frame, start: QPointF, index: int, extend: bool) -> None:
        self._chosen = state.selection.selected
        super().__init__(state, frame, start, index, extend)
        self._indices = np.array([index])

    def release(self) -> None:
        self._state.selection.select(self._chosen if self._dragging else np.setxor1d(self._chosen, self._indices))


class Spray(Gesture):
    def __init__(self, state: WindowState, frame: Frame, start: QPointF, other: bool) -> None:
        super().__init__(state, frame, start)
        self._other, self._last = other, start
        self._random = np.random.default_rng(len(state.document.scene.rows))
        self._spray(start, 5)

    def _drag(self, position: QPointF) -> None:
        if (position - self._last).manhattanLength() > SLIP and self._frame.rect.contains(position):
            self._last = position
            self._spray(position, 2)

    def _spray(self, position: QPointF, count: int) -> None:
        if len(self._state.document.scene.rows) + count <= MAX_POINTS:
            scatter = self._random.normal(scale=SPRAY_RADIUS / 2, size=(count, 2)) * self._frame.pixel
            self._add(self._frame.to_data(position) + scatter, self._other)


class Pan(Gesture):
    def __init__(self, state: WindowState, frame: Frame, start: QPointF) -> None:
        super().__init__(state, frame, start)
        self._view = state.viewport.view

    def _drag(self, position: QPointF) -> None:
        shift = self._frame.to_data(self._start) - self._frame.to_data(position)
        self._state.viewport.pan(self._view, tuple(shift.tolist()))


class Probe(Gesture):
    def __init__(self, state: WindowState, frame: Frame, start: QPointF) -> None:
        super().__init__(state, frame, start)
        self._drag(start)

    def _drag(self, position: QPointF) -> None:
        if may_place(self._state):
            self._state.selection.set_probe(self._snapped(self._frame.to_data(position)[None])[0])


class MoveLine(Gesture):
    """A handle takes the user's own line through the place under the mouse, which snaps. It is no undo step."""

    def __init__(self, state: WindowState, start: QPointF, shown: LineOnPlot, handle: str) -> None:
        super().__init__(state, shown.frame, start)
        self._shown, self._handle = shown, handle

    def _input_at(self, position: QPointF) -> Floats:
        return np.asarray(self._snapped(self._frame.to_data(position)[None])[0] @ self._shown.steps)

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
