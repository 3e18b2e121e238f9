"""The cells of a DataFrame, an array or a list of rows, column by column: numbers, text and gaps.

pandas and polars are known by their methods, and never imported.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.api.containers import TIMES, holds_times, in_days, unpacked
from svmviz.io.reading.columns import values_of
from svmviz.io.reading.new_rows import preparation_notes
from svmviz.io.reading.numbers import columns_of, with_days
from svmviz.io.reading.table import Column, Table, distinct_names, is_missing_number
from svmviz.learning.arrays import MAX_COORDINATE, Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.plurals import counted
from svmviz.learning.preparation import FEW_VALUES
from svmviz.scene.scene import Scene

# What svmviz calls a column that came without a name.
_MADE_UP = re.compile(r"x[\d₁₂]+|column \d+")


def is_gap(cell: object) -> bool:
    return cell is None or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant") or bool(cell != cell)


def _number(cell: Any) -> float | None:
    """NaN for a gap, and None for what is no number."""
    if is_gap(cell) or (isinstance(cell, str) and is_missing_number(cell.strip())):
        return math.nan
    if isinstance(cell, TIMES):
        return float(in_days(cell))
    try:
        return float(cell)
    except (TypeError, ValueError):
        return None


def _text(cell: object) -> str:
    """Empty for a gap. One gap turns pandas' whole numbers into floats, which must not rename them."""
    return "" if is_gap(cell) else str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()


@dataclass(frozen=True, eq=False)
class Cells:
    """One column."""

    name: str  # as a message calls it
    cells: NDArray[Any]
    categorical: bool = False

    @cached_property
    def _read(self) -> list[float | None]:
        cells = in_days(self.cells) if self.cells.dtype.kind in "Mm" else self.cells
        read = [_number(cell) for cell in cells.tolist()]
        if holds_times(cells) and any(isinstance(cell, int | float) and not is_gap(cell) for cell in cells):
            # A date among numbers is a slip.
            return [None if isinstance(cell, TIMES) else number for cell, number in zip(cells, read, strict=True)]
        return read

    @cached_property
    def holds_text(self) -> bool:
        """Among measurements, a word is a slip, and `numbers` will name it. Among a few codes it is one more."""
        if self.categorical or self.cells.dtype.kind in "biuf":
            return self.categorical
        words = [cell for cell, number in zip(self.cells, self._read, strict=True) if number is None]
        numbers = [number for number in self._read if number is not None and not math.isnan(number)]
        measured = len(set(numbers)) > FEW_VALUES or not all(number.is_integer() for number in numbers)
        is_text = all(isinstance(word, str) for word in words) and not (measured and len(numbers) > len(words))
        return bool(words) and is_text

    def numbers(self) -> Floats:
        if self.cells.dtype.kind in "biuf":
            numbers = self.cells.astype(float)
        elif None in self._read:
            raise self._no_number(self._read.index(None))
        else:
            numbers = np.array(self._read, dtype=float)
        if len(huge := np.flatnonzero(np.abs(numbers) > MAX_COORDINATE)):
            raise self._no_number(int(huge[0]))
        return numbers

    def numbers_as_in_a_file(self) -> Floats:
        """`load` reads $1,200 and dates as numbers, so new rows may have them too."""
        if self.cells.dtype.kind in "biuf" or None not in self._read:
            return self.numbers()
        lines = range(len(self.cells))
        table = Table(tuple(columns_of([self.name], [self.as_text().cells], lines, ",")), lines)
        column = with_days(table, [self.name]).columns[0]
        if unusable := column.unusable_rows:
            raise self._no_number(unusable[0])
        return self.numbers() if column.doubt else column.numbers

    def _no_number(self, row: int) -> ValueError:
        cell = self.cells[row]
        shown = cell if isinstance(cell, Number) else repr(str(cell)[:40])
        return ValueError(
            f"the column {self.name} of X must hold a number within ±{MAX_COORDINATE:g}, or a gap, "
            f"in every row: X[{row}] has {shown}"
        )

    def as_text(self) -> Column:
        return Column(self.name, [_text(cell) for cell in self.cells], np.full(len(self.cells), np.nan), numeric=False)


