"""A long table whose rows are all like its first ones, read at numpy's speed."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from svmviz.io.reading.numbers import columns_of, is_plain
from svmviz.io.reading.table import Column, Table
from svmviz.io.reading.totals import without_totals
from svmviz.learning.progress import checkpoint

LINES_AT_A_TIME = 20_000


@lru_cache(maxsize=8)
def _cells_of(line: str, delimiter: str, quote: str) -> list[str]:
    line = line.replace("\t", " ").strip() if delimiter == " " else line
    return next(csv.reader([line], delimiter=delimiter, quotechar=quote, skipinitialspace=True))


def _parsed(lines: list[str], delimiter: str, quote: str, **options: Any) -> np.ndarray:
    parts = []
    for first in range(0, len(lines), LINES_AT_A_TIME):
        checkpoint()
        some = lines[first : first + LINES_AT_A_TIME]
        parts.append(
            np.loadtxt(some, delimiter=delimiter.strip(" ") or None, quotechar=quote, comments=None, ndmin=1, **options)
        )
    return np.concatenate(parts)


class _WrittenNumbers(Sequence[str]):
    """One column's cells, which are cut from their lines only if someone asks."""

    def __init__(self, lines: list[str], at: int, delimiter: str, quote: str) -> None:
        self._lines, self._at, self._dialect = lines, at, (delimiter, quote)

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return self._all[row]
        return _cells_of(self._lines[row], *self._dialect)[self._at].strip()

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    @cached_property
    def _all(self) -> list[str]:
        return list(map(str.strip, _parsed(self._lines, *self._dialect, dtype=object, usecols=self._at).tolist()))


def continued(start: Table, lines: list[str], delimiter: str, quote: str) -> Table | None:
    """The whole table, of which `start` was read from the first lines. None unless the rest is as regular."""
    first = start.lines[0]
    body = lines[first - 1 :]
    while body and not body[-1].strip():
        body.pop()
    if start.skipped or start.strays or start.other_headers or start.lines[-1] - first + 1 != len(start.lines):
        return None
    plain = [not column.doubt and all(map(is_plain, column.cells)) for column in start.columns]
    if not any(plain) or not all(map(str.strip, body)):
        return None
    try:
        rows = _parsed(
            body, delimiter, quote, dtype=[(str(at), float if own else object) for at, own in enumerate(plain)]
        )
    except ValueError:
        return None
    texts = {at: list(map(str.strip, rows[str(at)].tolist())) for at, own in enumerate(plain) if not own}
    as_read = all(cells[: len(start.lines)] == list(start.columns[at].cells) for at, cells in texts.items())
    if len(rows) != len(body) or not as_read or any(quote in "".join(cells) for cells in texts.values()):
        return None
    numbers = range(first, first + len(body))
    others = columns_of([start.columns[at].name for at in texts], list(texts.values()), numbers, delimiter)
    if any(column.doubt or (column.numeric and "," in "".join(column.cells)) for column in others):
        return None  # what its commas are depends on the other columns
    columns = dict(zip(texts, others, strict=True))
    for at in range(len(plain)):
        if plain[at]:
            values = np.where(np.isfinite(rows[str(at)]), rows[str(at)], np.nan)
            columns[at] = Column(start.columns[at].name, _WrittenNumbers(body, at, delimiter, quote), values, True)
    return without_totals(replace(start, columns=tuple(columns[at] for at in range(len(plain))), lines=numbers))
