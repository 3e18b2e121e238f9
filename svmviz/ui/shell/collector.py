"""Garbage collection on the GUI thread only: a widget freed on a worker's thread crashes the process."""

import gc
from typing import ClassVar

from PySide6.QtCore import QObject, QTimer


class Collector(QObject):
    _running: ClassVar[int] = 0

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        Collector._running += 1
        gc.disable()
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        due = [generation for generation, count in enumerate(gc.get_count()) if count > gc.get_threshold()[generation]]
        if due:
            gc.collect(max(due))

    def stop(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            Collector._running -= 1
            if not Collector._running:
                gc.enable()
