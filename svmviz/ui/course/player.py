"""The open lesson: which step is on show, and saving it."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMetaObject, QObject, Signal
from PySide6.QtWidgets import QWidget

from svmviz.course.lesson import Lesson, Live, Step
from svmviz.course.lesson_file import course_lesson, lesson_after, lesson_to_text
from svmviz.figures.plot.toggles import HIDE
from svmviz.io.reading import LESSON_SUFFIX
from svmviz.io.writing.atomic import write_file
from svmviz.scene.scene import InputError, Origin, Scene
from svmviz.ui.course.progress import StudentProgress
from svmviz.ui.files.scene_file import KnownFile, SceneFile
from svmviz.ui.files.unsaved import MENU, Work
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.preferences import remember_file
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.dialogs import Answer

TOPIC = "lesson"
ASIDE = "lesson aside"
MOST_TRIED = 10  # more new points than this are a drawing of one's own


def _only_tried(step: Step, scene: Scene) -> bool:
    """By the first two columns, since a try may add columns of noise."""
    before, after = (set(map(tuple, each.values[:, :2].tolist())) for each in (step.scene, scene))
    return len(after - before) <= MOST_TRIED and scene.note == step.scene.note


@dataclass(eq=False)
class LessonSession:
    """One opening of a lesson, and what the user has made of each step's scene."""

    scenes: SceneFile
    lesson: Lesson
    saved: Lesson | None
    file: KnownFile | None = None
    position: int = 0
    shipped: bool = False  # from no file, as the course's are

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.position]

    @property
    def unsaved(self) -> bool:
        return self.lesson != self.saved

    def scene_of(self, step: Step) -> Scene:
        """As the user left it."""
        draft = self.scenes.drafts.get(step.scene.origin)
        return draft.latest if draft else step.scene

    @property
    def edited(self) -> list[int]:
        steps = enumerate(self.lesson.steps)
        return [place for place, step in steps if not self.scene_of(step).is_unchanged(step.scene)]

    @property
    def unsaved_edits(self) -> list[int]:
        """Doing what one of the course's steps suggests makes nothing that is worth a question."""
        as_shipped = self.shipped and not self.unsaved and not self.file
        steps = ((place, self.lesson.steps[place]) for place in self.edited)
        return [
            place
            for place, step in steps
            if self.scenes.drafts[step.scene.origin].unsaved
            and not (as_shipped and _only_tried(step, self.scene_of(step)))
        ]

    @property
    def with_edits(self) -> Lesson:
        return replace(self.lesson, steps=tuple(replace(step, scene=self.scene_of(step)) for step in self.lesson.steps))


