"""What the mouse does on the plot, and which aids are drawn there."""

from PySide6.QtCore import QObject, Signal

from svmviz.figures.plot.toggles import HIDE, UNLOCKED
from svmviz.learning.arrays import Floats
from svmviz.learning.tasks.labels import Brush
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.messages import Messages

LOCKED = "The table is locked, so that no row changes by accident."


class Tools(QObject):
    changed = Signal()
    probe_put_away = Signal()
    slack_toggled = Signal(bool)
    hide_toggled = Signal(bool)

    def __init__(self, document: SceneDocument, messages: Messages) -> None:
        super().__init__(document)
        self._document, self._messages = document, messages
        self.tool = "point"
        self.brush = Brush()
        self.picking = False  # a question asks for points, so a click acts as with Shift, and adds none
        self.labelled: frozenset[int] = frozenset()  # the numbers of the points that a lesson speaks of
        self.toggles: frozenset[str] = frozenset()
        document.loaded.connect(lambda: self.set_locked(True))

    @property
    def locked(self) -> bool:
        """Only a table of the user's own ever is."""
        return self._document.scene.data.changes is not None and UNLOCKED not in self.toggles

    def set_locked(self, locked: bool) -> None:
        self._messages.notify("", topic="lock")
        self.set_toggle(UNLOCKED, not locked)

    def edit_rows(self, scene: Scene) -> None:
        """For every edit that adds, moves, relabels or deletes a row."""
        if self.locked:
            self._messages.notify(LOCKED, {"Unlock": lambda: self.set_locked(False)}, "lock")
            return
        ready = edits.ready_to_draw(scene)
        self._document.edit(ready)
        if ready is not scene:
            self._messages.notify(f"C is now {edits.DRAWING_C:g}, so that a new drawing starts with the widest margin.")

    def add(self, places: Floats, other: bool) -> None:
        """Add points of the brush's class, or of the other: with many classes, the next."""
        self.edit_rows(edits.added(self._document.scene, places, self.brush, other))

    def set_tool(self, tool: str) -> None:
        self.tool = tool
        if tool != "probe":
            self.probe_put_away.emit()
        self.changed.emit()

    def set_labelled(self, numbers: frozenset[int]) -> None:
        if numbers != self.labelled:
            self.labelled = numbers
            self.changed.emit()

    def set_brush(self, brush: Brush) -> None:
        self.brush = brush
        self.changed.emit()

    def set_toggle(self, name: str, on: bool) -> None:
        self.toggles = self.toggles | {name} if on else self.toggles - {name}
        if name == "slack":
            self.slack_toggled.emit(on)
        if name == HIDE:
            self.hide_toggled.emit(on)
        self.changed.emit()
