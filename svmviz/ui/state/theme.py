"""The colours and sizes that the window has now."""

from PySide6.QtCore import QObject, Signal

from svmviz.ui.charts.look import Look


class Theme(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.look = Look()

    def set_look(self, look: Look) -> None:
        self.look = look
        self.changed.emit()
