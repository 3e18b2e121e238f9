"""A class's table of answers, marked as the window would mark each reply."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from svmviz.course.checking import Reply, Unanswerable, verdict_on
from svmviz.course.conditions import Evidence
from svmviz.course.handouts import MAX_VARIANTS
from svmviz.course.handouts.variants import fresh_steps, sharing_draws
from svmviz.course.lesson import Lesson, Question, QuestionKind
from svmviz.course.markup import blocks, filling, plain
from svmviz.io.prediction import inert
from svmviz.io.reading.table import Table, distinct_names
from svmviz.learning.progress import Report
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError, Scene

_QUESTION = re.compile(r"(?:q|question|answer)?[ _.#]*(\d{1,3})(?:\.0|[.:)]?(?:\s.*)?)", re.IGNORECASE | re.DOTALL)
_VARIANT = re.compile(r"(?:variant)?[ #-]*(\d{1,9})(?:\.0)?", re.IGNORECASE)
_OPTION = re.compile(r"\(?([a-z])(?:[).:]+(?:\s.*)?)?", re.DOTALL)
_BETWEEN_POINTS = re.compile(r"(?:[\s,;#&{}()]|\band\b|\bpoints?\b)+")


@dataclass(frozen=True)
class Marked:
    text: str  # as CSV
    unjudged: list[str]  # each reply that got no mark, with its place and the reason
    notes: list[str]


def marked(lesson: Lesson, table: Table | Scene, report: Report) -> Marked:
    """Raises InputError."""
    if isinstance(table, Scene):
        raise InputError("this is a scene, not a table of answers")
    table = (table.under and table.under(_is_header)) or table  # headings that are numbers pass for data
    positions = dict(enumerate((at for at, step in enumerate(lesson.steps) if step.question), 1))
    marker = _Marker(lesson, positions, _question_columns(table, len(positions)), _variant_column(table, lesson))
    rows, unjudged, width = [], [], len(table.columns)
    for done, (line, _, cells) in enumerate(written := list(table.written_rows())):
        report(done, len(written), "row")
        # Any row of the right width is marked, even one that the reader took for a summary, as it does a Max's.
        if len(table.strays.get(line, cells)) == width:
            marks, reasons = marker.of(cells)
        elif any(cells):
            marks, reasons = [""] * (len(marker.columns) + 1), [table.skipped.get(line, "the row cannot be read")]
        else:
            continue
        rows.append([*cells, *marks, " ".join(reasons)])
        unjudged += [f"Line {line}: {reason}" for reason in reasons]
    added = distinct_names([*table.names, *(f"mark {number}" for number in marker.columns), "total", "not marked"])
    text = io.StringIO()
    for cells in ([*(table.header or table.names), *added[width:]], *rows):
        csv.writer(text, lineterminator="\n").writerow(map(inert, cells if unjudged else cells[:-1]))
    notes = [
        f"No column is headed {number}, so that question is left out."
        for number in positions
        if number not in marker.columns
    ]
    return Marked(text.getvalue(), unjudged, notes)


def _is_header(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and any(map(_QUESTION.fullmatch, cells))


def _question_columns(table: Table, count: int) -> dict[int, int]:
    """From a question's number to its column."""
    if not count:
        raise InputError("the lesson has no questions")
    columns: dict[int, int] = {}
    for at, name in enumerate(table.header or table.names):
        if found := _QUESTION.fullmatch(name.strip()):
            if not 1 <= (number := int(found[1])) <= count:
                raise InputError(f"a column is headed {name[:40]!r}, and the lesson's questions are 1 to {count}")
            if columns.setdefault(number, at) != at:
                raise InputError(f"two columns are headed with the number {number}")
    if not columns:
        raise InputError("no column is headed by a question's number, such as 1 or Q1")
    return dict(sorted(columns.items()))


def _variant_column(table: Table, lesson: Lesson) -> int | None:
    """None where every student has the same points."""
    if not sharing_draws(lesson):
        return None
    headings = [column.heading for column in table.columns]
    found = [at for at, name in enumerate(headings) if name == "variant"]
    found = found or [at for at, name in enumerate(headings) if "variant" in name.split()]
    if len(found) != 1:
        raise InputError("one column must be headed “variant”, with the number of each student's sheet")
    return found[0]


class _Marker:
    def __init__(self, lesson: Lesson, positions: dict[int, int], columns: dict[int, int], variant: int | None) -> None:
        self._lesson, self._positions, self.columns, self._variant = lesson, positions, columns, variant
        own = {at: lesson.steps[at].scene for at in positions.values() if not lesson.steps[at].fresh}
        self._fits = {0: {at: Result.of(scene, scene.train()) for at, scene in own.items()}}

    def of(self, cells: list[str]) -> tuple[list[str], list[str]]:
        """Each question's mark and then the total, and why any is missing."""
        written = "0" if self._variant is None else cells[self._variant].strip()
        variant = int(found[1]) if (found := _VARIANT.fullmatch(written)) else -1
        if self._variant is not None and not 1 <= variant <= MAX_VARIANTS:
            return [""] * (len(self.columns) + 1), [f"“{written[:20]}” is no variant's number."]
        if variant not in self._fits:
            fresh = fresh_steps(self._lesson, variant)
            self._fits[variant] = self._fits[0] | {at: fit for at, (_, fit) in fresh.items()}
        marks, reasons = zip(*self._each(cells, self._fits[variant]), strict=True)
        return [*marks, str(marks.count("1"))], list(filter(None, reasons))

    def _each(self, cells: list[str], fits: dict[int, Result]) -> Iterator[tuple[str, str]]:
        for number, column in self.columns.items():
            position, written = self._positions[number], cells[column].strip()
            question, fit = self._lesson.steps[position].question, fits[position]
            assert question
            try:
                yield str(int(bool(written) and _is_right(question, written, fit))), ""
            except Unanswerable as error:
                yield "", f"Question {number}, “{' '.join(written.split())[:40]}”: {error}"


def _is_right(question: Question, written: str, fit: Result) -> bool:
    verdict = verdict_on(question, _reply(question, written), Evidence(fit, fit))
    if verdict.right is None:
        raise Unanswerable(verdict.why.replace("Type a number", "This is no number"))
    return verdict.right


def _reply(question: Question, written: str) -> Reply:
    words = written.lower()
    match question.kind:
        case QuestionKind.NUMBER:
            return written
        case QuestionKind.CHOICE:
            texts = [plain(blocks(option.text, filling(None))).lower() for option in question.options]
            if words in texts:
                return texts.index(words)
            if (found := _OPTION.fullmatch(words)) and (chosen := ord(found[1]) - ord("a")) < len(texts):
                return chosen
            raise Unanswerable("This is no option's letter or words.")
        case QuestionKind.POINTS:
            if words in ("none", "no point"):
                return []
            numbers = [part for part in _BETWEEN_POINTS.split(words.removesuffix(".")) if part]
            if numbers and all(re.fullmatch(r"[0-9]{1,9}", part) for part in numbers):
                return list(map(int, numbers))
            raise Unanswerable("This is no list of points, such as 2 5 7.")
        case QuestionKind.GOAL:
            raise Unanswerable("A goal is reached in the window, so it must be marked by eye.")
