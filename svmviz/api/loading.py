"""The scene that `svmviz.load` trains, from a file or a DataFrame."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.io.arrays import with_row_names
from svmviz.io.reading import IsALesson, read
from svmviz.io.reading.choice import Choice, ChoiceError, Remedy
from svmviz.io.reading.first import first_model
from svmviz.io.reading.importing import Imported
from svmviz.io.reading.numbers import columns_of
from svmviz.io.reading.table import Column, Table, check_size, distinct_names, number_column
from svmviz.scene.scene import InputError, Scene

_ADVICE = {Remedy.LABEL: "label= names the column to predict.", Remedy.NO_LABEL: "Leave out label."}
FIRST_LINE = 2  # under the header


def first_scene(source: Any, label: str | None) -> tuple[Scene, tuple[str, ...]]:
    """And the notes from reading it."""
    if isinstance(source, str | PathLike):
        path = Path(source).resolve(strict=True)
        try:
            content = read(path)
        except IsALesson:
            raise ValueError(f"{source} is a lesson, not a scene or a table: open it in the window") from None
        result = _first(content, label, path.name)
        return result.scene, result.notes
    if not hasattr(source, "iloc") or not hasattr(source, "columns"):
        kind = f"{type(source).__module__.partition('.')[0]}.{type(source).__name__}".removeprefix("builtins.")
        raise TypeError(f"load takes a path or a pandas DataFrame, not {kind}: for arrays, use svmviz.fit")
    table = table_of(source)
    result = _first(table, label, "DataFrame")
    scene, index = result.scene, source.index
    if scene.data.names is None and not np.array_equal(index, np.arange(len(index))):
        if len(scene.data.labels) < len(index):
            index = index[~np.isin(table.lines, result.skipped_lines)]
        scene = with_row_names(scene, index, index.name)
    return scene, result.notes


def _first(source: Table | Scene, label: str | None, title: str) -> Imported:
    try:
        return first_model(source, Choice(label=label), title)
    except ChoiceError as error:
        advice = [_ADVICE[remedy] for remedy in error.remedies if remedy in _ADVICE]
        raise ValueError(" ".join([f"{error}.", *advice])) from None


def table_of(frame: Any) -> Table:
    """Without its index. Numbers are never spelled out, which for a large frame would take seconds."""
    check_size(*frame.shape)
    if frame.empty:
        raise InputError("the DataFrame is empty")
    header = [str(name) for name in frame.columns]
    names, lines = distinct_names(header), range(FIRST_LINE, FIRST_LINE + len(frame))
    columns, texts = dict[str, Column](), {}
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        if cells.dtype.kind in "iuf" and cells.notna().any():
            # A CSV has the short decimal that a number in single precision stands for.
            short = cells.dtype.kind == "f" and cells.dtype.itemsize < 8
            numbers = (cells.astype(str) if short else cells).astype("Float64").to_numpy(float, na_value=np.nan)
            columns[name] = number_column(name, numbers)
        else:
            texts[name] = cells.astype(str).str.strip().where(cells.notna(), "").tolist()
    columns |= {column.name: column for column in columns_of(list(texts), list(texts.values()), lines, ",")}
    return Table(tuple(columns[name] for name in names), lines, header=header)
