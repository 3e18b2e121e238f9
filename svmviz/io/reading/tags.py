"""Tags in a file: a 0/1 column for each, which become one column of labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmviz.io.reading.choice import NO_GROUPS, Choice, position_of
from svmviz.io.reading.labels import class_name
from svmviz.io.reading.table import Column, Table, distinct_names, is_missing
from svmviz.learning.arrays import Floats
from svmviz.learning.tasks.tags import MAX_TAGS
from svmviz.scene.scene import InputError

_SPELLINGS = {"1": 1.0, "+1": 1.0, "true": 1.0, "yes": 1.0, "0": 0.0, "-1": 0.0, "false": 0.0, "no": 0.0}


def _flag(cell: str) -> float | None:
    """NaN if it is missing, and None if it is neither a 0 nor a 1."""
    return np.nan if is_missing(cell) else _SPELLINGS.get(class_name(cell).casefold())


def could_be_tag(column: Column) -> bool:
    if column.numeric:
        return set(np.unique(column.numbers[~np.isnan(column.numbers)]).tolist()) in ({0, 1}, {-1, 1})
    return {flag for flag in map(_flag, set(column.cells)) if flag == flag} == {0, 1}


def _flags(table: Table, column: Column) -> Floats:
    flags = {cell: _flag(cell) for cell in set(column.cells)}
    for line, cell in zip(table.lines, column.cells, strict=True):
        if flags[cell] is None:
            raise InputError(f"line {line}: the tag {column.name!r} must be 0 or 1, not {cell[:40]!r}")
    if all(flag != flag for flag in flags.values()):
        raise InputError(f"the tag {column.name!r} is empty in every row")
    return np.array([flags[cell] for cell in column.cells], dtype=float)


def tag_positions(table: Table, choice: Choice) -> tuple[int, ...]:
    names = table.names
    positions = tuple(dict.fromkeys(position_of(names, name) for name in choice.tags))
    if len(positions) > MAX_TAGS:
        raise InputError(f"a point can carry up to {MAX_TAGS} tags, and {len(positions)} are chosen")
    for name in (*(choice.features or ()), *choice.train_on):
        if (at := position_of(names, name)) in positions:
            raise InputError(f"{names[at]!r} cannot be both a feature and a tag")
    return positions


def with_tag_label(table: Table, positions: Sequence[int], classes: Sequence[str]) -> Table:
    """The tags' columns make way for a last one, with the name in `classes` of each row's set of them."""
    labels = sum(_flags(table, table.columns[at]) * (1 << tag) for tag, at in enumerate(positions))
    cells = ["" if np.isnan(label) else classes[int(label)] for label in np.asarray(labels).tolist()]
    others = [column for at, column in enumerate(table.columns) if at not in positions]
    heading = distinct_names([*(column.name for column in others), "tag"])[-1]
    label = Column(heading, cells, np.full(len(cells), np.nan), numeric=False)
    return replace(table, columns=(*others, label), label=len(others), test=None)


def by_name(table: Table, choice: Choice) -> Choice:
    """Positions count in the file, and would shift once the tags' columns are gone."""
    names = table.names
    features = [names[position_of(names, name)] for name in choice.features or ()]
    train_on = tuple(names[position_of(names, name)] for name in choice.train_on)
    groups = choice.groups if choice.groups in (None, NO_GROUPS) else names[position_of(names, choice.groups or "")]
    return replace(choice, features=(features[0], features[1]) if features else None, train_on=train_on, groups=groups)
