"""A model's inputs, found by name among the columns of a DataFrame."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.api.inputs import numbers_of
from svmviz.learning.arrays import Floats
from svmviz.scene.reading.table import distinct_names
from svmviz.scene.scene import Scene

# What svmviz calls a column that came without a name.
_MADE_UP = re.compile(r"x[\d₁₂]+|column \d+")


def goes_by_name(scene: Scene, frame: Any) -> bool:
    """False if the scene's columns were never named, unless the frame uses those very names."""
    wanted = {scene.data.columns[column] for column in scene.input_columns}
    return not all(map(_MADE_UP.fullmatch, wanted)) or not wanted.isdisjoint(map(str, frame.columns))


def inputs_by_name(scene: Scene, frame: Any) -> Floats:
    """Columns that the model does not use may hold anything."""
    data, table = scene.data, np.asarray(frame)
    positions = _positions([data.columns[column] for column in scene.input_columns], list(map(str, frame.columns)))
    values = np.zeros((len(table), len(data.columns)))
    for column, position in zip(scene.input_columns, positions, strict=True):
        cells, name, levels = table[:, position], data.columns[column], data.levels.get(column)
        values[:, column] = _codes(cells, name, levels) if levels else numbers_of(cells, name)
    return scene.as_given(scene.new_inputs(values))


def _positions(wanted: list[str], headings: list[str]) -> list[int]:
    found = {name: position for position, name in enumerate(distinct_names(headings))}
    if missing := [name for name in wanted if name not in found]:
        raise ValueError(f"X has no column {', '.join(map(repr, missing))}, which the fit was made with")
    counts = Counter(headings)
    repeated = [name for name in wanted if counts[headings[found[name]]] > 1]
    if repeated and list(found) != wanted:
        raise ValueError(f"X has more than one column {headings[found[repeated[0]]]!r}")
    return [found[name] for name in wanted]


def _codes(cells: NDArray[Any], column: str, levels: tuple[str, ...]) -> list[int]:
    texts = [str(cell).strip() for cell in cells]
    for row, text in enumerate(texts):
        if text not in levels:
            raise ValueError(f"X[{row}] has {text!r} in the column {column!r}, which is none of {', '.join(levels)}")
    return [levels.index(text) for text in texts]
