"""A file's cells, before any is taken for a feature or a label."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.learning.arrays import MAX_COORDINATE, Floats
from svmviz.learning.progress import Cancelled
from svmviz.scene.scene import InputError

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 3 * MAX_BYTES
MAX_CELLS = 10_000_000
MAX_COLUMNS = 10_000

MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "?", "."}
_SHORT_CODE = re.compile(r"(?!(YES|NO|TRUE|FALSE|POS|NEG|HIGH|LOW|GOOD|BAD|PASS|FAIL|MALE)$)[A-Z]{2,5}")


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_missing_number(cell: str) -> bool:
    """Among words, a dash may be a class."""
    return is_missing(cell.strip("-–—"))


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Sequence[str]
    numbers: Floats  # NaN where a cell is missing or no number
    numeric: bool
    doubt: str = ""  # why the numbers cannot be trusted; an error if the column is used
    aside: str = ""  # what it holds, if the format says that it is no input

    @cached_property
    def counts(self) -> Counter[str]:
        """Of each cell that is no gap. Among short codes such as EU and AS, NA is one more."""
        counts = Counter(self.cells)
        filled = Counter({cell: count for cell, count in counts.items() if not is_missing(cell)})
        if filled and "NA" in counts and all(map(_SHORT_CODE.fullmatch, filled)):
            filled["NA"] = counts["NA"]
        return filled

    @cached_property
    def distinct(self) -> Floats:
        """Its different numbers, in order."""
        return np.unique(self.numbers[np.isfinite(self.numbers)])

    @cached_property
    def whole(self) -> bool:
        return bool((self.distinct == np.rint(self.distinct)).all())

    @cached_property
    def unusable_rows(self) -> list[int]:
        """Those that hold something which is no usable number, and no gap either."""
        rows = np.flatnonzero(~(np.abs(self.numbers) <= MAX_COORDINATE)).tolist()
        return [row for row in rows if not is_missing_number(self.cells[row])]

    @cached_property
    def heading(self) -> str:
        """Its name as lower-case words, however they were joined."""
        return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name[:100]))).lower()

    @property
    def is_written(self) -> bool:
        """False where the file holds only numbers, and no text."""
        return not isinstance(self.cells, _Spelled)

    def written(self, row: int) -> str:
        """The cell; or where the file holds only a number, all its digits."""
        if self.is_written:
            return self.cells[row]
        return repr(float(self.numbers[row])).removesuffix(".0").replace("nan", "")


@dataclass(frozen=True, eq=False)
class Sheets:
    """Those of a workbook that has several."""

    names: tuple[str, ...]
    shown: str
    read: Callable[[str], "Table"]


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Sequence[int]  # where each row is in the file, from 1
    named: bool = True  # the file itself names the columns
    label: int | None = None  # the label's column, where the format says
    skipped: dict[int, str] = field(default_factory=dict)  # line → why it is no row
    notes: tuple[str, ...] = ()
    test: "Table | None" = None
    sheets: Sheets | None = None
    unlabelled: "Table | None" = None  # the file's points for a task that needs no labels, if they are others
    header: Sequence[str] = ()  # as it was written, where the file has one
    strays: dict[int, Sequence[str]] = field(default_factory=dict)  # the cells of each skipped or blank row, by line
    other_headers: Sequence[Callable[[], "Table"]] = ()  # the table under each other row that could be its header
    # The table under the first row that passes a test, for a caller that knows its header. None for a long table.
    under: Callable[[Callable[[Sequence[str]], bool]], "Table | None"] | None = None
    sparse: bool = False  # a column that no row mentions is 0

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def written_rows(self) -> Iterator[tuple[int, int, list[str]]]:
        """In the file's order, each one's line, its position or else -1 for a stray, and a cell for each column."""
        row_at, width = {line: row for row, line in enumerate(self.lines)}, len(self.columns)
        for line in sorted({*row_at, *self.strays}):
            if line in row_at:
                yield line, row_at[line], [column.written(row_at[line]) for column in self.columns]
            else:
                # Cells beyond the last column join it, so that none is lost or taken for an answer.
                padded = [*self.strays[line], *[""] * (width - len(self.strays[line]))]
                yield line, -1, [*padded[: width - 1], ",".join(padded[width - 1 :])]


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}")
    if rows * columns > MAX_CELLS:
        raise InputError(f"{rows:,} rows of {columns:,} columns are more than the limit of {MAX_CELLS:,} cells")


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB")


def distinct_names(names: Sequence[str]) -> list[str]:
    """An empty name becomes "column 3", and a repeated one "name (3)"."""
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        name = " ".join(name.split()) or f"column {position}"
        while name in taken:
            name = f"{name} ({position})"
        taken[name] = None
    return list(taken)


class _Spelled(Sequence[str]):
    """Numbers as cells, spelled only when one is asked for."""

    def __init__(self, numbers: Floats) -> None:
        self._numbers = numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, row: int) -> str:  # type: ignore[override]
        return f"{self._numbers[row]:.15g}"


def number_column(name: str, numbers: Floats) -> Column:
    return Column(name, _Spelled(numbers), numbers, numeric=True)


@contextmanager
def unpacking(kind: str) -> Iterator[None]:
    """On a damaged file these libraries raise whatever their insides happen to."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise InputError(f"this is not a readable {kind} ({str(error)[:120] or type(error).__name__})") from error


def cell_text(value: Any) -> str:
    """A stored 1.234 is spelled 1.2340, which cannot be taken for a thousand and more."""
    if isinstance(value, float) and not value.is_integer():
        return repr(value) + "0" * (repr(value)[-4:-3] == ".")
    return "" if value is None else str(int(value) if isinstance(value, float) else value)
