"""Runs exports off the GUI thread, in turn: unlike a worker's jobs, none replaces another."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from svmviz.learning.progress import checkpoint
from svmviz.scene.scene import InputError
from svmviz.ui.state.worker import Worker


def _attempt(job: Callable[[], Any]) -> Any:
    try:
        return job()
    except InputError as error:
        return error


class Exporter(QObject):
    progressed = Signal(int, int, str)  # as a job told `report`
    finished = Signal(object)  # with the job's value
    failed = Signal(str)  # with the reason
    _reported = Signal(int, int, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[Callable[[], Any]] = deque()
        self._worker = Worker(self)
        self._worker.finished.connect(self._end)
        self._worker.failed.connect(lambda: self._end(InputError("svmviz met an error of its own")))
        self._reported.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def submit(self, job: Callable[[], Any]) -> None:
        self._waiting.append(job)
        self._go_on()

    def report(self, done: int, total: int, unit: str) -> None:
        """For a job to call, on the worker."""
        checkpoint()
        self._reported.emit(done, total, unit)

    def stop(self) -> None:
        self._waiting.clear()
        self._worker.cancel()

    def retire(self, heir: QObject) -> None:
        """Stop for good, without waiting for the worker."""
        self._worker.retire(heir)
        self.deleteLater()

    def _pass_on(self, done: int, total: int, unit: str) -> None:
        if self.busy:  # or it was stopped while the report was on its way
            self.progressed.emit(done, total, unit)

    def _end(self, value: Any) -> None:
        self._go_on()
        if isinstance(value, InputError):
            self.failed.emit(str(value))
        else:
            self.finished.emit(value)

    def _go_on(self) -> None:
        if self._waiting and not self.busy:
            self._worker.submit(partial(_attempt, self._waiting.popleft()))
