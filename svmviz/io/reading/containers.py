"""What the formats that a library unpacks have in common. Each library is imported only when it is needed."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from svmviz.learning.progress import Cancelled
from svmviz.scene.scene import InputError


@contextmanager
def unpacking(kind: str) -> Iterator[None]:
    """On a damaged file these libraries raise whatever their insides happen to."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise InputError(f"this is not a readable {kind} ({str(error)[:120] or type(error).__name__})") from error


def cell_text(value: Any) -> str:
    """A stored 1.234 is spelled 1.2340, which cannot be taken for a thousand and more."""
    if isinstance(value, float) and not value.is_integer():
        return repr(value) + "0" * (repr(value)[-4:-3] == ".")
    return "" if value is None else str(int(value) if isinstance(value, float) else value)
