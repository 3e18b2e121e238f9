"""Which file the scene belongs to, and whether it has changed since."""

from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmviz.scene.reading import SCENE_SUFFIX
from svmviz.scene.scene import InputError, Origin, Scene
from svmviz.scene.scene_file import scene_to_text
from svmviz.scene.writing.atomic import write_file
from svmviz.ui.state.preferences import remember_file
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.dialogs import Answer


class SceneFile(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, state: WindowState) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        # Kept for each thing loaded, so that undoing a load also goes back to its file.
        self._paths: WeakKeyDictionary[Origin, Path] = WeakKeyDictionary()
        self._clean: dict[Origin, Scene | None] = {}
        self._note_load()
        state.document.changed.connect(self._note_load)

    def _note_load(self) -> None:
        scene = self._state.document.scene
        if scene.origin not in self._clean:
            alive = self._state.document.history.origins
            self._clean = {origin: clean for origin, clean in self._clean.items() if origin in alive}
            self._clean[scene.origin] = scene
        self.changed.emit()

    @property
    def path(self) -> Path | None:
        return self._paths.get(self._state.document.scene.origin)

    @property
    def unsaved(self) -> bool:
        scene = self._state.document.scene
        worth_keeping = bool(len(scene.data.labels) or scene.note or self.path)
        return worth_keeping and scene is not self._clean.get(scene.origin, scene)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._state.document.scene.title

    def snapshot(self) -> Scene:
        """The scene as it is saved: with the view that the plot has now."""
        return replace(self._state.document.scene, view=self._state.viewport.chosen)

    def came_from(self, path: Path) -> None:
        if path.suffix.lower() == SCENE_SUFFIX:
            self._paths[self._state.document.scene.origin] = path.absolute()
        remember_file(path)
        self.changed.emit()

    def exists_nowhere_else(self) -> None:
        self._clean[self._state.document.scene.origin] = None
        self.changed.emit()

    def save(self) -> bool:
        return self._write(self.path) if self.path else self.save_as()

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
        self._clean[self._state.document.scene.origin] = self._state.document.scene
        self.came_from(path)
        return True

    def may_close(self) -> bool:
        if not self.unsaved:
            return True
        question = f"Save {f'the changes to {self.path.name}' if self.path else 'your work as a scene'} before closing?"
        answer = dialogs.ask(self._window, question, Answer.Save | Answer.Discard | Answer.Cancel)
        return self.save() if answer == Answer.Save else answer == Answer.Discard
