"""A question's answer, worked out from the fit, and what to tell the student of theirs."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from svmviz.course.conditions import Clause, Evidence, Unanswerable, clauses, read_number, scalar
from svmviz.course.lesson import Question, QuestionKind, Standing
from svmviz.course.markup import blocks, filling, led
from svmviz.course.names import POINT_SETS, is_unsettled, quantity_named
from svmviz.io.reading.choice import listed
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels.formula.parsing import parse
from svmviz.learning.kernels.formula.tree import FormulaError, constant
from svmviz.report.documents.model import Block, Paragraph, Stressed
from svmviz.report.quantities import QUANTITIES, Quantity
from svmviz.report.words import counted, number, percent
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

USUAL_TOLERANCE = 0.01  # of the answer
HALF_A_SHOWN_PERCENT = 0.0005
NOT_UNIQUE = "α is not unique for these points, so more than one answer is optimal. Move one a little, off the margin."

SETTING_NAMES = {"C": "C", "c": "C", "ν": "nu", "nu": "nu", "σ": "sigma", "sigma": "sigma", "ε": "epsilon"}
_OF_A_SETTING = re.compile(rf"(?:([\d.,/]+)[*×·]?)?({'|'.join(SETTING_NAMES)})(?:/([\d.,]+))?")

Reply = str | int | Collection[int] | None  # as typed, an option's position, the numbers of points, or none for a goal


@dataclass(frozen=True)
class Verdict:
    right: bool | None  # None if the reply could not be judged, which is no try
    why: str


@dataclass(frozen=True)
class Number:
    quantity: Quantity
    value: float
    tolerance: float

    @property
    def is_share(self) -> bool:
        return self.quantity.format(self.value).endswith("%")

    def __str__(self) -> str:
        return self.quantity.format(self.value)


def _sentence(parts: Iterable[str]) -> str:
    return f"Here {', and '.join(dict.fromkeys(parts))}."


def _clauses(condition: str, evidence: Evidence) -> tuple[Clause, ...]:
    found = clauses(condition)
    named = ((factor.quantity, factor) for clause in found for factor in clause.factors)
    if any(quantity and is_unsettled(quantity.name, factor.fit_in(evidence)) for quantity, factor in named):
        raise Unanswerable(NOT_UNIQUE)
    return found


def _fixed(text: str) -> Quantity | None:
    """An author's own number. One that is written as a whole number is a count."""
    if (value := read_number(text)) is None:
        return None
    value = int(value) if re.fullmatch(r"\s*[-−]?\d{1,15}\s*", text) else value
    return Quantity(text, "", "the answer", lambda _: value, percent if "%" in text else partial(number, digits=10))


def the_number(question: Question, result: Result) -> Number:
    if (quantity := quantity_named(question.about) or _fixed(question.about)) is None:
        raise Unanswerable(f"“{question.about[:40]}” is no number, and no name of a quantity.")
    if (value := scalar(quantity, result)) is None:
        raise Unanswerable(f"This scene has no one number for {quantity.meaning}.")
    if is_unsettled(quantity.name, result):
        raise Unanswerable(NOT_UNIQUE)
    if question.tolerance is not None:
        return Number(quantity, value, question.tolerance)
    usual = USUAL_TOLERANCE * abs(value) if isinstance(value, float) and np.isfinite(value) else 0
    is_share = quantity.format(value).endswith("%")
    return Number(quantity, value, max(usual, HALF_A_SHOWN_PERCENT) if is_share else usual)


def the_points(question: Question, result: Result) -> list[int]:
    """By their numbers."""
    fit = result.focus
    if (wanted := POINT_SETS.get(question.about)) is None:
        raise Unanswerable(f"“{question.about[:40]}” is no name of a set of points.")
    if fit.model is None or not fit.scene.has(wanted.needs):
        raise Unanswerable(f"This scene has no fit that singles out {wanted.title}.")
    if is_unsettled(question.about, result):
        raise Unanswerable(NOT_UNIQUE)
    return list(fit.scene.numbers[wanted.holds(fit.model)].tolist())


