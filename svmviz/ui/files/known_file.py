"""A file as it was when this window last read or wrote it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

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
