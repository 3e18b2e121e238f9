"""Which columns of a table are a kernel matrix, and which its label and its rows' names.

The matrix is found by its shape and its symmetry, so none of its columns is ever taken for an identifier or a label.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from svmviz.io.reading.choice import Choice, ChoiceError, Remedy, groups_at, position_of
from svmviz.io.reading.columns import IDENTIFIER, class_count, index_columns, unusable_columns
from svmviz.io.reading.guess import named_targets
from svmviz.io.reading.roles import Roles, require_numbers, skip_note
from svmviz.io.reading.table import Column, Table, distinct_names
from svmviz.learning.capabilities import Capability
from svmviz.learning.plurals import counted
from svmviz.learning.tasks import TWO_CLASSES, Task
from svmviz.scene.scene import InputError, Scene

GLANCED_AT = 30  # rows and columns
NO_CHOICE_OF_COLUMNS = "a precomputed kernel takes the whole matrix, so there are no columns to choose"


def _numeric(table: Table, label: int | None = None) -> list[int]:
    return [at for at, column in enumerate(table.columns) if column.numeric and at != label]


def is_square(table: Table) -> bool:
    """True if it has a column of numbers for each row, and at most a label and an identifier more."""
    return len(table.lines) > 2 and 0 <= len(_numeric(table)) - len(table.lines) <= 2


def _unevenness(table: Table, columns: list[int]) -> float:
    """About the share of the first cells that differ from their mirror images."""
    size = min(len(columns), GLANCED_AT)
    corner = np.array([table.columns[at].numbers[:size] for at in columns[:size]])
    with np.errstate(all="ignore"):
        return float(np.mean(~(np.abs(corner - corner.T) <= 1e-2 * np.abs(corner) + 1e-3 * np.abs(corner.T))))


def _runs(table: Table, label: int | None) -> list[list[int]]:
    """Each run of as many columns of numbers as there are rows, the most nearly symmetric first."""
    numeric, count = _numeric(table, label), len(table.lines)
    runs = [numeric[first : first + count] for first in range(min(len(numeric) - count, 2) + 1)]
    return sorted(runs, key=lambda run: _unevenness(table, run))


def _first_row_as_header(table: Table) -> Table:
    header = [column.cells[0] for column in table.columns]
    columns = (
        replace(column, name=name, cells=column.cells[1:], numbers=column.numbers[1:])
        for name, column in zip(distinct_names(header), table.columns, strict=True)
    )
    return replace(table, columns=tuple(columns), lines=table.lines[1:], named=True, header=header)


def _may_lack_header(table: Table) -> bool:
    return not table.named and len(table.lines) > 1 and all(column.is_written for column in table.columns)


def with_matrix_header(table: Table) -> Table:
    """Objects are often known by numbers, and a header of those looks like a first row."""
    if not _may_lack_header(table) or abs(len(table.columns) - len(table.lines)) > GLANCED_AT:
        return table
    headed = _first_row_as_header(table)
    plain, under = (min((_unevenness(one, run) for run in _runs(one, None)), default=1.0) for one in (table, headed))
    heads = [column.cells[0] for column in table.columns]
    return headed if under < min(plain, 0.1) and len(set(heads)) == len(heads) else table


def under_known_header(table: Table, scene: Scene) -> Table:
    """For further rows of a scene's matrix, whose first row may be a header of numbers."""
    if scene.has_coordinates or not _may_lack_header(table):
        return table
    heads = {column.cells[0] for column in table.columns}
    return _first_row_as_header(table) if heads.issuperset(scene.input_names) else table


def _identifies_rows(column: Column) -> bool:
    numbers = column.numbers
    return bool((numbers == np.rint(numbers)).all()) and len(np.unique(numbers)) == len(numbers)


def _label(table: Table, others: Collection[int], task: Task) -> int | None:
    """Among the columns beside the matrix."""
    if named := named_targets(table, others):
        return named[0]
    free = [at for at in others if at not in index_columns(table) or not _identifies_rows(table.columns[at])]
    if Capability.TARGET in task.capabilities:
        return max((at for at in free if table.columns[at].numeric), default=None)
    classes = [at for at in free if 0 < (class_count(table.columns[at]) or 0) < max(len(table.lines), 3)]
    return max(classes, key=lambda at: (not table.columns[at].numeric, at), default=None)


def _headed_by_row_names(table: Table, label: int | None) -> list[int]:
    """Each row's own column, where the headings say which that is, in whatever order they stand."""
    place = {table.columns[at].name: at for at in _numeric(table, label)}
    for at, column in enumerate(table.columns):
        if at != label and all(cell in place for cell in column.cells):
            own = [place[cell] for cell in column.cells]
            if at not in own and len(set(own)) == len(own):
                return own
    return []


def _not_square(table: Table, columns: int) -> InputError:
    skipped = "".join(f". {note.removesuffix('.')}" for note in skip_note(table.skipped))
    shape = f"{counted(len(table.lines), 'row')} and {counted(columns, 'column')} of numbers"
    return InputError(f"a kernel matrix is square, with a label beside it, and this table has {shape}{skipped}")


def matrix_roles(table: Table, choice: Choice) -> Roles:
    if choice.features or choice.train_on:
        raise InputError(NO_CHOICE_OF_COLUMNS)
    table, task = with_matrix_header(table), choice.task or TWO_CLASSES
    label = table.label if choice.label is None else position_of(table.names, choice.label)
    if not (runs := _runs(table, label)):
        raise _not_square(table, len(_numeric(table, label)))
    matrix = _headed_by_row_names(table, label) or runs[0]
    has_target = Capability.TARGET in task.capabilities
    if label is None:
        label = _label(table, sorted(set(range(len(table.names))) - set(matrix)), task)
    needs_label = has_target or Capability.CLASSES in task.capabilities
    spare = sorted(set(_numeric(table, label)) - set(matrix))
    strays = [at for at in spare if not (at < min(matrix) and _identifies_rows(table.columns[at]))]
    if label is None and needs_label and len(strays) < 2:
        if strays and not _unevenness(table, matrix):
            message = f"{table.names[strays[0]]!r} is beside the matrix, but does not look like classes"
            raise ChoiceError(message, Remedy.REGRESSION, Remedy.LABEL)
        if not strays:
            raise InputError(f"it has no column of {'targets' if has_target else 'classes'} beside the matrix")
    if strays or len(spare) > 1:
        raise _not_square(table, len(matrix) + len(spare))
    for at in matrix:
        require_numbers(table.columns[at])
    in_matrix = set(matrix)
    unusable = {at: kind for at, kind in unusable_columns(table, label).items() if at not in in_matrix}
    subject = None if choice.groups is None else groups_at(table.names, choice.groups)
    return Roles(
        table, task, label, tuple(matrix), tuple(matrix[:2]), unusable | dict.fromkeys(spare, IDENTIFIER), subject
    )
