"""The open lesson: which step is on show, and what the user has made of each step's scene."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmviz.scene.lesson import TOGGLES, Lesson, Step
from svmviz.scene.lesson_file import LESSON_SUFFIX, lesson_to_text
from svmviz.scene.scene import InputError, Origin, Scene
from svmviz.scene.writing.atomic import write_file
from svmviz.ui.files.scene_file import SceneFile
from svmviz.ui.panels import LAYOUTS, PANELS
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.preferences import remember_file
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.dialogs import Answer

TOPIC = "lesson"


@dataclass
class Sitting:
    """One opening of a lesson."""

    lesson: Lesson
    saved: Lesson | None
    path: Path | None = None
    position: int = 0
    latest: dict[Origin, Scene] = field(default_factory=dict)  # each visited step's scene, as the user left it

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.position]

    @property
    def unsaved(self) -> bool:
        return self.lesson != self.saved

    def scene_of(self, step: Step) -> Scene:
        return self.latest.get(step.scene.origin, step.scene)

    @property
    def edited(self) -> list[int]:
        return [place for place, step in enumerate(self.lesson.steps) if self.scene_of(step) is not step.scene]


class Player(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, state: WindowState, scene_file: SceneFile, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._state, self._scene_file, self._workspace = window, state, scene_file, workspace
        self.sitting: Sitting | None = None
        state.document.changed.connect(self._follow_scene)

    @property
    def on_step(self) -> bool:
        """False while the plot holds something else, such as a preset."""
        return self.sitting is not None and self.sitting.step.scene.origin is self._state.document.scene.origin

    def open(self, lesson: Lesson, path: Path | None = None) -> None:
        # Save never writes over a file of another kind, whatever is in it.
        own = path.absolute() if path and path.suffix.lower() == LESSON_SUFFIX else None
        if self._switch_to(Sitting(lesson, lesson, own)) and path:
            remember_file(path)

    def close(self) -> None:
        self._switch_to(None)

    def _switch_to(self, sitting: Sitting | None) -> bool:
        if not self._may_drop_changes():
            return False
        left, was_on_step = self.sitting, self.on_step
        self.sitting = sitting
        self._state.messages.notify("", topic=TOPIC)
        if sitting:
            self.show(sitting.position, warn=not was_on_step)
        if left and left.edited:
            text = f"Your edits to the scenes of “{left.lesson.title}” are put aside."
            self._state.messages.notify(text, {"Go back to them": partial(self._switch_to, left)}, TOPIC)
        self.changed.emit()
        return True

    def turn(self, steps: int) -> None:
        if self.sitting:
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
            self._state.messages.notify("The scene that was on the plot is not saved. Undo brings it back.")
        self._set_stage(self.sitting.step)
        self.changed.emit()

    def reset(self) -> None:
        """Back to the step's own scene, as one more edit that can be undone."""
        if self.sitting:
            scene = self.sitting.step.scene
            if self.on_step:
                self._state.document.load(scene)
                self._state.viewport.set_view(scene.view)
            self.show(self.sitting.position, warn=not self.on_step)

    def _set_stage(self, step: Step) -> None:
        for name in TOGGLES:
            if (name in step.toggles) != (name in self._state.tools.toggles):
                self._state.tools.set_toggle(name, name in step.toggles)
        panels = LAYOUTS.get(step.layout, (step.layout,)) if isinstance(step.layout, str) else step.layout
        if step.layout and (unknown := [name for name in panels if name not in PANELS]):
            self._state.messages.notify(
                f"This step asks for “{unknown[0]}”, which is no layout or panel of this svmviz."
            )
        elif step.layout:
            self._workspace.show_panels(list(panels))

    def _follow_scene(self) -> None:
        """Keep each edit, and follow Undo and Redo from one step into another."""
        scene, sitting = self._state.document.scene, self.sitting
        if sitting is None:
            return
        for position, step in enumerate(sitting.lesson.steps):
            if step.scene.origin is scene.origin:
                sitting.latest[scene.origin] = scene
                if position != sitting.position:
                    sitting.position = position
                    self._set_stage(step)
        self.changed.emit()

    def captured(self) -> Step:
        """What the window shows now, as a step with no words yet."""
        name = self._workspace.layout_name
        return Step(
            replace(self._scene_file.snapshot(), origin=Origin()),
            layout=name if name in LAYOUTS else tuple(self._workspace.shown),
            toggles=self._state.tools.toggles.intersection(TOGGLES),
        )

    def revise(self, lesson: Lesson, position: int, holds_scene: bool = False) -> None:
        """Take a new version of the open lesson, or begin one. `holds_scene`: the plot's scene is now part of it."""
        warn = not (holds_scene or self.on_step)
        self.sitting = self.sitting or Sitting(lesson, None)
        self.sitting.lesson = lesson
        self._state.messages.notify("", topic=TOPIC)
        self.show(position, warn)

    def save(self) -> bool:
        return self._write(self.sitting.path) if self.sitting and self.sitting.path else self.save_as()

    def save_as(self) -> bool:
        return self._write(self._ask_path(""))

    def _ask_path(self, ending: str) -> Path | None:
        assert self.sitting
        title = "".join(letter for letter in self.sitting.lesson.title if letter.isalnum() or letter in " -")
        name = (self.sitting.path.stem if self.sitting.path else title.strip() or "lesson") + ending + LESSON_SUFFIX
        return dialogs.ask_save_path(self._window, "Save the lesson", name, {LESSON_SUFFIX: "svmviz lesson"})

    def _write(self, path: Path | None) -> bool:
        assert self.sitting
        if path is None or not self._written(path, self.sitting.lesson):
            return False
        self.sitting.saved, self.sitting.path = self.sitting.lesson, path.absolute()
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

    def _ask(self, question: str) -> Answer:
        return dialogs.ask(self._window, question, Answer.Save | Answer.Discard | Answer.Cancel)

    def _may_drop_changes(self) -> bool:
        if self.sitting is None or not self.sitting.unsaved:
            return True
        answer = self._ask(f"Save the changes to the lesson “{self.sitting.lesson.title}” before closing it?")
        return self.save() if answer == Answer.Save else answer == Answer.Discard

    def may_quit(self) -> bool:
        """Edits made while trying things out go to a copy, so that they never replace the author's scenes."""
        if not self._may_drop_changes():
            return False
        sitting = self.sitting
        if sitting is None or not sitting.edited:
            return True
        numbers = ", ".join(str(place + 1) for place in sitting.edited)
        steps = "step" if len(sitting.edited) == 1 else "steps"
        answer = self._ask(f"You edited the scene in {steps} {numbers}. Save a copy of the lesson with those edits?")
        if answer != Answer.Save:
            return answer == Answer.Discard
        edited = tuple(replace(step, scene=sitting.scene_of(step)) for step in sitting.lesson.steps)
        path = self._ask_path(" (edited)")
        return path is not None and self._written(path, replace(sitting.lesson, steps=edited))
