"""Runs a task that takes turns between the GUI thread, where the widgets are, and a worker."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal

from svmviz.scene.scene import InputError
from svmviz.ui.state.worker import Worker

POLL_MS = 2


@dataclass(frozen=True)
class Until:
    holds: Callable[[], bool]


@dataclass(frozen=True)
class TaskProgress:
    done: int
    total: int
    unit: str  # such as "step"


# A task yields these. A function runs on the worker, and the task is sent its value.
Request = Callable[[], Any] | Until | TaskProgress
_Value = TypeVar("_Value")
Task = Generator[Request, Any, _Value]


def _attempt(job: Callable[[], Any]) -> tuple[Any, InputError | None]:
    try:
        return job(), None
    except InputError as error:
        return None, error


class TaskRunner(QObject):
    progressed = Signal(object)
    finished = Signal(object)  # with the task's value
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._task: Task[Any] | None = None
        self._awaited: Until | None = None
        self._worker = Worker(self)
        self._worker.finished.connect(lambda outcome: self._advance(*outcome))
        self._worker.failed.connect(self._break_down)
        self._poll = QTimer(self, interval=POLL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._poll.timeout.connect(self._style)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def start(self, task: Task[Any]) -> None:
        self.stop()
        self._task = task
        self._wait(Until(lambda: True))

    def stop(self) -> None:
        task, self._task, self._awaited = self._task, None, None
        self._worker.cancel()
        self._poll.stop()
        if task:
            task.close()

    def retire(self, heir: QObject) -> None:
        """For good, and without waiting for its worker."""
        self.stop()
        self._worker.retire(heir)
        self.deleteLater()

    def run(self, task: Task[_Value]) -> _Value:
        """To its end, where there is no window. Raises InputError."""
        loop, values, faults = QEventLoop(), list[_Value](), list[str]()
        for signal, kept in ((self.finished, values), (self.failed, faults)):
            signal.connect(kept.append)
            signal.connect(loop.quit)
        self.start(task)
        loop.exec()
        self._worker.close()
        if faults:
            raise InputError(faults[0])
        return values[0]

    def _wait(self, awaited: Until) -> None:
        self._awaited = awaited
        self._poll.start()

    def _style(self) -> None:
        if self._awaited and self._awaited.holds():
            self._poll.stop()
            self._advance(None, None)

    def _advance(self, value: Any, error: InputError | None) -> None:
        assert self._task
        try:
            request = self._task.throw(error) if error else self._task.send(value)
        except StopIteration as end:
            self.stop()
            self.finished.emit(end.value)
        except InputError as fault:
            self.stop()
            self.failed.emit(str(fault))
        except Exception:
            self._break_down()
            raise
        else:
            self._serve(request)

    def _serve(self, request: Request) -> None:
        if isinstance(request, TaskProgress):
            self._wait(Until(lambda: True))
            self.progressed.emit(request)
        elif isinstance(request, Until):
            self._wait(request)
        else:
            self._worker.submit(partial(_attempt, request))

    def _break_down(self) -> None:
        self.stop()
        self.failed.emit("svmviz met an error of its own")
