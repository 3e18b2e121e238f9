"""What the mouse does on the plot, and which aids are drawn there."""

from PySide6.QtCore import QObject, Signal

from svmviz.learning.arrays import Floats
from svmviz.learning.tasks.labels import Brush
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
        self.brush = Brush()
        self.toggles: frozenset[str] = frozenset()

    def add(self, places: Floats, other: bool) -> None:
        """Add points of the brush's class, or of the other: with many classes, the next."""
        self._document.edit(edits.added(self._document.scene, places, self.brush, other))

    def set_tool(self, tool: str) -> None:
        self.tool = tool
        if tool != "probe":
            self.probe_put_away.emit()
        self.changed.emit()

    def set_brush(self, brush: Brush) -> None:
        self.brush = brush
        self.changed.emit()

    def set_toggle(self, name: str, on: bool) -> None:
        self.toggles = self.toggles | {name} if on else self.toggles - {name}
        if name == "slack":
            self.slack_toggled.emit(on)
        self.changed.emit()
