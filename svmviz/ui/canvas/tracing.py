"""Traces the overlays' boundaries over the view, off the GUI thread."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.surface import Grid
from svmviz.figures.plot.overlays import Overlay, trace
from svmviz.learning.arrays import Floats
from svmviz.scene.scene import Scene
from svmviz.ui.state.worker import Worker


def _by_key(overlays: dict[str, Overlay], scene: Scene, grid: Grid) -> dict[str, list[Floats]]:
    traced = trace(tuple(overlays.values()), scene, grid)
    return {key: traced[overlay] for key, overlay in overlays.items()}


class OverlayTracer(QObject):
    """Until an overlay's new lines arrive, its key keeps the old ones."""

    traced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lines: dict[str, list[Floats]] = {}
        self._asked: tuple[dict[str, Overlay], Grid, object] | None = None
        self._worker = Worker(self)
        self._worker.finished.connect(self._take)

    def request(self, overlays: dict[str, Overlay], scene: Scene, grid: Grid) -> None:
        where = scene.projection.framing, scene.projection.slice.anchor.tobytes()
        if (overlays, grid, where) != self._asked:
            self._asked = dict(overlays), grid, where
            self.lines = {key: lines for key, lines in self.lines.items() if key in overlays}
            if overlays:
                self._worker.submit(partial(_by_key, dict(overlays), scene, grid), interrupt=False)

    def forget(self) -> None:
        """For when the old lines would be in the wrong place."""
        self._worker.cancel()
        self.lines, self._asked = {}, None

    def _take(self, traced: dict[str, list[Floats]]) -> None:
        wanted = self._asked[0] if self._asked else {}
        self.lines |= {key: lines for key, lines in traced.items() if key in wanted}
        self.traced.emit()
