"""One line on a terminal that shows how a long command is getting on."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from svmviz.learning.progress import watched_by

# In seconds. The first is short of two by what Python takes to start.
DELAY, INTERVAL = 1.2, 0.2
BAR_WIDTH = 30


class _Line:
    """It has a thread of its own, so that it goes on through a long step that reports nothing."""

    def __init__(self, terminal: TextIO) -> None:
        self.fraction: float | None = None
        self.lock, self.ended = threading.Lock(), threading.Event()
        self.quiet_since = self._began = time.monotonic()
        self._terminal, self._width = terminal, 0

    def watch(self, fraction: float | None) -> None:
        self.fraction = self.fraction if fraction is None else fraction

    def keep_drawing(self) -> None:
        while not self.ended.wait(INTERVAL):
            with self.lock, suppress(OSError):
                now = time.monotonic()
                if now - self._began >= DELAY and now - self.quiet_since >= INTERVAL:
                    self._draw(f"{self._share()}  {now - self._began:.0f} s")

    def _share(self) -> str:
        if self.fraction is None:
            return "Working…"
        return f"[{'#' * round(self.fraction * BAR_WIDTH):<{BAR_WIDTH}}] {self.fraction:4.0%}"

    def _draw(self, text: str) -> None:
        print("\r" + text.ljust(self._width), end="" if text else "\r", file=self._terminal, flush=True)
        self._width = len(text)

    def wipe(self) -> None:
        if self._width:
            self._draw("")


class _Wiping:
    """A stream that takes the line away before anything is written."""

    def __init__(self, stream: TextIO, line: _Line) -> None:
        self._stream, self._line = stream, line

    def write(self, text: str) -> int:
        with self._line.lock:
            self._line.wipe()
            self._line.quiet_since = time.monotonic()
            return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def showing_progress() -> Iterator[None]:
    """On standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    line = _Line(sys.stderr)
    drawer = threading.Thread(target=line.keep_drawing, daemon=True)
    out: Any = _Wiping(sys.stdout, line)
    err: Any = _Wiping(sys.stderr, line)
    drawer.start()
    try:
        with redirect_stdout(out), redirect_stderr(err), watched_by(line.watch):
            yield
    finally:
        line.ended.set()
        drawer.join()
        line.wipe()
