"""New rows as CSV: their own cells as they were written, and then the model's answers."""

import csv
import io
from collections.abc import Sequence
from itertools import count

import numpy as np

from svmviz.io.prediction import Answers
from svmviz.io.reading.labels import FORMULA
from svmviz.io.reading.numbers import is_number
from svmviz.io.reading.table import Table
from svmviz.learning.progress import checkpoint
from svmviz.scene.scene import Scene

ANSWERS = ("predicted", "decision")


def answer_headings(table: Table, tags: Sequence[str] = ()) -> list[str]:
    """A heading that the table has already stays with its own column, and the answer's gets a number."""
    taken = {column.name.casefold() for column in table.columns}
    return [
        next(free for at in count(1) if (free := name if at == 1 else f"{name} ({at})").casefold() not in taken)
        for name in ([ANSWERS[0], *(f"{ANSWERS[1]} {tag}" for tag in tags)] if tags else ANSWERS)
    ]


def predictions_csv(scene: Scene, table: Table, answers: Answers) -> str:
    """With many classes, the decision is the score of the one that is predicted. Each tag has its own."""
    predicted = scene.labelling.names(answers.predicted) or scene.task.decode(answers.predicted, np.arange(2)).tolist()
    decision = answers.decision
    columns = decision.T if scene.tags else decision.max(axis=tuple(range(1, decision.ndim)))[None]
    answer_of = dict(zip(answers.rows.tolist(), zip(predicted, *columns.tolist(), strict=True), strict=True))
    headings = answer_headings(table, scene.tags)
    row_at, width = {line: row for row, line in enumerate(table.lines)}, len(table.columns)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, [*(table.header or [column.name for column in table.columns]), *headings]))
    for line in sorted({*row_at, *table.strays}):
        checkpoint()
        row = row_at.get(line, -1)
        cells = _in_width(table.strays[line], width) if row < 0 else [column.written(row) for column in table.columns]
        writer.writerow(_inert(str(cell)) for cell in (*cells, *answer_of.get(row, [""] * len(headings))))
    return text.getvalue()


def _in_width(cells: Sequence[str], width: int) -> list[str]:
    """Cells beyond the last column join it, so that none is lost or taken for an answer."""
    padded = [*cells, *[""] * (width - len(cells))]
    return [*padded[: width - 1], ",".join(padded[width - 1 :])]


def _inert(cell: str) -> str:
    """An apostrophe before text that a spreadsheet would run. A number stays as it is, however it is spelled."""
    return "'" + cell if FORMULA.match(cell) and not is_number(cell) else cell
