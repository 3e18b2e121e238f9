"""Lets a worker paint a figure, though the pyqtgraph items that lay it out belong to the GUI thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import wraps
from typing import ParamSpec, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from svmviz.learning.progress import checkpoint

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


class _Errands(QObject):
    sent = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.home = threading.current_thread()
        self.sent.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def _run(self, errand: Callable[[], None]) -> None:
        errand()


_ERRANDS = _Errands()


def on_gui_thread(function: Callable[_Arguments, _Value]) -> Callable[_Arguments, _Value]:
    @wraps(function)
    def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Value:
        if threading.current_thread() is _ERRANDS.home:
            return function(*args, **kwargs)
        answer: Future[_Value] = Future()

        def errand() -> None:
            try:
                answer.set_result(function(*args, **kwargs))
            except Exception as error:
                answer.set_exception(error)

        _ERRANDS.sent.emit(errand)
        while wait([answer], timeout=0.02).not_done:
            checkpoint()  # the GUI thread may have cancelled this job, and be waiting for it to end
        return answer.result()

    return call
