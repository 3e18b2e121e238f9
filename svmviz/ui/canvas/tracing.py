"""Traces the overlays' boundaries over the view, off the GUI thread."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.surface import Grid
from svmviz.learning.arrays import Floats
from svmviz.learning.model import Predictor
from svmviz.scene.result import on_slice
from svmviz.scene.scene import Scene
from svmviz.ui.state.overlays import Overlay
from svmviz.ui.state.worker import Worker

Traced = dict[Overlay, list[Floats]]


def trace(overlays: tuple[Overlay, ...], scene: Scene, grid: Grid) -> Traced:
    """An overlay that is still of other inputs gets no lines."""

    def models(overlay: Overlay) -> tuple[Predictor, ...]:
        fits = overlay.scene is None or overlay.scene.needed_columns == scene.needed_columns
        return overlay.models if fits and not scene.in_margin_view else ()

    return {
        overlay: [line for model in models(overlay) for line in on_slice(scene, model, grid).boundary]
        for overlay in overlays
    }


class Tracer(QObject):
    """Until an overlay's new lines arrive, its key keeps the old ones."""

    traced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lines: dict[str, list[Floats]] = {}
        self._asked: tuple[dict[str, Overlay], Grid, object] | None = None
        self._worker = Worker(self)
        self._worker.finished.connect(self._take)

    def request(self, overlays: dict[str, Overlay], scene: Scene, grid: Grid) -> None:
        where = scene.framing, scene.slice.anchor.tobytes()
        if (overlays, grid, where) != self._asked:
            self._asked = dict(overlays), grid, where
            self.lines = {key: lines for key, lines in self.lines.items() if key in overlays}
            if overlays:
                self._worker.submit(partial(trace, tuple(overlays.values()), scene, grid), interrupt=False)

    def forget(self) -> None:
        """For when the old lines would be in the wrong place."""
        self._worker.cancel()
        self.lines, self._asked = {}, None

    def _take(self, traced: Traced) -> None:
        wanted = self._asked[0] if self._asked else {}
        self.lines |= {key: traced[overlay] for key, overlay in wanted.items() if overlay in traced}
        self.traced.emit()
