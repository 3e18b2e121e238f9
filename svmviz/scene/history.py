"""Undo and redo: a list of Scenes, one per gesture."""

from svmviz.scene.scene import Origin, Scene

MAX_STEPS = 1000
# The oldest steps are forgotten once the tables of all steps hold this many numbers.
MAX_CELLS = 10_000_000


class History:
    def __init__(self, scene: Scene) -> None:
        self._scenes = [scene]
        self._position = 0

    @property
    def current(self) -> Scene:
        return self._scenes[self._position]

    @property
    def can_undo(self) -> bool:
        return self._position > 0

    @property
    def can_redo(self) -> bool:
        return self._position < len(self._scenes) - 1

    @property
    def origins(self) -> set[Origin]:
        return {scene.origin for scene in self._scenes}

    def push(self, scene: Scene) -> None:
        self._scenes[self._position + 1 :] = [scene]
        while len(self._scenes) > MAX_STEPS or (len(self._scenes) > 10 and self._cells() > MAX_CELLS):
            del self._scenes[0]
        self._position = len(self._scenes) - 1

    def amend(self, scene: Scene) -> None:
        """Go on with the step that the last `push` began."""
        self._scenes[self._position] = scene

    def undo(self) -> None:
        self._position -= self.can_undo

    def redo(self) -> None:
        self._position += self.can_redo

    def _cells(self) -> int:
        return sum({id(scene.data.values): scene.data.values.size for scene in self._scenes}.values())
