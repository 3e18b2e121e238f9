"""The scene that is being worked on, and its history."""

from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmviz.scene.history import History
from svmviz.scene.scene import Scene


class SceneDocument(QObject):
    # These five come before `changed`, so that the rest of the state is in step by the time a widget looks.
    renumbered = Signal()  # a position no longer stands for the same point
    loaded = Signal()  # the points are from another source
    inputs_changed = Signal()  # an earlier model could not be asked about these points
    plane_changed = Signal()  # a place on the plot no longer means the same
    swapped = Signal()  # of two models side by side, the other is now the chosen one
    changed = Signal()
    settled = Signal()  # a gesture that edited is over; `gesture_ended` follows
    gesture_ended = Signal()

    def __init__(self, scene: Scene, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(scene)
        self.in_gesture = False
        self.gesture_has_step = False

    @property
    def scene(self) -> Scene:
        return self.history.current

    def shares_points(self, scene: Scene) -> bool:
        """True if the points of `scene`, which may be a moment old or a sub-problem, are still the current ones."""
        return self.scene.has_points_of(scene)

    def edit(self, scene: Scene, same_step: bool = False) -> None:
        """Make `scene` current. All the edits of one gesture are one undo step, and `same_step` joins the last one."""
        before = self.scene
        if scene is before:
            return
        if self.gesture_has_step or same_step:
            self.history.amend(scene)
        else:
            self.history.push(scene)
            self.gesture_has_step = self.in_gesture
        self._moved_on_from(before)

    def change(self, **fields: Any) -> None:
        self.edit(self.scene.but(**fields))

    def choose(self, side: int) -> None:
        """One of two models side by side. Undo takes back edits, and this is none."""
        if side != self.scene.side:
            self.end_gesture()
            self.edit(self.scene.other, same_step=True)

    def load(self, scene: Scene) -> None:
        """An edit that brings other points, and so another view."""
        self.end_gesture()
        self.edit(scene)

    def begin_gesture(self) -> None:
        self.end_gesture()
        self.in_gesture = True

    def end_gesture(self) -> None:
        if not self.in_gesture:
            return
        edited, self.in_gesture, self.gesture_has_step = self.gesture_has_step, False, False
        if edited:
            self.settled.emit()
        self.gesture_ended.emit()

    def undo(self) -> None:
        self.end_gesture()
        before = self.scene
        self.history.undo()
        self._moved_on_from(before)

    def redo(self) -> None:
        self.end_gesture()
        before = self.scene
        self.history.redo()
        self._moved_on_from(before)

    def _moved_on_from(self, before: Scene) -> None:
        scene = self.scene
        if scene is before:
            return
        loaded = scene.origin is not before.origin
        if loaded or not np.array_equal(scene.all_numbers, before.all_numbers):
            self.renumbered.emit()
        if loaded:
            self.loaded.emit()
        if loaded or not scene.same_columns(before):
            self.inputs_changed.emit()
        if scene.projection.framing != before.projection.framing:
            self.plane_changed.emit()
        if scene.compared and before.compared and scene.side != before.side:
            self.swapped.emit()
        self.changed.emit()
