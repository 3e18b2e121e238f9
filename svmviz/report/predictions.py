"""What the user is told of the rows that were predicted."""

from svmviz.io.prediction import ANSWERS, Answers, answer_headings, unanswered
from svmviz.io.reading.new_rows import NewRows, preparation_notes
from svmviz.report.words import counted
from svmviz.scene.scene import Scene

MOST_REASONS = 6


def prediction_notes(scene: Scene, rows: NewRows, answers: Answers) -> list[str]:
    lines = rows.table.lines
    notes = [
        *preparation_notes(scene, rows.values, rows.texts, answers.rows, lambda row: f"line {lines[row]}"),
        *rows.notes,
    ]
    if reasons := unanswered(rows, answers):
        notes.insert(0, _unscored_note(reasons, len(answers.rows) + len(reasons)))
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
