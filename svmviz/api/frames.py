"""New rows for a model: its columns are found by name in a DataFrame, and otherwise by position."""

import re
from collections import Counter
from typing import Any

import numpy as np

from svmviz.api.cells import columns_in
from svmviz.io.reading.columns import values_of
from svmviz.io.reading.new_rows import preparation_notes
from svmviz.io.reading.table import distinct_names
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.plurals import counted
from svmviz.scene.scene import Scene

# What svmviz calls a column that came without a name.
_MADE_UP = re.compile(r"x[\d₁₂]+|column \d+")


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
