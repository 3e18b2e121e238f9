"""Whether the fit on show has been out of date for long enough to say so."""

from PySide6.QtCore import QObject, QTimer, Signal

from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.fitter import Fitter

BEHIND_MS = 250


class StaleTimer(QObject):
    """During a drag every fit is a moment old, so the wait starts again with each that arrives."""

    fell_behind = Signal()

    def __init__(self, document: SceneDocument, fitter: Fitter, parent: QObject) -> None:
        super().__init__(parent)
        self.behind = False
        self._fitter = fitter
        self._timer = QTimer(self, singleShot=True, interval=BEHIND_MS)
        self._timer.timeout.connect(self._run_out)
        document.changed.connect(self._await_fit)
        fitter.resumed.connect(self._await_fit)
        fitter.changed.connect(self._take_result)

    def _await_fit(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _take_result(self) -> None:
        self.behind = self.behind and not self._fitter.up_to_date
        self._timer.stop()
        if not self._fitter.up_to_date:
            self._timer.start()

    def _run_out(self) -> None:
        self.behind = not self._fitter.up_to_date
        if self.behind:
            self.fell_behind.emit()
