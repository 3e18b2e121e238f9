"""Qt is loaded only by the commands that draw, and a machine may lack the libraries under it."""

from collections.abc import Iterator
from contextlib import contextmanager

from svmviz.scene.scene import InputError


@contextmanager
def loading_qt() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(f"Qt cannot start ({error}); the README lists the system libraries it needs") from error
