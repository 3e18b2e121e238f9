"""A table's cross-validated score, worked out whenever its fit is at rest."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.scored import Scored
from svmviz.learning.model import Model
from svmviz.scene.result import judged_by_folds
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker


class Validation(QObject):
    finished = Signal()

    def __init__(self, state: WindowState) -> None:
        super().__init__(state.document)
        self._state = state
        self._asked: Model | None = None
        self._answered: Model | None = None
        self.scored: Scored | None = None  # unless it is `pending`, None means that a fold has no fit
        self._worker = Worker(self)
        self._worker.finished.connect(self._take)
        self._worker.failed.connect(partial(self._take, None))
        for signal in (state.fitter.changed, state.document.changed, state.document.gesture_ended):
            signal.connect(self._follow)

    @property
    def applies(self) -> bool:
        result = self._state.fitter.result
        return bool(result and result.model and not result.part and judged_by_folds(result.scene))

    @property
    def pending(self) -> bool:
        result = self._state.fitter.result
        return result is not None and result.model is not self._answered

    def _follow(self) -> None:
        state, result = self._state, self._state.fitter.result
        model = result.model if result and self.applies and self.pending and state.fitter.up_to_date else None
        # What was begun may go on during a gesture that leaves the fit alone, but nothing begins in one.
        if model is self._asked:
            return
        self._worker.cancel()
        self._asked = None if state.document.in_gesture else model
        if self._asked:
            self._worker.submit(partial(state.scoring.validator.scored, self._asked))

    def _take(self, scored: Scored | None) -> None:
        self.scored, self._answered = scored, self._asked
        self.finished.emit()
