"""Jobs off the GUI thread. A Worker's newest job replaces the one that waits; an Exporter runs all of its in turn."""

import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from svmviz.learning.progress import Cancelled, checkpoint, watched_by
from svmviz.learning.threads import use_one_blas_thread
from svmviz.scene.scene import InputError


class Worker(QObject):
    finished = Signal(object)
    failed = Signal()
    _ended = Signal(int, object, object, float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.progress: float | None = None
        self.seconds = 0.0  # how long the last job took, or had taken when it was cancelled
        self._asked_at = 0.0
        self._wake = threading.Condition()
        self._waiting: Callable[[], Any] | None = None
        self._thread: threading.Thread | None = None
        self._closed = False
        # Jobs are numbered. Those up to `_abandoned` stop at their next checkpoint and are never delivered.
        self._submitted = self._abandoned = self._delivered = 0
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._submitted > max(self._delivered, self._abandoned)

    def submit(self, job: Callable[[], Any], interrupt: bool = True) -> None:
        """Without `interrupt` the running job ends first, so that a drag, which never stops asking, gets answers."""
        if self._closed:
            return
        self._asked_at = time.perf_counter()
        with self._wake:
            if interrupt:
                self._abandoned = self._submitted
            self._submitted += 1
            self._waiting = job
            self._wake.notify()
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="svmviz worker", daemon=True)
            self._thread.start()

    def cancel(self) -> None:
        if self.busy:
            self.seconds = max(self.seconds, time.perf_counter() - self._asked_at)
        with self._wake:
            self._abandoned, self._waiting = self._submitted, None

    def close(self) -> None:
        self._dismiss()
        if self._thread is not None:
            self._thread.join()

    def retire(self, heir: QObject) -> None:
        """Close without waiting. A job may be far from a checkpoint, so `heir` keeps the worker until that ends."""
        self._dismiss()
        self.setParent(heir)
        watch = QTimer(self, interval=100)
        watch.timeout.connect(self._go_if_idle)
        watch.start()

    def _go_if_idle(self) -> None:
        if self._thread is None or not self._thread.is_alive():
            self.deleteLater()

    def _dismiss(self) -> None:
        self.cancel()
        with self._wake:
            self._closed = True
            self._wake.notify()

    def _serve(self) -> None:
        use_one_blas_thread()
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._closed or self._waiting is not None)
                if self._waiting is None:
                    return
                job, ticket, self._waiting = self._waiting, self._submitted, None
            self._run(job, ticket)

    def _run(self, job: Callable[[], Any], ticket: int) -> None:
        def watch(fraction: float | None) -> None:
            if ticket <= self._abandoned:
                raise Cancelled
            if fraction is not None:
                self.progress = fraction

        self.progress, began = None, time.perf_counter()
        try:
            with watched_by(watch):
                self._ended.emit(ticket, job(), None, time.perf_counter() - began)
        except Cancelled:
            pass
        except Exception as error:
            self._ended.emit(ticket, None, error, 0.0)

    def _deliver(self, ticket: int, value: Any, error: Exception | None, seconds: float) -> None:
        if ticket <= self._abandoned:
            return
        self._delivered, self.seconds = ticket, seconds
        if error is not None:
            self.failed.emit()
            raise error
        self.finished.emit(value)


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
