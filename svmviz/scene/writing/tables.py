"""The point table and the Gram matrix as CSV and LaTeX, and the points as LIBSVM text."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from svmviz.learning.committee import Committee
from svmviz.learning.model import Model, Task, margin_name
from svmviz.learning.progress import checkpoint
from svmviz.scene.reading.labels import FORMULA
from svmviz.scene.scene import InputError, Scene

Cells = list[Sequence[str | float]]  # the first row is the heading

MAX_GRAM_CSV = 3000
MAX_GRAM_LATEX = 30
_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
    "₁": "$_1$",
    "₂": "$_2$",
    "α": r"$\alpha$",
    "ξ": r"$\xi$",
    "σ": r"$\sigma$",
    "·": r"$\cdot$",
    "−": "$-$",
}


def point_cells(scene: Scene, model: Model | None) -> Cells:
    heading = ["#", *scene.axis_names, "class", "y"]
    columns: list[Iterable[str | float]] = [
        (scene.indices + 1).tolist(),
        *scene.points.T.tolist(),
        (scene.data.classes[label] for label in scene.labels),
        scene.signs.astype(int).tolist(),
    ]
    if isinstance(model, Committee):
        heading[-1], columns[-1] = "predicted", (scene.data.classes[label] for label in model.predicted)
        return [heading, *zip(*columns, strict=True)]
    if scene.task != Task.CLASSES:  # there is no ±1, and perhaps no class
        kept = -1 if scene.uses_classes else -2
        heading, columns = heading[:kept], columns[:kept]
    if model:
        heading += ["α", margin_name(model.task), "ξ", "role"]
        columns += [model.alpha.tolist(), model.margins.tolist(), model.slack.tolist()]
        columns.append(scene.machine.role_names[role] for role in model.roles)
    return [heading, *zip(*columns, strict=True)]


def gram_cells(scene: Scene, limit: int) -> Cells:
    """In input order, headed by the points' numbers."""
    count = len(scene.rows)
    if count > limit:
        raise InputError(f"the Gram matrix of {count:,} points is too large for this format, which takes {limit:,}")
    with np.errstate(all="ignore"):
        matrix = scene.kernel(scene.sample.scaled, scene.sample.scaled)
    numbers = (scene.indices + 1).tolist()
    return [["#", *numbers], *([number, *row] for number, row in zip(numbers, matrix.tolist(), strict=True))]


def as_csv(cells: Cells) -> str:
    """With a byte-order mark for Excel, and an apostrophe before text that a spreadsheet would run."""
    text = io.StringIO()
    guarded = (["'" + cell if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row] for row in cells)
    for row in guarded:
        checkpoint()  # row by row, so that a large matrix leaves the window its turn
        csv.writer(text).writerow(row)
    return "\ufeff" + text.getvalue()


def as_latex(cells: Cells) -> str:
    """A tabular that needs no package."""

    def spelled(cell: str | float) -> str:
        if isinstance(cell, str):
            return "".join(_LATEX.get(character, character) for character in cell)
        digits, _, power = f"{cell:.6g}".partition("e")
        return f"${digits} \\times 10^{{{int(power)}}}$" if power else f"${digits}$"

    heading, *rows = (" & ".join(map(spelled, row)) + r" \\" for row in cells)
    return "\n".join([rf"\begin{{tabular}}{{{'r' * len(cells[0])}}}", heading, r"\hline", *rows, r"\end{tabular}", ""])


def as_libsvm(scene: Scene) -> str:
    """The training points, unscaled, labelled ±1, by their classes' positions from 1, or by their targets."""
    if scene.task == Task.REGRESSION:
        labels = list(map(repr, scene.points[:, 1].tolist()))
    elif scene.shows_each_class:
        labels = [str(label + 1) for label in scene.labels.tolist()]
    else:
        labels = [f"{sign:+.0f}" for sign in scene.signs.tolist()]
    features = (" ".join(f"{at}:{value!r}" for at, value in enumerate(point, 1)) for point in scene.inputs.tolist())
    return "".join(f"{label} {pairs}\n" for label, pairs in zip(labels, features, strict=True))
