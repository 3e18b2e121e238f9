"""One compact control for the columns to train on. It opens a list to tick them in."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout

from svmviz.ui.widgets.stock import ElidingBox, button, describe, label

MOST_ROWS, WIDEST = 16, 420
INPUTS = "Train on", "The columns that the machine learns from"


def column_title(name: str, holds_text: bool) -> str:
    return f"{name} (text)" if holds_text else name


class _TickList(QListWidget):
    """Only reports which row was asked for, so that the ticks always show what is in force."""

    flipped = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Columns to train on")
        self.setUniformItemSizes(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: self.flipped.emit(index.row()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (row := self.indexAt(event.position().toPoint()).row()) >= 0:  # Qt reports no second click
            self.flipped.emit(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.window().close()
        elif event.key() == Qt.Key.Key_Space and self.currentRow() >= 0:
            self.flipped.emit(self.currentRow())
        else:
            super().keyPressEvent(event)


class ColumnTicks(ElidingBox):
    """Calls `chosen` with the keys that the user wants ticked, in order, or with None for whatever is plotted."""

    def __init__(
        self,
        chosen: Callable[[tuple[int, ...] | None], Any],
        names_itself: bool = False,
        about: tuple[str, str] = INPUTS,
    ) -> None:
        super().__init__()
        describe(self, *about)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.addItem("")
        self._chosen, self._names_itself = chosen, names_itself
        self._titles: dict[int, str] = {}
        self._ticked: set[int] = set()
        self._usable: set[int] = set()
        self._follows_plot = False

        self._list = _TickList()
        self._list.flipped.connect(self._flip)
        self._refusal = label("One column must stay ticked.", "muted", wrap=True)
        self.plotted = button("Plotted", "Train on whichever columns are plotted", self._follow_plot)
        shortcuts = QHBoxLayout()
        if about == INPUTS:
            shortcuts.addWidget(button("All", "Tick every usable column", lambda: self._offer(self._usable)))
            shortcuts.addWidget(self.plotted)
        else:
            self._list.setAccessibleName(f"Columns for {about[0]}")
        self._popup = QFrame(self, Qt.WindowType.Popup)
        self._popup.setFrameShape(QFrame.Shape.StyledPanel)
        self._popup.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # or a click on the box would reopen it
        layout = QVBoxLayout(self._popup)
        layout.setContentsMargins(6, 6, 6, 6)
        layout.addLayout(shortcuts)
        layout.addWidget(self._list)
        layout.addWidget(self._refusal)

    def show_columns(
        self, titles: Mapping[int, str], ticked: Collection[int], follows_plot: bool, passed_over: Collection[int] = ()
    ) -> None:
        self._usable = titles.keys() - set(passed_over)
        wanted = set(ticked) & titles.keys()
        if (titles, wanted, follows_plot) == (self._titles, self._ticked, self._follows_plot):
            return
        if titles != self._titles:
            self._list.clear()
            for key, title in titles.items():
                item = QListWidgetItem(title, self._list)
                item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
                if key in passed_over:
                    font = item.font()
                    font.setItalic(True)
                    item.setFont(font)
        self._titles, self._ticked, self._follows_plot = dict(titles), wanted, follows_plot
        for row, key in enumerate(titles):
            self._list.item(row).setCheckState(Qt.CheckState.Checked if key in wanted else Qt.CheckState.Unchecked)
        count = "plotted" if follows_plot else f"{len(wanted):,} of {len(self._usable | wanted):,}"
        noun = "column" if len(titles) == 1 else "columns"
        self.setItemText(0, f"Train on: {count}" if self._names_itself else f"{count.capitalize()} {noun}")

    def showPopup(self) -> None:
        rows, popup, screen = self._list, self._popup, self.screen().availableGeometry()
        self._refusal.hide()
        rows.setFixedHeight(rows.sizeHintForRow(0) * min(rows.count(), MOST_ROWS) + 2 * rows.frameWidth())
        longest = max(map(rows.fontMetrics().horizontalAdvance, self._titles.values()), default=0)
        popup.setFixedWidth(max(self.width(), popup.minimumSizeHint().width(), min(longest + 70, WIDEST)))
        popup.adjustSize()
        corner = self.mapToGlobal(QPoint(0, self.height()))
        if corner.y() + popup.height() > screen.bottom():
            corner.setY(max(corner.y() - self.height() - popup.height(), screen.top()))
        popup.move(max(min(corner.x(), screen.right() - popup.width()), screen.left()), corner.y())
        popup.show()
        rows.setFocus()

    def _flip(self, row: int) -> None:
        self._offer(self._ticked ^ {list(self._titles)[row]})

    def _offer(self, ticked: set[int]) -> None:
        self._refusal.setVisible(not ticked)
        self._popup.adjustSize()
        if ticked and (ticked != self._ticked or self._follows_plot):
            self._chosen(tuple(sorted(ticked)))

    def _follow_plot(self) -> None:
        if not self._follows_plot:
            self._chosen(None)
