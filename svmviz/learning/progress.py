"""Lets whoever started a long computation follow it and stop it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float | None], None]
Report = Callable[[int, int, str], None]  # how many are done, of how many, and of what, such as "frame"

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised by a watcher to abandon the computation."""


def checkpoint(fraction: float | None = None) -> None:
    """Mark a place where the work may stop, with the share done if that is known."""
    watch = _watcher.get()
    if watch is not None:
        watch(fraction)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Call `watcher` at every checkpoint that this thread passes."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def as_substep(done: Callable[[], float | None] = lambda: None) -> Iterator[None]:
    """Inside, the work can still be stopped, but its shares done give way to the whole job's, if that is known."""
    outer = _watcher.get()

    def watch(_: float | None) -> None:
        fraction = done()
        if outer:
            outer(fraction)

    with watched_by(watch):
        yield
