"""Keeps a copy of unsaved work, and offers what a killed process left behind.

Each window holds a lock beside its copy. A copy whose lock can be taken has lost its window.
"""

import secrets
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from svmviz.scene.reading import SCENE_SUFFIX
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.scene_file import scene_from_text, scene_to_text
from svmviz.scene.writing.atomic import write_file
from svmviz.ui.files.scene_file import SceneFile
from svmviz.ui.state.preferences import home
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker

DELAY_MS = 700


def _lock_for(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone, however old it is
    return lock


class Recovery(QObject):
    def __init__(self, state: WindowState, scene_file: SceneFile) -> None:
        super().__init__(scene_file)
        self._state, self._scene_file = state, scene_file
        self.copy = home() / "unsaved" / (secrets.token_hex(8) + SCENE_SUFFIX)
        self._lock = _lock_for(self.copy)
        self._complained = False
        self._worker = Worker(self)
        self._worker.finished.connect(self._report)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._keep)
        scene_file.changed.connect(self._keep_soon)

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        if self._state.document.in_gesture:
            self._timer.start()  # writing thousands of rows would cost the drag a frame
        else:
            self._worker.submit(partial(self._write, self._scene_file.snapshot() if self._scene_file.unsaved else None))

    def _write(self, scene: Scene | None) -> str:
        try:
            if scene is None:
                self.copy.unlink(missing_ok=True)
            else:
                self.copy.parent.mkdir(parents=True, exist_ok=True)
                self._lock.tryLock(0)
                write_file(self.copy, scene_to_text(scene))
        except (OSError, InputError) as error:
            return str(error) if scene else ""
        return ""

    def _report(self, failure: str) -> None:
        if failure and not self._complained:
            self._complained = True
            self._state.messages.notify(f"No safety copy of unsaved work can be kept ({failure}). Save often.")

    def offer(self) -> None:
        """Offer the newest orphan. Closing the offer keeps it for the next start."""
        orphans = []
        for copy in self.copy.parent.glob(f"*{SCENE_SUFFIX}"):
            lock = _lock_for(copy)
            if lock.tryLock(0):
                with suppress(OSError):
                    orphans.append((copy.stat().st_mtime, copy))
                lock.unlock()
        if orphans:
            changed, copy = max(orphans)
            text = f"svmviz stopped with unsaved work, last changed {datetime.fromtimestamp(changed):%d %b at %H:%M}."
            offers = {"Recover": partial(self._recover, copy), "Discard": partial(self._discard, copy)}
            self._state.messages.notify(text, offers, "recovery")

    def _recover(self, copy: Path) -> None:
        try:
            scene = scene_from_text(copy.read_text("utf-8"))
            self._lock.tryLock(0)
            copy.replace(self.copy)
        except (OSError, ValueError) as error:
            self._state.messages.notify(f"{copy}: {error}", {"Discard": partial(self._discard, copy)}, "recovery")
            return
        self._state.document.load(scene)
        self._scene_file.exists_nowhere_else()

    def _discard(self, copy: Path) -> None:
        with suppress(OSError):
            copy.unlink()
        self.offer()

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()
        self._write(None)
        self._lock.unlock()
