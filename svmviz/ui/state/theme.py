"""The colours and sizes that the window has now."""

from PySide6.QtCore import QObject, Signal

from svmviz.figures.charts.style import Style


class Theme(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.figure_style = Style()

    def set_style(self, style: Style) -> None:
        self.figure_style = style
        self.changed.emit()
