"""Which predictions are scored, and at which threshold. The panels that score share both."""

import threading

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.scored import Scored, Source
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.learning.progress import checkpoint
from svmviz.scene.result import Result, judged_by_folds
from svmviz.scene.scene import Scene
from svmviz.ui.state.document import SceneDocument


def sources_of(scene: Scene) -> list[Source]:
    offered = {Source.FOLDS: scene.has(Capability.CROSS_VALIDATION), Source.TEST: bool(len(scene.test_rows))}
    return [source for source in Source if offered.get(source, True)]


class Scoring(QObject):
    source_changed = Signal()
    threshold_changed = Signal()

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self.chosen: Source | None = None
        self.threshold = 0.0
        self._validated: tuple[Model, Scored | None] | None = None
        self._validating = threading.Lock()
        document.inputs_changed.connect(lambda: self.set_threshold(0.0))
        document.loaded.connect(lambda: self.set_source(None))

    def source_for(self, scene: Scene) -> Source:
        """Until the user chooses, those that the result line leads with."""
        offered, last = sources_of(scene), Source.FOLDS if judged_by_folds(scene) else Source.TRAINING
        return next(source for source in (self.chosen, Source.TEST, last) if source and source in offered)

    def set_source(self, source: Source | None) -> None:
        if source != self.chosen:
            self.chosen = source
            self.source_changed.emit()

    def set_threshold(self, threshold: float) -> None:
        if threshold != self.threshold:
            self.threshold = threshold
            self.threshold_changed.emit()

    def scored(self, result: Result, source: Source) -> Scored | None:
        """For a worker's thread. None without a model, or if a fold's fit cannot be trusted."""
        if (model := result.model) is None:
            return None
        if source is Source.FOLDS:
            return self._cross_validated(model)
        return result.tested if source is Source.TEST and result.tested else Scored.on_training(model)

    def _cross_validated(self, model: Model) -> Scored | None:
        """The first to ask does the fits, and the others wait for them."""
        while not self._validating.acquire(timeout=0.02):
            checkpoint()
        try:
            if self._validated is None or self._validated[0] is not model:
                self._validated = model, Scored.cross_validated(model)
            return self._validated[1]
        finally:
            self._validating.release()
