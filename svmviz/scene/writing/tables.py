"""The point table and the Gram matrix as cells and as CSV, and the points as LIBSVM text."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.learning.progress import checkpoint
from svmviz.scene.reading.labels import FORMULA
from svmviz.scene.scene import InputError, Scene

Cells = list[Sequence[str | float]]  # the first row is the heading

MAX_GRAM_CSV = 3000
MAX_GRAM_LATEX = 30


def point_cells(scene: Scene, model: Model | None) -> Cells:
    data = scene.data
    columns: list[tuple[str, Iterable[str | float]]] = [("#", scene.numbers.tolist())]
    for column in dict.fromkeys([*scene.needed_columns, *scene.plotted_columns]):
        columns.append((data.columns[column], [data.cell(column, value) for value in scene.values[:, column].tolist()]))
    if scene.has(Capability.CLASSES):
        columns.append(("class", (data.classes[label] for label in scene.labels)))
    if scene.has(Capability.TWO_SIDES):
        columns.append(("y", scene.signs.astype(int).tolist()))
    if model and model.has(Capability.ALPHA):
        columns += [("α", model.alpha.tolist()), (model.task.margin_name, model.margins.tolist())]
        columns.append((scene.machine.slack_name, model.slack.tolist()))
        columns.append(("role", (scene.machine.role_names[role] for role in model.roles)))
    elif model:
        columns.append(("predicted", scene.labelling.names(model.predicted) or model.predicted.tolist()))
    return [[heading for heading, _ in columns], *zip(*(cells for _, cells in columns), strict=True)]


def gram_cells(scene: Scene, limit: int) -> Cells:
    """In input order, headed by the points' numbers."""
    count = len(scene.rows)
    if count > limit:
        raise InputError(f"the Gram matrix of {count:,} points is too large for this format, which takes {limit:,}")
    with np.errstate(all="ignore"):
        matrix = scene.kernel(scene.sample.scaled, scene.sample.scaled)
    numbers = scene.numbers.tolist()
    return [["#", *numbers], *([number, *row] for number, row in zip(numbers, matrix.tolist(), strict=True))]


def as_csv(cells: Cells) -> str:
    """With a byte-order mark for Excel, and an apostrophe before text that a spreadsheet would run."""
    text = io.StringIO()
    guarded = (["'" + cell if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row] for row in cells)
    for row in guarded:
        checkpoint()  # row by row, so that a large matrix leaves the window its turn
        csv.writer(text).writerow(row)
    return "\ufeff" + text.getvalue()


def as_libsvm(scene: Scene) -> str:
    """The training points, unscaled, labelled ±1, by their classes' positions from 1, or by their targets."""
    targets = scene.sample.targets.tolist()
    if scene.has(Capability.TARGET):
        labels = list(map(repr, targets))
    else:
        labels = [f"{target + 1:.0f}" if scene.has(Capability.EACH_CLASS) else f"{target:+.0f}" for target in targets]
    features = (" ".join(f"{at}:{value!r}" for at, value in enumerate(point, 1)) for point in scene.inputs.tolist())
    return "".join(f"{label} {pairs}\n" for label, pairs in zip(labels, features, strict=True))
