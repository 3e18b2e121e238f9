"""Traces the overlays' boundaries over the view, off the GUI thread."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.surface import Grid, surface_of
from svmviz.learning.arrays import Floats
from svmviz.ui.state.overlays import Overlay
from svmviz.ui.state.worker import Worker

Traced = dict[Overlay, list[Floats]]


def trace(overlays: tuple[Overlay, ...], grid: Grid) -> Traced:
    return {
        overlay: [line for model in overlay.models for line in surface_of(model, grid, margins=False).boundary]
        for overlay in overlays
    }


class Tracer(QObject):
    """Until an overlay's new lines arrive, its key keeps the old ones."""

    traced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lines: dict[str, list[Floats]] = {}
        self._asked: tuple[dict[str, Overlay], Grid] | None = None
        self._worker = Worker(self)
        self._worker.finished.connect(self._take)

    def request(self, overlays: dict[str, Overlay], grid: Grid) -> None:
        if (overlays, grid) != self._asked:
            self._asked = dict(overlays), grid
            self.lines = {key: lines for key, lines in self.lines.items() if key in overlays}
            if overlays:
                self._worker.submit(partial(trace, tuple(overlays.values()), grid), interrupt=False)

    def _take(self, traced: Traced) -> None:
        wanted = self._asked[0] if self._asked else {}
        self.lines |= {key: traced[overlay] for key, overlay in wanted.items() if overlay in traced}
        self.traced.emit()
