"""One handout, a folder of variants or a question bank, on any thread. Each returns notes for the teacher."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from svmviz.course.checking import objection
from svmviz.course.handouts import KEY
from svmviz.course.handouts.exhibits import Exhibit, Illustration, exhibits, illustrate
from svmviz.course.handouts.key import Row, as_key, asked, key_rows
from svmviz.course.handouts.moodle import as_bank, as_question
from svmviz.course.handouts.sheet import sheet
from svmviz.course.handouts.variants import Fitted, fresh_steps, sharing_draws
from svmviz.course.lesson import Lesson, QuestionKind, Step
from svmviz.figures.pages.formats import document_file
from svmviz.io.writing.atomic import check_empty, write_file, write_folder
from svmviz.learning.progress import Report, checkpoint
from svmviz.scene.picture import pictured
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError

ALL_ALIKE = "No step asks for fresh points, so the variants differ only in their numbers."


def handout(lesson: Lesson, path: Path, answers: bool, report: Report) -> list[str]:
    """Of the steps' own points, as HTML or PDF."""
    suffix, count = path.suffix.lower(), len(lesson.steps)
    report(0, count, "step")
    shown = exhibits([_fitted(replace(step, fresh=None)) for step in lesson.steps], answers)
    art: list[Illustration] = []
    for position, exhibit in enumerate(shown):
        art.append(art[-1] if _repeats(shown, position) else illustrate(exhibit, suffix == ".pdf"))
        report(position + 1, count, "step")
    notes, content = _notes(shown), document_file(sheet(_title(lesson, answers), shown, art, answers), suffix)
    checkpoint()
    write_file(path, content)
    return notes


def variants(
    lesson: Lesson, count: int, folder: Path, answers: bool, report: Report, suffix: str = ".html"
) -> list[str]:
    """Nothing is written until every sheet is made."""
    check_empty(folder)
    notes = [] if sharing_draws(lesson) else [ALL_ALIKE]
    files, key = dict[str, str | bytes](), list[Row]()
    for variant, shown, art in _each_variant(lesson, count, answers, suffix == ".pdf", report):
        key += key_rows(variant, shown)
        page = sheet(_title(lesson, answers, variant), shown, art, answers)
        files[f"variant-{variant:03}{'-answers' * answers}{suffix}"] = document_file(page, suffix)
        if variant == 1:
            notes += _notes(shown)
    write_folder(folder, files | {KEY: as_key(key)})
    return notes


def bank(lesson: Lesson, count: int, path: Path, report: Report) -> list[str]:
    """A question on a step's own points is in it only once."""
    if not any(step.question for step in lesson.steps):
        raise InputError("this lesson has no questions")
    questions = defaultdict(list)
    for variant, shown, art in _each_variant(lesson, count if sharing_draws(lesson) else 1, False, True, report):
        key_rows(variant, shown)  # it names a question that has no answer
        for position, number in asked(shown).items():
            if (fresh := shown[position].step.fresh) or variant == 1:
                name = f"Question {number}" + f", variant {variant}" * bool(fresh)
                questions[number].append(as_question(name, shown[position], art[position]))
    write_file(path, as_bank(_title(lesson, False), questions))
    has_goal = any(step.question and step.question.kind is QuestionKind.GOAL for step in lesson.steps)
    return ["Moodle cannot judge a goal, so those are essay questions."] * has_goal


def _each_variant(
    lesson: Lesson, count: int, answers: bool, for_print: bool, report: Report
) -> Iterator[tuple[int, list[Exhibit], list[Illustration]]]:
    report(0, count, "variant")
    fixed = {at: _fitted(step) for at, step in enumerate(lesson.steps) if not step.fresh}
    drawn = dict[object, Illustration]()
    for variant in range(1, count + 1):
        every = fixed | fresh_steps(lesson, variant)
        shown = exhibits([every[position] for position in sorted(every)], answers)
        art: list[Illustration] = []
        for position, exhibit in enumerate(shown):
            # A step that keeps its own points is drawn once for all the variants.
            alike = position, exhibit.secrets
            if exhibit.step.fresh or alike not in drawn:
                drawn[alike] = art[-1] if _repeats(shown, position) else illustrate(exhibit, for_print)
            art.append(drawn[alike])
        yield variant, shown, art
        report(variant, count, "variant")


def _fitted(step: Step) -> Fitted:
    return step, pictured(Result.of(step.scene, step.scene.train()))


def _repeats(shown: Sequence[Exhibit], position: int) -> bool:
    """True if only its words differ from those of the step before, as where both ask about one draw."""

    def pictured(exhibit: Exhibit) -> object:
        wordless = replace(exhibit.step, title="", text="", exercise="", question=None, fresh=None)
        return wordless, exhibit.secrets

    return position > 0 and pictured(shown[position]) == pictured(shown[position - 1])


def _title(lesson: Lesson, answers: bool, variant: int = 0) -> str:
    return (lesson.title or "Handout") + f", variant {variant}" * bool(variant) + ", with answers" * answers


def _notes(shown: Sequence[Exhibit]) -> list[str]:
    notes = []
    for number, exhibit in enumerate(shown, 1):
        if exhibit.hidden_for is not None:
            notes.append(f"Step {number} is shown without its fit, which would answer step {exhibit.hidden_for + 1}.")
        if exhibit.step.question and (reason := objection(exhibit.step.question, exhibit.fit)):
            notes.append(f"Check the question of step {number}. {reason}")
    return notes
