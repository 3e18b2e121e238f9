"""Qt is loaded only by the commands that draw, and a machine may lack the libraries under it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from svmviz.learning.progress import Report
from svmviz.scene.scene import InputError

FEWEST_LOGGED = 20  # variants; fewer are done too soon to be worth a line in a log


@contextmanager
def loading_qt() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(f"Qt cannot start ({error}); the README lists the system libraries it needs") from error


@contextmanager
def drawing() -> Iterator[Report]:
    """Starts Qt with no display. What is reported goes to standard error."""
    with loading_qt():
        from svmviz.figures.pages.headless import start_without_display
    start_without_display()
    try:
        yield _show
    finally:
        if sys.stderr.isatty():
            print("\r" + " " * 30, end="\r", file=sys.stderr, flush=True)


def _show(done: int, total: int, unit: str) -> None:
    """A terminal gets one line that is written over, and a log a line at each tenth of many variants."""
    text = f"{unit} {done} of {total}"
    if sys.stderr.isatty():
        print(f"\r{text}", end="", file=sys.stderr, flush=True)
    elif unit == "variant" and total >= FEWEST_LOGGED and done and 10 * done % total < 10:
        print(f"svmviz: {text}", file=sys.stderr, flush=True)