def the_options(question: Question, evidence: Evidence) -> list[int]:
    """The positions of those that are right."""
    conditions = {at: _clauses(option.when, evidence) for at, option in enumerate(question.options) if option.when}
    if right := [at for at, each in conditions.items() if all(clause.holds(evidence) for clause in each)]:
        return right
    # What every option takes for granted is what the student must put back.
    first = next(iter(conditions.values()), ())
    shared = [clause for clause in first if all(clause in each for each in conditions.values())]
    if len(conditions) > 1 and (lost := next((clause for clause in shared if not clause.holds(evidence)), None)):
        raise Unanswerable(f"{_sentence(lost.findings(evidence))} The question needs {lost}.")
    raise Unanswerable("None of the options is true of this scene.")


def answer_to(question: Question, evidence: Evidence) -> str:
    """In a few words; for a goal, what must hold. Raises Unanswerable."""
    match question.kind:
        case QuestionKind.NUMBER:
            return str(the_number(question, evidence.now))
        case QuestionKind.POINTS:
            numbers = the_points(question, evidence.now)
            return f"point{'s' * (len(numbers) > 1)} {listed(numbers)}" if numbers else "no point"
        case QuestionKind.CHOICE:
            return " or ".join(option_letter(at) for at in the_options(question, evidence))
        case QuestionKind.GOAL:
            return "any scene in which " + ", and ".join(map(str, clauses(question.about)))


def option_letter(position: int) -> str:
    return f"({chr(ord('a') + position)})"


def objection(question: Question, start: Result) -> str:
    """Why this cannot be asked of the step's own scene, or nothing."""
    evidence = Evidence(start, start)
    try:
        answer_to(question, evidence)
    except Unanswerable as error:
        return str(error)
    if question.kind is QuestionKind.GOAL and all(clause.holds(evidence) for clause in clauses(question.about)):
        return "The goal is met already, before the student has done anything."
    return ""


def verdict_on(question: Question, reply: Reply, evidence: Evidence) -> Verdict:
    try:
        if isinstance(reply, str):
            return _of_number(the_number(question, evidence.now), reply, evidence.now)
        if isinstance(reply, int):
            return _of_choice(question, reply, evidence)
        return _of_goal(question, evidence) if reply is None else _of_points(question, reply, evidence.now)
    except Unanswerable as error:
        return Verdict(None, str(error))


def _in_a_setting(typed: str, answer: Number, result: Result) -> float | None:
    """The value of a reply such as C, 2C or C/2. A question about the setting itself needs its number."""
    if not (found := _OF_A_SETTING.fullmatch(re.sub(r"\s", "", typed))):
        return None
    times, name, divisor = found.groups()
    quantity, factor = QUANTITIES[SETTING_NAMES[name]], read_number(f"{times or 1}/{divisor or 1}")
    value = scalar(quantity, result)
    return None if factor is None or value is None or quantity.name == answer.quantity.name else factor * value


def _worked_out(typed: str) -> float | None:
    """The value of a reply such as 5√2 or 6/sqrt(17). One like 1/2√5 could mean two things."""
    if re.search(r"/\s*[\d.]+\s*(√|sqrt)", typed):
        return None
    try:
        value = constant(parse(re.sub(r"(?<=[\d)])\s*(?=√|sqrt)", "*", typed)), math.nan)
    except FormulaError:
        return None
    return value if value is not None and math.isfinite(value) else None


def _of_number(answer: Number, typed: str, result: Result) -> Verdict:
    typed = re.split("(?<![<>!])[=≈]", typed)[-1]  # as in b = −1, or 2/√8 ≈ 0.71
    readers = (
        partial(read_number, whole=not isinstance(answer.value, float)),
        partial(_in_a_setting, answer=answer, result=result),
        _worked_out,
    )
    if (value := next((found for read in readers if (found := read(typed)) is not None), None)) is None:
        return Verdict(None, "Type a number, such as 0.125 or 1/8.")
    # Of a share, "95" can only mean 95%.
    readings = [value, value / 100] if answer.is_share and "%" not in typed and value > 1 else [value]
    if any(each == answer.value or abs(each - answer.value) <= answer.tolerance + 1e-9 for each in readings):
        return Verdict(True, _sentence([f"{answer.quantity.meaning.removeprefix('the setting ')} is {answer}"]))
    if value and abs(value + answer.value) <= answer.tolerance:
        return Verdict(False, "The size is right, but not the sign.")
    return Verdict(False, f"{typed.strip()[:20]} is too {'large' if readings[-1] > answer.value else 'small'}.")


