"""Text formats: delimited, space-padded, Orange's and LIBSVM. A long, regular table is read at numpy's speed."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np

from svmviz.io.reading.grid import Row, table_from_grid, under_header, without_totals
from svmviz.io.reading.numbers import PLAIN_NUMBER, columns_of, is_number
from svmviz.io.reading.table import MAX_CELLS, MAX_COLUMNS, Column, Table, check_size, distinct_names, number_column
from svmviz.learning.progress import checkpoint
from svmviz.scene.dataset import QUERY
from svmviz.scene.scene import InputError

# Left to choose among all it knows, the detector takes a short Western file for Baltic or Cyrillic.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
DELIMITERS = [",", ";", "\t", "|", " "]
SAMPLE_LINES = 40
# A long table's form is read from a start of about so many cells.
START_CELLS, FEWEST_START_LINES = 5000, 12
FEW_FEATURES = 20
SAMPLE_CHARACTERS = 20_000

_LIBSVM_LINE = re.compile(r"\s*[^\s:,;]+(\s+qid:\d+)?(\s+\d+:[^\s:,;|]+)+\s*")  # but not "2021-03-01 12:00,5"
_SPACED_COMMAS = re.compile(r"(^|\s)-?\d+,\d+ -?\d+,\d+(\s|$)")  # 0,5 1,25: the commas are decimal marks
LINES_AT_A_TIME = 20_000
_NUMBERS = ("c", "continuous", "n", "numeric")
_KINDS = (*_NUMBERS, "d", "discrete", "categorical")
_ROLE = re.compile(r"c|class|m|meta|i|ignore|w|weight|\S+=\S*")
_FLAGGED = re.compile(r"([cmiw]?[CDST]?|[CDST][cmiw])#(.+)")


def decoded(content: bytes) -> str:
    from chardet import detect

    encoding = detect(content, max_bytes=len(content) or 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None or "\0" in (text := content.decode(encoding, errors="replace")):
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook or a MATLAB file")
    return text


def text_table(text: str) -> Table:
    if _is_octave(text):
        return _octave_table(text)
    if delimiter := _orange_delimiter(text):
        return _orange_table(text, delimiter)
    return _libsvm_table(text) if _is_libsvm(text) else _with_flags_of_names(_delimited_table(text))


def lines_of(text: str) -> io.StringIO:
    return io.StringIO(text, newline=None)


def _is_octave(text: str) -> bool:
    return bool(re.search(r"(?m)^# name: \w+\s+# type: ", text[:1000]))


def _octave_table(text: str) -> Table:
    """A lone matrix is a table under its comments."""
    if re.findall(r"(?m)^# type: ([\w ]+)", text) != ["matrix"]:
        raise InputError("this is Octave's text format: in Octave, save it with the option -v7")
    return _delimited_table(re.sub(r"(?m)^#[^\r\n]*", "", text))


def _is_libsvm(text: str) -> bool:
    """A row of zeros is just its label, so the first few lines with more than that decide."""
    content = (line.partition("#")[0] for line in lines_of(text if ":" in text else ""))
    sample = list(islice((line for line in content if len(line.split(maxsplit=1)) > 1), 5))
    return 2 * sum(bool(_LIBSVM_LINE.fullmatch(line)) for line in sample) > len(sample)


def _libsvm_table(text: str) -> Table:
    """An omitted feature is 0. The label comes after the features, so that a feature's position is its index."""
    labels, queries, skipped = [], [], {}
    strays: dict[int, Sequence[str]] = {}
    lines: list[int] = []
    rows: list[int] = []
    indices: list[int] = []
    values: list[float] = []
    occurring: set[int] = set()
    for line, content in enumerate(lines_of(text), 1):
        checkpoint()
        if not (words := content.partition("#")[0].split()):
            continue
        query = words.pop(1).removeprefix("qid:") if words[1:] and words[1].startswith("qid:") else ""
        try:
            pairs = {int(index): float(value) for index, value in (word.split(":") for word in words[1:])}
            if ":" in words[0] or len(pairs) < len(words) - 1 or min(pairs, default=0) < 0:
                raise ValueError
        except ValueError:
            skipped[line] = "not a label followed by index:value pairs"
            strays[line] = [content.strip()]
            continue
        occurring.update(pairs)
        try:
            check_size(len(lines) + 1, len(occurring))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from error
        rows += [len(lines)] * len(pairs)
        indices += pairs
        values += pairs.values()
        lines.append(line)
        labels.append(words[0])
        queries.append(query)
    if not lines:
        raise InputError("it looks like LIBSVM text, but no line is a label followed by index:value pairs")
    place = {index: at for at, index in enumerate(_feature_indices(occurring, len(lines)))}
    dense = np.zeros((len(place), len(lines)))
    dense[[place[index] for index in indices], rows] = values
    columns = [number_column(f"feature {index}", numbers) for index, numbers in zip(place, dense, strict=True)]
    columns += columns_of(["label"], [labels], lines, " ")
    if any(queries):
        columns.append(Column("qid", queries, np.full(len(lines), np.nan), numeric=False, aside=QUERY))
    return Table(tuple(columns), lines, label=len(place), skipped=skipped, strays=strays, sparse=True)


