"""What a fit says of new rows: where the plot has them, as CSV beside their own cells, and in notes."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from svmviz.analysis.margin_view import margin_places
from svmviz.analysis.probabilities import Calibration
from svmviz.io.reading.labels import FORMULA
from svmviz.io.reading.new_rows import NewRows, preparation_notes
from svmviz.io.reading.numbers import is_number
from svmviz.io.reading.table import Table
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.learning.model import Model
from svmviz.learning.plurals import counted
from svmviz.learning.progress import checkpoint
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

ROWS_AT_A_TIME = 2000
MAX_DRAWN = 2000
NO_CLASS = -1  # also the lane under those of the classes
ANSWERS = ("predicted", "decision")
MOST_REASONS = 6


@dataclass(frozen=True, eq=False)
class Answers:
    rows: Ints  # those that have an answer
    decision: Floats  # with many classes, a score for each
    predicted: Floats  # targets
    probabilities: Mapping[str, Floats] = field(default_factory=dict)  # for each class, if they are wanted


def answers_for(scene: Scene, model: Model, values: Floats, rows: Ints) -> Answers:
    """For these rows of `values`, but for any where f overflows."""
    parts = [model.decision[:0]]
    with np.errstate(all="ignore"):
        for first in range(0, len(rows), ROWS_AT_A_TIME):
            checkpoint()
            some = values[rows[first : first + ROWS_AT_A_TIME]]
            parts.append(model.decide(scene.new_inputs(some)))
    decision = np.concatenate(parts)
    finite = np.isfinite(decision).all(axis=tuple(range(1, decision.ndim)))
    return Answers(rows[finite], decision[finite], scene.predicted(model, decision[finite]))


def with_probabilities(scene: Scene, calibration: Calibration, values: Floats, answers: Answers) -> Answers:
    found = calibration.probabilities(scene.new_inputs(values[answers.rows]))
    return replace(
        answers, probabilities=dict(zip(scene.labelling.names(calibration.classes) or [], found.T, strict=True))
    )


@dataclass(frozen=True, eq=False)
class PlacedRows:
    """The new rows that the plot of `scene` shows."""

    scene: Scene
    places: Floats
    predicted: Floats
    labels: Ints  # a class that each is predicted to be like, or NO_CLASS where a prediction is no class
    outliers: Bools
    distances: Floats  # from the slice
    total: int  # of rows that can be scored, whether drawn or not


def placed(result: Result, model: Model, rows: NewRows) -> PlacedRows:
    """Each stands where a point would if its prediction were true."""
    scene, projection, complete = result.scene, result.scene.projection, rows.usable
    values = rows.values[complete[evenly_spaced(len(complete), MAX_DRAWN)]]
    answers = answers_for(scene, model, values, np.arange(len(values)))
    values, predicted = values[answers.rows], answers.predicted
    labels, lanes = _labels_and_lanes(scene, predicted)
    if scene.target_column is not None:
        values[:, scene.target_column] = predicted
    if projection.in_margin_view:
        shown, distances = result.focus.model or model, np.zeros(len(values))
        places = margin_places(shown, scene.new_inputs(values), predicted) if len(values) else np.zeros((0, 2))
    else:
        places, distances = projection.slice.places(values, labels), projection.slice.distances(values, scene.scaler)
        places[:, 1] = lanes if projection.has_lanes else places[:, 1]
    outliers = model.task.wrong(model, predicted, answers.decision)
    drawn = np.isfinite(places).all(axis=1)
    return PlacedRows(
        scene, places[drawn], predicted[drawn], labels[drawn], outliers[drawn], distances[drawn], len(complete)
    )


def _labels_and_lanes(scene: Scene, predicted: Floats) -> tuple[Ints, Floats]:
    if scene.labelling.names(predicted[:0]) is None:
        labels = np.full(len(predicted), NO_CLASS)
        return labels, predicted if scene.has(Capability.TARGET) else labels.astype(float)
    fitting = predicted[:, None] == scene.labelling.targets(np.arange(len(scene.data.classes)))
    labels = fitting.argmax(axis=1)
    return labels, np.where(fitting.sum(axis=1) == 1, labels, float(NO_CLASS))  # "the rest" has no lane of its own


def answer_headings(table: Table, tags: Sequence[str] = (), classes: Iterable[str] = ()) -> list[str]:
    """A heading that the table has already stays with its own column, and the answer's gets a number."""
    taken = {column.name.casefold() for column in table.columns}
    names = [ANSWERS[0], *(f"{ANSWERS[1]} {tag}" for tag in tags)] if tags else list(ANSWERS)
    return [
        next(free for at in count(1) if (free := name if at == 1 else f"{name} ({at})").casefold() not in taken)
        for name in (*names, *(f"probability {each}" for each in classes))
    ]


def predictions_csv(scene: Scene, table: Table, answers: Answers) -> str:
    """With many classes, the decision is the score of the one that is predicted. Each tag has its own."""
    predicted = scene.labelling.names(answers.predicted) or scene.task.decode(answers.predicted, np.arange(2)).tolist()
    decision = answers.decision
    columns = decision.T if scene.tags else decision.max(axis=tuple(range(1, decision.ndim)))[None]
    numbers = [each.tolist() for each in (*columns, *answers.probabilities.values())]
    answer_of = dict(zip(answers.rows.tolist(), zip(predicted, *numbers, strict=True), strict=True))
    headings = answer_headings(table, scene.tags, answers.probabilities)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(inert, [*(table.header or table.names), *headings]))
    for _, row, cells in table.written_rows():
        checkpoint()
        writer.writerow(inert(str(cell)) for cell in (*cells, *answer_of.get(row, [""] * len(headings))))
    return text.getvalue()


def inert(cell: str) -> str:
    """An apostrophe before text that a spreadsheet would run. A number stays as it is, however it is spelled."""
    return "'" + cell if FORMULA.match(cell) and not is_number(cell) else cell


def prediction_notes(scene: Scene, rows: NewRows, answers: Answers) -> list[str]:
    lines = rows.table.lines
    notes = [
        *preparation_notes(scene, rows.values, rows.texts, answers.rows, lambda row: f"line {lines[row]}"),
        *rows.notes,
    ]
    unanswered = np.delete(lines, answers.rows).tolist()
    if reasons := dict.fromkeys(unanswered, "f is too large to compute, or has no value") | rows.unusable:
        notes.insert(0, _unscored_note(reasons, len(answers.rows) + len(reasons)))
    if scene.threshold and scene.has(Capability.TWO_SIDES):
        notes.append(f"Rows are predicted at the scene's threshold, f ≥ {scene.threshold:g}.")
    for usual, heading in zip(ANSWERS, answer_headings(rows.table), strict=True):
        if heading != usual:
            notes.append(f"There is a column {usual!r} already, so the new one is {heading!r}.")
    return notes


def _unscored_note(reasons: dict[int, str], total: int) -> str:
    """Each reason once, so that a common one hides no other."""
    lines_of: dict[str, list[int]] = {}
    for line in sorted(reasons):
        lines_of.setdefault(reasons[line], []).append(line)
    groups = list(lines_of.items())
    told = [
        f"line {first}{f' and {len(others):,} more' if others else ''} ({reason})"
        for reason, (first, *others) in groups[:MOST_REASONS]
    ]
    if untold := sum(len(lines) for _, lines in groups[MOST_REASONS:]):
        told.append(f"and {counted(untold, 'other')}")
    return f"{len(reasons):,} of {counted(total, 'row')} could not be scored: {', '.join(told)}."
