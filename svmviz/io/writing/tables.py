"""The point table and the Gram matrix as cells and as CSV, and the points as LIBSVM text."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import numpy as np

from svmviz.io.reading.labels import FORMULA
from svmviz.learning.arrays import Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.progress import checkpoint
from svmviz.learning.tasks.tags import carried
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError, Scene

Cells = list[Sequence[str | float]]  # the first row is the heading

MAX_GRAM_CSV = 3000
MAX_GRAM_LATEX = 30
FOR_EXCEL = "\ufeff"  # a byte-order mark, without which Excel does not read a CSV as UTF-8


def point_cells(result: Result) -> Cells:
    """The training points, and then the test points, which have no α."""
    scene, model, said = result.scene, result.model, result.all_predictions
    data, rows = scene.data, scene.all_rows
    in_detail = data.is_table or len(scene.test_rows) or not scene.has(Capability.ALPHA)
    columns: list[tuple[str, Iterable[str | float]]] = [("#", scene.all_numbers.tolist()), *_names(scene, rows)]
    # A precomputed kernel's columns are the Gram matrix, which has a table of its own.
    shown = scene.needed_columns[len(scene.input_columns) :] if not scene.has_coordinates else scene.needed_columns
    values = scene.projection.slice.filled(data.values[rows])
    for column in dict.fromkeys([*shown, *scene.projection.plotted_columns]):
        cells = [data.cell(column, value) for value in values[:, column].tolist()]
        columns.append((data.columns[column], cells))
    if scene.tags:
        columns += zip(scene.tags, carried(data.labels[rows], len(scene.tags)).T.astype(int).tolist(), strict=True)
    elif scene.has(Capability.CLASSES):
        columns.append((data.label_column or "class", (data.classes[label] for label in data.labels[rows])))
    if scene.has(Capability.TWO_SIDES):
        columns.append(("y", scene.all_targets.astype(int).tolist()))
    if model and model.has(Capability.ALPHA):
        columns.append(("α", model.alpha.tolist()))
        if not (in_detail and model.task.margin_name == "f"):
            columns.append((model.task.margin_name, model.margins.tolist()))
        columns.append((scene.machine.slack_name, model.slack.tolist()))
        columns.append(("role", (scene.machine.role_names[role] for role in model.roles)))
    if said and in_detail:
        if names := scene.labelling.names(said.predicted):
            columns.append(("predicted", names))
        if scene.has(Capability.ONE_FUNCTION):
            columns.append(("f", said.decision.tolist()))
        if scene.tags:
            columns += zip((f"f {tag}" for tag in scene.tags), said.decision.T.tolist(), strict=True)
    if len(scene.test_rows):
        columns.append(("set", ["training"] * len(scene.rows) + ["test"] * len(scene.test_rows)))
    if np.isnan(data.values[rows][:, scene.input_columns]).any():
        gaps = (scene.projection.slice.filled_columns(row) for row in data.values[rows])
        columns.append(("filled", (", ".join(data.columns[column] for column in some) for some in gaps)))
    if data.changes is not None and data.changes.any():
        columns.append(("change", map(data.change_of, rows.tolist())))
    return [[heading for heading, _ in columns], *zip_longest(*(cells for _, cells in columns), fillvalue="")]


def _names(scene: Scene, rows: Ints) -> list[tuple[str, list[str]]]:
    """As a column, if there are any."""
    names = scene.data.names
    return [] if names is None else [(scene.data.name_column or "name", names[rows].tolist())]


def gram_cells(scene: Scene, limit: int) -> Cells:
    """In input order, headed by the points' numbers. Each row has its name too."""
    count = len(scene.rows)
    if count > limit:
        raise InputError(f"the Gram matrix of {count:,} points is too large for this format, which takes {limit:,}")
    if fault := scene.kernel.fault(scene.sample.scaled, scene.sample.scaled[:0]):
        raise InputError(fault.removesuffix("."))
    with np.errstate(all="ignore"):
        matrix = scene.kernel(scene.sample.scaled, scene.sample.scaled)
    numbers = scene.numbers.tolist()
    headings, leading = zip(("#", numbers), *_names(scene, scene.rows), strict=True)
    return [[*headings, *numbers], *([*lead, *row] for *lead, row in zip(*leading, matrix.tolist(), strict=True))]


def as_csv(cells: Cells) -> str:
    """With a byte-order mark for Excel, and an apostrophe before text that a spreadsheet would run."""
    text = io.StringIO()
    guarded = (["'" + cell if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row] for row in cells)
    for row in guarded:
        checkpoint()  # row by row, so that a large matrix leaves the window its turn
        csv.writer(text).writerow(row)
    return FOR_EXCEL + text.getvalue()


def as_libsvm(scene: Scene) -> str:
    """The training points, unscaled, labelled ±1, by their classes' positions from 1, or by their targets.

    Tags are listed by their positions from 1, with commas between, as in LIBSVM's multi-label data."""
    targets = scene.sample.targets.tolist()
    if scene.has(Capability.TARGET):
        labels = list(map(repr, targets))
    elif scene.tags:
        labels = [",".join(map(str, flags.nonzero()[0] + 1)) for flags in carried(scene.labels, len(scene.tags))]
    else:
        labels = [f"{target + 1:.0f}" if scene.has(Capability.EACH_CLASS) else f"{target:+.0f}" for target in targets]
    if scene.query_column is not None:
        queries = np.nan_to_num(scene.values[:, scene.query_column] + 1).tolist()
        labels = [f"{label} qid:{query:.0f}" for label, query in zip(labels, queries, strict=True)]
    points = scene.kernel.as_given(scene.inputs).tolist()
    features = [" ".join(f"{at}:{value!r}" for at, value in enumerate(point, 1)) for point in points]
    if not scene.has_coordinates:  # LIBSVM's own form for such a kernel
        features = [f"0:{number} {pairs}" for number, pairs in enumerate(features, 1)]
    return "".join(f"{label} {pairs}\n" for label, pairs in zip(labels, features, strict=True))
