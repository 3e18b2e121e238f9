"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from svmviz.io.reading.choice import position_of
from svmviz.io.reading.grid import Row, table_from_grid
from svmviz.io.reading.table import MAX_CELLS, Sheets, Table, cell_text, check_unpacked_size, unpacking
from svmviz.scene.scene import InputError

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

ZIP_START, XLS_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def workbook_table(content: bytes, sheet: str | None = None) -> Table:
    """`sheet` is a name, or a position from 1. Without it: one for training, or else the one on show."""
    from python_calamine import PasswordError, SheetVisibleEnum, load_workbook

    with unpacking("workbook"):
        on_show = 0
        if content.startswith(ZIP_START):
            archive = zipfile.ZipFile(io.BytesIO(content))
            _check_archive(archive)
            on_show = _position_on_show(archive)
        try:
            book = load_workbook(io.BytesIO(content))
        except PasswordError:
            raise InputError("this workbook has a password: save a copy without one") from None
        hidden = {each.name for each in book.sheets_metadata if each.visible != SheetVisibleEnum.Visible}
        names = tuple(sorted(book.sheet_names, key=hidden.__contains__))  # so that positions count the tabs
        if sheet is None:
            first = book.sheet_names[on_show : on_show + 1]
            by_claim = sorted(names, key=lambda name: (name in hidden, _use_of(name), name not in first))
            sheet, table = _first_table(book, by_claim)
        else:
            sheet = names[position_of(names, sheet, "sheet")]
            table = table_from_grid(_rows(book, sheet), "\t")
    return replace(table, sheets=Sheets(names, sheet, partial(workbook_table, content))) if len(names) > 1 else table


def _use_of(name: str) -> int:
    """Sheets for training come first, and those for testing last."""
    if re.search(r"(?i)(\b|_)(train|learn)", name):
        return 0
    return 2 if re.search(r"(?i)(\b|_)(test(ing|set)?|valid(ation)?|hold-?out)(\b|_)", name) else 1


def _check_archive(archive: zipfile.ZipFile) -> None:
    """Counting the cells' closing tags takes a moment and no memory, unlike parsing them."""
    check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    cells = 0
    for member in archive.infolist():
        with archive.open(member) as part:
            while chunk := part.read(1 << 20):
                cells += chunk.count(b"</c>")
    if cells > MAX_CELLS:
        raise InputError(f"its sheets hold more than the limit of {MAX_CELLS:,} cells")


def _position_on_show(archive: zipfile.ZipFile) -> int:
    """Of the sheet that an xlsx was saved on, which the library does not tell."""
    with suppress(KeyError):
        if found := re.search(rb'activeTab="(\d{1,4})"', archive.read("xl/workbook.xml")):
            return int(found[1])
    return 0


def _first_table(book: "CalamineWorkbook", names: list[str]) -> tuple[str, Table]:
    """A sheet of a few figures, such as a cover, is taken only if it is the longest."""
    small, refusals = [], []
    for name in names:
        rows = _rows(book, name)
        try:
            table = table_from_grid(rows, "\t")
        except InputError as error:
            refusals.append(error)
            continue
        if len(table.columns) > 2 and sum(column.numeric for column in table.columns) > 1:
            return name, table
        small.append((name, table))
    if small:
        return max(small, key=lambda found: (len(found[1].columns) > 1, len(found[1].lines)))
    raise refusals[0] if refusals else InputError("it has no sheets")


def _rows(book: "CalamineWorkbook", name: str) -> Iterator[Row]:
    sheet = book.get_sheet_by_name(name)
    if sheet.height * sheet.width > MAX_CELLS:
        raise InputError(f"the sheet {name!r} spans more than the limit of {MAX_CELLS:,} cells")
    top, _ = sheet.start or (0, 0)
    return ((line, list(map(cell_text, values))) for line, values in enumerate(sheet.to_python(), top + 1))
