"""Cells to numbers: dates as days, and decimals with a point or a comma, never with a silent guess between them."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import compress

import numpy as np

from svmviz.io.reading.table import Column, Table, is_missing, is_missing_number
from svmviz.learning.arrays import Floats
from svmviz.learning.progress import checkpoint

PLAIN_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,4})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:(?:,\d{2})*,\d{3}|[ ']\d{3})+(?:\.\d*)?", re.ASCII)
_SIGN_AND_UNIT = re.compile(r"([+-]?)(?:[$€£¥] ?)?(.*?)(?: ?[%$€£¥])?", re.DOTALL)
_WITH_UNIT = re.compile(r"[+−-]?[\d.,]{1,30} ?(°?[^\W\d_]{1,4}(/[^\W\d_]{1,4})?)")
_TYPOGRAPHY = str.maketrans("−–\u00a0\u202f\u2009’", "--   '")
_SWAP_MARKS = str.maketrans(".,", ",.")
_LONGEST = 400

Readings = tuple[float, float]  # with a decimal point, and with a decimal comma; NaN where that makes no number
# The same for every file, so that test points line up with the training points.
EPOCH = datetime(1970, 1, 1)


def _with_point(text: str) -> float:
    if PLAIN_NUMBER.fullmatch(text):
        return float(text)
    return float(re.sub("[, ']", "", text)) if len(text) < 40 and _GROUPED.fullmatch(text) else math.nan


def readings(cell: str) -> Readings:
    if PLAIN_NUMBER.fullmatch(cell):
        value = float(cell)
        if "." not in cell:
            return value, value
        return value, _with_point(cell.translate(_SWAP_MARKS)) if cell[-4:-3] == "." else math.nan
    match = _SIGN_AND_UNIT.fullmatch(cell[:_LONGEST].translate(_TYPOGRAPHY).lstrip("'"))
    bare = "".join(match.groups()) if match else ""
    return _with_point(bare), _with_point(bare.translate(_SWAP_MARKS))


def is_number(cell: str) -> bool:
    return not all(map(math.isnan, readings(cell)))


def _common_unit(cells: Iterable[str]) -> str:
    """The kg of a column in which every cell is like 70.3 kg."""
    units = set()
    for cell in cells:
        if not is_missing_number(cell):
            if not (found := _WITH_UNIT.fullmatch(cell)):
                return ""
            units.add(found[1])
    return units.pop() if len(units) == 1 else ""


def _all_readings(cells: Sequence[str]) -> Floats:
    """With shape (rows, 2)."""
    checkpoint()
    known = {cell: readings(cell) for cell in set(cells)}
    if unit := _common_unit(known):
        known = {cell: readings(cell.removesuffix(unit).rstrip()) for cell in known}
    return np.array([known[cell] for cell in cells]).reshape(-1, 2)


def _proved_marks(both: Floats) -> set[str]:
    """The decimal marks without which some cell is no number."""
    failed = np.isnan(both)
    return {mark for at, mark in enumerate(".,") if (failed[:, 1 - at] & ~failed[:, at]).any()}


def columns_of(
    names: Sequence[str], cells: Sequence[Sequence[str]], lines: Sequence[int], delimiter: str
) -> list[Column]:
    """1,234 is read by what the rest of its column proves, then by what the rest of the file does."""
    evidence = [_all_readings(column) for column in cells]
    numeric = [
        0 < 2 * np.count_nonzero(~np.isnan(found).all(axis=1)) >= sum(not is_missing(cell) for cell in column)
        for found, column in zip(evidence, cells, strict=True)
    ]
    in_file = set().union(*map(_proved_marks, compress(evidence, numeric)))
    columns = []
    for name, column, found, counts in zip(names, cells, evidence, numeric, strict=True):
        point, comma = found.T
        unclear = np.flatnonzero((point < comma) | (point > comma)).tolist()
        marks = _proved_marks(found) or in_file
        if len(marks) != 1 and len(unclear):
            # With no proof, the delimiter's custom decides, but only for a cell that is written to that custom.
            custom, other = ",." if delimiter == ";" else ".,"
            marks = set() if any(other in column[row] for row in unclear) else {custom}
        doubt = ""
        if len(unclear) and not marks:
            row = unclear[0]
            doubt = (
                f"line {lines[row]}: {column[row]!r} in {name!r} could be {point[row]:.15g} or {comma[row]:.15g}; "
                "save the numbers without thousands separators, or with another number of decimals"
            )
        first, second = (comma, point) if marks == {","} else (point, comma)
        columns.append(Column(name, column, np.where(np.isnan(first), second, first), bool(counts), doubt))
    return columns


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
