"""What the mouse points at and does on the plot, and which aids are drawn there."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.plot.toggles import HIDE, UNLOCKED
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.tasks.labels import Brush
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.messages import Messages

LOCKED = "The table is locked, so that no row changes by accident."


class Selection(QObject):
    """The selected points, those under the mouse, and the probed place."""

    changed = Signal()

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self.selected: Ints = NO_POINTS
        self.hovered: tuple[int, ...] = ()
        self.probe: Floats | None = None
        document.renumbered.connect(self._forget_points)
        document.plane_changed.connect(lambda: self.set_probe(None))

    def select(self, indices: Ints) -> None:
        if not np.array_equal(indices, self.selected):
            self.selected = indices
            self.changed.emit()

    def hover(self, indices: tuple[int, ...]) -> None:
        if indices != self.hovered:
            self.hovered = indices
            self.changed.emit()

    def set_probe(self, place: Floats | None) -> None:
        if place is not None or self.probe is not None:
            self.probe = place
            self.changed.emit()

    @property
    def pointed(self) -> Ints:
        """The selected and the hovered points, test points among them."""
        # The first `union1d` imports numpy.ma, which launch should not wait for.
        return np.union1d(self.selected, self.hovered) if self.hovered else np.sort(self.selected)

    def _forget_points(self) -> None:
        if len(self.selected) or self.hovered:
            self.selected, self.hovered = NO_POINTS, ()
            self.changed.emit()


class Tools(QObject):
    changed = Signal()
    slack_toggled = Signal(bool)
    hide_toggled = Signal(bool)
    layout_asked = Signal(str)

    def __init__(self, document: SceneDocument, selection: Selection, messages: Messages) -> None:
        super().__init__(document)
        self._document, self._selection, self._messages = document, selection, messages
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
        if self.locked and self.tool == "spray":
            self.set_tool("point")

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
            self._selection.set_probe(None)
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
