"""The state of one window. Data flows one way: gesture → edit → Scene → worker → Result → widgets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmviz.analysis.surface import Grid
from svmviz.learning.arrays import Floats, Ints
from svmviz.scene import edits
from svmviz.scene.history import History
from svmviz.scene.scene import Scene
from svmviz.scene.view import View
from svmviz.ui.drawing.look import Look
from svmviz.ui.overlays import Overlay
from svmviz.ui.results import Result, Trainer
from svmviz.ui.worker import Worker

NO_POINTS = np.arange(0)


@dataclass(frozen=True)
class Notice:
    text: str
    offers: Mapping[str, Callable[[], Any]]  # a button for each
    topic: str


class Controller(QObject):
    scene_changed = Signal()
    result_changed = Signal()
    gesture_ended = Signal()
    view_changed = Signal()
    pointing_changed = Signal()  # the selection, or what the mouse is over
    overlays_changed = Signal()
    options_changed = Signal()
    look_changed = Signal()
    readout_changed = Signal(str)
    noticed = Signal(object)

    def __init__(self, scene: Scene, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(scene)
        self.result: Result | None = None
        self.view = scene.view or scene.home_view
        self.selection: Ints = NO_POINTS
        self.hovered: tuple[int, ...] = ()
        self.overlays: dict[str, Overlay] = {}
        self.probe: Floats | None = None
        self.look = Look()
        self.tool = "point"
        self.brush_positive = True
        self.brush_class = 0  # where the scene shows each class
        self.toggles: frozenset[str] = frozenset()
        self.in_gesture = False
        self.gesture_has_step = False
        self._grid: Grid | None = None
        self._trainer = Trainer()
        self.stopped = False  # the user cancelled the current scene's fit
        self.worker = Worker(self)
        self.worker.finished.connect(self._show)
        self.worker.failed.connect(self.cancel_fit)

    @property
    def scene(self) -> Scene:
        return self.history.current

    @property
    def up_to_date(self) -> bool:
        return self.result is not None and self.result.scene.same_problem(self.scene)

    def edit(self, scene: Scene) -> None:
        """Make `scene` current. All the edits of one gesture are one undo step."""
        before = self.scene
        if scene is before:
            return
        if self.gesture_has_step:
            self.history.amend(scene)
        else:
            self.history.push(scene)
            self.gesture_has_step = self.in_gesture
        self._moved_on_from(before)

    def load(self, scene: Scene) -> None:
        """An edit that brings other points, and so another view."""
        self.end_gesture()
        self.edit(scene)

    def add(self, places: Floats, other: bool) -> None:
        """Add points of the brush's class, or of the other: with many classes, the next."""
        scene, label = self.scene, None
        if scene.shows_each_class:
            count = len(scene.data.classes)
            label = (self.brush_class + 1) % count if other else min(self.brush_class, count)
        self.edit(edits.added(scene, places, self.brush_positive != other, label))

    def change(self, **fields: Any) -> None:
        self.edit(replace(self.scene, **fields))

    def notify(self, text: str, offers: Mapping[str, Callable[[], Any]] | None = None, topic: str = "news") -> None:
        """Tell the user something. Empty text withdraws the topic's last notice."""
        self.noticed.emit(Notice(text, offers or {}, topic))

    def begin_gesture(self) -> None:
        self.end_gesture()
        self.in_gesture = True

    def end_gesture(self) -> None:
        if not self.in_gesture:
            return
        edited, self.in_gesture, self.gesture_has_step = self.gesture_has_step, False, False
        if edited:
            self.refit()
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
        if (scene.origin, scene.axes) != (before.origin, before.axes) or not np.array_equal(scene.rows, before.rows):
            self.select(NO_POINTS)
            self.hover(())
        if scene.origin is not before.origin:
            self.notify("")
        if (scene.origin, scene.axes) != (before.origin, before.axes):
            self.probe = None
            self.unpin()
            self.set_view(scene.view or scene.home_view)
        self.refit()
        self.scene_changed.emit()

    def refit(self) -> None:
        self.stopped = False
        # A fit of the present scene is worth finishing, and so is any fit while the hand still moves.
        obsolete = not (self.in_gesture or self._trainer.is_fitting(self.scene))
        job = partial(self._trainer.result, self.scene, self._grid, not self.in_gesture, "slack" in self.toggles)
        self.worker.submit(job, obsolete)

    def cancel_fit(self) -> None:
        self.worker.cancel()
        if not self.up_to_date:
            self.stopped = True
            self._show(None)

    def _show(self, result: Result | None) -> None:
        self.result = result
        self.result_changed.emit()

    def set_grid(self, grid: Grid) -> None:
        """The plot says where it needs f."""
        if grid != self._grid:
            self._grid = grid
            if not self.stopped:
                self.refit()

    def set_view(self, view: View) -> None:
        if view.usable:
            self.view = view
            self.view_changed.emit()

    def select(self, indices: Ints) -> None:
        if not np.array_equal(indices, self.selection):
            self.selection = indices
            self.pointing_changed.emit()

    def hover(self, indices: tuple[int, ...]) -> None:
        if indices != self.hovered:
            self.hovered = indices
            self.pointing_changed.emit()

    def shares_points(self, scene: Scene) -> bool:
        """True if the points of `scene`, which may be a moment old or a sub-problem, are still the current ones."""
        return self.scene.has_points_of(scene)

    def highlighted(self, scene: Scene) -> Ints:
        """The selected and the hovered points, for a view that shows `scene`."""
        if not self.shares_points(scene):
            return NO_POINTS
        pointed = np.union1d(self.selection, np.array(self.hovered, dtype=np.intp))
        return pointed if scene.in_whole is None else np.flatnonzero(np.isin(scene.in_whole, pointed))

    def set_overlay(self, key: str, overlay: Overlay | None) -> None:
        if overlay is not None:
            self.overlays[key] = overlay
        elif self.overlays.pop(key, None) is None:
            return
        self.overlays_changed.emit()

    def set_tool(self, tool: str) -> None:
        self.tool = tool
        if tool != "probe":
            self.set_probe(None)
        self.options_changed.emit()

    def set_probe(self, place: Floats | None) -> None:
        self.probe = place
        self.pointing_changed.emit()

    @property
    def ghosts(self) -> list[str]:
        return [key for key, overlay in self.overlays.items() if overlay.style == "ghost"]

    def unpin(self) -> None:
        for key in self.ghosts:
            self.set_overlay(key, None)

    def set_brush(self, positive: bool) -> None:
        self.brush_positive = positive
        self.options_changed.emit()

    def set_brush_class(self, label: int) -> None:
        self.brush_class = label
        self.options_changed.emit()

    def set_toggle(self, name: str, on: bool) -> None:
        self.toggles = self.toggles | {name} if on else self.toggles - {name}
        if name == "slack" and on and not self.stopped:
            self.refit()
        self.options_changed.emit()

    def set_look(self, look: Look) -> None:
        self.look = look
        self.look_changed.emit()
