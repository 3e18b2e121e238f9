"""The Lessons menu's handouts, with their progress and Stop in a notice."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from svmviz.course.handouts import HANDOUT_FORMATS, KEY, MAX_VARIANTS
from svmviz.course.lesson import Lesson
from svmviz.course.lesson_file import HOMEWORK, course_lesson
from svmviz.report.words import counted
from svmviz.scene.scene import InputError
from svmviz.ui.course.player import Player
from svmviz.ui.state.exporter import Exporter
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.command import Command, Menu

TOPIC = "handout"
USUAL_CLASS = 30


class HandoutCommands:
    def __init__(self, window: QWidget, state: WindowState, player: Player) -> None:
        self._window, self._player = window, player
        self._tell: Callable[..., None] = partial(state.messages.notify, topic=TOPIC)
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

        stem = self._lesson.file_stem[:50].strip()
        name = f"{stem or 'handout'}{' answers' * answers}.html"
        if path := dialogs.ask_save_path(self._window, "Save the handout", name, HANDOUT_FORMATS):
            self._product = path.name
            self._exporter.submit(partial(handout, self._lesson, path, answers, self._exporter.report))

    def variants(self) -> None:
        from svmviz.course.handouts.making import variants
        from svmviz.course.handouts.variants import sharing_draws

        try:
            sharing_draws(self._lesson)
        except InputError as error:
            self._refuse(str(error))
            return
        count, accepted = QInputDialog.getInt(
            self._window, "Variants", "How many students? Each gets a sheet.", self._count, 1, MAX_VARIANTS
        )
        if accepted and (name := QFileDialog.getExistingDirectory(self._window, "An empty folder for the sheets")):
            self._count, folder = count, Path(name)
            self._product = f"{counted(count, 'sheet')} and {KEY} in {folder.name or folder}"
            self._exporter.submit(partial(variants, self._lesson, count, folder, False, self._exporter.report))

    def stop(self) -> None:
        self._exporter.stop()
        self._tell("The handout was stopped.")

    def _show_progress(self, done: int, total: int, unit: str) -> None:
        self._tell(f"Making the handout: {done} of {counted(total, unit)} done…", {"Stop": self.stop})

    def _refuse(self, reason: str) -> None:
        self._tell(f"No handout was written: {reason.removesuffix('.')}.")


def handout_menu(window: QWidget, state: WindowState, player: Player) -> Menu:
    commands = HandoutCommands(window, state, player)

    def command(text: str, meaning: str, run: Callable[[], None]) -> Command:
        return Command(text, meaning, run, (), lambda: commands.ready)

    entries: Menu = [
        command("For &students…", "Save the open lesson as a web page or PDF", partial(commands.handout, False)),
        command("With &answers…", "The same, with answers and worked solutions", partial(commands.handout, True)),
        command("&Variants…", "Save a sheet with other points for each student, and a key", commands.variants),
        None,
        Command(
            "Open the &example homework",
            "A lesson whose steps ask for fresh points",
            lambda: player.open(course_lesson(HOMEWORK)),
        ),
    ]
    return [("&Handout", entries)]
