"""The By hand panel's ways in: α bars that can be dragged, and boxes that take fractions."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from svmviz.figures.charts.bars import Bars
from svmviz.figures.panels.by_hand import LARGEST, SMALLEST, DualFigure
from svmviz.ui.panels.view import PanelView
from svmviz.ui.settings.parameter_control import Entry, typed_number
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import describe

CATCH = 3  # within this many pixels of where W peaks, a bar goes exactly there


def typed_fraction(text: str) -> float:
    """Such as 2.5 or −10/3. A ValueError says what is wrong."""
    above, slash, below = text.partition("/")
    numerator, denominator = typed_number(above.strip()), typed_number(below.strip()) if slash else 1.0
    if isinstance(numerator, str) or isinstance(denominator, str) or not denominator:
        raise ValueError("is a number such as 2.5 or 10/3")
    if numerator and not SMALLEST <= abs(numerator / denominator) <= LARGEST:
        raise ValueError("is 0, or between 1e-30 and 1e30 in size")
    return numerator / denominator + 0.0


class FractionEntry(Entry):
    refused = Signal(str)

    def __init__(self, name: str, meaning: str, typed: Callable[[float], None]) -> None:
        super().__init__()
        describe(self, name, f"{meaning}. A fraction such as 10/3 will do")
        self._typed = typed
        self.setMinimumWidth(40)
        self.editingFinished.connect(self._read)

    def _read(self) -> None:
        if not self.isModified():
            return
        text = self.text().strip()
        self.show_value(self._value)
        try:
            value = typed_fraction(text)
        except ValueError as error:
            self.refused.emit(f"{self.accessibleName()} {error}, not “{text[:40]}”.")
        else:
            self._typed(value)


@dataclass(frozen=True, eq=False)
class Grip:
    """A drag works from the α and the axis that it began with, so that going back undoes it."""

    figure: DualFigure
    bars: Bars
    index: int
    start: float  # the height of the press, in pixels


class BarsView(PanelView):
    dragged = Signal(object)  # a DualAttempt
    released = Signal()

    def __init__(self, state: WindowState, name: str, keeps_balance: Callable[[], bool]) -> None:
        super().__init__(state, name)
        self._keeps_balance = keeps_balance
        self.grip: Grip | None = None
        self._moved = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if isinstance(self.figure, DualFigure) and event.button() == Qt.MouseButton.LeftButton:
            for index in self.figure.hit(event.position(), self.area, self.figure_style)[0]:
                self.grip = Grip(
                    self.figure, self.figure.bars(self.area, self.figure_style), index, event.position().y()
                )
                self._moved = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grip, y = self.grip, event.position().y()
        if grip is None:
            super().mouseMoveEvent(event)
            shapes = Qt.CursorShape
            self.viewport().setCursor(shapes.SizeVerCursor if self._hit(event)[0] else shapes.ArrowCursor)
        elif self._moved or abs(y - grip.start) > 1:  # a click only selects
            self._moved = True
            start, bars, balance = grip.figure.attempt, grip.bars, self._keeps_balance()
            goal, peak = (bars.box.bottom() - y) / bars.box.height() * bars.high, start.peak(grip.index)
            caught = balance and peak != start.alpha[grip.index] and abs(bars.pixel(peak) - y) <= CATCH
            self._state.messages.read_out("")
            self.dragged.emit(start.moved(grip.index, peak if caught else goal, balance))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.grip and event.button() == Qt.MouseButton.LeftButton:
            self.grip = None
            self.released.emit()
