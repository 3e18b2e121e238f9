"""Qt is loaded only by the commands that draw, and a machine may lack the libraries under it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from svmviz.scene.scene import InputError

if TYPE_CHECKING:
    from svmviz.ui.export.task_runner import Task, TaskProgress

FEWEST_LOGGED = 20  # variants; fewer are done too soon to be worth a line in a log

_Value = TypeVar("_Value")


@contextmanager
def loading_qt() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(f"Qt cannot start ({error}); the README lists the system libraries it needs") from error


def run_task(task: "Task[_Value]") -> _Value:
    """With no display, and with its progress on standard error."""
    with loading_qt():
        from svmviz.figures.pages.headless import start_without_display
        from svmviz.ui.export.task_runner import TaskRunner
        from svmviz.ui.shell.collector import Collector
    start_without_display()
    press = TaskRunner()
    press.progressed.connect(_show)
    collector = Collector(press)
    try:
        return press.run(task)
    finally:
        collector.stop()
        if sys.stderr.isatty():
            print("\r" + " " * 30, end="\r", file=sys.stderr, flush=True)


def _show(progress: "TaskProgress") -> None:
    """A terminal gets one line that is written over, and a log a line at each tenth of many variants."""
    done, total = progress.done, progress.total
    text = f"{progress.unit} {done} of {total}"
    if sys.stderr.isatty():
        print(f"\r{text}", end="", file=sys.stderr, flush=True)
    elif progress.unit == "variant" and total >= FEWEST_LOGGED and done and 10 * done % total < 10:
        print(f"svmviz: {text}", file=sys.stderr, flush=True)
