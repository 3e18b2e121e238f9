"""The Lessons menu: the course, turning the pages, building a lesson of one's own, and its handouts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from svmviz.course.handouts import HANDOUT_FORMATS, KEY, MAX_VARIANTS
from svmviz.course.lesson import MAX_STEPS, Lesson, Step
from svmviz.course.lesson_file import COURSE, HOMEWORK, course_lesson
from svmviz.report.words import counted
from svmviz.scene.scene import InputError
from svmviz.ui.course.player import TOPIC, Player
from svmviz.ui.files.unsaved import Work
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Exporter
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.command import Command, Menu

NEW_LESSON = Lesson("My lesson", ())
FIRST_LESSONS = 4  # the rest of the course is in a submenu
USUAL_CLASS = 30


class Builder:
    def __init__(self, window: QWidget, state: WindowState, player: Player) -> None:
        self._window, self._state, self._player = window, state, player

    @property
    def lesson(self) -> Lesson:
        return self._player.session.lesson if self._player.session else NEW_LESSON

    @property
    def position(self) -> int:
        return self._player.session.position if self._player.session else -1

    def _ask_words(self, purpose: str, step: Step, new: bool) -> None:
        """A new step goes after the open one; any other takes its place."""
        from svmviz.ui.course.step_dialog import StepDialog

        dialog = StepDialog(self._window, purpose, self.lesson.title, step)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        position = self.position + new
        before, after = self.lesson.steps[:position], self.lesson.steps[self.position + 1 :]

        def as_typed() -> Lesson:
            return Lesson(dialog.lesson_title.text().strip(), (*before, *dialog.step.storable(), *after))

        def accept() -> None:
            self._player.revise(as_typed(), position, holds_scene=new)

        def save() -> bool:
            dialog.accept()
            return self._player.save()

        def keep() -> None:
            lesson = as_typed()
            work = Work("typing", f"the lesson “{lesson.title}”", lesson, True, dialog.raise_, save)
            self._player.set_typing(work if dialog.is_edited else None)

        dialog.edited.connect(keep)
        dialog.finished.connect(lambda _: self._player.set_typing(None))
        dialog.accepted.connect(accept)
        dialog.open()

    def add(self) -> None:
        self._ask_words("Add a step", self._player.captured(), new=True)

    def reword(self) -> None:
        self._ask_words("Edit the step", self.lesson.steps[self.position], new=False)

    def update(self) -> None:
        steps = list(self.lesson.steps)
        steps[self.position] = self._player.captured(steps[self.position])
        self._revise(steps, self.position, f"Step {self.position + 1} now opens like this.", holds_scene=True)

    def delete(self) -> None:
        steps = list(self.lesson.steps)
        del steps[self.position]
        self._revise(steps, min(self.position, len(steps) - 1), f"Step {self.position + 1} is deleted.")

    def move(self, by: int) -> None:
        steps = list(self.lesson.steps)
        steps.insert(self.position + by, steps.pop(self.position))
        self._player.revise(replace(self.lesson, steps=tuple(steps)), self.position + by)

    def _revise(self, steps: list[Step], position: int, news: str, holds_scene: bool = False) -> None:
        """Undo is for scenes, so a change that drops part of the lesson offers its own way back."""
        back = partial(self._player.revise, self.lesson, self.position)
        self._player.revise(replace(self.lesson, steps=tuple(steps)), position, holds_scene)
        self._state.messages.notify(news, {"Take that back": back}, TOPIC)


def lessons_menu(
    window: QWidget, state: WindowState, player: Player, choose_file: Callable[[], None], flip: Command
) -> Menu:
    builder = Builder(window, state, player)

    def count() -> int:
        return len(builder.lesson.steps)

    def is_open() -> bool:
        return player.session is not None

    def opener(number: int, name: str) -> Command:
        text = f"{'&' * (number < 10)}{number}  {COURSE[name]}"
        return Command(text, "Open this lesson", lambda: player.open(course_lesson(name)))

    def mover(by: int, text: str, meaning: str) -> Command:
        return Command(text, meaning, partial(builder.move, by), (), lambda: 0 <= builder.position + by < count())

    def in_a_lesson(*commands: Command) -> Menu:
        return [replace(command, enabled=command.enabled or is_open, shown=is_open) for command in commands]

    course: Menu = [opener(number, name) for number, name in enumerate(COURSE, 1)]
    return [
        *course[:FIRST_LESSONS],
        ("&More lessons", course[FIRST_LESSONS:]),
        Command("&Open a lesson…", "Open a lesson file", choose_file),
        None,
        *in_a_lesson(
            # On at the first and last step too, or the keys would fall through to a slider.
            Command("&Next step", "Go on; your edits to this step are kept", partial(player.turn, 1), ("PgDown",)),
            Command("&Previous step", "Go back; your edits are kept", partial(player.turn, -1), ("PgUp",)),
            Command("&Reset the step", "Bring back this step's own scene", player.reset),
            Command(
                "Start the &questions afresh",
                "Forget which of this lesson's questions you have tried",
                player.forget_progress,
                (),
                lambda: any(player.progress.standings(builder.lesson).values()),
            ),
        ),
        flip,
        None,
        Command(
            "&Add the scene as a step…",
            "Put what the window shows after this step, or begin a new lesson with it",
            builder.add,
            ("Ctrl+L",),
            lambda: count() < MAX_STEPS,
        ),
        *in_a_lesson(
            Command("&Edit the step's text…", "Change the words, the question and the lesson's title", builder.reword),
            Command("&Update the step's scene", "Make this step open as the window is now", builder.update),
            mover(-1, "Move the step earl&ier", "Swap it with the one before"),
            mover(1, "Move the step &later", "Swap it with the one after"),
            Command("&Delete the step", "Take this step out of the lesson", builder.delete, (), lambda: count() > 1),
        ),
        None,
        *in_a_lesson(
            Command("&Save lesson", "Write the lesson as one file, to hand to a class", player.save),
            Command("Sa&ve lesson as…", "Save the lesson under another name", player.save_as),
            Command("&Close lesson", "Hide the lesson; the scene stays on the plot", player.close),
        ),
    ]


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
