"""Finds the table in a grid of text: below any titles, under its header, without blank rows or totals."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from svmviz.io.reading.labels import LABEL_NAMES
from svmviz.io.reading.numbers import columns_of, is_date, is_number
from svmviz.io.reading.table import Column, Table, check_size, distinct_names, is_missing
from svmviz.learning.arrays import Ints
from svmviz.learning.plurals import counted
from svmviz.learning.progress import checkpoint
from svmviz.scene.scene import InputError

Row = tuple[int, list[str]]  # the line, and its cells

# The table's shape is judged on this many rows from each end.
SAMPLE = 200
MOST_HEADERS = 4
MOST_READ_AGAIN = 20_000  # rows
FEW_ROWS = 10  # titles and notes may be so many
_TOTAL = re.compile(r"(?i)(grand |sub)?totals?:?|summe|gesamt")
_SUMMARY = re.compile(r"(?i)(sum|mean|average|avg\.?|median|min(imum)?|max(imum)?|all|overall|sd|std|st\.? ?dev):?")
MOST_SUMMARIES = 6
FEWEST_SUMMED = 5  # rows, before a sum that has no name is more than chance


def table_from_grid(grid: Iterable[Row], delimiter: str) -> Table:
    """`delimiter` is " " where runs of spaces part the cells, so that a missing cell leaves no gap."""
    rows, blanks = _filled_rows(grid)
    under = partial(under_header, rows, delimiter) if len(rows) <= MOST_READ_AGAIN else None
    return replace(_table(rows, blanks, delimiter), under=under)


def under_header(grid: Iterable[Row], delimiter: str, is_header: Callable[[Sequence[str]], bool]) -> Table | None:
    rows, blanks = _filled_rows(grid)
    at = next((at for at, (_, cells) in enumerate(rows[:FEW_ROWS]) if is_header(cells)), None)
    return None if at is None else _table(rows, blanks, delimiter, at)


def _table(rows: list[Row], blanks: dict[int, int], delimiter: str, header_at: int | None = None) -> Table:
    sample = [cells for _, cells in rows[:SAMPLE] + rows[SAMPLE:][-SAMPLE:]]
    is_value = is_number if any(any(map(is_number, cells)) for cells in sample) else is_date  # the days to predict
    with_numbers = [cells for cells in sample if any(map(is_value, cells))]
    of_words = not with_numbers or (len(sample) > FEW_ROWS and 2 * len(with_numbers) < len(sample) - FEW_ROWS)
    lengths = Counter(map(len, sample if of_words else with_numbers))
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    if of_words:
        if len(sample) < 2 or 2 * lengths[usual] <= len(sample):
            raise InputError("it holds no table: no numbers, and no rows of words that line up in columns")
        start = next(at for at, (_, cells) in enumerate(rows) if len(cells) >= usual)
        headers = [] if _is_among(rows[start][1], [cells for _, cells in rows[start + 1 :][: 2 * SAMPLE]]) else [start]
    else:
        typical = [cells for cells in with_numbers if len(cells) == usual]
        numeric = [at for at in range(usual) if 2 * sum(is_value(cells[at]) for cells in typical) >= len(typical)]
        start = next((at for at, (_, cells) in enumerate(rows) if _is_data(cells, numeric, is_value)), 0)
        headers = _header_positions(rows, start, usual)
    headers = headers if header_at is None else [header_at]
    if not headers:
        # Rows above the first full one are data with gaps if they are as wide, and titles if not.
        header, first = [], next(at for at, (_, cells) in enumerate(rows) if at == start or len(cells) == usual)
    else:
        header, first = rows[headers[0]][1], headers[0] + 1
    body = rows[first:]
    names = _aligned_header(header, body, usual, delimiter, rows[first - 1][0])
    width = len(names) or max(usual, *(length for length, count in lengths.items() if 4 * count > lengths[usual]))
    check_size(len(body), width)

    skipped, kept = {}, []
    strays: dict[int, Sequence[str]] = {}
    for line, cells in body:
        if len(cells) > width or (delimiter == " " and len(cells) < width):
            skipped[line] = f"{counted(len(cells), 'cell')} where the table has {width}"
            strays[line] = cells
        elif cells != header:
            kept.append((line, cells + [""] * (width - len(cells))))
    if not kept:
        raise InputError(f"no row has the table's {counted(width, 'cell')}")
    lines = [line for line, _ in kept]
    cells_by_column = list(zip(*(cells for _, cells in kept), strict=True))
    titles = [line for line, _ in rows[: first - bool(header)]]
    notes = (f"Passed over the text above the table, up to line {titles[-1]}.",) if titles else ()
    columns = columns_of(distinct_names(names or [""] * width), cells_by_column, lines, delimiter)
    top = rows[first - 1][0] if header else lines[0]
    # An empty line is a row only in a table of one column.
    strays |= {line: () for line, count in blanks.items() if top < line < body[-1][0] and (count > 1 or width == 1)}
    table = Table(tuple(columns), lines, bool(header), skipped=skipped, notes=notes, header=names, strays=strays)
    others = [partial(_table, rows, blanks, delimiter, at) for at in headers[1:MOST_HEADERS]]
    return without_totals(replace(table, other_headers=others))


def _filled_rows(grid: Iterable[Row]) -> tuple[list[Row], dict[int, int]]:
    """Stripped of spaces, of blank rows, of empty cells at the right, and of empty columns at the left.

    Also each blank row's line, and how many cells it has.
    """
    rows, blanks = [], {}
    for line, raw in grid:
        if not line % 4096:
            checkpoint()
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((line, cells))
        else:
            blanks[line] = len(raw)
    margin = min((next(at for at, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    return [(line, cells[margin:]) for line, cells in rows] if margin else rows, blanks


def _is_data(cells: list[str], numeric: list[int], is_value: Callable[[str], bool]) -> bool:
    return sum(at < len(cells) and is_value(cells[at]) for at in numeric) >= max(min(2, len(numeric)), len(numeric) / 2)


def _is_among(cells: list[str], below: list[list[str]]) -> bool:
    """True if most of a row's words come again, in the columns whose words repeat. A header's do not."""
    if not any(sum(map(str.__eq__, cells, other)) and other != cells for other in below):
        return False  # though it may come again whole, where files were joined
    columns = ([other[at] for other in below if at < len(other)] for at in range(len(cells)))
    pairs = zip(cells, columns, strict=True)
    again = [cell in column for cell, column in pairs if not is_missing(cell) and 2 * len(set(column)) <= len(column)]
    return 2 * sum(again) > len(again)


def _header_positions(rows: list[Row], start: int, usual: int) -> list[int]:
    """The rows of words above the data, the fullest first; or a first row whose numbers can only be names."""
    if _names_columns_with_numbers(rows[start][1], [cells for _, cells in rows[start + 1 :]]):
        return [start]
    endings = {cells[-1] for _, cells in rows[start : start + SAMPLE]}

    def words(at: int) -> int:
        cells = rows[at][1]
        ends_as_data = cells[-1] in endings and not is_number(cells[-1])
        if any(map(is_number, cells)) and (ends_as_data or any(map(is_missing, cells))):
            return 0
        # Each counts once, or a row of units or types would rival the names above it.
        return len({cell for cell in cells if not is_missing(cell) and not is_number(cell) and cell[0] not in "(["})

    candidates = [at for at in range(start) if words(at) >= min(2, usual) and 2 * len(rows[at][1]) > usual]
    data = [cells for _, cells in rows[start : start + SAMPLE] if any(map(is_number, cells))]
    candidates = [at for at in candidates if not _is_among(rows[at][1], data)]
    return sorted(candidates, key=lambda at: (len(rows[at][1]) in (usual, usual - 1), words(at), at), reverse=True)


def _names_columns_with_numbers(first: list[str], rest: list[list[str]]) -> bool:
    """Such as pandas' "0,1,2" or "0,1,label": its last cell is one that the column never holds again."""
    filled = [cell for cell in first if cell]
    counts_up = len(filled) > 2 and filled == [str(at) for at in range(len(filled))]
    if counts_up and not first[0] and all(cells[0] for cells in rest):
        return True  # the gap is above pandas' index
    if not rest or any(cells[-1] == first[-1] for cells in rest):
        return False
    return (counts_up and len(rest) > 4) or first[-1].lower() in LABEL_NAMES


def _aligned_header(header: list[str], body: list[Row], usual: int, delimiter: str, line: int) -> list[str]:
    if header and header[0].startswith(("#", "%")) and header != ["#"]:
        header = [header[0].lstrip("#% ") or header[0], *header[1:]]
        if delimiter == " " and header[0] in "#%" and len(header) > usual:
            header = header[1:]
    if not header or len(header) == usual or (len(header) > usual and delimiter != " "):
        return header
    if usual == 1:
        return [" ".join(header)]  # with one column, its spaces part nothing
    if len(header) == usual - 1:
        firsts = [cells[0] for _, cells in body]
        if len(set(firsts)) == len(firsts) and not any("." in cell for cell in firsts):
            return ["", *header]  # R leaves its row names unnamed
        if delimiter != "," or any("." in cell for _, cells in body[:SAMPLE] for cell in cells):
            return [*header, ""]
    hint = {",": "; if the commas are decimal marks, save it with semicolons", " ": "; put names with spaces in quotes"}
    named = counted(len(header), "column")
    raise InputError(f"line {line} names {named}, but the rows have {usual}{hint.get(delimiter, '')}")


def without_totals(table: Table) -> Table:
    """Rows that sum up the others are no points. They stand under the table, or right below its header."""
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
