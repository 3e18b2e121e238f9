"""Orange's tab files, which have a row of types and a row of roles under the names."""

import re
from dataclasses import replace
from itertools import islice

from svmviz.scene.reading.grid import table_from_grid
from svmviz.scene.reading.numbers import is_number
from svmviz.scene.reading.table import Table, check_size
from svmviz.scene.reading.text import delimited_rows, lines_of

_NUMBERS = ("c", "continuous")
_KINDS = (*_NUMBERS, "d", "discrete")
_ROLE = re.compile(r"c|class|m|meta|i|ignore|w|weight|\S+=\S*")


def _head(text: str) -> list[list[str]]:
    return [[cell.strip() for cell in line.split("\t")] for line in islice(lines_of(text), 3)]


def is_orange(text: str) -> bool:
    if len(head := _head(text)) < 3:
        return False
    names, kinds, roles = head
    typed = len(names) == len(kinds) and any(kind in _KINDS for kind in kinds) and not any(map(is_number, kinds))
    return typed and all(_ROLE.fullmatch(word) for role in roles for word in role.split())


def orange_table(text: str) -> Table:
    """Only a continuous column that is not marked as an aside is one of numbers."""
    _, kinds, roles = _head(text)
    check_size(text.count("\n") - 3, len(kinds))
    table = table_from_grid((row for row in delimited_rows(text, "\t") if row[0] not in (2, 3)), "\t")
    columns, label = list(table.columns), None
    for at, (kind, role) in enumerate(zip(kinds[: len(columns)], roles + [""] * len(kinds), strict=False)):
        words = {word for word in role.split() if "=" not in word}
        if words & {"c", "class"}:
            label = at
        elif words or kind in ("s", "string"):
            columns[at] = replace(columns[at], numeric=False, aside="meta")
        elif kind not in ("", *_NUMBERS):
            columns[at] = replace(columns[at], numeric=False)
    return replace(table, columns=tuple(columns), label=label)
