"""Which file each scene belongs to, and whether it has changed since."""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmviz.io.reading import SCENE_SUFFIX
from svmviz.io.scene_file import scene_to_text
from svmviz.io.writing.atomic import write_file
from svmviz.report.words import counted
from svmviz.scene.scene import InputError, Origin, Scene
from svmviz.ui.files.unsaved import Work
from svmviz.ui.state.preferences import remember_file
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.dialogs import Answer


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@dataclass(frozen=True)
class KnownFile:
    """A file as it was when this window last read or wrote it."""

    path: Path
    stamp: tuple[int, int] | None

    @staticmethod
    def at(path: Path) -> "KnownFile":
        return KnownFile(path.absolute(), _stamp(path))

    def save(self, window: QWidget, write: Callable[[Path], bool], save_as: Callable[[], bool]) -> bool:
        """Asks first if that would undo what someone else has written there."""
        if _stamp(self.path) in (self.stamp, None):
            return write(self.path)
        question = (
            f"{self.path.name} has changed on disk since you opened or saved it here. Replace it?\n\n"
            "No keeps that file, and saves yours under another name."
        )
        answer = dialogs.ask(window, question, Answer.Yes | Answer.No | Answer.Cancel)
        return write(self.path) if answer == Answer.Yes else answer == Answer.No and save_as()


@dataclass
class Draft:
    """One thing that was loaded, and what became of it."""

    latest: Scene  # as it is on the plot, or as the user left it
    saved: Scene | None  # the state of it that exists elsewhere too
    file: KnownFile | None = None

    @property
    def unsaved(self) -> bool:
        worth_keeping = bool(len(self.latest.data.labels) or self.latest.note or self.file)
        return worth_keeping and not self.latest.is_unchanged(self.saved)

    @property
    def name(self) -> str:
        return self.file.path.name if self.file else self.latest.title


class SceneFile(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, state: WindowState) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        # An unsaved draft stays when Undo can no longer reach it.
        self.drafts: dict[Origin, Draft] = {}
        self._follow_scene()
        state.document.changed.connect(self._follow_scene)

    def _follow_scene(self) -> None:
        self._draft.latest = self._state.document.scene
        self.changed.emit()

    @property
    def _draft(self) -> Draft:
        """It is made on demand, since another part of the window may hear of a new scene first."""
        scene = self._state.document.scene
        if scene.origin not in self.drafts:
            alive = self._state.document.history.origins
            self.drafts = {origin: draft for origin, draft in self.drafts.items() if origin in alive or draft.unsaved}
            self.drafts[scene.origin] = Draft(scene, scene)
        return self.drafts[scene.origin]

    @property
    def path(self) -> Path | None:
        return self._draft.file.path if self._draft.file else None

    @property
    def unsaved(self) -> bool:
        return self._draft.unsaved

    @property
    def name(self) -> str:
        return self._draft.name

    def snapshot(self) -> Scene:
        """The scene as it is saved: with the view that the plot has now."""
        viewport = self._state.viewport
        return replace(self._state.document.scene, view=viewport.chosen, stretched=viewport.stretched)

    def work(self, in_lessons: Container[Origin]) -> list[Work]:
        return [
            Work(
                origin,
                f"“{draft.name or 'Untitled'}” ({counted(len(draft.latest.data.labels), 'point')})",
                self.snapshot() if draft is self._draft else draft.latest,
                draft is self._draft,
                partial(self._state.document.load, draft.latest),
                self.save,
            )
            for origin, draft in self.drafts.items()
            if draft.unsaved and origin not in in_lessons
        ]

    def came_from(self, path: Path) -> None:
        if path.suffix.lower() == SCENE_SUFFIX:
            self._draft.file = KnownFile.at(path)
        remember_file(path)
        self.changed.emit()

    def exists_nowhere_else(self) -> None:
        self._draft.saved = None
        self.changed.emit()

    def is_kept_elsewhere(self, scene: Scene) -> None:
        """Its edits have gone into a lesson. They are still no part of any file of its own."""
        draft = self.drafts.get(scene.origin)
        if draft and not draft.file:
            draft.saved = scene
            self.changed.emit()

    def save(self) -> bool:
        file = self._draft.file
        return file.save(self._window, self._write, self.save_as) if file else self.save_as()

    def save_as(self) -> bool:
        suggested = Path(self.name or "scene").stem + SCENE_SUFFIX
        path = dialogs.ask_save_path(self._window, "Save the scene", suggested, {SCENE_SUFFIX: "svmviz scene"})
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        try:
            write_file(path, scene_to_text(self.snapshot()))
        except InputError as error:
            self._state.messages.notify(f"{error}. Your work is still here: try Save as.")
            return False
        self._state.messages.notify("")
        self._draft.saved = self._draft.latest
        self.came_from(path)
        return True
