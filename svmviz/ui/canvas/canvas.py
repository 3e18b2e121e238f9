"""The plot's widget: it shows the window's state, and turns events into gestures."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)

from svmviz.analysis.surface import Grid
from svmviz.learning.arrays import Floats
from svmviz.ui.canvas import gestures
from svmviz.ui.canvas.keyboard import Keyboard
from svmviz.ui.canvas.line_gesture import MoveLine
from svmviz.ui.canvas.plot import FINENESS_IN_GESTURE, PlotFigure, grid_over
from svmviz.ui.canvas.readout import readout
from svmviz.ui.canvas.tracing import Tracer
from svmviz.ui.charts.axes import draw_border
from svmviz.ui.charts.figure import FigureView
from svmviz.ui.charts.frame import Frame
from svmviz.ui.charts.layer import MarkerLayer
from svmviz.ui.charts.look import faded
from svmviz.ui.charts.markers import Marker
from svmviz.ui.state.window_state import WindowState

# An edit waits this long for its fit, so that the point and the boundary move in one paint.
PATIENCE_MS = 16
# After this long without its fit, the old boundary is dimmed.
BEHIND_MS = 250
STOPPED = "The fit was stopped. Change anything, or choose Fit again below."


class Canvas(FigureView):
    figure: PlotFigure

    def __init__(self, state: WindowState) -> None:
        super().__init__("Plot of the points and the boundary")
        self._state = state
        self._gesture: gestures.Gesture | None = None
        self._button = Qt.MouseButton.NoButton
        self._keyboard = Keyboard(state)
        self._pointer: QPointF | None = None
        self._unit = state.document.scene.unit
        self._behind = False
        self._painted = False
        self._layer = MarkerLayer()
        self._tracer = Tracer(self)
        self._tracer.traced.connect(self._refresh)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS, timerType=Qt.TimerType.PreciseTimer)
        self._patience.timeout.connect(self._refresh)
        self._lateness = QTimer(self, singleShot=True, interval=BEHIND_MS)
        self._lateness.timeout.connect(self._fall_behind)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(320, 260)
        state.document.changed.connect(self._await_fit)
        state.document.plane_changed.connect(self._tracer.forget)
        state.fitter.resumed.connect(self._await_fit)
        state.fitter.changed.connect(self._take_result)
        for signal in (
            state.document.gesture_ended,
            state.viewport.changed,
            state.selection.changed,
            state.overlays.changed,
            state.tools.changed,
            state.theme.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def _places(self) -> Floats:
        """The figure may be a moment behind the scene, and a press must pick among the points that there are."""
        return replace(self.figure, scene=self._state.document.scene).places

    @property
    def frame(self) -> Frame:
        return self.figure.layout(self.area, self.look)[1]

    def _handle_at(self, position: QPointF | None) -> str | None:
        own = self.figure.own_line(self.frame, self.look)
        return own.handle_at(position, self._places, self.look) if own and position is not None else None

    def _await_fit(self) -> None:
        for timer in (self._patience, self._lateness):
            if not timer.isActive():
                timer.start()

    def _fall_behind(self) -> None:
        self._behind = not self._state.fitter.up_to_date
        self._refresh()
        self._report_pointer()

    def _take_result(self) -> None:
        self._behind = self._behind and not self._state.fitter.up_to_date
        self._lateness.stop()
        if not self._state.fitter.up_to_date:
            self._lateness.start()
        self._refresh()
        self._report_pointer()

    def _refresh(self) -> None:
        state, scene = self._state, self._state.document.scene
        self._patience.stop()
        if not state.document.in_gesture:
            self._unit = scene.unit
        result = state.fitter.result
        if result and result.scene.framing != scene.framing:
            result = None  # its places mean something else
        one_selected = len(state.selection.selected) == 1
        figure = PlotFigure(
            scene,
            state.viewport.view,
            self._unit,
            result,
            tuple((overlay, self._tracer.lines.get(key, [])) for key, overlay in state.overlays.shown.items()),
            state.selection.pointed,
            state.tools.toggles,
            self._behind,
            STOPPED if state.fitter.stopped else "",
            state.selection.probe,
            int(state.selection.selected[0])
            if one_selected and result and state.document.shares_points(result.scene)
            else None,
            state.viewport.stretched,
        )
        frame = figure.layout(self.area, state.theme.look)[1]
        if state.document.gesture_has_step and self._painted and frame is self.frame and state.tools.tool == "point":
            # The axes and the legend are as they were.
            self.figure = figure
            self.viewport().update(frame.rect.toAlignedRect())
        else:
            self.show_figure(figure, state.theme.look)
        self._choose_cursor()
        if self._painted:
            self._request_surfaces(
                grid_over(self.frame, FINENESS_IN_GESTURE if state.document.gesture_has_step else 1.0)
            )

    def _request_surfaces(self, grid: Grid) -> None:
        self._state.fitter.set_grid(grid)
        self._tracer.request(self._state.overlays.shown, self.figure.scene, grid)

    def _choose_cursor(self) -> None:
        state, shapes = self._state, Qt.CursorShape
        grabbing = state.tools.tool == "pan" or (state.tools.tool == "point" and state.selection.hovered)
        shape = shapes.OpenHandCursor if grabbing else shapes.CrossCursor
        inert = state.document.scene.in_margin_view or (state.tools.locked and state.tools.tool != "probe")
        if inert and state.tools.tool != "pan":
            shape = shapes.ArrowCursor
        if self._handle_at(self._pointer):
            shape = shapes.SizeAllCursor
        if self.viewport().cursor().shape() != shape:
            self.viewport().setCursor(shape)

    def paint_figure(self, painter: QPainter, exposed: QRectF) -> None:
        if QRectF(self.frame.rect.toAlignedRect()).contains(exposed):
            self.figure.paint_inside(painter, self.frame, self.look, self._layer)
            draw_border(painter, self.frame, self.look)
        else:
            self.figure.paint(painter, self.area, self.look, self._layer)
        if not self._painted:
            # The first fit loads the solver, which must not hold up the first paint.
            self._painted = True
            QTimer.singleShot(0, self, self._refresh)
        look = self.look
        if own := self.figure.own_line(self.frame, look):
            own.draw_handles(painter, look)
        if self._gesture and self._gesture.band:
            painter.setPen(look.pen(look.highlight))
            painter.setBrush(QColor(faded(look.highlight, 0.08)))
            painter.drawRect(self._gesture.band)
        if self._state.tools.tool == "spray" and self._pointer:
            brush = Marker("circle", gestures.SPRAY_RADIUS, None, look.ink, 1.5)
            brush.draw(painter, np.array([[self._pointer.x(), self._pointer.y()]]))
        if self._keyboard.cursor is not None and not len(self._state.selection.selected):
            cursor = Marker("cross", 8 * look.scale, None, look.highlight, 2 * look.scale)
            cursor.draw(painter, self.frame.to_pixels(self._keyboard.cursor[None]))

    def _report(self, place: Floats | None) -> None:
        state = self._state
        result = self.figure.result if state.fitter.up_to_date or (self._gesture and not self._behind) else None
        hovered = state.selection.hovered if result and state.document.shares_points(result.scene) else ()
        text = "" if place is None else readout(result, self.frame, place, *hovered[:1])
        self._state.messages.read_out(text)

    def _report_pointer(self) -> None:
        if self._pointer is not None:
            self._report(self.frame.to_data(self._pointer))
        elif self._keyboard.cursor is not None and not len(self._state.selection.selected):
            self._report(self._keyboard.cursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        state, frame, position = self._state, self.frame, event.position()
        buttons = Qt.MouseButton
        if self._gesture or not frame.rect.contains(position):
            return
        if event.button() not in (buttons.LeftButton, buttons.RightButton, buttons.MiddleButton):
            return
        self._button, self._keyboard.cursor = event.button(), None
        other = event.button() != buttons.LeftButton
        extend = bool(event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier))
        extend = extend or state.tools.picking
        state.document.begin_gesture()
        if not other and (own := self.figure.own_line(frame, self.look)) and (handle := self._handle_at(position)):
            self._gesture = MoveLine(state, position, own, handle)
        elif state.tools.tool == "pan" or event.button() == buttons.MiddleButton:
            self._gesture = gestures.Pan(state, frame, position)
        elif state.tools.tool == "probe":
            self._gesture = gestures.Probe(state, frame, position)
        elif state.tools.tool == "spray":
            self._gesture = gestures.Spray(state, frame, position, other)
        elif event.button() == buttons.RightButton:
            self._gesture = gestures.Place(state, frame, position, other)
        elif (index := gestures.point_at(state, self._places, frame, position)) is not None:
            self._gesture = gestures.Move(state, frame, position, index, extend)
        else:
            self._gesture = gestures.PlaceOrBand(state, frame, position, self._places, extend)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        state, position = self._state, event.position()
        if not state.document.in_gesture:
            self._gesture = None  # a command, such as Undo, ended it
        if self._gesture:
            self._pointer = position
            self._gesture.move(position)
        else:
            frame = self.frame
            self._pointer = position if frame.rect.contains(position) else None
            index = gestures.point_at(state, self._places, frame, position) if self._pointer else None
            state.selection.hover(() if index is None else (index,))
            self._report(frame.to_data(position) if self._pointer else None)
            self._choose_cursor()
        if state.tools.tool == "spray" or (self._gesture and self._gesture.band):
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() == self._button:
            gesture, self._gesture = self._gesture, None
            if self._state.document.in_gesture:
                gesture.release()
            self._state.document.end_gesture()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self._state.selection.hover(())
        self._report(None)
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._gesture:
            place = self.frame.to_data(event.position()).tolist()
            self._state.viewport.zoom(1.0015 ** event.angleDelta().y(), tuple(place))

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent) or event.gestureType() != Qt.NativeGestureType.ZoomNativeGesture:
            return super().viewportEvent(event)
        if not self._gesture:
            # A pinch's own position is relative to the window.
            place = self.frame.to_data(self.viewport().mapFromGlobal(event.globalPosition())).tolist()
            self._state.viewport.zoom(math.exp(event.value()), tuple(place))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._gesture or not self._keyboard.press(event, self.frame):
            super().keyPressEvent(event)
        elif not len(self._state.selection.selected):
            self._report(self._keyboard.cursor)
            self.viewport().update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._keyboard.release()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._keyboard.release()
        self._keyboard.cursor = None
        if self._gesture:
            self._gesture = None
            self._state.document.end_gesture()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self._refresh()
