"""A scroll bar's place as a share, which means the same in a window of any size."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QScrollBar


class Scrolling(QObject):
    """A share that is given holds until the user scrolls, because what there is to scroll arrives later."""

    def __init__(self, bar: QScrollBar) -> None:
        super().__init__(bar)
        self._bar = bar
        self._held: float | None = None
        bar.rangeChanged.connect(self._follow)
        bar.actionTriggered.connect(self._let_go)

    @property
    def share(self) -> float:
        """From 0 at the top to 1 at the end."""
        return round(self._bar.value() / max(self._bar.maximum(), 1), 4) if self._held is None else self._held

    def hold(self, share: float) -> None:
        self._held = share or None
        self._bar.setValue(round(share * self._bar.maximum()))

    def _follow(self) -> None:
        if self._held is not None:
            self.hold(self._held)

    def _let_go(self) -> None:
        self._held = None
