"""The Lessons menu: the course, turning the pages, and building a lesson of one's own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmviz.course.lesson import MAX_STEPS, Lesson, Step
from svmviz.course.lesson_file import COURSE, course_lesson
from svmviz.ui.course.player import TOPIC, Player
from svmviz.ui.files.unsaved import Work
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.command import Command, Menu

NEW_LESSON = Lesson("My lesson", ())
FIRST_LESSONS = 4  # the rest of the course is in a submenu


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

    writing: Menu = [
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
        ),
    ]
    course: Menu = [opener(number, name) for number, name in enumerate(COURSE, 1)]
    return [
        *course[:FIRST_LESSONS],
        ("&More lessons", course[FIRST_LESSONS:]),
        Command("&Open a lesson…", "Open a lesson file", choose_file),
        None,
        *in_a_lesson(
            # On at the first and last step too, or the keys would fall through to a slider.
            Command("&Next step", "Go on; your edits to this step are kept", player.go_on, ("PgDown",)),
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
        *in_a_lesson(Command("&Close lesson", "Hide the lesson; the scene stays on the plot", player.close)),
        None,
        ("&Write a lesson", writing),
    ]
