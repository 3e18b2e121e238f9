"""Rows of a spreadsheet that sum up the others, and are no points."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from svmviz.io.reading.table import Column, Table
from svmviz.learning.arrays import Ints

_TOTAL = re.compile(r"(?i)(grand |sub)?totals?:?|summe|gesamt")
_SUMMARY = re.compile(r"(?i)(sum|mean|average|avg\.?|median|min(imum)?|max(imum)?|all|overall|sd|std|st\.? ?dev):?")
MOST_SUMMARIES = 6
FEWEST_SUMMED = 5  # rows, before a sum that has no name is more than chance


def without_totals(table: Table) -> Table:
    """They stand under the table, or right below its header."""
    count = len(table.lines)
    ends = [row for row in (0, *range(max(count - MOST_SUMMARIES, 1), count)) if count > 2]
    named = [row for row in ends if _name(table, row)]
    rest = np.delete(np.arange(count), named)
    found = [row for row in named if _TOTAL.fullmatch(_name(table, row)) or _sums_up(table, row, rest, True)]
    if not named and count > FEWEST_SUMMED and _sums_up(table, count - 1, rest[:-1], False):
        found = [count - 1]
    if not found or len(found) == count:
        return table
    kept = np.delete(np.arange(count), found).tolist()
    return replace(
        table,
        columns=tuple(
            replace(one, cells=[one.cells[row] for row in kept], numbers=one.numbers[kept]) for one in table.columns
        ),
        lines=[table.lines[row] for row in kept],
        skipped=table.skipped | {table.lines[row]: "it sums up the other rows" for row in found},
        strays=table.strays | {table.lines[row]: [one.cells[row] for one in table.columns] for row in found},
    )


def _name(table: Table, row: int) -> str:
    """Such as Total, if no other row has it."""
    for column in table.columns:
        cell = column.cells[row]
        if (_TOTAL.fullmatch(cell) or _SUMMARY.fullmatch(cell)) and column.cells.count(cell) == 1:
            return cell
    return ""


def _sums_up(table: Table, row: int, others: Ints, named: bool) -> bool:
    """True if all its numbers are one statistic of the other rows, to the digits that they are written with."""
    columns = [column for column in table.columns if column.numeric and np.isfinite(column.numbers[row])]

    def holds(column: Column, statistic: Callable[..., Any]) -> bool:
        values = column.numbers[others]
        values, decimals = values[np.isfinite(values)], len(re.split("[.,]", f"{column.cells[row]}.")[1])
        return len(values) > 1 and abs(statistic(values) - column.numbers[row]) <= 0.51 * 10.0 ** -min(decimals, 9)

    statistics = (np.sum, np.mean, np.median, np.min, np.max, partial(np.std, ddof=1)) if named else (np.sum,)
    with np.errstate(all="ignore"):
        if not any(all(holds(column, statistic) for column in columns) for statistic in statistics):
            return False
    # Centred or balanced columns add up to little, and may do so by design.
    large = [column for column in columns if column.numbers[row] > 2 * np.nanmax(np.abs(column.numbers[others]))]
    return bool(columns) if named else len(large) > 1
