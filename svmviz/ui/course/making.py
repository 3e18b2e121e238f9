"""The two tasks for a Press: one handout, and a folder of variants. Each ends with notes for the teacher."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from svmviz.course.checking import objection
from svmviz.course.handouts.exhibits import Exhibit, exhibits
from svmviz.course.handouts.key import Row, as_key, key_rows
from svmviz.course.handouts.sheet import Illustration, sheet
from svmviz.course.handouts.variants import Fitted, fresh_steps, sharing_draws
from svmviz.course.lesson import Lesson, Step
from svmviz.figures.pages.documents import document_file
from svmviz.io.writing.atomic import check_empty, write_file, write_folder
from svmviz.report.documents.html import as_html
from svmviz.scene.result import Result
from svmviz.ui.course.illustrating import illustrate
from svmviz.ui.export.studio import open_studio
from svmviz.ui.export.task_runner import Task, TaskProgress

KEY = "key.csv"
ALL_ALIKE = "No step asks for fresh points, so the variants differ only in their numbers."


def handout(lesson: Lesson, path: Path, answers: bool, window: QWidget | None = None) -> Task[list[str]]:
    """Of the steps' own points, as HTML or PDF."""
    suffix, count = path.suffix.lower(), len(lesson.steps)
    yield TaskProgress(0, count, "step")
    shown: list[Exhibit] = yield lambda: exhibits(
        [_fitted(replace(step, fresh=None)) for step in lesson.steps], answers
    )
    art: list[Illustration] = []
    with open_studio(window) as studio:
        for position in range(count):
            if _repeats(shown, position):
                art.append(art[-1])
            else:
                art.append((yield from illustrate(studio, shown[position], suffix == ".pdf")))
            yield TaskProgress(position + 1, count, "step")
    title = _title(lesson, answers)
    notes: list[str] = yield partial(_notes, shown)
    content = yield lambda: document_file(sheet(title, shown, art, answers), suffix)
    yield partial(write_file, path, content)
    return notes


def variants(lesson: Lesson, count: int, folder: Path, answers: bool, window: QWidget | None = None) -> Task[list[str]]:
    """Nothing is written until every sheet is made."""
    check_empty(folder)
    notes = [] if sharing_draws(lesson) else [ALL_ALIKE]
    yield TaskProgress(0, count, "variant")
    fixed = yield lambda: {at: _fitted(step) for at, step in enumerate(lesson.steps) if not step.fresh}
    files, key, drawn = dict[str, str](), list[Row](), dict[object, Illustration]()
    with open_studio(window) as studio:
        for variant in range(1, count + 1):
            shown: list[Exhibit] = yield partial(_variant, lesson, fixed, variant, answers)
            key += yield partial(key_rows, variant, shown)
            art: list[Illustration] = []
            for position, exhibit in enumerate(shown):
                # A step that keeps its own points is drawn once for all the variants.
                looks = position, exhibit.secrets
                if exhibit.step.fresh or looks not in drawn:
                    drawn[looks] = (
                        art[-1] if _repeats(shown, position) else (yield from illustrate(studio, exhibit, False))
                    )
                art.append(drawn[looks])
            page = partial(_page, _title(lesson, answers, variant), shown, art, answers)
            files[f"variant-{variant:03}{'-answers' * answers}.html"] = yield page
            if variant == 1:
                notes += yield partial(_notes, shown)
            yield TaskProgress(variant, count, "variant")
    yield partial(write_folder, folder, files | {KEY: as_key(key)})
    return notes


def _fitted(step: Step) -> Fitted:
    return step, Result.of(step.scene, step.scene.train())


def _variant(lesson: Lesson, fixed: dict[int, Fitted], variant: int, answers: bool) -> list[Exhibit]:
    every = fixed | fresh_steps(lesson, variant)
    return exhibits([every[position] for position in sorted(every)], answers)


def _repeats(shown: Sequence[Exhibit], position: int) -> bool:
    """True if only its words differ from those of the step before, as where both ask about one draw."""

    def looks(exhibit: Exhibit) -> object:
        wordless = replace(exhibit.step, title="", text="", exercise="", question=None, fresh=None)
        return wordless, exhibit.secrets

    return position > 0 and looks(shown[position]) == looks(shown[position - 1])


def _title(lesson: Lesson, answers: bool, variant: int = 0) -> str:
    return (lesson.title or "Handout") + f", variant {variant}" * bool(variant) + ", with answers" * answers


def _page(title: str, shown: Sequence[Exhibit], art: Sequence[Illustration], answers: bool) -> str:
    return as_html(sheet(title, shown, art, answers))


def _notes(shown: Sequence[Exhibit]) -> list[str]:
    notes = []
    for number, exhibit in enumerate(shown, 1):
        if exhibit.hidden_for is not None:
            notes.append(f"Step {number} is shown without its fit, which would answer step {exhibit.hidden_for + 1}.")
        if exhibit.step.question and (reason := objection(exhibit.step.question, exhibit.fit)):
            notes.append(f"Check the question of step {number}. {reason}")
    return notes
