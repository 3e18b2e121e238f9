"""The plot's widget: it shows the window's state, and turns events into gestures."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer, Signal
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

from svmviz.figures.charts.axes import draw_border
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.layer import MarkerLayer
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import faded
from svmviz.figures.plot.multiples import Multiples, mark_as_chosen, other_plot, side_by_side
from svmviz.figures.plot.plot import FINENESS_IN_GESTURE, PlotFigure, grid_over
from svmviz.figures.plot.readout import readout
from svmviz.learning.arrays import Floats
from svmviz.ui.canvas import gestures
from svmviz.ui.canvas.tracing import OverlayTracer
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.fitter import Fitter
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.figure_view import FigureView

BEHIND_MS = 250
# An edit waits this long for its fit, so that the point and the boundary move in one paint.
FIT_WAIT_MS = 16
STOPPED = "The fit was stopped. Change anything, or choose Fit again below."
STOPPED_BESIDE = "The fit was stopped. Choose this plot to fit it again."


class StaleTimer(QObject):
    """During a drag every fit is a moment old, so the wait starts again with each that arrives."""

    fell_behind = Signal()

    def __init__(self, document: SceneDocument, fitter: Fitter, parent: QObject) -> None:
        super().__init__(parent)
        self.behind = False
        self._fitter = fitter
        self._timer = QTimer(self, singleShot=True, interval=BEHIND_MS)
        self._timer.timeout.connect(self._run_out)
        document.changed.connect(self._await_fit)
        fitter.resumed.connect(self._await_fit)
        fitter.changed.connect(self._take_result)

    def _await_fit(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _take_result(self) -> None:
        self.behind = self.behind and not self._fitter.up_to_date
        self._timer.stop()
        if not self._fitter.up_to_date:
            self._timer.start()

    def _run_out(self) -> None:
        self.behind = not self._fitter.up_to_date
        if self.behind:
            self.fell_behind.emit()


class Canvas(FigureView):
    figure: PlotFigure  # of two models side by side, the chosen one

    def __init__(self, state: WindowState) -> None:
        super().__init__("Plot of the points and the boundary")
        self._state = state
        self._gesture: gestures.Gesture | None = None
        self._button = Qt.MouseButton.NoButton
        self._keyboard = gestures.Keyboard(state)
        self._pointer: QPointF | None = None
        self._unit = state.document.scene.left.projection.unit
        self.pair: Multiples | None = None
        self._crowding: dict[int, float] = {}  # of each plot, when the gesture began
        self._painted = False
        self._layers = MarkerLayer(), MarkerLayer()
        self._tracer = OverlayTracer(self)
        self._tracer.traced.connect(self._refresh)
        self._fit_wait = QTimer(self, singleShot=True, interval=FIT_WAIT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._fit_wait.timeout.connect(self._refresh)
        fitters = state.fitter, state.other_fitter
        self._stale_timer = {fitter: StaleTimer(state.document, fitter, self) for fitter in fitters}
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(300, 180)
        state.document.changed.connect(self._await_fit)
        state.document.plane_changed.connect(self._tracer.forget)
        for fitter, stale_timer in self._stale_timer.items():
            fitter.resumed.connect(self._await_fit)
            fitter.changed.connect(self._take_result)
            stale_timer.fell_behind.connect(self._take_result)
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
    def plots(self) -> tuple[PlotFigure, ...]:
        """From left to right."""
        return self.pair.plots if self.pair else (self.figure,)

    @property
    def frames(self) -> tuple[Frame, ...]:
        return self.pair.layout(self.area, self.figure_style)[1] if self.pair else (self.frame,)

    @property
    def frame(self) -> Frame:
        """Of the chosen plot, which is the one that every gesture is on."""
        return self.frames[self.figure.scene.side] if self.pair else self.figure.layout(self.area, self.figure_style)[1]

    def _side_at(self, position: QPointF) -> int:
        return int(self.pair is not None and position.x() >= self.frames[1].rect.left())

    @property
    def _places(self) -> Floats:
        return self._places_on(self.figure.scene.side)

    def _places_on(self, side: int) -> Floats:
        """The figure may be a moment behind the scene, and a press must pick among the points that there are."""
        scene = self._state.document.scene
        return replace(self.plots[side], scene=scene if side == scene.side else scene.other).places

    def _handle_at(self, position: QPointF | None) -> str | None:
        own = self.figure.own_line(self.frame, self.figure_style)
        return own.handle_at(position, self._places, self.figure_style) if own and position is not None else None

    def _await_fit(self) -> None:
        if not self._fit_wait.isActive():
            self._fit_wait.start()

    def _take_result(self) -> None:
        self._refresh()
        self._report_pointer()

    def _refresh(self) -> None:
        state, scene = self._state, self._state.document.scene
        self._fit_wait.stop()
        if not state.document.in_gesture:
            self._unit = scene.left.projection.unit
        result = state.fitter.result
        if result and result.scene.projection.framing != scene.projection.framing:
            result = None  # its places mean something else
        selected, style = state.selection.selected, state.theme.figure_style
        figure = PlotFigure(
            scene,
            state.viewport.view,
            self._unit,
            result,
            tuple((overlay, self._tracer.lines.get(key, [])) for key, overlay in state.overlays.shown.items()),
            state.selection.pointed,
            state.tools.toggles,
            self._stale_timer[state.fitter].behind,
            STOPPED if state.fitter.stopped else "",
            state.selection.probe,
            int(selected[0]) if len(selected) == 1 and result and state.document.shares_points(result.scene) else None,
            state.viewport.stretched,
            state.tools.labelled,
            keeps_room=True,
            held_crowding=self._held_crowding(scene.side),
        )
        self.pair = side_by_side(figure, self._other_plot(figure), self.area, style) if scene.compared else None
        dragging = state.document.gesture_has_step and self._painted and state.tools.tool == "point"
        if dragging and not self.pair and self._same_outside(figure):
            self.figure = figure
            self.viewport().update(self.frame.rect.toAlignedRect())
        else:
            self.show_figure(figure, style)
        self._choose_cursor()
        if self._painted:
            grid = grid_over(self.frame, FINENESS_IN_GESTURE if state.document.gesture_has_step else 1.0)
            for fitter in state.fitters:
                fitter.set_grid(grid)
            self._tracer.request(state.overlays.shown, self.figure.scene, grid)

    def _same_outside(self, figure: PlotFigure) -> bool:
        """True if the axes and the legend are as they were."""
        frame, style = self.frame, self._state.theme.figure_style
        inside = self.figure.stays_inside(frame, style) and figure.stays_inside(frame, style)
        return inside and figure.layout(self.area, style)[1] is frame

    def _held_crowding(self, side: int) -> float | None:
        return self._crowding.get(side) if self._gesture else None

    def _other_plot(self, figure: PlotFigure) -> PlotFigure:
        fitter = self._state.other_fitter
        plot = replace(other_plot(figure, fitter.result), held_crowding=self._held_crowding(1 - figure.scene.side))
        return replace(plot, behind=self._stale_timer[fitter].behind, notice=STOPPED_BESIDE if fitter.stopped else "")

    def _choose_cursor(self) -> None:
        state, shapes = self._state, Qt.CursorShape
        grabbing = state.tools.tool == "pan" or (state.tools.tool == "point" and state.selection.hovered)
        shape = shapes.OpenHandCursor if grabbing else shapes.CrossCursor
        inert = state.document.scene.projection.in_margin_view or (state.tools.locked and state.tools.tool != "probe")
        if inert and state.tools.tool != "pan":
            shape = shapes.ArrowCursor
        if self._handle_at(self._pointer):
            shape = shapes.SizeAllCursor
        if self.viewport().cursor().shape() != shape:
            self.viewport().setCursor(shape)

    def paint_figure(self, painter: QPainter, exposed: QRectF) -> None:
        if self.pair:
            mark_as_chosen(painter, self.pair.heading_area(self.frame, self.figure_style), self.figure_style)
            self.pair.paint(painter, self.area, self.figure_style, self._layers)
        elif QRectF(self.frame.rect.toAlignedRect()).contains(exposed):
            self.figure.paint_inside(painter, self.frame, self.figure_style, self._layers[0])
            draw_border(painter, self.frame, self.figure_style)
        else:
            self.figure.paint(painter, self.area, self.figure_style, self._layers[0])
        if not self._painted:
            # The first fit loads the solver, which must not hold up the first paint.
            self._painted = True
            QTimer.singleShot(0, self, self._refresh)
        style = self.figure_style
        if own := self.figure.own_line(self.frame, style):
            own.draw_handles(painter, style)
        if self._gesture and self._gesture.band:
            painter.setPen(style.pen(style.highlight))
            painter.setBrush(QColor(faded(style.highlight, 0.08)))
            painter.drawRect(self._gesture.band)
        if self._state.tools.tool == "spray" and self._pointer:
            brush = Marker("circle", gestures.SPRAY_RADIUS, None, style.ink, 1.5)
            brush.draw(painter, np.array([[self._pointer.x(), self._pointer.y()]]))
        if self._keyboard.cursor is not None and not len(self._state.selection.selected):
            cursor = Marker("plus", 10 * style.scale, None, style.highlight, 2 * style.scale)
            cursor.draw(painter, self.frame.to_pixels(self._keyboard.cursor[None]))

    def _report(self, place: Floats | None, side: int) -> None:
        state, plot = self._state, self.plots[side]
        current = any(fitter.up_to_date and fitter.result is plot.result for fitter in state.fitters)
        result = plot.result if current or (self._gesture and not plot.behind) else None
        hovered = state.selection.hovered if result and state.document.shares_points(result.scene) else ()
        text = "" if place is None else readout(result, self.frames[side], place, *hovered[:1])
        self._state.messages.read_out(text)

    def _report_pointer(self) -> None:
        if self._pointer is not None:
            side = self.figure.scene.side if self._gesture else self._side_at(self._pointer)
            self._report(self.frames[side].to_data(self._pointer), side)
        elif self._keyboard.cursor is not None and not len(self._state.selection.selected):
            self._report(self._keyboard.cursor, self.figure.scene.side)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        state, position, buttons = self._state, event.position(), Qt.MouseButton
        if self._gesture or event.button() not in (buttons.LeftButton, buttons.RightButton, buttons.MiddleButton):
            return
        state.document.choose(self._side_at(position))
        if not (frame := self.frame).rect.contains(position):
            return
        self._button, self._keyboard.cursor = event.button(), None
        other = event.button() != buttons.LeftButton
        extend = bool(event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier))
        extend = extend or state.tools.picking
        plots = zip(self.plots, self.frames, strict=True)
        self._crowding = {plot.scene.side: plot.crowding(its_frame, self.figure_style) for plot, its_frame in plots}
        state.document.begin_gesture()
        own = None if other else self.figure.own_line(frame, self.figure_style)
        if own and (handle := self._handle_at(position)):
            self._gesture = gestures.MoveLine(state, position, own, handle)
        elif state.tools.tool == "pan" or event.button() == buttons.MiddleButton:
            self._gesture = gestures.Pan(state, frame, position)
        elif state.tools.tool == "probe":
            self._gesture = gestures.Probe(state, frame, position)
        elif state.tools.tool == "spray":
            self._gesture = gestures.Spray(state, frame, position, other)
        elif event.button() == buttons.RightButton:
            self._gesture = gestures.Place(state, frame, position, other)
        elif (index := gestures.point_at(state, self._places, frame, position)) is not None:
            kind = gestures.Pick if state.tools.picking else gestures.DragPoints
            self._gesture = kind(state, frame, position, index, extend)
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
            side = self._side_at(position)
            frame = self.frames[side]
            self._pointer = position if frame.rect.contains(position) else None
            index = gestures.point_at(state, self._places_on(side), frame, position) if self._pointer else None
            state.selection.hover(() if index is None else (index,))
            self._report(frame.to_data(position) if self._pointer else None, side)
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
        self._state.messages.read_out("")
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._gesture:
            self._zoom(1.0015 ** event.angleDelta().y(), event.position())

    def _zoom(self, factor: float, position: QPointF) -> None:
        frame = self.frames[self._side_at(position)]
        about = tuple(frame.to_data(position).tolist()) if frame.view == self.frame.view else None
        self._state.viewport.zoom(factor, about)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent) or event.gestureType() != Qt.NativeGestureType.ZoomNativeGesture:
            return super().viewportEvent(event)
        if not self._gesture:
            # A pinch's own position is relative to the window.
            self._zoom(math.exp(event.value()), self.viewport().mapFromGlobal(event.globalPosition()))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._gesture or not self._keyboard.press(event, self.frame):
            super().keyPressEvent(event)
        elif not len(self._state.selection.selected):
            self._report(self._keyboard.cursor, self.figure.scene.side)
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
