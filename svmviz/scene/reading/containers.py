"""Formats that a library unpacks: xlsx, MATLAB and ARFF. Each library is imported only when it is needed."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.learning.progress import Cancelled
from svmviz.scene.reading.grid import Row, table_from_grid
from svmviz.scene.reading.labels import LABEL_NAMES
from svmviz.scene.reading.matlab_check import plain_variables
from svmviz.scene.reading.numbers import columns_of
from svmviz.scene.reading.table import (
    MAX_CELLS,
    Column,
    Table,
    check_size,
    check_unpacked_size,
    distinct_names,
    number_column,
)
from svmviz.scene.reading.text import lines_of
from svmviz.scene.scene import InputError

MAX_SHEET_ROWS = 1_048_576
_MATLAB_NUMBERS = re.compile(r"double|single|u?int\d+|logical|sparse")


@contextmanager
def _unpacking(kind: str) -> Iterator[None]:
    """On a damaged file these libraries raise whatever their insides happen to."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, Cancelled):
        raise
    except Exception as error:
        raise InputError(f"this is not a readable {kind} ({str(error)[:120] or type(error).__name__})") from error


def _cell(value: Any) -> str:
    """A stored 1.234 is spelled 1.2340, which cannot be taken for a thousand and more."""
    if isinstance(value, float) and not value.is_integer():
        return repr(value) + "0" * (repr(value)[-4:-3] == ".")
    return "" if value is None else str(int(value) if isinstance(value, float) else value)


def workbook_table(content: bytes) -> Table:
    """The first sheet that holds a table, starting with the one that was on show."""
    from openpyxl import load_workbook

    with _unpacking("xlsx workbook"):
        _check_archive(zipfile.ZipFile(io.BytesIO(content)))
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = sorted(book.worksheets, key=lambda sheet: (sheet.sheet_state != "visible", sheet is not book.active))
        grids = ((sheet.title, list(_sheet_rows(sheet))) for sheet in sheets)
        outcomes: list[Table | InputError] = []
        for title, grid in grids:
            try:
                table = table_from_grid(grid, "\t")
            except InputError as error:
                outcomes.append(error)
                continue
            note = (f"Read the sheet {title!r}, of {len(sheets)}.",) if len(sheets) > 1 else ()
            outcomes.append(replace(table, notes=note + table.notes))
            if len(table.columns) > 2 and sum(column.numeric for column in table.columns) > 1:
                outcomes.reverse()
                break
        if isinstance(outcomes[0], InputError):
            raise outcomes[0]
        return outcomes[0]


def _check_archive(archive: zipfile.ZipFile) -> None:
    """Counting the cells' closing tags takes a moment, where parsing ten million cells takes minutes."""
    check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    cells = 0
    for member in archive.infolist():
        with archive.open(member) as part:
            while chunk := part.read(1 << 20):
                cells += chunk.count(b"</c>")
    if cells > MAX_CELLS:
        raise InputError(f"its sheets hold more than the limit of {MAX_CELLS:,} cells")


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    cells = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells += len(values)
        if cells > MAX_CELLS or line > MAX_SHEET_ROWS:
            raise InputError(f"the sheet spans more than the limit of {MAX_CELLS:,} cells")
        if values:
            yield line, [_cell(value) for value in values]


