"""The part of the plane that the user has asked to see."""

from PySide6.QtCore import QObject, Signal

from svmviz.scene.view import View
from svmviz.ui.charts.ranges import Pair, moved, zoomed
from svmviz.ui.state.document import Document


class Viewport(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.view = document.scene.view or document.scene.home_view
        document.plane_changed.connect(self._follow_scene)

    def set_view(self, view: View) -> None:
        if view.usable:
            self.view = view
            self.changed.emit()

    def pan(self, start: View, shift: Pair) -> None:
        """From the view that the drag began with, so that no rounding builds up."""
        self.set_view(moved(start, shift))

    def zoom(self, factor: float, about: Pair | None = None) -> None:
        self.set_view(zoomed(self.view, factor, about or self.view.centre))

    def _follow_scene(self) -> None:
        scene = self._document.scene
        self.set_view(scene.view or scene.home_view)
