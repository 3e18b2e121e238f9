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
    watcher = _watcher.get()
    if watcher is not None:
        watcher(fraction)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Call `watcher` at every checkpoint that this thread passes."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def as_substep() -> Iterator[None]:
    """Inside, the work can still be stopped, but its shares done are not taken for the whole job's."""
    outer = _watcher.get()
    with watched_by(lambda _: outer(None) if outer else None):
        yield
