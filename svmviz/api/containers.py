"""What numpy would misread in the callers' containers: sparse matrices, masks, and the units of time."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.arrays import Floats

TIMES = (date, timedelta, np.datetime64, np.timedelta64)
# A sparse matrix can be small and stand for more zeros than memory holds.
MAX_SPARSE_CELLS = 100_000_000


def unpacked(values: Any) -> Any:
    """With a sparse matrix's zeros written out, and a gap for each masked cell."""
    if hasattr(values, "toarray"):
        if np.prod(values.shape, dtype=float) > MAX_SPARSE_CELLS:
            raise ValueError(
                f"a sparse matrix of shape {values.shape} is too large: svmviz holds every cell, up to "
                f"{MAX_SPARSE_CELLS:,}. Use fewer rows or columns"
            )
        return values.toarray()
    if isinstance(values, list | tuple) and values and isinstance(values[0], np.ndarray):
        return [list(unpacked(row)) if np.ndim(row) else row for row in values]
    if not isinstance(values, np.ndarray) or not hasattr(values, "mask"):
        return values
    cells, hidden = np.ma.getdata(values), np.ma.getmaskarray(values)
    if not hidden.any():
        return cells
    if cells.dtype.kind in "Mm":
        return np.where(hidden, np.array("NaT", cells.dtype), cells)
    return np.where(hidden, np.nan, cells if cells.dtype.kind in "biuf" else cells.astype(object))


def holds_times(cells: NDArray[Any]) -> bool:
    if cells.dtype != object:
        return cells.dtype.kind in "Mm"
    return any(issubclass(kind, TIMES) for kind in set(map(type, cells.flat)))


def in_days(times: Any) -> Floats:
    """A date counts from 1970-01-01 in UTC, as in a file. NaT becomes NaN."""
    if isinstance(times, datetime) and times.tzinfo:
        times = times.astimezone(UTC).replace(tzinfo=None)
    if isinstance(times, date | timedelta):
        times = np.datetime64(times) if isinstance(times, date) else np.timedelta64(times)
    if times.dtype.kind == "M":
        times = times - np.datetime64(0, "D")
    if np.datetime_data(times.dtype)[0] in ("Y", "M"):
        raise ValueError("a timedelta64 in months or years has no fixed length: give it in days")
    return np.asarray(times / np.timedelta64(1, "D"))
