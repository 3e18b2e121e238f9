"""The overlays that are on the plot now: pinned boundaries, and the one refitted without the selected point."""

from collections.abc import Callable
from functools import partial
from itertools import count

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.plot.overlays import MAX_GHOSTS, Overlay, Pin, ghost_of, left_out, own_boundary
from svmviz.figures.plot.toggles import REFIT
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Model
from svmviz.scene.result import Result
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.state.fitter import Fitter
from svmviz.ui.state.tools import Selection, Tools
from svmviz.ui.state.worker import Worker


class Overlays(QObject):
    """The overlays on the plot. Ghosts are pinned boundaries, which stay while the fit moves on."""

    changed = Signal()
    refused = Signal(str)  # why a pin could not be brought back

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self.shown: dict[str, Overlay] = {}
        self._numbers = count()
        self._hidden_ghosts: dict[str, Overlay] = {}
        self._hiding = False
        self._awaited: Callable[[], list[Pin | str]] = list
        self._worker = Worker(self)
        self._worker.finished.connect(self._take_refitted)
        document.inputs_changed.connect(self.unpin)

    def put(self, key: str, overlay: Overlay | None) -> None:
        if overlay is not None:
            self.shown[key] = overlay
        elif self.shown.pop(key, None) is None:
            return
        self.changed.emit()

    @property
    def ghosts(self) -> list[str]:
        return [key for key, overlay in self.shown.items() if overlay.style == "ghost"]

    @property
    def pins(self) -> list[Pin]:
        """Of the ghosts, with those that are hidden or still being fitted."""
        found = [*(overlay.pin for overlay in (self._hidden_ghosts | self.shown).values()), *self._awaited()]
        return [pin for pin in found if isinstance(pin, Pin)]

    def pin(self, result: Result | None) -> None:
        """Keep a ghost of the result's boundary, and of each other that is on the plot."""
        lines = [each for each in self.shown.values() if each.models and each.style == "line" and each.level is None]
        if result and (own := own_boundary(result.focus)):
            lines.append(own)
        for overlay in lines:
            pin = Pin(result.scene, overlay.recipe) if result and overlay.recipe is not None else None
            self._add_ghost(overlay, pin)

    def pin_later(self, pins: Callable[[], list[Pin | str]], fit: Callable[[Pin], Overlay | None]) -> None:
        """Both run on a worker. A text among the pins says why there is none."""
        self._awaited = pins
        self._worker.submit(lambda: [(pin, fit(pin) if isinstance(pin, Pin) else None) for pin in pins()])

    def _take_refitted(self, refitted: list[tuple[Pin | str, Overlay | None]]) -> None:
        self._awaited = list
        for pin, overlay in refitted:
            if overlay and isinstance(pin, Pin):
                self._add_ghost(overlay, pin)
            else:
                reason = pin if isinstance(pin, str) else "it has no fit"
                self.refused.emit(f"A pinned boundary is left out: {reason}.")

    def _add_ghost(self, overlay: Overlay, pin: Pin | None) -> None:
        ghosts = self._hidden_ghosts if self._hiding else self.shown
        earlier = [key for key, each in ghosts.items() if each.style == "ghost"]
        ghosts[f"ghost {next(self._numbers)}"] = ghost_of(overlay, len(earlier), pin)
        for key in earlier[: 1 - MAX_GHOSTS]:
            del ghosts[key]
        self.changed.emit()

    def set_ghosts_hidden(self, hidden: bool) -> None:
        """A pinned boundary may be the very answer that is being hidden."""
        self._hiding = hidden
        if hidden:
            self._hidden_ghosts |= {key: self.shown.pop(key) for key in self.ghosts}
        else:
            self.shown |= self._hidden_ghosts
            self._hidden_ghosts = {}
        self.changed.emit()

    def unpin(self) -> None:
        self._worker.cancel()
        self._hidden_ghosts, self._awaited = {}, list
        for key in self.ghosts:
            self.put(key, None)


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
