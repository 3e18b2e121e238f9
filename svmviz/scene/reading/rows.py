"""Which rows of a table have all that a fit needs, and why the others are skipped."""

from collections.abc import Sequence

import numpy as np

from svmviz.learning.arrays import MAX_COORDINATE, Floats, Ints
from svmviz.scene.reading.choice import listed
from svmviz.scene.reading.labels import class_name
from svmviz.scene.reading.numbers import is_missing
from svmviz.scene.reading.table import Column, Table
from svmviz.scene.scene import InputError

Levels = tuple[str, ...]  # of a text column; empty for one of numbers


def values_of(column: Column, levels: Levels = ()) -> Floats:
    """NaN where a cell is no usable number, or none of the levels."""
    if not levels:
        return np.where(np.abs(column.numbers) <= MAX_COORDINATE, column.numbers, np.nan)
    code = {level: float(at) for at, level in enumerate(levels)}
    return np.array([code.get(cell, np.nan) for cell in column.cells])


def require_numbers(column: Column) -> None:
    if column.doubt:
        raise InputError(column.doubt)
    if not column.numeric:
        raise InputError(f"the column {column.name!r} holds text, such as {column.cells[0][:40]!r}, not numbers")


def complete_rows(
    table: Table, needed: Sequence[tuple[int, Levels]], label: int
) -> tuple[list[str], Ints, dict[int, str]]:
    """Each row's class ("" for none), the rows that have all they need, and why each other line is skipped."""
    skipped = dict(table.skipped)
    cells = list(table.columns[label].cells)
    name_of = {cell: "" if is_missing(cell) else class_name(cell) for cell in set(cells)}
    names = [name_of[cell] for cell in cells]
    complete = np.array([bool(name) for name in names], dtype=bool)
    skipped |= {table.lines[row]: f"no {table.columns[label].name}" for row in np.flatnonzero(~complete).tolist()}
    for at, levels in reversed(needed):
        column = table.columns[at]
        if not levels:
            require_numbers(column)
        lacking = np.isnan(values_of(column, levels))
        complete &= ~lacking
        for row in np.flatnonzero(lacking).tolist():
            cell = column.cells[row]
            unusable = (
                f"{cell[:20]!r} is no {column.name} of the training rows"
                if levels
                else f"{cell[:20]!r} is no usable number"
            )
            skipped[table.lines[row]] = f"no {column.name}" if is_missing(cell) else unusable
    if not complete.any():
        why = f" (line {min(skipped)}: {skipped[min(skipped)]})" if skipped else ""
        raise InputError(f"no row has its features and a class{why}")
    return names, np.flatnonzero(complete), skipped


def skip_note(skipped: dict[int, str], what: str = "row") -> tuple[str, ...]:
    if not skipped:
        return ()
    reasons = [f"line {line} ({skipped[line]})" for line in sorted(skipped)]
    return (f"Skipped {len(skipped):,} {what}{'s' * (len(skipped) > 1)}: {listed(reasons)}.",)
