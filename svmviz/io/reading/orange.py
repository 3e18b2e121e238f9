"""Orange's files, which give each column's type and role: in two rows under the names, or before a # in the name."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from svmviz.io.reading.grid import table_from_grid
from svmviz.io.reading.numbers import is_number
from svmviz.io.reading.table import Table, check_size, distinct_names
from svmviz.io.reading.text import delimited_rows, lines_of

_NUMBERS = ("c", "continuous", "n", "numeric")
_KINDS = (*_NUMBERS, "d", "discrete", "categorical")
_ROLE = re.compile(r"c|class|m|meta|i|ignore|w|weight|\S+=\S*")
_FLAGGED = re.compile(r"([cmiw]?[CDST]?|[CDST][cmiw])#(.+)")


def _head(text: str, delimiter: str) -> list[list[str]]:
    return [[cell.strip() for cell in line.split(delimiter)] for line in islice(lines_of(text), 3)]


def orange_delimiter(text: str) -> str | None:
    """None unless it has the three rows."""
    return next((delimiter for delimiter in "\t,;" if _has_three_rows(_head(text, delimiter), delimiter)), None)


def _has_three_rows(head: list[list[str]], delimiter: str) -> bool:
    if len(head) < 3:
        return False
    names, kinds, roles = head
    typed = len(names) == len(kinds) > 1 and any(kind in _KINDS for kind in kinds) and not any(map(is_number, kinds))
    words = [word for role in roles for word in role.split()]
    # In a table of letters, two rows could be all c, d and m by chance. Not every column has a role, though.
    marked = "" in roles or len(roles) < len(names) or any(len(word) > 1 for word in words)
    return typed and marked and all(map(_ROLE.fullmatch, words))


def orange_table(text: str, delimiter: str) -> Table:
    _, kinds, roles = _head(text, delimiter)
    check_size(text.count("\n") - 3, len(kinds))
    table = table_from_grid((row for row in delimited_rows(text, delimiter) if row[0] not in (2, 3)), delimiter)
    for at, (kind, role) in enumerate(zip(kinds[: len(table.columns)], roles + [""] * len(kinds), strict=False)):
        table = _marked(table, at, kind, {word[0] for word in role.split() if "=" not in word})
    return table


def with_flags_of_names(table: Table) -> Table:
    """For a header such as C#width, cD#species."""
    flagged = {
        at: found for at, one in enumerate(table.columns) if (found := _FLAGGED.fullmatch(one.name)) and found[1]
    }
    if not any(re.search("[CDST]", found[1]) and len(found[1]) > 1 for found in flagged.values()) and len(flagged) < 2:
        return table  # such as C#1, a note of the scale
    names = distinct_names([flagged[at][2] if at in flagged else one.name for at, one in enumerate(table.columns)])
    columns = tuple(replace(column, name=name) for column, name in zip(table.columns, names, strict=True))
    table = replace(table, columns=columns)
    for at, found in flagged.items():
        table = _marked(table, at, re.sub("[a-z]", "", found[1]).lower(), set(re.sub("[A-Z]", "", found[1])))
    return table


def _marked(table: Table, at: int, kind: str, roles: Collection[str]) -> Table:
    """`roles` are by their first letters."""
    column = table.columns[at]
    if "c" in roles:
        table = replace(table, label=at)
    elif roles or kind in ("s", "string", "text"):
        column = replace(column, numeric=False, aside="meta")
    if kind not in ("", *_NUMBERS) and column.numeric:
        column = replace(column, numeric=False)
    if column is table.columns[at]:
        return table
    return replace(table, columns=(*table.columns[:at], column, *table.columns[at + 1 :]))
