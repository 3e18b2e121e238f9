"""Dates as numbers, for a series that has no other input."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from svmviz.io.reading.table import Column, Table, is_missing

# The same for every file, so that test points line up with the training points.
EPOCH = datetime(1970, 1, 1)


def with_days(table: Table, names: Collection[str]) -> Table:
    """Each of these columns that holds dates such as 2021-03-01 becomes a count of days."""
    columns, notes = list(table.columns), list(table.notes)
    for at, column in enumerate(columns):
        if column.name in names and not column.numeric and (days := _as_days(column)):
            columns[at] = days
            notes.append(f"{column.name!r} holds dates, which count as days from {EPOCH:%Y-%m-%d}.")
    return replace(table, columns=tuple(columns), notes=tuple(notes))


def is_date(cell: str) -> bool:
    return not np.isnan(_day(cell))


def _as_days(column: Column) -> Column | None:
    days = np.array([_day(cell) for cell in column.cells])
    mostly = 0 < 2 * np.count_nonzero(~np.isnan(days)) >= sum(not is_missing(cell) for cell in column.cells)
    return replace(column, numbers=days, numeric=True, doubt="") if mostly else None


def _day(cell: str) -> float:
    try:
        moment = datetime.fromisoformat(cell.replace("/", "-"))
    except ValueError:
        return np.nan
    return (moment.replace(tzinfo=None) - EPOCH - (moment.utcoffset() or timedelta())) / timedelta(days=1)
