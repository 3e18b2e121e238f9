"""What the worker makes of a Scene."""

import time
from dataclasses import dataclass, replace

import numpy as np

from svmviz.analysis.explain import slack_ends
from svmviz.analysis.surface import Grid, Surface, surface_of
from svmviz.analysis.ties import alpha_may_vary
from svmviz.analysis.words import result_line
from svmviz.learning.arrays import Floats
from svmviz.learning.committee import Committee
from svmviz.learning.model import Model, Outcome, Task
from svmviz.scene.scene import Scene

# Each end of a segment on a curved margin costs thirty evaluations of f.
MAX_CURVED_SEGMENTS = 100


@dataclass(frozen=True, eq=False)
class Result:
    """It carries its own Scene, so that nothing is ever drawn from two that differ."""

    scene: Scene
    outcome: Outcome
    seconds: float = 0.0
    test_accuracy: float | None = None
    test_rms_error: float | None = None
    surface: Surface | None = None
    slack_segments: Floats | None = None
    part: "Result | None" = None  # the two-class problem that the scene has open

    @property
    def line(self) -> str:
        if self.part and self.scene.opened:
            return f"{self.scene.sides_name(self.scene.opened)}:  {self.part.line}"
        return result_line(self.outcome, self.test_accuracy, self.test_rms_error)

    @property
    def focus(self) -> "Result":
        return self.part or self

    @property
    def model(self) -> Model | None:
        return self.outcome.model


class Trainer:
    """Remembers the last fit, to reuse it or go on from it. `result` runs on the worker's thread."""

    def __init__(self) -> None:
        self._last: Result | None = None
        self._start: Model | None = None
        self._warm = False
        self._latest: Scene | None = None

    def is_fitting(self, scene: Scene) -> bool:
        return self._latest is not None and scene.same_problem(self._latest)

    def result(self, scene: Scene, grid: Grid | None, settled: bool, with_slack: bool = False) -> Result:
        self._latest = scene
        if self._last is None or not scene.same_problem(self._last.scene):
            self._last = self._fitted(scene, self._start)
        # Where several α are optimal, a scene at rest must show the same one however it was reached.
        if settled and self._warm and self._last.model and alpha_may_vary(self._last.model):
            self._last = self._fitted(scene, None)
        model = self._last.model
        if scene is not self._last.scene or self._last.part is None:
            self._last = replace(self._last, scene=scene, part=_opened(scene, model))
        if with_slack:
            self._last = _with_slack(self._last)
        model = self._last.focus.model
        return replace(self._last, surface=surface_of(model, grid) if model and grid else None)

    def _fitted(self, scene: Scene, start: Model | None) -> Result:
        began = time.perf_counter()
        outcome = scene.train(start)
        seconds, model = time.perf_counter() - began, outcome.model
        result = Result(scene, outcome, seconds, scene.test_accuracy(model), scene.test_rms_error(model))
        self._warm, self._start = start is not None, outcome.model or self._start
        return result


def _opened(scene: Scene, model: Model | None) -> Result | None:
    members = model.members if isinstance(model, Committee) else ()
    return next((Result(scene.sub_problem(one), one.outcome) for one in members if one.sides == scene.opened), None)


def _with_slack(result: Result) -> Result:
    if result.part:
        return replace(result, part=_with_slack(result.part))
    if result.model and result.model.task == Task.CLASSES and result.slack_segments is None:
        return replace(result, slack_segments=_slack_segments(result.model))
    return result


def _slack_segments(model: Model) -> Floats:
    worst = np.argsort(-model.slack)[: np.count_nonzero(model.slack > 0)]
    indices, ends = slack_ends(model, worst if model.w is not None else worst[:MAX_CURVED_SEGMENTS])
    return np.array([model.sample.points[indices], ends])