class Player(QObject):
    """The rest of the course hears of the window's changes through it, and so only while a lesson is open."""

    opening = Signal()  # where there was none
    changed = Signal()
    fitted = Signal()
    selected = Signal()
    restarted = Signal()  # the open step's question is to be asked afresh
    typed = Signal()

    def __init__(self, window: QWidget, state: WindowState, scene_file: SceneFile, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._state, self._scene_file, self._workspace = window, state, scene_file, workspace
        self.session: LessonSession | None = None
        self.progress = StudentProgress()
        self._aside: list[LessonSession] = []  # closed with something unsaved
        self._typing: Work | None = None
        self._away = False  # another scene has taken the step's place
        self._connections: list[QMetaObject.Connection] = []

    @property
    def step(self) -> Step | None:
        return self.session.step if self.session else None

    def _set_session(self, session: LessonSession | None) -> None:
        state = self._state
        if session and not self.session:
            self.opening.emit()
            self._connections = [
                state.document.changed.connect(self._follow_scene),
                state.fitter.changed.connect(self.fitted),
                state.other_fitter.changed.connect(self.fitted),
                state.selection.changed.connect(self.selected),
            ]
        while self._connections and not session:
            QObject.disconnect(self._connections.pop())
        self.session = session

    @property
    def on_step(self) -> bool:
        """False while the plot holds something else, such as a preset."""
        return self.session is not None and self.session.step.scene.origin is self._state.document.scene.origin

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
        session = self.session
        if session and session.unsaved:
            question = f"Save the changes to the lesson “{session.lesson.title}” before closing it?"
            answer = dialogs.ask(self._window, question, Answer.Save | Answer.Discard | Answer.Cancel)
            if answer == Answer.Discard:
                self._set_session(None)
            elif answer != Answer.Save or not self.save():
                return
        self._switch_to(None)

    def _switch_to(self, session: LessonSession | None) -> None:
        left, was_on_step, was_hidden = self.session, self.on_step, self.question_hides
        self._set_session(session)
        if not session:
            self._leave_step(was_hidden)
        self._aside = [each for each in self._aside if each is not session]
        self._state.messages.notify("", topic=TOPIC)
        self._state.messages.notify("", topic=ASIDE)
        if session:
            self.show(session.position, warn=not was_on_step)
        if left and (left.unsaved or left.unsaved_edits):
            self._aside.append(left)
            text = f"Your changes to “{left.lesson.title}” are put aside, under {MENU}."
            self._state.messages.notify(text, {"Go back to them": partial(self._go_back, left)}, ASIDE)
        elif left:  # or what was tried would now count as unsaved scenes
            for step in left.with_edits.steps:
                self._scene_file.is_kept_elsewhere(step.scene)
        self.changed.emit()

    def _leave_step(self, hidden: bool) -> None:
        """A question's secrecy and a step's few panels are not for whatever comes next."""
        if hidden:
            self._state.tools.set_toggle(HIDE, False)
        self._workspace.show_own()

    def _go_back(self, session: LessonSession, position: int | None = None) -> None:
        position = session.position if position is None else position
        if session is self.session:
            self.turn(position - session.position)
        else:
            session.position = position
            self._switch_to(session)

    @property
    def next_lesson(self) -> str | None:
        """Its name, on the last step of one of the course's."""
        session = self.session
        at_end = session and session.position == len(session.lesson.steps) - 1 and not session.file
        return lesson_after(session.lesson.title) if session and at_end else None

    def go_on(self) -> None:
        if name := self.next_lesson:
            lesson = course_lesson(name)
            self._switch_to(LessonSession(self._scene_file, lesson, lesson, shipped=True))  # at its first step
        else:
            self.turn(1)

    def turn(self, steps: int) -> None:
        if self.session:
            self._state.messages.notify("", topic=ASIDE)  # it has been seen, and the plot needs the room
            position = min(max(self.session.position + steps, 0), len(self.session.lesson.steps) - 1)
            if position != self.session.position or not self.on_step:
                self.show(position, warn=not self.on_step)

    def show(self, position: int, warn: bool = False) -> None:
        """`warn` says that the plot holds a scene which the lesson will not keep."""
        assert self.session
        at_risk = warn and self._scene_file.unsaved
        self.session.position, self._away = position, False
        self._state.document.load(self.session.scene_of(self.session.step))
        if at_risk:
            self._state.messages.notify(f"The scene that was on the plot is not saved. It is under {MENU}.")
        self._apply_view_state(self.session.step)
        self.changed.emit()

    def reset(self) -> None:
        """Back to the step's own scene, as one more edit that can be undone."""
        if self.session:
            scene = self.session.step.scene
            if self.on_step:
                self._state.document.load(scene)
                self._state.viewport.set_stretched(scene.projection.opens_stretched)
                self._state.viewport.set_view(scene.view)
            self.show(self.session.position, warn=not self.on_step)

    def _apply_view_state(self, step: Step) -> None:
        from svmviz.ui.course.view_state import apply_view_state

        assert self.session
        apply_view_state(step, self._state, self._workspace, self.progress.hides(self.session.lesson, step))

    @property
    def question_hides(self) -> bool:
        return self.session is not None and self.progress.hides(self.session.lesson, self.session.step)

    def forget_progress(self) -> None:
        if self.session:
            self.progress.forget(self.session.lesson)
            self.restarted.emit()
            self.show(0, warn=not self.on_step)

    def _follow_scene(self) -> None:
        """Follow Undo and Redo from one step into another, and any other scene out of the lesson."""
        scene, session = self._state.document.scene, self.session
        assert session
        for position, step in enumerate(session.lesson.steps):
            if step.scene.origin is scene.origin and (position != session.position or self._away):
                session.position, self._away = position, False
                self._apply_view_state(step)
        if not (self.on_step or self._away):
            self._away = True
            self._leave_step(self.question_hides)
        self.changed.emit()

    def captured(self, step: Step | None = None) -> Step:
        """What the window shows now, with the words of `step`, or with none yet."""
        from svmviz.ui.course.view_state import as_shown

        scene = replace(self._scene_file.snapshot(), origin=Origin())
        step = replace(step, scene=scene) if step else Step(scene, live=Live.SAME_MODEL)
        step = as_shown(step, self._state, self._workspace)
        return replace(step, toggles=step.toggles - {HIDE}) if self.question_hides else step

    def revise(self, lesson: Lesson, position: int, holds_scene: bool = False) -> None:
        """Take a new version of the open lesson, or begin one. `holds_scene`: the plot's scene is now part of it."""
        warn = not (holds_scene or self.on_step)
        if holds_scene:
            self._hand_over_scene()
        session = self.session or LessonSession(self._scene_file, lesson, None)
        session.lesson = lesson
        self._set_session(session)
        self._state.messages.notify("", topic=TOPIC)
        self.show(position, warn)

    def _hand_over_scene(self) -> None:
        """The edits on the plot have become a step, so a step that they were made in goes back to its own scene."""
        scene = self._state.document.scene
        if self.session and self.on_step:
            scene = self._scene_file.drafts[scene.origin].latest = self.session.step.scene
        self._scene_file.is_kept_elsewhere(scene)

    def save(self) -> bool:
        file = self.session.file if self.session else None
        return file.save(self._window, self._write, self.save_as) if file else self.save_as()

    def save_as(self) -> bool:
        return self._write(self._ask_path(""))

    def _ask_path(self, ending: str) -> Path | None:
        assert self.session
        stem = self.session.file.path.stem if self.session.file else self.session.lesson.file_stem or "lesson"
        name = stem + ending + LESSON_SUFFIX
        return dialogs.ask_save_path(self._window, "Save the lesson", name, {LESSON_SUFFIX: "svmviz lesson"})

    def _write(self, path: Path | None) -> bool:
        assert self.session
        if path is None or not self._written(path, self.session.lesson):
            return False
        self.session.saved, self.session.file = self.session.lesson, KnownFile.at(path)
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
        assert self.session
        path, edited = self._ask_path(" (edited)"), self.session.with_edits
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
        for session in filter(None, (self.session, *self._aside)):
            origins |= {step.scene.origin for step in session.lesson.steps}
            name, on_show = f"the lesson “{session.lesson.title}”", session is self.session and self.on_step
            if session.unsaved and not (self._typing and session is self.session):
                works.append(Work(session, name, session.lesson, on_show, partial(self._go_back, session), self.save))
            if places := session.unsaved_edits:
                steps = f"step{'s' * (len(places) > 1)} {', '.join(str(place + 1) for place in places)}"
                show = partial(self._go_back, session, session.position if session.position in places else places[0])
                name = f"a copy of {name} with your edits to {steps}"
                works.append(Work((session, "edits"), name, session.with_edits, on_show, show, self._save_edits))
        return works + self._scene_file.work(origins)
