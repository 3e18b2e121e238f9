"""What any part of the window can tell the user: notices, and a line about what is under the mouse."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Signal

from svmviz.ui.state.document import SceneDocument


@dataclass(frozen=True)
class Notice:
    text: str
    offers: Mapping[str, Callable[[], Any]]  # a button for each
    topic: str


class Messages(QObject):
    noticed = Signal(object)
    readout_changed = Signal(str)

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self._document = document
        document.changed.connect(self._withdraw_readout)
        document.settled.connect(self._withdraw_readout)

    def notify(self, text: str, offers: Mapping[str, Callable[[], Any]] | None = None, topic: str = "news") -> None:
        """Empty text withdraws the topic's last notice."""
        self.noticed.emit(Notice(text, offers or {}, topic))

    def read_out(self, text: str) -> None:
        self.readout_changed.emit(text)

    def _withdraw_readout(self) -> None:
        """It spoke of the scene before. A gesture keeps its own up to date."""
        if not self._document.in_gesture:
            self.read_out("")