def _of_choice(question: Question, chosen: int, evidence: Evidence) -> Verdict:
    right = the_options(question, evidence)
    deciding = clauses(question.options[chosen].when or question.options[right[0]].when)
    failing = [clause for clause in deciding if not clause.holds(evidence)]
    findings = [said for clause in failing or deciding for said in clause.findings(evidence)]
    return Verdict(chosen in right, _sentence(findings) if findings else "")


def _of_goal(question: Question, evidence: Evidence) -> Verdict:
    wanted = _clauses(question.about, evidence)
    if failing := next((clause for clause in wanted if not clause.holds(evidence)), None):
        if failing == clauses("changed_points = 0")[0]:  # most often, a stray click has added one
            return Verdict(False, "The goal needs the step's own points. Undo your change to them, or press Reset.")
        return Verdict(False, f"{_sentence(failing.findings(evidence))} The goal needs {failing}.")
    return Verdict(True, "")


def _of_points(question: Question, chosen: Collection[int], result: Result) -> Verdict:
    wanted, title = set(the_points(question, result)), POINT_SETS[question.about].title
    said = []
    if missing := wanted - set(chosen):
        said.append(f"{counted(len(missing), 'point')} {'is' if len(missing) == 1 else 'are'} missing.")
    if extra := sorted(set(chosen) - wanted):
        said.append(f"Point {extra[0]} is not among {title}{_about_point(extra[0], result)}.")
    return Verdict(not said, " ".join(said))


def _about_point(point: int, result: Result) -> str:
    model, found = result.focus.model, np.flatnonzero(result.focus.scene.numbers == point)
    if model is None or not len(found) or not model.has(Capability.ALPHA | Capability.ONE_FUNCTION):
        return ""
    alpha, margin = number(model.alpha[found[0]]), number(model.margins[found[0]])
    return f": it has α = {alpha} and {model.task.margin_name} = {margin}"


@dataclass(frozen=True, eq=False)
class Feedback:
    scene: Scene  # that it is true of
    standing: Standing
    words: tuple[Block, ...]
    points: list[int] | None = None  # to select, by their numbers


def _headed(head: str, words: str) -> Paragraph:
    return Paragraph((Stressed(head, strong=True), f" {words}" if words else ""))


def on_reply(reply: Reply, question: Question, evidence: Evidence) -> Feedback:
    verdict, now = verdict_on(question, reply, evidence), evidence.now
    if verdict.right is None:
        return Feedback(now.scene, Standing.NEW, (Paragraph((verdict.why,)),))
    if not verdict.right:
        return Feedback(now.scene, Standing.TRIED, (_headed("Not yet.", verdict.why),))
    reason = blocks(question.reason, filling(now))
    words = (_headed("Right.", verdict.why), *reason) if verdict.why else led("Right.", reason)
    return Feedback(now.scene, Standing.RIGHT, words or (_headed("Right.", ""),))


def on_giving_up(question: Question, evidence: Evidence) -> Feedback:
    now = evidence.now
    try:
        words: tuple[Block, ...] = (_headed("Answer:", f"{answer_to(question, evidence)}."),)
    except Unanswerable as error:
        return Feedback(now.scene, Standing.NEW, (Paragraph((str(error),)),))
    points = the_points(question, now) if question.kind is QuestionKind.POINTS else None
    if question.kind is QuestionKind.GOAL:  # its condition only repeats the question, but the hint tells a way
        words = led("One way:", blocks(question.hint, filling(now))) or words
    # A goal's reason is about a scene that has not been reached.
    reason = blocks(question.reason, filling(None if question.kind is QuestionKind.GOAL else now))
    return Feedback(now.scene, Standing.SHOWN, (*words, *reason), points)
