"""Writes exports off the GUI thread, in turn: unlike a worker's jobs, none replaces another."""

from collections import deque
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from svmviz.ui.state.worker import Worker


class Writer(QObject):
    finished = Signal(object)  # with the job's value

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[Callable[[], Any]] = deque()
        self._worker = Worker(self)
        self._worker.finished.connect(self._go_on)
        self._worker.failed.connect(self._go_on)
        self._worker.finished.connect(self.finished)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def submit(self, job: Callable[[], Any]) -> None:
        self._waiting.append(job)
        self._go_on()

    def _go_on(self) -> None:
        if self._waiting and not self.busy:
            self._worker.submit(self._waiting.popleft())
