"""Which predictions are scored, and at which threshold. The panels that score share both."""

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.scored import CrossValidator, Source
from svmviz.ui.state.document import SceneDocument


class Scoring(QObject):
    changed = Signal()

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self.chosen: Source | None = None
        self.threshold = 0.0
        self.validator = CrossValidator()
        document.inputs_changed.connect(lambda: self.set_threshold(0.0))
        document.loaded.connect(lambda: self.set_source(None))

    def set_source(self, source: Source | None) -> None:
        if source != self.chosen:
            self.chosen = source
            self.changed.emit()

    def set_threshold(self, threshold: float) -> None:
        if threshold != self.threshold:
            self.threshold = threshold
            self.changed.emit()
