"""Which predictions are scored, and at which threshold. The panels that score share both."""

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.scored import CrossValidator, Scored, Source
from svmviz.learning.capabilities import Capability
from svmviz.scene.result import Result, judged_by_folds
from svmviz.scene.scene import Scene
from svmviz.ui.state.document import SceneDocument


def sources_of(scene: Scene) -> list[Source]:
    offered = {Source.FOLDS: scene.has(Capability.CROSS_VALIDATION), Source.TEST: bool(len(scene.test_rows))}
    return [source for source in Source if offered.get(source, True)]


class Scoring(QObject):
    changed = Signal()
    source_changed = Signal()
    threshold_changed = Signal()

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self.chosen: Source | None = None
        self.threshold = 0.0
        self.validator = CrossValidator()
        document.inputs_changed.connect(lambda: self.set_threshold(0.0))
        self.source_changed.connect(self.changed)
        self.threshold_changed.connect(self.changed)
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
            return self.validator.scored(model)
        return result.tested if source is Source.TEST and result.tested else Scored.on_training(model)
