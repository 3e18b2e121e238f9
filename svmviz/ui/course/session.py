"""One opening of a lesson, and what the user has made of each step's scene."""

from dataclasses import dataclass, replace

from svmviz.course.lesson import Lesson, Step
from svmviz.scene.scene import Scene
from svmviz.ui.files.known_file import KnownFile
from svmviz.ui.files.scene_file import SceneFile

MOST_TRIED = 10  # more new points than this are a drawing of one's own


def _only_tried(step: Step, scene: Scene) -> bool:
    """By the first two columns, since a try may add columns of noise."""
    before, after = (set(map(tuple, each.values[:, :2].tolist())) for each in (step.scene, scene))
    return len(after - before) <= MOST_TRIED and scene.note == step.scene.note


@dataclass(eq=False)
class LessonSession:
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
