"""The part of the plane that the user has asked to see."""

from PySide6.QtCore import QObject, Signal

from svmviz.scene.result import Result
from svmviz.scene.view import View
from svmviz.ui.charts.ranges import Pair, moved, zoomed
from svmviz.ui.state.document import Document


class Viewport(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.view = document.scene.view or document.scene.home_view
        # In the margin view the points move with every fit, and the view goes with them until the user moves it.
        self._follows = document.scene.view is None
        self._result: Result | None = None
        document.plane_changed.connect(self._follow_scene)

    @property
    def chosen(self) -> View | None:
        """The view to save with the scene."""
        return None if self._follows and self._document.scene.in_margin_view else self.view

    def set_view(self, view: View | None) -> None:
        """None brings every point into view."""
        scene, result = self._document.scene, self._result
        self._follows = view is None
        view = (
            view
            or (
                result if result and scene.in_margin_view and result.scene.framing == scene.framing else scene
            ).home_view
        )
        if view.usable and view != self.view:
            self.view = view
            self.changed.emit()

    def follow_fit(self, result: Result | None) -> None:
        self._result = result
        if self._follows and self._document.scene.in_margin_view:
            self.set_view(None)

    def pan(self, start: View, shift: Pair) -> None:
        """From the view that the drag began with, so that no rounding builds up."""
        self.set_view(moved(start, shift))

    def zoom(self, factor: float, about: Pair | None = None) -> None:
        self.set_view(zoomed(self.view, factor, about or self.view.centre))

    def _follow_scene(self) -> None:
        self.set_view(self._document.scene.view)
