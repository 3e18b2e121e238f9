"""The open lesson: which step is on show, and saving it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmviz.course.lesson import Lesson, Live, Step
from svmviz.course.lesson_file import LESSON_SUFFIX, lesson_to_text
from svmviz.figures.plot.toggles import HIDE
from svmviz.io.writing.atomic import write_file
from svmviz.scene.scene import InputError, Origin
from svmviz.ui.course.progress import StudentProgress
from svmviz.ui.course.session import LessonSession
from svmviz.ui.course.stage import set_stage, staged
from svmviz.ui.files.known_file import KnownFile
from svmviz.ui.files.scene_file import SceneFile
from svmviz.ui.files.unsaved import MENU, Work
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.preferences import remember_file
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.dialogs import Answer

TOPIC = "lesson"
ASIDE = "lesson aside"


class Player(QObject):
    changed = Signal()
    restarted = Signal()  # the open step's question is to be asked afresh
    typed = Signal()

    def __init__(self, window: QWidget, state: WindowState, scene_file: SceneFile, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._state, self._scene_file, self._workspace = window, state, scene_file, workspace
        self.sitting: LessonSession | None = None
        self.progress = StudentProgress()
        self._aside: list[LessonSession] = []  # closed with something unsaved
        self._typing: Work | None = None
        state.document.changed.connect(self._follow_scene)

    @property
    def on_step(self) -> bool:
        """False while the plot holds something else, such as a preset."""
        return self.sitting is not None and self.sitting.step.scene.origin is self._state.document.scene.origin

    def open(self, lesson: Lesson, path: Path | None = None) -> None:
        # Save never writes over a file of another kind, whatever is in it.
        own = KnownFile.at(path) if path and path.suffix.lower() == LESSON_SUFFIX else None
        position = self.progress.place_to_resume(lesson)
        self._switch_to(LessonSession(self._scene_file, lesson, lesson, own, position, shipped=path is None))
        if path:
            remember_file(path)

    def recover(self, lesson: Lesson) -> None:
        self._switch_to(LessonSession(self._scene_file, lesson, None))

    def close(self) -> None:
        sitting = self.sitting
        if sitting and sitting.unsaved:
            question = f"Save the changes to the lesson “{sitting.lesson.title}” before closing it?"
            answer = dialogs.ask(self._window, question, Answer.Save | Answer.Discard | Answer.Cancel)
            if answer == Answer.Discard:
                self.sitting = None
            elif answer != Answer.Save or not self.save():
                return
        self._switch_to(None)

    def _switch_to(self, sitting: LessonSession | None) -> None:
        left, was_on_step, was_hidden = self.sitting, self.on_step, self._question_hides
        self.sitting = sitting
        if was_hidden and not sitting:
            self._state.tools.set_toggle(HIDE, False)
        self._aside = [each for each in self._aside if each is not sitting]
        self._state.messages.notify("", topic=TOPIC)
        self._state.messages.notify("", topic=ASIDE)
        if sitting:
            self.show(sitting.position, warn=not was_on_step)
        if left and (left.unsaved or left.unsaved_edits):
            self._aside.append(left)
            text = f"Your changes to “{left.lesson.title}” are put aside, under {MENU}."
            self._state.messages.notify(text, {"Go back to them": partial(self._go_back, left)}, ASIDE)
        elif left:  # or what was tried would now count as unsaved scenes
            for step in left.with_edits.steps:
                self._scene_file.is_kept_elsewhere(step.scene)
        self.changed.emit()

    def _go_back(self, sitting: LessonSession, position: int | None = None) -> None:
        position = sitting.position if position is None else position
        if sitting is self.sitting:
            self.turn(position - sitting.position)
        else:
            sitting.position = position
            self._switch_to(sitting)

    def turn(self, steps: int) -> None:
        if self.sitting:
            self._state.messages.notify("", topic=ASIDE)  # it has been seen, and the plot needs the room
            position = min(max(self.sitting.position + steps, 0), len(self.sitting.lesson.steps) - 1)
            if position != self.sitting.position or not self.on_step:
                self.show(position, warn=not self.on_step)

    def show(self, position: int, warn: bool = False) -> None:
        """`warn` says that the plot holds a scene which the lesson will not keep."""
        assert self.sitting
        at_risk = warn and self._scene_file.unsaved
        self.sitting.position = position
        self._state.document.load(self.sitting.scene_of(self.sitting.step))
        if at_risk:
            self._state.messages.notify(f"The scene that was on the plot is not saved. It is under {MENU}.")
        self._set_stage(self.sitting.step)
        self.changed.emit()

    def reset(self) -> None:
        """Back to the step's own scene, as one more edit that can be undone."""
        if self.sitting:
            scene = self.sitting.step.scene
            if self.on_step:
                self._state.document.load(scene)
                self._state.viewport.set_stretched(scene.projection.opens_stretched)
                self._state.viewport.set_view(scene.view)
            self.show(self.sitting.position, warn=not self.on_step)

    def _set_stage(self, step: Step) -> None:
        assert self.sitting
        set_stage(step, self._state, self._workspace, self.progress.hides(self.sitting.lesson, step))

    @property
    def _question_hides(self) -> bool:
        return self.sitting is not None and self.progress.hides(self.sitting.lesson, self.sitting.step)

    def forget_progress(self) -> None:
        if self.sitting:
            self.progress.forget(self.sitting.lesson)
            self.restarted.emit()
            self.show(0, warn=not self.on_step)

    def _follow_scene(self) -> None:
        """Follow Undo and Redo from one step into another."""
        scene, sitting = self._state.document.scene, self.sitting
        if sitting is None:
            return
        for position, step in enumerate(sitting.lesson.steps):
            if step.scene.origin is scene.origin and position != sitting.position:
                sitting.position = position
                self._set_stage(step)
        self.changed.emit()

    def captured(self, step: Step | None = None) -> Step:
        """What the window shows now, with the words of `step`, or with none yet."""
        scene = replace(self._scene_file.snapshot(), origin=Origin())
        step = staged(
            replace(step, scene=scene) if step else Step(scene, live=Live.SAME_MODEL), self._state, self._workspace
        )
        return replace(step, toggles=step.toggles - {HIDE}) if self._question_hides else step

    def revise(self, lesson: Lesson, position: int, holds_scene: bool = False) -> None:
        """Take a new version of the open lesson, or begin one. `holds_scene`: the plot's scene is now part of it."""
        warn = not (holds_scene or self.on_step)
        if holds_scene:
            self._hand_over_scene()
        self.sitting = self.sitting or LessonSession(self._scene_file, lesson, None)
        self.sitting.lesson = lesson
        self._state.messages.notify("", topic=TOPIC)
        self.show(position, warn)

    def _hand_over_scene(self) -> None:
        """The edits on the plot have become a step, so a step that they were made in goes back to its own scene."""
        scene = self._state.document.scene
        if self.sitting and self.on_step:
            scene = self._scene_file.drafts[scene.origin].latest = self.sitting.step.scene
        self._scene_file.is_kept_elsewhere(scene)

    def save(self) -> bool:
        file = self.sitting.file if self.sitting else None
        return file.save(self._window, self._write, self.save_as) if file else self.save_as()

    def save_as(self) -> bool:
        return self._write(self._ask_path(""))

    def _ask_path(self, ending: str) -> Path | None:
        assert self.sitting
        title = "".join(letter for letter in self.sitting.lesson.title if letter.isalnum() or letter in " -")
        name = (
            (self.sitting.file.path.stem if self.sitting.file else title.strip() or "lesson") + ending + LESSON_SUFFIX
        )
        return dialogs.ask_save_path(self._window, "Save the lesson", name, {LESSON_SUFFIX: "svmviz lesson"})

    def _write(self, path: Path | None) -> bool:
        assert self.sitting
        if path is None or not self._written(path, self.sitting.lesson):
            return False
        self.sitting.saved, self.sitting.file = self.sitting.lesson, KnownFile.at(path)
        self.changed.emit()
        return True

    def _written(self, path: Path, lesson: Lesson) -> bool:
        try:
            write_file(path, lesson_to_text(lesson))
        except InputError as error:
            self._state.messages.notify(f"{error}. The lesson is still here: try Save lesson as.")
            return False
        self._state.messages.notify("")
        remember_file(path)
        return True

    def _save_edits(self) -> bool:
        """Edits made while trying things out go to a copy, so that they never replace the author's scenes."""
        assert self.sitting
        path, edited = self._ask_path(" (edited)"), self.sitting.with_edits
        if path is None or not self._written(path, edited):
            return False
        for step in edited.steps:
            self._scene_file.is_kept_elsewhere(step.scene)
        return True

    def set_typing(self, work: Work | None) -> None:
        """The lesson with what has been typed in the step dialog, while that is open."""
        self._typing = work
        self.typed.emit()

    def unsaved_work(self) -> list[Work]:
        """The lessons' and then the other scenes'."""
        works, origins = [self._typing] if self._typing else [], set()
        for sitting in filter(None, (self.sitting, *self._aside)):
            origins |= {step.scene.origin for step in sitting.lesson.steps}
            name, on_show = f"the lesson “{sitting.lesson.title}”", sitting is self.sitting and self.on_step
            if sitting.unsaved and not (self._typing and sitting is self.sitting):
                works.append(Work(sitting, name, sitting.lesson, on_show, partial(self._go_back, sitting), self.save))
            if places := sitting.unsaved_edits:
                steps = f"step{'s' * (len(places) > 1)} {', '.join(str(place + 1) for place in places)}"
                show = partial(self._go_back, sitting, sitting.position if sitting.position in places else places[0])
                name = f"a copy of {name} with your edits to {steps}"
                works.append(Work((sitting, "edits"), name, sitting.with_edits, on_show, show, self._save_edits))
        return works + self._scene_file.work(origins)
