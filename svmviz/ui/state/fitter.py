"""Keeps one model fitted to a document, off the GUI thread."""

import time
from functools import partial

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.kept_sum import KeptSum
from svmviz.analysis.surface import Grid
from svmviz.analysis.ties import alpha_may_vary
from svmviz.learning.model import Model
from svmviz.scene.picture import pictured
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.worker import Worker

# Finding clusters takes about n² × support vectors kernel values. Up to this many, they come with the fit.
QUICK_CLUSTERING = 4_000_000
# Up to this many points, the agreement of a slice is kept up during a drag.
QUICK_AGREEMENT = 1000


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

    def result(
        self, scene: Scene, grid: Grid | None, settled: bool, with_slack: bool = False, aims: bool = False
    ) -> Result:
        """If it `aims`, a scene that awaits its picture is answered with another that has it."""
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
        if aims and settled and (seen := pictured(self._last)) is not self._last:
            return seen
        if scene.projection.hides_inputs and (settled or len(scene.rows) <= QUICK_AGREEMENT):
            self._last = self._last.with_agreement()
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


class Fitter(QObject):
    """It fits the scene's own model or, if `of_other`, the one that is compared with it, whenever there is one.

    The first fit waits for `set_grid`, `refit` or an edit."""

    changed = Signal()  # there is a new result, or none
    resumed = Signal()
    hid = Signal()  # whatever was made of earlier results must go; `changed` follows

    def __init__(self, document: SceneDocument, of_other: bool = False) -> None:
        super().__init__(document)
        self._document, self._of_other = document, of_other
        self.result: Result | None = None  # what may be shown: while `hidden`, it has no model
        self.answer: Result | None = None  # the fit itself, which is not for the screen
        self.hidden = False
        self.stopped = False  # the user cancelled the current scene's fit
        self._grid: Grid | None = None
        self._with_slack = False
        self._trainer = Trainer()
        self.worker = Worker(self)
        self._listen()
        document.changed.connect(self.refit)
        document.settled.connect(self.refit)

    @property
    def scene(self) -> Scene:
        return self._document.scene.other if self._of_other else self._document.scene

    @property
    def up_to_date(self) -> bool:
        return self.result is not None and self.result.scene.same_problem(self.scene)

    def refit(self) -> None:
        self.stopped = False
        if self._of_other and not self._document.scene.compared:
            self.worker.cancel()
            self._trainer = Trainer()  # the last one may hold a large Gram matrix
            self.answer = self.result = None
            return
        in_gesture = self._document.in_gesture
        # A fit of the present scene is worth finishing, and so is any fit while the hand still moves.
        obsolete = not (in_gesture or self._trainer.is_fitting(self.scene))
        job = partial(
            self._trainer.result, self.scene, self._grid, not in_gesture, self._with_slack, not self._of_other
        )
        self.worker.submit(job, obsolete)

    def trade(self, other: "Fitter") -> None:
        """Each takes over the other's fit, finished or not, so that choosing the other model fits nothing again."""
        for fitter in (self, other):
            fitter.worker.finished.disconnect(fitter._deliver)
            fitter.worker.failed.disconnect(fitter.stop)
        self.worker, other.worker = other.worker, self.worker
        self._trainer, other._trainer = other._trainer, self._trainer
        self._grid, other._grid = other._grid, self._grid
        self.answer, other.answer = other.answer, self.answer
        self.result, other.result = other.result, self.result
        for fitter in (self, other):
            fitter._listen()
            fitter.changed.emit()

    def stop(self) -> None:
        self.worker.cancel()
        if not self.up_to_date:
            self.stopped = True
            self._take(None)

    def resume(self) -> None:
        self.refit()
        self.resumed.emit()

    def set_grid(self, grid: Grid) -> None:
        """The plot says where it needs f."""
        if grid != self._grid:
            self._grid = grid
            if not self.stopped:
                self.refit()

    def set_slack(self, wanted: bool) -> None:
        """Whether results carry the slack segments."""
        self._with_slack = wanted
        if wanted and not self.stopped:
            self.refit()

    def set_hidden(self, hidden: bool) -> None:
        """The fits go on, so that the answer is there as soon as it is wanted."""
        if hidden != self.hidden:
            self.hidden = hidden
            if hidden:
                self.hid.emit()
            self._take(self.answer)

    def _listen(self) -> None:
        self.worker.finished.connect(self._deliver)
        self.worker.failed.connect(self.stop)

    def _deliver(self, result: Result) -> None:
        scene = self._document.scene
        if result.scene is not scene and scene.projection.awaits_fit and result.scene.replaces(scene):
            self._document.edit(result.scene, same_step=True)  # which asks for the same fit again, with its surface
            return
        self._take(result)
        if result.awaits_clusters and not (self.worker.busy or self._document.in_gesture):
            self.refit()

    def _take(self, result: Result | None) -> None:
        self.answer = result
        self.result = result.without_answer() if result and self.hidden else result
        self.changed.emit()
