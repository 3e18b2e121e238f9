"""A script's data: long lists, and the lines that turn rows with text and gaps into inputs as the scene does."""

import textwrap

import numpy as np

from svmviz.io.reading.table import MISSING, is_missing
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.preparation import GAP, POOLED
from svmviz.scene.scene import Scene

_LEARNED = """\
# What each column learned from the training rows. For numbers it is the median, which fills a gap. For text it is
# the indicator that each value turns on, if any: "" stands for a gap, and None for every other value."""
_INPUTS = '''

def inputs_of(cell, known):
    is_text = isinstance(cell, str)
    text = "" if cell is None else cell.strip() if is_text else str(cell).removesuffix(".0")
    if text.lower() in gaps and not (is_text and isinstance(known, dict) and text in known):
        {on_gap}
    if not isinstance(known, dict):
        return [float(cell) if text else known]
    if text not in known:
        text = next((value for value in known if value is not None and value.casefold() == text.casefold()), None)
    return [float(known[text] == at) for at in range(1 + max(at or 0 for at in known.values()))]


def prepared(rows):
    """From a DataFrame, dicts, or lists in the order of `columns`, to a number for each of `features`."""
    rows = rows[list(columns)].to_numpy(object) if hasattr(rows, "columns") else rows
    rows = [[row[name] for name in columns] if isinstance(row, dict) else row for row in rows]
    return np.array([[x for pair in zip(row, learned, strict=True) for x in inputs_of(*pair)] for row in rows])

'''
_FILLING, _REFUSING = 'text = ""', 'raise ValueError("this model leaves out rows with a gap")'


def needs_preparing(scene: Scene) -> bool:
    """False for a table of plain numbers, whose script can do without."""
    if not scene.has_coordinates:
        return False
    cells = scene.data.values[scene.all_rows][:, scene.input_columns]
    return bool(scene.preparation.text or np.isnan(cells).any() or np.isnan(scene.preparation.cells).any())


def preparation_lines(scene: Scene) -> list[str]:
    """They define `columns` and `prepared(rows)`."""
    names = tuple(scene.data.columns[column] for column in scene.input_columns)
    return [
        f"columns = {names!a}",
        _LEARNED,
        "learned = [",
        *(f"    {_learned(scene, at)!a},  # {name!a}" for at, name in enumerate(names)),
        "]",
        f"gaps = {tuple(sorted(MISSING))!a}",
        _INPUTS.format(on_gap=_FILLING if scene.spec.gaps == "fill" else _REFUSING),
    ]


def _learned(scene: Scene, at: int) -> float | dict[str | None, int | None]:
    preparation = scene.preparation
    if at not in preparation.text:
        return float(preparation.medians[at])
    levels = scene.data.levels[scene.input_columns[at]]
    own = {code: position for position, code in enumerate(preparation.indicators[at])}
    spellings = {levels[code].casefold() for code in own if code >= 0}
    # A value with no indicator is listed only if it could pass for one that has, or for a gap.
    listed = [(code, level) for code, level in enumerate(levels) if level.casefold() in spellings or is_missing(level)]
    return {value: own.get(code, own.get(POOLED)) for code, value in [*listed, (GAP, ""), (POOLED, None)]}


def rows_literal(scene: Scene, rows: Ints) -> str:
    """The cells as the user knows them, with None for a gap."""
    data, columns = scene.data, scene.input_columns
    cells = (map(data.cell, columns, row) for row in data.values[rows][:, columns].tolist())
    return list_literal([ascii([None if cell == "" else cell for cell in row]) for row in cells])


def list_literal(items: list[str]) -> str:
    """Lines break only between items, however long one is."""
    text = " ".join(item.replace(" ", "\0") + "," for item in items)
    lines = textwrap.wrap(text, 96, break_long_words=False, break_on_hyphens=False)
    return "[\n" + "".join(f"    {line}\n" for line in lines).replace("\0", " ") + "]"


def array_literal(values: Floats | Ints) -> str:
    return f"np.array({list_literal([repr(each) for each in values.tolist()])})"
