"""What the open step needs that is too slow for the GUI thread: its formulas, and the fit of its own scene."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from svmviz.course.lesson import Live, Step
from svmviz.course.markup import blocks, filling
from svmviz.figures.charts.typeset import typeset
from svmviz.report.documents.model import Document
from svmviz.scene.result import Result
from svmviz.ui.course.prose import Outlines
from svmviz.ui.state.worker import Worker


def _prepared(step: Step, with_fit: bool) -> tuple[Outlines, Result | None]:
    outlines = typeset(Document("", blocks("\n".join(step.texts), filling(None)))).outlines
    return outlines, Result.unseen(step.scene, step.scene.train()) if with_fit else None


class StepLoader(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.outlines: Outlines = {}
        self.start: Result | None = None
        self._step: Step | None = None
        self._worker = Worker(self)
        self._worker.finished.connect(self._take)

    def prepare(self, step: Step | None) -> None:
        if step is not self._step:
            self._step, self.start = step, None
            self._worker.cancel()
            if step:
                self._worker.submit(partial(_prepared, step, step.live is not Live.ALWAYS or step.question is not None))

    def _take(self, prepared: tuple[Outlines, Result | None]) -> None:
        self.outlines, self.start = prepared
        self.changed.emit()
