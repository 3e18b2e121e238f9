"""The control for one Parameter, and the form of them that derives from a kernel's or a machine's fields."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QSlider, QWidget

from svmviz.learning.parameters import Configurable, Parameter, parameters_of
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import check_box, column, describe, label

STEPS = 360
ENTRY_MARGINS = 8


class Slider(QSlider):
    """All that one press of a button or a key does, however long it is held, is one gesture."""

    def __init__(self, state: WindowState) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._state = state

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the column

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._state.document.begin_gesture()
        super().mousePressEvent(event)
        event.accept()  # or the release would go elsewhere

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._state.document.end_gesture()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._state.document.in_gesture:
            self._state.document.begin_gesture()
        super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and not self.isSliderDown():
            self._state.document.end_gesture()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._state.document.end_gesture()


class Entry(QLineEdit):
    """Leaves Undo and Redo to the window, unless there is typing to take back."""

    _value: float | str = ""

    def show_value(self, value: float | str) -> None:
        """A number that does not fit gives up decimals, and never its sign, its first digits or its exponent."""
        self._value = value
        texts = [value] if isinstance(value, str) else [f"{value:.{digits}g}" for digits in range(6, 0, -1)]
        room = self.width() - ENTRY_MARGINS
        fitting = (text for text in texts if self.fontMetrics().horizontalAdvance(text) <= room)
        self.setText(next(fitting, min(texts, key=len)))
        if not self.hasFocus():
            self.setCursorPosition(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self.isModified():
            self.show_value(self._value)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                return False
        return super().event(event)


class ParameterControl(QWidget):
    def __init__(self, state: WindowState, parameter: Parameter, changed: Callable[[float], None]) -> None:
        super().__init__()
        self._parameter, self._changed = parameter, changed
        self._value = math.nan
        self._finite = 1.0  # where the value returns to when the switch goes off
        self._span = low, high = parameter.slider
        self._steps = int(high - low) if parameter.whole and not parameter.log else STEPS

        self.slider = Slider(state)
        self.slider.setMaximum(self._steps)
        self.slider.setPageStep(max(self._steps // 18, 1))
        describe(self.slider, f"{parameter.label} slider", parameter.meaning)
        self.slider.valueChanged.connect(lambda position: self._offer(self._value_at(position)))
        self.entry = Entry(alignment=Qt.AlignmentFlag.AlignRight)
        describe(self.entry, parameter.label, parameter.meaning)
        self.entry.editingFinished.connect(self._typed)
        self.complaint = label(style="complaint", wrap=True)
        self.complaint.hide()
        name = label(parameter.label)
        name.setToolTip(parameter.meaning)

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.addWidget(name, 0, 0)
        grid.addWidget(self.entry, 0, 1)
        grid.addWidget(self.slider, 1, 0, 1, 2)
        grid.addWidget(self.complaint, 3, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        self.switch = None
        if parameter.infinite:
            meaning = f"{parameter.label} = ∞: no point may lie inside the margin"
            self.switch = check_box(parameter.infinite.capitalize(), meaning, self._switched)
            grid.addWidget(self.switch, 2, 0, 1, 2)
            state.last_used.started_again.connect(self._forget_finite)

    def _forget_finite(self) -> None:
        self._finite = self._value if math.isfinite(self._value) else 1.0

    def show_value(self, value: float) -> None:
        if value == self._value:
            return
        self._value, finite = value, math.isfinite(value)
        if finite:
            self._finite = value
        self.complaint.hide()
        self.entry.show_value(value if finite else "∞")
        self.slider.setEnabled(finite)
        if self.switch:
            self.switch.setChecked(not finite)
        if self._value_at(self.slider.value()) != value:
            self._span = self._span_for(value)
            low, high, here = map(self._along, (*self._span, value))
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(min(max((here - low) / (high - low), 0), 1) * self._steps))

    def _span_for(self, value: float) -> tuple[float, float]:
        """A linear slider grows to hold a value in the data's units, such as the ε of a target in hundreds."""
        parameter = self._parameter
        low, high = parameter.slider
        if parameter.log or parameter.whole or not high < value < math.inf:
            return low, high
        return low, min(10.0 ** math.ceil(math.log10(2 * value)), parameter.limits[1])

    def _along(self, value: float) -> float:
        return math.log(value) if self._parameter.log else value

    def _value_at(self, position: int) -> float:
        low, high = map(self._along, self._span)
        along = low + (high - low) * position / self._steps
        value = float(f"{math.exp(along):.3g}") if self._parameter.log else round(along, 2)
        return round(value) if self._parameter.whole else value

    def _offer(self, value: float) -> None:
        if value != self._value:
            self._changed(value)

    def _switched(self) -> None:
        self._offer(math.inf if math.isfinite(self._value) else self._finite)

    def _typed(self) -> None:
        if not self.entry.isModified():
            return
        self.entry.setModified(False)
        typed = self.entry.text().strip()
        try:
            value = self._parameter.checked(self._parameter.label, typed_number(typed))
        except ValueError as error:
            shown, self._value = self._value, math.nan
            self.show_value(shown)
            self.complaint.setText(f"{error}.")
            self.complaint.show()
        else:
            self.complaint.hide()
            self._offer(value)


def typed_number(text: str) -> float | str:
    """The number that `text` spells, or the text itself. 1,000 is left as text: it could be 1 or 1000."""
    plain = text.replace("∞", "inf").replace("−", "-")
    whole, comma, fraction = plain.partition(",")
    if comma and (len(fraction) != 3 or whole.strip("+-") in ("", "0")):
        plain = f"{whole}.{fraction}"
    try:
        return float(plain)
    except ValueError:
        return text


class SettingsForm(QWidget):
    def __init__(self, state: WindowState, attribute: str, quiet: bool = False) -> None:
        """It holds either the quiet settings or the others."""
        super().__init__()
        self._state, self._attribute, self._quiet = state, attribute, quiet
        self._layout = column(self)
        self._controls: dict[tuple[type, str], ParameterControl | QCheckBox] = {}

    def show_settings(self, settings: Configurable, asked: bool = False) -> None:
        """A quiet setting is shown on request, or when it is in use."""
        kind, wanted = type(settings), set()
        for name, parameter in settings.parameters().items():
            if parameter.quiet != self._quiet:
                continue
            if (kind, name) not in self._controls:
                self._controls[kind, name] = (
                    check_box(parameter.label, parameter.meaning, partial(self._flip, name))
                    if parameter.switch
                    else ParameterControl(self._state, parameter, partial(self._set, name))
                )
                self._layout.addWidget(self._controls[kind, name])
            control, value = self._controls[kind, name], getattr(settings, name)
            if isinstance(control, QCheckBox):
                control.setChecked(value)
            else:
                control.show_value(value)
            if asked or not parameter.quiet or value != getattr(kind, name):
                wanted.add(control)
        for control in self._controls.values():
            control.setVisible(control in wanted)
        self.setVisible(bool(wanted))

    def _flip(self, name: str) -> None:
        self._set(name, not getattr(getattr(self._state.document.scene, self._attribute), name, False))

    def _set(self, name: str, value: float) -> None:
        settings = getattr(self._state.document.scene, self._attribute)
        if name in parameters_of(type(settings)):
            self._state.document.change(**{self._attribute: replace(settings, **{name: value})})
