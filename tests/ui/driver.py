"""Works the real window as a user does, with mouse and key events. Places on the plot are in the data's units."""

import gc
import time
from contextlib import contextmanager, nullcontext, suppress
from unittest import mock

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QStyle, QStyleOptionSlider, QWidget
from shiboken6 import isValid

from svmviz.figures.layouts import SOLUTION
from svmviz.io.presets import preset
from svmviz.scene.dataset import Dataset
from svmviz.scene.scene import Scene
from svmviz.ui.shell.window import Window
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets import dialogs

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
PATIENCE_MS = 30_000


def scene_of(positives=(), negatives=(), **settings):
    values = np.array([*positives, *negatives], dtype=float).reshape(-1, 2)
    labels = np.array([1] * len(positives) + [0] * len(negatives), dtype=int)
    return Scene(Dataset(values, labels, np.zeros_like(labels))).but(**settings)


class Paints(QObject):
    """Can put off a window's painting. Qt keeps account of what is due, and paints it all at the next request."""

    def __init__(self):
        super().__init__()
        self._due = self._putting_off = False

    def eventFilter(self, window, event):
        asked = event.type() == QEvent.Type.UpdateRequest
        self._due |= asked
        return asked

    @contextmanager
    def put_off(self, window):
        if self._putting_off:
            yield
            return
        self._due, self._putting_off = False, True
        window.installEventFilter(self)
        try:
            yield
        finally:
            self._putting_off = False
            if isValid(window):  # the action may have closed it
                window.removeEventFilter(self)
                if self._due:
                    QApplication.postEvent(window, QEvent(QEvent.Type.UpdateRequest))


