"""What the mouse does on the plot, and which aids are drawn there."""

from PySide6.QtCore import QObject, Signal

from svmviz.learning.arrays import Floats
from svmviz.scene import edits
from svmviz.ui.state.document import Document


class Tools(QObject):
    changed = Signal()
    probe_put_away = Signal()
    slack_toggled = Signal(bool)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.tool = "point"
        self.brush_positive = True
        self.brush_class = 0  # where the scene shows each class
        self.toggles: frozenset[str] = frozenset()

    def add(self, places: Floats, other: bool) -> None:
        """Add points of the brush's class, or of the other: with many classes, the next."""
        scene, label = self._document.scene, None
        if scene.shows_each_class:
            count = len(scene.data.classes)
            label = (self.brush_class + 1) % count if other else min(self.brush_class, count)
        self._document.edit(edits.added(scene, places, self.brush_positive != other, label))

    def set_tool(self, tool: str) -> None:
        self.tool = tool
        if tool != "probe":
            self.probe_put_away.emit()
        self.changed.emit()

    def set_brush(self, positive: bool) -> None:
        self.brush_positive = positive
        self.changed.emit()

    def set_brush_class(self, label: int) -> None:
        self.brush_class = label
        self.changed.emit()

    def set_toggle(self, name: str, on: bool) -> None:
        self.toggles = self.toggles | {name} if on else self.toggles - {name}
        if name == "slack":
            self.slack_toggled.emit(on)
        self.changed.emit()
