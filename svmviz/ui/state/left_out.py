"""The boundary refitted without the selected point, while the Explain menu asks for it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.plot.overlays import left_out
from svmviz.figures.plot.toggles import REFIT
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.scene.result import Result
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.fitter import Fitter
from svmviz.ui.state.overlays import Overlays
from svmviz.ui.state.selection import Selection
from svmviz.ui.state.tools import Tools
from svmviz.ui.state.worker import Worker


class LeftOut(QObject):
    """With no point selected the overlay is still there, blank, so that its legend entry does not move the plot."""

    def __init__(
        self, document: SceneDocument, fitter: Fitter, selection: Selection, tools: Tools, overlays: Overlays
    ) -> None:
        super().__init__(document)
        self._document = document
        self._fitter, self._selection, self._tools, self._overlays = fitter, selection, tools, overlays
        self._asked: tuple[Model | None, int | None] = None, None
        self._worker = Worker(self)
        self._worker.finished.connect(partial(overlays.put, REFIT))
        for signal in (fitter.changed, selection.changed, tools.changed):
            signal.connect(self._follow)

    def _chosen(self, result: Result) -> int | None:
        """The position of the one selected point in the problem on show."""
        selected = self._selection.selected
        found = np.flatnonzero(result.focus.scene.indices == selected[0]) if len(selected) == 1 else NO_POINTS
        return int(found[0]) if len(found) and self._document.shares_points(result.scene) else None

    def _follow(self) -> None:
        result = self._fitter.result
        wanted = result and REFIT in self._tools.toggles and result.focus.scene.has(Capability.TWO_SIDES)
        model = result.focus.model if result and wanted else None
        index = self._chosen(result) if result and model else None
        before, self._asked = self._asked, (model, index)
        if self._asked == before and bool(wanted) == (REFIT in self._overlays.shown):
            return
        blank = left_out(result, None) if result and wanted else None
        if index is None or index != before[1]:
            self._worker.cancel()
            self._overlays.put(REFIT, blank)
        if result and index is not None:
            self._worker.submit(partial(left_out, result, index), not self._document.in_gesture)
