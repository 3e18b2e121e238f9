"""The step of a solver that the player has on show, for other panels to follow."""

from PySide6.QtCore import QObject, Signal

from svmviz.learning.arrays import Floats
from svmviz.scene.scene import Scene


class Stepping(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scene: Scene | None = None  # the two-class problem whose training points `alpha` and `pair` are of
        self.alpha: Floats | None = None  # None if no step is on show, or its method has no α
        self.pair: tuple[int, ...] = ()  # the points of the step that SMO takes next

    def show(self, scene: Scene, alpha: Floats | None, pair: tuple[int, ...] = ()) -> None:
        self.scene, self.alpha, self.pair = scene, alpha, pair
        self.changed.emit()

    def clear(self) -> None:
        if self.scene is not None:
            self.scene, self.alpha, self.pair = None, None, ()
            self.changed.emit()

    def belongs_to(self, scene: Scene) -> bool:
        return self.scene is not None and self.scene.same_problem(scene)
