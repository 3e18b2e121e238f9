"""A scene's own table as its kernel. Row #i's column is the i-th of the matrix, whichever rows have gone."""

from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.kernels.precomputed import asymmetric_cells, checked_matrix
from svmviz.scene.dataset import Columns, Part
from svmviz.scene.scene import InputError, Scene

FEWEST_OFFERED = 3
GLANCED_AT = 40  # rows


def _objects(scene: Scene) -> Ints:
    """The rows that have a column. Those of a test file have none."""
    return np.flatnonzero(scene.data.parts != Part.TEST)


def _cells(scene: Scene, rows: Ints, columns: Columns) -> tuple[Ints, Floats]:
    own = np.array(columns)[scene.data.numbers[rows] - 1]
    return own, scene.data.values[np.ix_(rows, own)]


def _columns(scene: Scene) -> Columns | None:
    """Every column of numbers, or all but the target, if their first rows look like a kernel matrix."""
    data, rows = scene.data, _objects(scene)
    if len(rows) < FEWEST_OFFERED or data.numbers[rows].max() > len(data.columns):
        return None
    but_target = tuple(column for column in data.numeric if column != scene.spec.target)
    in_use = scene.spec.train_on or ()  # its order may not be the table's
    for columns in (in_use if set(in_use) in (set(but_target), set(data.numeric)) else (), but_target, data.numeric):
        if data.numbers[rows].max() <= len(columns):
            corner = _cells(scene, rows[:GLANCED_AT], columns)[1]
            if not np.isnan(corner).any() and not asymmetric_cells(corner).any():
                return columns
    return None


def could_be_matrix(scene: Scene) -> bool:
    return not scene.has_coordinates or _columns(scene) is not None


def with_precomputed_kernel(scene: Scene) -> Scene:
    """For a scene that has another kernel. Raises InputError."""
    if (columns := _columns(scene)) is None:
        raise InputError("the precomputed kernel needs a table whose columns of numbers are a symmetric n × n matrix")
    return as_matrix(scene, columns)[0]


def as_matrix(scene: Scene, columns: Columns, mend: bool = True) -> tuple[Scene, str]:
    """With these columns as its kernel; and a note on them, which the scene keeps too. Raises InputError."""
    data, rows = scene.data, _objects(scene)
    if not columns or data.numbers[rows].max(initial=0) > len(columns) or set(columns) & data.levels.keys():
        raise InputError("a kernel matrix has a column of numbers for each row")
    own, cells = _cells(scene, rows, columns)

    def name_of(row: int, column: int) -> str:
        return f"{data.columns[own[column]][:40]!r} in row {data.title_of(int(rows[row]))}"

    try:
        given = checked_matrix(cells, name_of, mend)
    except ValueError as error:
        raise InputError(str(error)) from error
    if not np.array_equal(given.values, cells):
        values = data.values.copy()
        values[np.ix_(rows, own)] = given.values
        data = replace(data, values=values)
    note = scene.note if given.note in scene.note else f"{scene.note} {given.note}".strip()
    spec = replace(scene.spec, kernel=given.kernel, train_on=columns)
    scene = replace(scene, data=data, spec=spec, plane=replace(scene.plane, along="columns"), note=note)
    return scene.but(), given.note  # which settles the target, as reading the scene back would