def columns_in(X: Any, one_column: bool = False) -> list[Cells]:
    """With `one_column`, a flat X is a column and no mistake."""
    if hasattr(X, "columns") and hasattr(X, "items"):
        return [Cells(repr(str(name)), _array(cells), cells.dtype.name == "category") for name, cells in X.items()]
    if hasattr(X, "get_columns"):  # polars, which would make one array of them by casting dates to numbers
        return [Cells(repr(cells.name), cells.to_numpy()) for cells in X.get_columns()]
    X = unpacked(X)
    rows = np.asarray(X) if hasattr(X, "__array__") else np.array(X, dtype=object)
    rows = rows[:, None] if rows.ndim == 1 and one_column else rows
    if rows.ndim != 2 or not rows.shape[1]:
        raise ValueError(f"X must have one row per point, all of one length, not shape {rows.shape}")
    names = map(repr, map(str, X.columns)) if hasattr(X, "columns") else map(str, range(rows.shape[1]))
    return [Cells(name, cells) for name, cells in zip(names, rows.T, strict=True)]


def _array(series: Any) -> NDArray[Any]:
    plain = isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf"
    return np.asarray(series if plain else series.astype(object))


def coded(columns: list[Cells]) -> tuple[Floats, dict[int, tuple[str, ...]]]:
    """As a scene holds them; and the values of each column of text, which its cells index."""
    values, levels = np.empty((len(columns[0].cells), len(columns)), order="F"), {}
    for at, column in enumerate(columns):
        if not column.holds_text:
            values[:, at] = column.numbers()
            continue
        texts = column.as_text().cells
        found = tuple(sorted(set(texts) - {""}))
        code = {text: float(position) for position, text in enumerate(found)}
        values[:, at] = [code.get(text, math.nan) for text in texts]
        if found:
            levels[at] = found
    return values, levels


def goes_by_name(scene: Scene, frame: Any) -> bool:
    """False if the scene's columns were never named, unless the frame uses those very names."""
    wanted = {scene.data.columns[column] for column in scene.input_columns}
    return not all(map(_MADE_UP.fullmatch, wanted)) or not wanted.isdisjoint(map(str, frame.columns))


def prepared(scene: Scene, X: Any, by_name: bool) -> tuple[Floats, list[str]]:
    """The model's inputs, and notes on them. Columns that it does not use may hold anything."""
    data, wanted, columns = scene.data, scene.input_columns, columns_in(X, scene.has(Capability.TARGET))
    if by_name:
        columns = [columns[at] for at in _positions([data.columns[at] for at in wanted], list(map(str, X.columns)))]
    elif len(columns) != len(wanted):
        raise ValueError(f"X has {counted(len(columns), 'column')}, but the fit was made with {len(wanted)}")
    values, texts = np.zeros((len(columns[0].cells), len(data.columns))), {}
    for at, column in zip(wanted, columns, strict=True):
        if at in data.levels:
            texts[at] = column.as_text()
            values[:, at] = values_of(texts[at], data.levels[at])
        else:
            values[:, at] = column.numbers_as_in_a_file()
        if not scene.fills_gaps and (gaps := np.isnan(values[:, at])).any():
            raise ValueError(f"X[{gaps.argmax()}] has a gap in the column {column.name}, and this fit fills none")
    return scene.new_inputs(values), preparation_notes(scene, values, texts, np.arange(len(values)), "X[{}]".format)


def _positions(wanted: list[str], headings: list[str]) -> list[int]:
    found = {name: position for position, name in enumerate(distinct_names(headings))}
    if missing := [name for name in wanted if name not in found]:
        raise ValueError(f"X has no column {', '.join(map(repr, missing))}, which the fit was made with")
    counts = Counter(headings)
    repeated = [name for name in wanted if counts[headings[found[name]]] > 1]
    if repeated and list(found) != wanted:
        raise ValueError(f"X has more than one column {headings[found[repeated[0]]]!r}")
    return [found[name] for name in wanted]
