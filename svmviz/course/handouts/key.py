"""The answers: in words for a sheet, and as a table for a grader."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from svmviz.course.checking import Unanswerable, answer_to, the_number, the_options, the_points
from svmviz.course.conditions import Evidence
from svmviz.course.handouts.exhibits import Exhibit
from svmviz.course.lesson import Question, QuestionKind
from svmviz.io.reading.labels import FORMULA
from svmviz.learning.numerals import as_result, with_decimal
from svmviz.report.documents.model import Line, Math
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError

HEADING = ("variant", "question", "answer", "tolerance")
LARGEST_DENOMINATOR = 2500  # of a number that is told as a fraction

Row = tuple[int, int, str, str]


def asked(exhibits: Sequence[Exhibit]) -> dict[int, int]:
    """From a step's position to its question's number."""
    positions = [position for position, exhibit in enumerate(exhibits) if exhibit.step.question]
    return {position: number for number, position in enumerate(positions, 1)}


def in_words(question: Question, fit: Result) -> Line:
    """Raises Unanswerable."""
    if question.kind is QuestionKind.POINTS and len(numbers := the_points(question, fit)) > 1:
        return (f"points {', '.join(map(str, numbers))}",)  # all of them, however many
    if question.kind is QuestionKind.NUMBER:
        answer = the_number(question, fit)
        if not answer.is_share and (exact := _fraction(answer.value)):
            return (Math(with_decimal(as_result(exact), answer.value)),)
    return (answer_to(question, Evidence(fit, fit)),)


def _fraction(value: float) -> Fraction | None:
    if not math.isfinite(value):
        return None
    near = Fraction(float(value)).limit_denominator(LARGEST_DENOMINATOR)
    return near if near.denominator > 1 and abs(near - value) <= 1e-12 * min(abs(value), 10) else None


def key_rows(variant: int, exhibits: Sequence[Exhibit]) -> list[Row]:
    """Raises InputError."""
    rows = []
    for position, number in asked(exhibits).items():
        exhibit = exhibits[position]
        assert exhibit.step.question
        try:
            rows.append((variant, number, *answer_cells(exhibit.step.question, exhibit.fit)))
        except Unanswerable as error:
            raise InputError(f"the question of step {position + 1} has no answer for the key. {error}") from error
    return rows


def answer_cells(question: Question, fit: Result) -> tuple[str, str]:
    match question.kind:
        case QuestionKind.NUMBER:
            answer = the_number(question, fit)
            return _decimal(answer.value), _decimal(answer.tolerance)
        case QuestionKind.POINTS:
            return " ".join(map(str, the_points(question, fit))) or "none", "0"
        case QuestionKind.CHOICE:
            return " or ".join(chr(ord("a") + at) for at in the_options(question, Evidence(fit, fit))), "0"
        case QuestionKind.GOAL:
            answer_to(question, Evidence(fit, fit))  # it refuses a condition that cannot be read
            return " ".join(question.about.split()), "0"


def _decimal(value: float) -> str:
    """With no exponent, and without the solver's last digits, so that 0 is 0."""
    return f"{Decimal(f'{round(float(value), 12) + 0.0:.10g}'):f}" if math.isfinite(value) else str(value)


def as_key(rows: Iterable[Row]) -> str:
    """With no byte-order mark, which a grader would take for part of the first heading."""
    text = io.StringIO()
    guarded = ((*place, "'" * bool(FORMULA.match(answer)) + answer, tolerance) for *place, answer, tolerance in rows)
    csv.writer(text).writerows([HEADING, *guarded])
    return text.getvalue()
