"""Brings in files and pasted text, off the GUI thread. Whatever goes wrong, the scene stays as it was."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from svmviz.course.lesson import Lesson
from svmviz.course.lesson_file import lesson_from_json, read_any
from svmviz.io.reading import IsALesson, naming, read, read_text
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.importing import Imported, with_test_file
from svmviz.io.reading.matrix import with_matrix_header
from svmviz.io.reading.table import Table
from svmviz.scene.scene import InputError, Scene
from svmviz.ui.files.import_dialog import ImportDialog, Preview, attempt
from svmviz.ui.files.scene_file import SceneFile
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets import dialogs

PASTED = "pasted table"

NextStep = Callable[[], Any]  # what a job leaves for the GUI thread to do


def guarded(job: Callable[[], NextStep], notify: Callable[[str], None], lead: str = "") -> NextStep:
    try:
        return job()
    except InputError as error:
        return partial(notify, f"{lead}{error}.")


def go_on(notify: Callable[[str], None], step: NextStep) -> None:
    notify("")
    step()


class Opener(QObject):
    lesson_read = Signal(object, object)  # the lesson, and its path or None

    def __init__(self, window: QWidget, state: WindowState, scene_file: SceneFile) -> None:
        super().__init__(window)
        self._window, self._state, self._scene_file = window, state, scene_file
        self._worker = Worker(self)
        self._worker.finished.connect(partial(go_on, state.messages.notify))

    def choose_file(self) -> None:
        if path := dialogs.ask_open_path(self._window, "Open a table, a scene or a lesson"):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        self._start(path.name, lambda: self._prepared(read_any(path), path.name, path))

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, data: QMimeData | None) -> None:
        """What was dropped or pasted: a file, or the text of a table."""
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()] if data else []
        text = data.text() if data else ""
        if len(files) > 1:
            self._state.messages.notify(f"That is {len(files)} files. Bring one at a time.")
        elif files:
            self.open_file(Path(files[0]))
        else:
            self._start("the text", partial(self._pasted, text))

    def choose_test_file(self) -> None:
        if path := dialogs.ask_open_path(self._window, "Open test points"):
            self._start(path.name, partial(self._tested, self._state.document.scene, path))

    def _start(self, name: str, job: Callable[[], NextStep]) -> None:
        self._state.messages.notify(f"Reading {name}…", {"Stop reading": self._worker.cancel})
        self._worker.submit(partial(guarded, job, self._state.messages.notify))

    def _pasted(self, text: str) -> NextStep:
        with naming("The pasted text"):
            try:
                return self._prepared(read_text(text), PASTED, None)
            except IsALesson as found:
                return self._prepared(lesson_from_json(found.document), PASTED, None)

    def _prepared(self, source: Table | Scene | Lesson, title: str, path: Path | None) -> NextStep:
        if isinstance(source, Lesson):
            return partial(self.lesson_read.emit, source, path)
        if isinstance(source, Scene):
            return partial(self._load, source, path)
        first = attempt(with_matrix_header(source), Choice(), title)
        curve, is_plain_pair = first.outcome, len(source.columns) == 2 and not source.sheets
        if isinstance(curve, Imported) and curve.scene.projection.plots_target and is_plain_pair:
            return partial(self._load, curve.scene, path, curve.notes)  # there is nothing to choose
        return partial(self._preview, title, first, path)

    def _tested(self, scene: Scene, path: Path) -> NextStep:
        source = read(path)
        with naming(path):
            return partial(self._add_test_points, scene, with_test_file(Imported(scene), source))

    def _add_test_points(self, before: Scene, tested: Imported) -> None:
        if self._state.document.scene.data is before.data:
            self._state.document.change(data=tested.scene.data)
            self._state.messages.notify(" ".join(tested.notes))
        else:
            self._state.messages.notify("The points changed while the test file was being read. Open it again.")

    def _preview(self, title: str, first: Preview, path: Path | None) -> None:
        dialog = ImportDialog(self._window, self._state.theme.figure_style, title, first)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def accept() -> None:
            if scene := dialog.scene():
                self._load(scene, path)

        dialog.accepted.connect(accept)
        dialog.open()

    def _load(self, scene: Scene, path: Path | None, notes: tuple[str, ...] = ()) -> None:
        self._state.document.load(scene)
        self._state.messages.notify(" ".join(notes))
        if path:
            self._scene_file.came_from(path)
        else:
            self._scene_file.exists_nowhere_else()
