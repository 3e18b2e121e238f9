"""What the user points at: selected points, those under the mouse, and the probed place."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmviz.figures.charts.frame import NO_POINTS
from svmviz.learning.arrays import Floats, Ints
from svmviz.ui.state.document import SceneDocument


class Selection(QObject):
    changed = Signal()

    def __init__(self, document: SceneDocument) -> None:
        super().__init__(document)
        self.selected: Ints = NO_POINTS
        self.hovered: tuple[int, ...] = ()
        self.probe: Floats | None = None
        document.renumbered.connect(self._forget_points)
        document.plane_changed.connect(lambda: self.set_probe(None))

    def select(self, indices: Ints) -> None:
        if not np.array_equal(indices, self.selected):
            self.selected = indices
            self.changed.emit()

    def hover(self, indices: tuple[int, ...]) -> None:
        if indices != self.hovered:
            self.hovered = indices
            self.changed.emit()

    def set_probe(self, place: Floats | None) -> None:
        if place is not None or self.probe is not None:
            self.probe = place
            self.changed.emit()

    @property
    def pointed(self) -> Ints:
        """The selected and the hovered points, test points among them."""
        # The first `union1d` imports numpy.ma, which launch should not wait for.
        return np.union1d(self.selected, self.hovered) if self.hovered else np.sort(self.selected)

    def _forget_points(self) -> None:
        if len(self.selected) or self.hovered:
            self.selected, self.hovered = NO_POINTS, ()
            self.changed.emit()
