"""A page as it will be saved, drawn on a worker."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmviz.figures.pages.captioned import CaptionedFigure
from svmviz.io.writing.figures import MM_PER_INCH, Page
from svmviz.scene.scene import InputError
from svmviz.ui.state.worker import Worker

SIZE = 520, 390
FINENESS = 2  # drawn this much larger and then reduced, so that thin lines keep an even weight


class Preview(QWidget):
    drawn = Signal(object)  # with the CaptionedFigure, or why there is none

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setFixedSize(*SIZE)
        self.image: QImage | None = None
        self.worker = Worker(self)
        self.worker.finished.connect(self._take)

    def request(self, make: Callable[[], CaptionedFigure], page: Page) -> None:
        dots = min((self.width() - 2) / page.width, (self.height() - 2) / page.height) * self.devicePixelRatioF()
        self.worker.submit(partial(_drawn, make, replace(page, dpi=max(int(dots * MM_PER_INCH), 1) * FINENESS)))

    def refuse(self, reason: str) -> None:
        self.worker.cancel()
        self._take((reason, None))

    def _take(self, outcome: tuple[CaptionedFigure | str, QImage | None]) -> None:
        self.image = outcome[1]
        self.update()
        self.drawn.emit(outcome[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image is not None:
            paper = QRectF(0, 0, 0, 0)
            paper.setSize(QSizeF(self.image.size()) / self.devicePixelRatioF())
            paper.moveTo((self.width() - paper.width()) // 2, (self.height() - paper.height()) // 2)
            with QPainter(self) as painter:
                painter.drawImage(paper, self.image)
                painter.setPen(self.palette().mid().color())
                painter.drawRect(paper.adjusted(-1, -1, 0, 0))


def _drawn(make: Callable[[], CaptionedFigure], page: Page) -> tuple[CaptionedFigure | str, QImage | None]:
    try:
        captioned = make()
        image = captioned.image(page)
    except InputError as error:
        return str(error), None
    return captioned, image.scaled(image.size() / FINENESS, mode=Qt.TransformationMode.SmoothTransformation)
