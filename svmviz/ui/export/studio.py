"""A window's state and panels of our own, which are never on the screen."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from svmviz.figures.panels.rivals import RIVALS, RivalsPanel
from svmviz.learning.arrays import Ints
from svmviz.scene.scene import Scene
from svmviz.ui.export.task_runner import Task, Until
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker


class Studio(QWidget):
    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        # A panel works only while it takes itself for visible.
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setUpdatesEnabled(False)
        self.state = WindowState(Scene(), self)
        self.workspace = Workspace(self.state, [])
        self.workspace.setParent(self)
        self.show()

    def at_rest(self) -> bool:
        return not any(worker.busy for worker in self.findChildren(Worker))

    def panel_for(self, scene: Scene, name: str, selected: Ints) -> Task[PanelWidget[Any]]:
        """Once it has done its work."""
        self.state.document.load(scene)
        self.state.selection.select(selected)
        panel = self.workspace.panels[name]
        if name == RivalsPanel.name:  # which begins with none
            panel.change(ticked=RIVALS)
        self.workspace.show_panels([name])
        yield Until(self.at_rest)
        return panel


@contextmanager
def open_studio(window: QWidget | None) -> Iterator[Studio]:
    studio = Studio(window)
    try:
        yield studio
    finally:
        if isValid(studio):  # or it went with its window
            studio.hide()
            for worker in studio.findChildren(Worker):
                worker.close()
            studio.deleteLater()
