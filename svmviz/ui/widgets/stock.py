"""Stock widgets, made the one way: each has a tooltip and an accessible name, and users' text stays text."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLayout,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from svmviz.figures.charts.text import elided


def as_tooltip(text: str) -> str:
    """Tooltips guess whether they are HTML, so a user's text is escaped and marked as such."""
    return f"<span>{html.escape(text)}</span>"


def as_caption(text: str) -> str:
    """In a menu or on a button, & would mark a shortcut."""
    return text.replace("&", "&&")


def describe(widget: QWidget, name: str, meaning: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(meaning)


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(style)
    if style == "section":
        widget.setIndent(0)  # its padding would bring one
    return widget


def button(text: str, meaning: str, pressed: Callable[[], Any]) -> QPushButton:
    widget = QPushButton(text)
    describe(widget, text, meaning)
    # A click must not take the arrow keys away from the plot.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: pressed())
    return widget


def check_box(text: str, meaning: str, clicked: Callable[[], Any]) -> QCheckBox:
    widget = QCheckBox(text)
    describe(widget, text, meaning)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked())
    return widget


def _without_brackets(text: str) -> str:
    return re.sub(r" [(\[][^(\[]*[)\]]$", "", text)


class ElidingBox(QComboBox):
    """Text that does not fit loses a unit in brackets, then ends in an ellipsis, and is given whole in the tooltip.

    Closed, it leaves letters to the window's shortcuts and the wheel to the column that it is in."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().strip() and event.text().isprintable():
            event.ignore()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _style_option(self) -> QStyleOptionComboBox:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        return option

    @property
    def shown_text(self) -> str:
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, self._style_option(), QStyle.SubControl.SC_ComboBoxEditField, self
        )
        text, room = self.currentText(), field.width() - 2
        if elided(text, self.fontMetrics(), room) != text:
            short = _without_brackets(text)
            if sum(_without_brackets(self.itemText(row)) == short for row in range(self.count())) == 1:
                text = short
        return elided(text, self.fontMetrics(), room)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = self._style_option()
        option.currentText = self.shown_text
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.shown_text != self.currentText():
            QToolTip.showText(event.globalPos(), f"{as_tooltip(self.currentText())}<br>{self.toolTip()}", self)
            return True
        return super().event(event)


class Chooser(ElidingBox):
    """Calls `chosen` with an option's key when the user picks another, and not when the program shows one."""

    def __init__(self, name: str, meaning: str, chosen: Callable[[Any], Any]) -> None:
        super().__init__()
        describe(self, name, meaning)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(20)
        self._options: dict[Any, str] = {}
        self.key: Any = None
        self._chosen = chosen
        self.activated.connect(self._pick)

    def show_options(self, options: Mapping[Any, str], current: Any) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))
        self.key = current
        self.setCurrentIndex(list(options).index(current))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 600))  # long names in a narrow box
        super().showPopup()

    def _pick(self, position: int) -> None:
        key = list(self._options)[position]
        if key != self.key:
            self.key = key
            self._chosen(key)


def in_reading_order(widget: QWidget) -> Iterator[QWidget]:
    """The controls inside a widget that Tab stops at, as its layouts list them."""
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    elif layout := widget.layout():
        yield from _laid_out(layout)


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            yield from in_reading_order(widget)
        elif inner := item.layout():
            yield from _laid_out(inner)


def column(widget: QWidget, *children: QWidget) -> QVBoxLayout:
    layout = QVBoxLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(5)
    for child in children:
        layout.addWidget(child)
    return layout
