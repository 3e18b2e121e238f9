"""Asks whether a step gets other points on each student's sheet, and which."""

import math

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QWidget

from svmviz.course.fresh import FEWEST_POINTS, FURTHEST, MOST_POINTS, SAME, Fresh, Request
from svmviz.ui.widgets.stock import Chooser, describe, label

OWN, NEW = "own", "new"
KINDS = {
    OWN: "This step's own points",
    NEW: "Fresh points for each student",
    SAME: "The fresh points of the step before",
}


class FreshPoints(QWidget):
    """One row. Whatever is typed, `value` is a request that can be saved."""

    changed = Signal()

    def __init__(self, request: Request = None) -> None:
        super().__init__()
        self._kind = Chooser("Variants", "Which points this step has in a handout's variants", lambda _: self._follow())
        self._kind.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self._count = self._box("Number of fresh points", "How many points are drawn", FEWEST_POINTS, MOST_POINTS)
        self._low = self._box("Lowest coordinate", "Both coordinates are whole numbers from this", -FURTHEST, FURTHEST)
        self._high = self._box("Highest coordinate", "Both are whole numbers up to this", -FURTHEST, FURTHEST)
        self._details = self._count, label("points, from"), self._low, label("to"), self._high
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self._kind, *self._details):
            row.addWidget(widget)
        row.addStretch(1)
        self.setFocusProxy(self._kind)
        self.show_value(request)

    def _box(self, name: str, meaning: str, least: int, most: int) -> QSpinBox:
        box = QSpinBox(minimum=least, maximum=most)
        box.setKeyboardTracking(False)
        describe(box, name, meaning)
        box.valueChanged.connect(lambda _: self._follow(box))
        return box

    @property
    def value(self) -> Request:
        if self._kind.key == NEW:
            return Fresh(self._count.value(), self._low.value(), self._high.value())
        return SAME if self._kind.key == SAME else None

    def show_value(self, request: Request) -> None:
        fresh = request if isinstance(request, Fresh) else Fresh()
        self._kind.show_options(KINDS, NEW if isinstance(request, Fresh) else request or OWN)
        self._put(fresh.count, fresh.low, fresh.high)

    def _put(self, *numbers: int) -> None:
        for box, number in zip((self._count, self._low, self._high), numbers, strict=True):
            box.blockSignals(True)
            box.setValue(number)
            box.blockSignals(False)
        for widget in self._details:
            widget.setVisible(self._kind.key == NEW)

    def _follow(self, edited: QSpinBox | None = None) -> None:
        """The other end of the range gives way, so that there is always room for the points."""
        count, low, high = self._count.value(), self._low.value(), self._high.value()
        span = math.isqrt(count - 1)
        if high - low < span:
            low = min(max(high - span, -FURTHEST) if edited is self._high else low, FURTHEST - span)
            high = low + span
        self._put(count, low, high)
        self.changed.emit()
