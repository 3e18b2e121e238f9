"""Which rows of a table have all that a fit needs, and why the others are skipped."""

from collections.abc import Collection, Sequence

import numpy as np

from svmviz.io.reading.choice import listed
from svmviz.io.reading.columns import Levels, levels_of, values_of
from svmviz.io.reading.labels import class_name
from svmviz.io.reading.table import Column, Table, is_missing
from svmviz.learning.arrays import Ints
from svmviz.learning.preparation import UNSEEN
from svmviz.scene.scene import InputError


def require_numbers(column: Column) -> None:
    if column.doubt:
        raise InputError(column.doubt)
    if not column.numeric:
        raise InputError(f"the column {column.name!r} holds text, such as {column.cells[0][:40]!r}, not numbers")


def complete_rows(
    table: Table, needed: Sequence[tuple[int, Levels]], label: int, classes: Collection[str] = ()
) -> tuple[list[str], Ints, dict[int, str]]:
    """Each row's class ("" for none), the rows that have all they need, and why each other line is skipped."""
    skipped = dict(table.skipped)
    cells = list(table.columns[label].cells)
    known = tuple(classes) or levels_of(table.columns[label]) or ("",)  # which decides if NA is a class, and Yes is yes
    distinct = Column("", list(set(cells)), np.zeros(0), numeric=False)
    name_of = {
        cell: "" if np.isnan(code) else class_name(cell if code == UNSEEN else known[int(code)])
        for cell, code in zip(distinct.cells, values_of(distinct, known).tolist(), strict=True)
    }
    names = [name_of[cell] for cell in cells]
    complete = np.array([bool(name) for name in names], dtype=bool)
    skipped |= {table.lines[row]: f"no {table.columns[label].name}" for row in np.flatnonzero(~complete).tolist()}
    for at, levels in reversed(needed):
        column = table.columns[at]
        lacking = np.isnan(values_of(column, levels))
        complete &= ~lacking
        for row in np.flatnonzero(lacking).tolist():
            cell = column.cells[row]
            why = f"no {column.name}" if is_missing(cell) else f"{cell[:20]!r} is no usable number"
            skipped[table.lines[row]] = why
    if not complete.any():
        why = f" (line {min(skipped)}: {skipped[min(skipped)]})" if skipped else ""
        raise InputError(f"no row has its features and a class{why}")
    return names, np.flatnonzero(complete), skipped


def skip_note(skipped: dict[int, str], what: str = "row") -> tuple[str, ...]:
    if not skipped:
        return ()
    reasons = [f"line {line} ({skipped[line]})" for line in sorted(skipped)]
    return (f"Skipped {len(skipped):,} {what}{'s' * (len(skipped) > 1)}: {listed(reasons)}.",)
