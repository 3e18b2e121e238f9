"""The step of a solver that the player has on show, for other panels to follow."""

from PySide6.QtCore import QObject, Signal

from svmviz.figures.panels.view_state import StepOnShow


class Stepping(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.step: StepOnShow | None = None  # None too if its method has no α

    def show(self, step: StepOnShow | None) -> None:
        if step is not self.step:
            self.step = step
            self.changed.emit()
