"""One opening of a lesson, and what the user has made of each step's scene."""

from dataclasses import dataclass, replace

from svmviz.scene.lesson import Lesson, Step
from svmviz.scene.scene import Scene
from svmviz.ui.files.known_file import KnownFile
from svmviz.ui.files.scene_file import SceneFile


@dataclass(eq=False)
class Sitting:
    scenes: SceneFile
    lesson: Lesson
    saved: Lesson | None
    file: KnownFile | None = None
    position: int = 0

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
        return [place for place in self.edited if self.scenes.drafts[self.lesson.steps[place].scene.origin].unsaved]

    @property
    def with_edits(self) -> Lesson:
        return replace(self.lesson, steps=tuple(replace(step, scene=self.scene_of(step)) for step in self.lesson.steps))
