"""Puts the grades in order, for ranking."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from svmviz.ui.widgets.stock import button, label


class GradesDialog(QDialog):
    def __init__(self, parent: QWidget, lowest_first: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Order of the grades")
        self._list = QListWidget()
        self._list.setAccessibleName("Grades")
        self._list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self._list.addItems(list(reversed(lowest_first)))
        self._list.setCurrentRow(0)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        accept = buttons.addButton("Use this order", QDialogButtonBox.ButtonRole.AcceptRole)
        accept.setAccessibleName("Use this order")
        accept.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        moves = QHBoxLayout()
        moves.addWidget(button("Higher", "Move the selected grade up", lambda: self._move(-1)))
        moves.addWidget(button("Lower", "Move the selected grade down", lambda: self._move(1)))
        layout = QVBoxLayout(self)
        layout.addWidget(label("Drag the grades into order, with the highest on top."))
        layout.addWidget(self._list)
        layout.addLayout(moves)
        layout.addWidget(buttons)

    @property
    def grades(self) -> tuple[str, ...]:
        """From the lowest."""
        return tuple(self._list.item(row).text() for row in reversed(range(self._list.count())))

    def _move(self, step: int) -> None:
        row = self._list.currentRow()
        if 0 <= row + step < self._list.count():
            self._list.insertItem(row + step, self._list.takeItem(row))
            self._list.setCurrentRow(row + step)