def with_omitted_features(table: Table, wanted: Iterable[str]) -> Table:
    """A column of zeros for each of these features that LIBSVM text never lists."""
    names, zeros = {column.name for column in table.columns}, np.zeros(len(table.lines))
    omitted = [name for name in wanted if name not in names and re.fullmatch(r"feature \d+", name)]
    check_size(len(table.lines), len(omitted))
    return replace(table, columns=(*table.columns, *(number_column(name, zeros) for name in omitted)))


def _feature_indices(occurring: set[int], rows: int) -> Sequence[int]:
    """All up to the highest, unless most of them never occur."""
    first, last = min(min(occurring, default=1), 1), max(max(occurring, default=2), 2)
    count = last - first + 1
    fits = count <= MAX_COLUMNS and rows * count <= MAX_CELLS
    return range(first, last + 1) if fits and count <= 2 * len(occurring) + FEW_FEATURES else sorted(occurring)


def _delimited_table(text: str) -> Table:
    from clevercsv import Detector

    every_line = lines_of(text).readlines()
    lines = [line for line in every_line if not line.isspace()]
    middle = max(len(lines) - SAMPLE_LINES, 0) // 2  # clear of titles and footnotes
    tidy = [
        re.sub(" *([,;\t|]) *", r"\1", " ".join(filter(None, line[:2000].strip(" \n").split(" "))))
        for line in lines[middle : middle + SAMPLE_LINES]
    ]
    with_digits = [line for line in tidy if line[:1] != "#" and re.search(r"\d", line)]
    dialect = Detector().detect("\n".join(with_digits or tidy)[:SAMPLE_CHARACTERS], delimiters=DELIMITERS)
    delimiter = dialect.delimiter if dialect and dialect.delimiter else " "
    if delimiter == "\t" and any(re.search(r"\d +-?\d*\.\d", line) for line in with_digits):
        delimiter = " "  # tabs and spaces are mixed
    if delimiter == "," and 2 * sum(bool(_SPACED_COMMAS.search(line)) for line in with_digits) > len(with_digits):
        delimiter = " "
    _check_spread(lines, middle, delimiter)
    quote = "'" if dialect and dialect.quotechar == "'" else '"'
    count = max(START_CELLS * len(lines) // max(len(text) // 6, 1), FEWEST_START_LINES)
    if len(lines) > 2 * count:
        with suppress(InputError):  # the whole table may be sound, or have another fault first
            start = table_from_grid(_delimited_rows("".join(every_line[:count]), delimiter, quote), delimiter)
            if table := continued(start, every_line, delimiter, quote):
                return table
    return table_from_grid(_delimited_rows(text, delimiter, quote), delimiter)


def _check_spread(lines: list[str], middle: int, delimiter: str) -> None:
    """Refuse too many cells before any is parsed."""

    def width(line: str) -> int:
        return sum(1 for _ in re.finditer(r"\S+", line)) if delimiter == " " else line.count(delimiter) + 1

    check_size(len(lines), min(map(width, lines[middle : middle + 3]), default=0))
    if delimiter != " " and sum(map(width, lines)) > 2 * MAX_CELLS:  # some delimiters may be inside quotes
        raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells")


def _delimited_rows(text: str, delimiter: str, quote: str = '"') -> Iterator[Row]:
    source = (line.replace("\t", " ").strip() + "\n" for line in lines_of(text)) if delimiter == " " else lines_of(text)
    reader = csv.reader(source, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and sum(cell.count(delimiter) for cell in cells if "\n" in cell) >= max(
                len(cells), 2
            ):
                raise csv.Error  # the cell has swallowed the rows below it
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: a quote is opened and never closed, or a cell is far too long") from error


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
    plain = [not column.doubt and all(map(PLAIN_NUMBER.fullmatch, column.cells)) for column in start.columns]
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
    whole, under = tuple(columns[at] for at in range(len(plain))), partial(_under_header, lines, delimiter, quote)
    return without_totals(replace(start, columns=whole, lines=numbers, under=under))


def _under_header(
    lines: list[str], delimiter: str, quote: str, is_header: Callable[[Sequence[str]], bool]
) -> Table | None:
    return under_header(enumerate((_cells_of(line, delimiter, quote) for line in lines), 1), delimiter, is_header)


def _head(text: str, delimiter: str) -> list[list[str]]:
    return [[cell.strip() for cell in line.split(delimiter)] for line in islice(lines_of(text), 3)]


def _orange_delimiter(text: str) -> str | None:
    """None unless two rows under the names give each column's type and role, as in Orange's files."""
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


def _orange_table(text: str, delimiter: str) -> Table:
    _, kinds, roles = _head(text, delimiter)
    check_size(text.count("\n") - 3, len(kinds))
    table = table_from_grid((row for row in _delimited_rows(text, delimiter) if row[0] not in (2, 3)), delimiter)
    for at, (kind, role) in enumerate(zip(kinds[: len(table.columns)], roles + [""] * len(kinds), strict=False)):
        table = _marked(table, at, kind, {word[0] for word in role.split() if "=" not in word})
    return table


def _with_flags_of_names(table: Table) -> Table:
    """Orange may give a type and a role before a # in the name, as in C#width, cD#species."""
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
