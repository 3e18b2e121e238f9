"""The scene that `svmviz.load` trains."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from svmviz.api.frame_table import table_of
from svmviz.course.lesson import Lesson
from svmviz.io.arrays import with_row_names
from svmviz.io.reading import read_any
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.first import first_model
from svmviz.io.reading.importing import Imported
from svmviz.io.reading.remedies import ChoiceError, Remedy
from svmviz.io.reading.table import Table
from svmviz.scene.scene import Scene

_ADVICE = {Remedy.LABEL: "label= names the column to predict.", Remedy.NO_LABEL: "Leave out label."}


def first_scene(source: Any, label: str | None) -> tuple[Scene, tuple[str, ...]]:
    """And the notes from reading it."""
    if isinstance(source, str | PathLike):
        path = Path(source).resolve(strict=True)
        if isinstance(content := read_any(path), Lesson):
            raise ValueError(f"{source} is a lesson, not a scene or a table: open it in the window")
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
