"""The user's own try at the SVM's problem. It is no edit of the scene, so only a lesson's step keeps it."""

import math

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmviz.analysis.primal_attempt import Line
from svmviz.learning.arrays import Floats
from svmviz.scene.scene import Scene
from svmviz.ui.state.document import SceneDocument


class Attempt(QObject):
    changed = Signal()

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self.line: Line | None = None
        self.alpha: dict[int, float] = {}  # by the points' lasting numbers
        self._problem: Scene | None = None  # that the best values are of
        self.best_primal, self.best_dual = math.inf, 0.0
        document.inputs_changed.connect(self._forget)

    def line_for(self, scene: Scene) -> Line:
        self.line = self.line or Line.first_guess(scene.sample)
        return self.line

    def set_line(self, line: Line) -> None:
        self.line = line
        self.changed.emit()

    def alpha_for(self, scene: Scene) -> Floats:
        return np.array([self.alpha.get(number, 0.0) for number in scene.numbers.tolist()])

    def set_alpha(self, scene: Scene, alpha: Floats) -> None:
        self.alpha = dict(zip(scene.numbers.tolist(), alpha.tolist(), strict=True))
        self.changed.emit()

    def record(self, scene: Scene, primal: float, dual: float) -> None:
        """The values of feasible attempts. Those for another problem bound nothing here, and are dropped."""
        if self._problem is None or not self._problem.same_problem(scene):
            self._problem, self.best_primal, self.best_dual = scene, math.inf, 0.0
        self.best_primal, self.best_dual = min(self.best_primal, primal), max(self.best_dual, dual)

    def forget_best(self) -> None:
        self._problem = None

    def start_again(self) -> None:
        self._forget()
        self.changed.emit()

    def _forget(self) -> None:
        self.line, self.alpha, self._problem = None, {}, None
