"""Keeps one model fitted to a document, off the GUI thread."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.surface import Grid
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene
from svmviz.ui.state.document import Document
from svmviz.ui.state.trainer import Trainer
from svmviz.ui.state.worker import Worker


class Fitter(QObject):
    """Several may share a document: `variant` turns its scene into the one to fit, as with another kernel.

    The first fit waits for `set_grid`, `refit` or an edit."""

    changed = Signal()  # there is a new result, or none
    resumed = Signal()
    hid = Signal()  # whatever was made of earlier results must go; `changed` follows

    def __init__(self, document: Document, variant: Callable[[Scene], Scene] = lambda scene: scene) -> None:
        super().__init__(document)
        self._document, self._variant = document, variant
        self._varied = document.scene, variant(document.scene)
        self.result: Result | None = None  # what may be shown: while `hidden`, it has no model
        self.answer: Result | None = None  # the fit itself, which is not for the screen
        self.hidden = False
        self.stopped = False  # the user cancelled the current scene's fit
        self._grid: Grid | None = None
        self._with_slack = False
        self._trainer = Trainer()
        self.worker = Worker(self)
        self.worker.finished.connect(self._take)
        self.worker.finished.connect(self._follow_up)
        self.worker.failed.connect(self.stop)
        document.changed.connect(self.refit)
        document.settled.connect(self.refit)

    @property
    def scene(self) -> Scene:
        """The scene to fit. It is one object until the next edit, because scenes cache what derives from them."""
        current = self._document.scene
        if self._varied[0] is not current:
            self._varied = current, self._variant(current)
        return self._varied[1]

    @property
    def up_to_date(self) -> bool:
        return self.result is not None and self.result.scene.same_problem(self.scene)

    def refit(self) -> None:
        self.stopped = False
        in_gesture = self._document.in_gesture
        # A fit of the present scene is worth finishing, and so is any fit while the hand still moves.
        obsolete = not (in_gesture or self._trainer.is_fitting(self.scene))
        job = partial(self._trainer.result, self.scene, self._grid, not in_gesture, self._with_slack)
        self.worker.submit(job, obsolete)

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

    def _follow_up(self, result: Result) -> None:
        if result.awaits_clusters and not (self.worker.busy or self._document.in_gesture):
            self.refit()

    def _take(self, result: Result | None) -> None:
        self.answer = result
        self.result = result.without_answer() if result and self.hidden else result
        self.changed.emit()