class Driver:
    """Each action returns once the window is at rest and painted, unless it is inside `hurried()`."""

    def __init__(self, qtbot):
        self._qtbot = qtbot
        self._hurried = False
        self._busy, self._paints = [], Paints()
        self.window = None

    def open(self, scene=None):
        """Open a Scene, a preset by name, or an empty plot."""
        self.close()
        self.window = Window(preset(scene) if isinstance(scene, str) else scene or Scene())
        self.state, self.canvas, self.panels = self.window.state, self.window.canvas, self.window.panels
        with self._qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()
        # It has been painted once, and will be again with whatever comes next.
        with self._paints.put_off(self.window):
            self.hover_over(self.window.status)
        return self

    def close(self):
        if self.window is not None:
            with mock.patch.object(dialogs, "ask", return_value=dialogs.Answer.NoToAll):
                self.window.close()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = self.state = self.canvas = self.panels = None
            self._busy = []
            gc.collect(0)

    def kill(self):
        """What a kill leaves a second after the last edit: the safety copies, with no lock on them."""
        recovery = self.window.recovery
        recovery.keep()
        self.wait_until(self._at_rest)
        with mock.patch.object(recovery, "_write"):
            self.close()

    # Waiting

    def wait_until(self, condition):
        """Sleeps until an event comes, such as a worker's result, where pytest-qt would poll."""
        deadline, alarm = time.monotonic() + PATIENCE_MS / 1000, QTimer(interval=25)  # not all that changes sends one
        alarm.start()
        try:
            while time.monotonic() < deadline:
                with suppress(AssertionError):  # as from a control that is not there yet
                    if condition():
                        return
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
                QApplication.processEvents()
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        finally:
            alarm.stop()
        assert condition(), "it did not come about in time"

    def settle(self):
        """Wait for the fit, the plot and the visible panels."""
        with self._unseen():
            QApplication.processEvents()
            if not self._hurried:
                self.wait_until(self._at_rest)
        QApplication.sendPostedEvents(self.window, QEvent.Type.UpdateRequest)

    def _unseen(self):
        """Painting is dear, so the states on the way to rest are painted only for a user in a hurry."""
        return nullcontext() if self._hurried else self._paints.put_off(self.window)

    def _at_rest(self):
        # A result can change the layout, which asks for another surface.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        started = self.state.fitter.result is not None or self.state.fitter.stopped
        if not started or any(worker.busy for worker in self._busy):  # searching the window for them is slow
            return False
        self._busy = [worker for worker in self.window.findChildren(Worker) if worker.busy]
        return not self._busy

    @contextmanager
    def hurried(self):
        """Inside, actions do not wait for their fits."""
        self._hurried = True
        try:
            yield
        finally:
            self._hurried = False

    # What is on show

    @property
    def scene(self):
        return self.state.document.scene

    @property
    def model(self):
        """The model that the plot draws."""
        return self.canvas.figure.model

    @property
    def shown_panels(self):
        made = self.panels.made
        return [made[name] for name in self.panels if name in made and made[name].isVisible()]

    @property
    def selection(self):
        return self.state.selection.selected.tolist()

    @property
    def result_line(self):
        return self.window.status.line.whole

    @property
    def readout(self):
        return self.window.status.readout.whole

    @property
    def banner(self):
        return self.canvas.figure.sentence

    def control(self, name):
        """The one visible widget with this accessible name."""
        widgets = self.window.findChildren(QWidget)
        found = [widget for widget in widgets if widget.accessibleName() == name and widget.isVisible()]
        assert len(found) == 1, f"{len(found)} visible controls are named {name!r}"
        return found[0]

    def colours_near(self, place, reach=0):
        """The colours painted within `reach` pixels of a place."""
        image, centre = self.canvas.viewport().grab().toImage(), self.pixel(place)
        offsets = range(-reach, reach + 1)
        return {QColor(image.pixel(centre + QPoint(x, y))).name() for x in offsets for y in offsets}

    # The mouse. Events enter through the window, so Qt itself works out focus, grabs and who is under the pointer.

    def pixel(self, place):
        return QPointF(*self.canvas.frame.to_pixels(np.array(place, dtype=float))).toPoint()

    def _send(self, event, widget, position, *buttons):
        position = widget.rect().center() if position is None else position
        with self._unseen():
            event(widget.window().windowHandle(), *buttons, widget.mapTo(widget.window(), position))

    def hover_over(self, widget, position=None):
        self._send(QTest.mouseMove, widget, position)
        self.settle()

    def click_on(self, widget, position=None, button=LEFT, modifier=PLAIN):
        """Click a widget, or the control with this name."""
        widget = self.control(widget) if isinstance(widget, str) else widget
        if position is None and widget.inherits("QCheckBox"):
            position = QPoint(8, widget.height() // 2)
        self._send(QTest.mouseClick, widget, position, button, modifier)
        self.settle()

    @contextmanager
    def holding(self, widget, position, button=LEFT, modifier=PLAIN):
        """Hold a button down. Gives a function that moves the mouse."""
        path = [position]

        def move(position):
            path.append(position)
            self.hover_over(widget, position)

        self._send(QTest.mousePress, widget, position, button, modifier)
        try:
            yield move
        finally:
            self._send(QTest.mouseRelease, widget, path[-1], button, modifier)
        self.settle()

    def hover(self, place):
        self.hover_over(self.canvas.viewport(), self.pixel(place))

    def click(self, place, button=LEFT, modifier=PLAIN):
        self.click_on(self.canvas.viewport(), self.pixel(place), button, modifier)

    @contextmanager
    def dragging(self, start, button=LEFT, modifier=PLAIN):
        """Hold a button down on the plot. Gives a function that moves the mouse to a place."""
        with self.holding(self.canvas.viewport(), self.pixel(start), button, modifier) as move:
            yield lambda place: move(self.pixel(place))

    def drag(self, start, end, button=LEFT, modifier=PLAIN, steps=3):
        first, *rest = map(self.pixel, np.linspace(start, end, steps + 1))
        with self.holding(self.canvas.viewport(), first, button, modifier) as move:
            for position in rest:
                move(position)

    def wheel(self, place, notches):
        viewport, position = self.canvas.viewport(), QPointF(self.pixel(place))
        turn = QPoint(), QPoint(0, 120 * notches)
        state = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(viewport, QWheelEvent(position, viewport.mapToGlobal(position), *turn, *state))
        self.settle()

    def slide(self, name, *offsets):
        """Drag the handle of a parameter's slider through these offsets, in pixels."""
        slider, option = self.control(f"{name} slider"), QStyleOptionSlider()
        slider.initStyleOption(option)
        part = QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, slider
        handle = slider.style().subControlRect(*part).center()
        with self.holding(slider, handle) as move:
            for offset in offsets:
                move(handle + QPoint(offset, 0))

    # Keys, controls and menus

    def press(self, *keys):
        """Press keys such as "Ctrl+Z", wherever the focus is."""
        for key in keys:
            combination = QKeySequence(key)[0]
            with self._unseen():
                QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())
            self.settle()

    def hold_key(self, key, repeats):
        """Several presses and one release, as from a key that is held down."""
        code = QKeySequence(key)[0].key()
        for _ in range(repeats):
            QTest.keyPress(self.window.windowHandle(), code)
        QTest.keyRelease(self.window.windowHandle(), code)
        self.settle()

    def type_into(self, name, text):
        self.click_on(name)
        self.press("Ctrl+A")
        QTest.keyClicks(self.control(name), text)
        self.press("Return")

    def choose(self, name, option):
        """Pick from a drop-down list."""
        chooser = self.control(name)
        if name == "Layout" and option in SOLUTION and chooser.findText(option) < 0:
            self.choose(name, next(each for each in SOLUTION if chooser.findText(each) >= 0))
            return self.click_on(f"{option} tab")
        row = chooser.findText(option)
        assert row >= 0, f"{name} has no option {option!r}"
        self.click_on(chooser)
        for key in (Qt.Key.Key_Home, *[Qt.Key.Key_Down] * row, Qt.Key.Key_Return):
            QTest.keyClick(chooser.view(), key)
        self._back_to_window()

    def command(self, *path):
        """Click through the menus, as in `command("Edit", "Undo")`."""
        menu = self.window.menuBar()
        for text in path:
            (action,) = [action for action in menu.actions() if action.text().replace("&", "") == text]
            assert action.isEnabled(), f"{text} is disabled"
            QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
            if menu := self.window.menus.menus.get(text):
                self.wait_until(menu.isVisible)
        self._back_to_window()

    def _back_to_window(self):
        """With no window manager, nothing else gives the focus back after a pop-up."""
        self.window.activateWindow()
        self.settle()
