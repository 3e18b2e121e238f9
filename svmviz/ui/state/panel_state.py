"""What the panels share: the scored predictions, a solver's step on show, and the user's own try at the problem."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.attempts import Line
from svmviz.analysis.scored import CrossValidator, Source
from svmviz.figures.panels.by_hand import AnyAttempt, with_best
from svmviz.figures.panels.panel import OwnAttempt, StepOnShow
from svmviz.learning.arrays import Floats
from svmviz.scene.scene import Scene
from svmviz.ui.state.document import SceneDocument


class Scoring(QObject):
    changed = Signal()

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self.chosen: Source | None = None
        self._document, self._threshold = document, document.scene.threshold
        self.validator = CrossValidator()
        document.changed.connect(self._follow_threshold)
        document.loaded.connect(lambda: self.set_source(None))

    def set_source(self, source: Source | None) -> None:
        if source != self.chosen:
            self.chosen = source
            self.changed.emit()

    def set_threshold(self, threshold: float) -> None:
        if threshold != self._threshold:
            self._document.change(threshold=threshold)

    def _follow_threshold(self) -> None:
        if self._threshold != self._document.scene.threshold:
            self._threshold = self._document.scene.threshold
            self.changed.emit()


class Stepping(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.step: StepOnShow | None = None  # None too if its method has no α

    def show(self, step: StepOnShow | None) -> None:
        if step is not self.step:
            self.step = step
            self.changed.emit()


class Attempt(QObject):
    """It is no edit of the scene, so only a lesson's step keeps it."""

    changed = Signal()

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self.own = OwnAttempt()
        self._problem: Scene | None = None  # that the best values are of
        document.inputs_changed.connect(self._forget)

    def set_line(self, line: Line) -> None:
        self.own = replace(self.own, line=line)
        self.changed.emit()

    def set_alpha(self, scene: Scene, alpha: Floats) -> None:
        self.own = replace(self.own, alpha=dict(zip(scene.numbers.tolist(), alpha.tolist(), strict=True)))
        self.changed.emit()

    def record(self, scene: Scene, attempt: AnyAttempt) -> None:
        """The best values for another problem bound nothing here, and are dropped."""
        if self._problem is None or not self._problem.same_problem(scene):
            self._problem = scene
            self.forget_best()
        self.own = with_best(self.own, attempt)

    def forget_best(self) -> None:
        self.own = OwnAttempt(self.own.line, self.own.alpha)

    def start_again(self) -> None:
        self._forget()
        self.changed.emit()

    def _forget(self) -> None:
        self.own = OwnAttempt()
