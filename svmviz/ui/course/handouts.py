"""The Lessons menu's commands for a class: handouts, variants, a Moodle bank, and marking."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from svmviz.course.handouts import BANK_SUFFIX, HANDOUT_FORMATS, KEY, MAX_VARIANTS
from svmviz.course.lesson import Lesson
from svmviz.course.lesson_file import HOMEWORK, course_lesson
from svmviz.io.reading import naming, read
from svmviz.io.writing.atomic import write_file
from svmviz.io.writing.tables import FOR_EXCEL
from svmviz.learning.progress import Report
from svmviz.report.words import counted
from svmviz.scene.scene import InputError
from svmviz.ui.course.player import Player
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Exporter
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.command import Command, Menu

USUAL_CLASS = 30
FOLDERS = {".pdf": "A folder of PDFs", ".html": "A folder of web pages"}


def _mark(lesson: Lesson, answers: Path, path: Path, report: Report) -> list[str]:
    from svmviz.course.marking import marked

    if path.exists() and path.samefile(answers):
        raise InputError("the marks would replace the answers. Give another name")
    table = read(answers)
    with naming(answers.name):
        marks = marked(lesson, table, report)
    write_file(path, FOR_EXCEL + marks.text)
    left = f"Its last column lists {counted(len(marks.unjudged), 'answer')} to mark by eye."
    return marks.notes + [left] * bool(marks.unjudged)


class HandoutCommands:
    def __init__(self, window: QWidget, state: WindowState, player: Player) -> None:
        self._window, self._player = window, player
        self._tell: Callable[..., None] = partial(state.messages.notify, topic="handout")
        self._product, self._count = "", USUAL_CLASS
        self._exporter = Exporter(window)
        self._exporter.progressed.connect(self._show_progress)
        self._exporter.finished.connect(lambda notes: self._tell(" ".join([f"Wrote {self._product}.", *notes])))
        self._exporter.failed.connect(self._refuse)

    @property
    def ready(self) -> bool:
        return self._player.session is not None and not self._exporter.busy

    @property
    def _lesson(self) -> Lesson:
        assert self._player.session
        return self._player.session.lesson

    def handout(self, answers: bool) -> None:
        from svmviz.course.handouts.making import handout

        name = f"{self._stem}{' answers' * answers}.html"
        if path := dialogs.ask_save_path(self._window, "Save the handout", name, HANDOUT_FORMATS):
            self._product = path.name
            self._exporter.submit(partial(handout, self._lesson, path, answers, self._exporter.report))

    @property
    def _stem(self) -> str:
        return self._lesson.file_stem[:50].strip() or "handout"

    def _ask_count(self, question: str) -> bool:
        from svmviz.course.handouts.variants import sharing_draws

        try:
            sharing_draws(self._lesson)
        except InputError as error:
            self._refuse(str(error))
            return False
        count, accepted = QInputDialog.getInt(self._window, "Variants", question, self._count, 1, MAX_VARIANTS)
        self._count = count if accepted else self._count
        return accepted

    def variants(self) -> None:
        from svmviz.course.handouts.making import variants

        if not self._ask_count("How many students? Each gets a sheet."):
            return
        if path := dialogs.ask_save_path(
            self._window, "Name a new folder for the sheets", f"{self._stem} sheets.pdf", FOLDERS
        ):
            folder, report = path.with_suffix(""), self._exporter.report
            self._product = f"{counted(self._count, 'sheet')} and {KEY} in {folder.name}"
            self._exporter.submit(
                partial(variants, self._lesson, self._count, folder, False, report, path.suffix.lower())
            )

    def bank(self) -> None:
        from svmviz.course.handouts.making import bank

        if not self._ask_count("How many variants of each question?"):
            return
        if path := dialogs.ask_save_path(
            self._window, "Save the question bank", self._stem + BANK_SUFFIX, {BANK_SUFFIX: "Moodle XML"}
        ):
            self._product = path.name
            self._exporter.submit(partial(bank, self._lesson, self._count, path, self._exporter.report))

    def mark(self) -> None:
        if not (answers := dialogs.ask_open_path(self._window, "Open the class's answers")):
            return
        if path := dialogs.ask_save_path(
            self._window, "Save the marks", f"{answers.stem} marked.csv", {".csv": "Table"}
        ):
            self._product = path.name
            self._exporter.submit(partial(_mark, self._lesson, answers, path, self._exporter.report))

    def stop(self) -> None:
        self._exporter.stop()
        self._tell("Stopped. Nothing was written.")

    def _show_progress(self, done: int, total: int, unit: str) -> None:
        self._tell(f"Making {self._product}: {done} of {counted(total, unit)} done…", {"Stop": self.stop})

    def _refuse(self, reason: str) -> None:
        self._tell(f"Nothing was written: {reason.removesuffix('.')}.")


def handout_menu(window: QWidget, state: WindowState, player: Player) -> Menu:
    commands = HandoutCommands(window, state, player)

    def command(text: str, meaning: str, run: Callable[[], None]) -> Command:
        return Command(text, meaning, run, (), lambda: commands.ready)

    entries: Menu = [
        command("For &students…", "Save the open lesson as a web page or PDF", partial(commands.handout, False)),
        command("With &answers…", "The same, with answers and worked solutions", partial(commands.handout, True)),
        command("&Variants…", "Save a sheet with other points for each student, and a key", commands.variants),
        command("&Moodle question bank…", "Save the questions and their variants for Moodle to import", commands.bank),
        command("Mar&k answers…", "Mark a table of the class's answers to the open lesson", commands.mark),
        None,
        Command(
            "Open the &example homework",
            "A lesson whose steps ask for fresh points",
            lambda: player.open(course_lesson(HOMEWORK)),
        ),
    ]
    return [("&Handouts and marking", entries)]
