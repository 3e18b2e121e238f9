"""What the worker makes of a Scene."""

import time

from svmviz.analysis.kept_sum import KeptSum
from svmviz.analysis.surface import Grid
from svmviz.analysis.ties import alpha_may_vary
from svmviz.learning.model import Model
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

# Finding clusters takes about n² × support vectors kernel values. Up to this many, they come with the fit.
QUICK_CLUSTERING = 4_000_000


class Trainer:
    """Remembers the last fit, to reuse it or go on from it. `result` runs on the worker's thread."""

    def __init__(self) -> None:
        self._last: Result | None = None
        self._start: Model | None = None
        self._in_doubt = False  # the last fit was warm, and has not been checked for ties
        self._latest: Scene | None = None
        self._kept_sum = KeptSum()

    def is_fitting(self, scene: Scene) -> bool:
        return self._latest is not None and scene.same_problem(self._latest)

    def result(self, scene: Scene, grid: Grid | None, settled: bool, with_slack: bool = False) -> Result:
        self._latest = scene
        delivered = self._last and self._last.outcome
        if self._last is None or not scene.same_problem(self._last.scene):
            self._last = self._fitted(scene, self._start)
        # Where several α are optimal, a scene at rest must show the same one however it was reached.
        if settled and self._in_doubt and self._last.model and alpha_may_vary(self._last.model):
            self._last = self._fitted(scene, None)
        self._in_doubt &= not settled
        if scene is not self._last.scene:
            self._last = self._last.seen_in(scene)
        if self._last.awaits_clusters and (model := self._last.model):
            # Slow ones must not hold up the boundary, so they wait until the same fit is asked for again.
            asked_again = settled and self._last.outcome is delivered
            if asked_again or len(scene.rows) ** 2 * len(model.support) <= QUICK_CLUSTERING:
                self._last = self._last.with_clusters()
        if with_slack:
            self._last = self._last.with_slack()
        return self._last.with_surface(grid, None if settled else self._kept_sum)

    def _fitted(self, scene: Scene, start: Model | None) -> Result:
        began = time.perf_counter()
        outcome = scene.train(start)
        result = Result.of(scene, outcome, time.perf_counter() - began)
        self._in_doubt, self._start = start is not None, outcome.model or self._start
        return result