def matlab_table(content: bytes) -> Table:
    """A matrix of points with a vector of labels, or one matrix that holds both. Xval and yval are test points."""
    from scipy.io.matlab import loadmat, matfile_version, whosmat

    if content.startswith(b"MATLAB 7.3"):
        raise InputError("this is a version 7.3 MAT-file: in MATLAB, save it with the option -v7")
    with _unpacking("MATLAB file"):
        if matfile_version(io.BytesIO(content))[0] == 1:
            content = plain_variables(content)
        listed = [(name, shape, kind) for name, shape, kind in whosmat(io.BytesIO(content)) if len(shape) <= 2]
        wanted = {
            name: shape for name, shape, kind in listed if _MATLAB_NUMBERS.fullmatch(kind) or kind in ("cell", "char")
        }
        if sum(map(math.prod, wanted.values())) > MAX_CELLS:
            raise InputError(f"its variables hold more than the limit of {MAX_CELLS:,} cells")
        loaded = loadmat(io.BytesIO(content), variable_names=list(wanted))
        arrays = {name: _dense(loaded[name]) for name in wanted}
        matrices = [name for name, array in arrays.items() if min(array.shape) > 1 and array.dtype.kind in "fiub"]
        if not matrices:
            raise InputError("it holds no matrix of points, such as X with a vector y of labels")
        matrices.sort(key=lambda name: (bool(re.search("val|test", name.lower())), name.lower() not in ("x", "data")))
        table = _matlab_pair(arrays, matrices[0])
        tests = [name for name in matrices[1:] if re.search("val|test", name.lower())]
        test = _matlab_pair(arrays, tests[0]) if tests else None
    if test and test.label is not None and len(test.columns) == len(table.columns):
        return replace(table, test=replace(test, named=False), notes=(f"{tests[0]} holds the test points.",))
    return table


def _dense(variable: Any) -> np.ndarray:
    if isinstance(variable, np.ndarray):
        return np.atleast_2d(variable)
    sparse = variable.tocsc()
    sparse.check_format()  # a damaged index would be written outside the array
    if (np.diff(sparse.indptr) < 0).any():
        raise ValueError("a sparse matrix is damaged")
    return sparse.toarray()


def _matlab_pair(arrays: dict[str, Any], name: str) -> Table:
    matrix = arrays[name].astype(float)
    vectors = [other for other, array in arrays.items() if 1 in array.shape and array.size in matrix.shape]
    twin = name.lower().replace("x", "y", 1)
    vectors.sort(key=lambda other: (other.lower() != twin, other.lower() not in (*LABEL_NAMES, "y")))
    if vectors and arrays[vectors[0]].size != len(matrix):
        matrix = matrix.T
    check_size(*matrix.shape)
    lines = range(1, len(matrix) + 1)
    columns = [number_column(f"{name}{at}", numbers) for at, numbers in enumerate(matrix.T, 1)]
    if not vectors:
        return Table(tuple(columns), lines)
    labels = [
        _cell(np.ravel(value)[0].item()).strip() if np.size(value) else "" for value in arrays[vectors[0]].ravel()
    ]
    return Table((*columns, *columns_of(vectors[:1], [labels], lines, "\t")), lines, label=len(columns))


def arff_table(text: str) -> Table:
    import arff

    content = [(line, row.strip()) for line, row in enumerate(lines_of(text), 1) if row.strip()[:1] not in ("", "%")]
    start = next((at for at, (_, row) in enumerate(content) if row.lower().startswith("@data")), len(content))
    lines = [line for line, _ in content[start + 1 :]]
    check_size(len(lines), start - 1)
    # The library knows no dates, wants a space after each keyword, and counts the lines it is given.
    tidy = re.sub(r"(?im)^([ \t]*@attribute\s.*\s)date\b.*$", r"\1string", lines_of(text).read().replace("\t", " "))
    # It would also cut 1.5 down to 1 in an integer column, which Weka reads as any number.
    tidy = re.sub(r"(?im)^([ ]*@attribute .* )integer *$", r"\1real", tidy)
    with _unpacking("ARFF file"):
        try:
            document = arff.loads(tidy)
        except arff.ArffException as error:  # its own wording fails on a value that holds a %
            why = error.message.replace("%d", str(error.line))
            raise InputError(f"this is not a readable ARFF file ({why[:200]})") from None
    if not lines:
        raise InputError("it has no rows after @data")
    names = distinct_names([name for name, _ in document["attributes"]])
    columns: list[Column] = []
    for name, (_, kind), values in zip(names, document["attributes"], zip(*document["data"], strict=True), strict=True):
        if kind in ("NUMERIC", "REAL"):
            columns.append(number_column(name, np.array(values, dtype=float)))
        else:
            columns.append(replace(columns_of([name], [list(map(_cell, values))], lines, ",")[0], numeric=False))
    return Table(tuple(columns), lines)
