"""Qt is loaded only by the commands that draw, and a machine may lack the libraries under it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from svmviz.learning.progress import Report, checkpoint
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
    yield _show


def _show(done: int, total: int, unit: str) -> None:
    """A log gets a line at each tenth of many variants."""
    checkpoint(done / total)
    if not sys.stderr.isatty() and unit == "variant" and total >= FEWEST_LOGGED and done and 10 * done % total < 10:
        print(f"svmviz: {unit} {done} of {total}", file=sys.stderr, flush=True)
