"""A lesson's words on the screen, with their formulas typeset."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmviz.report.documents.formulas import pieces
from svmviz.report.documents.model import Block, Bullets, Document, Line, Math, Paragraph
from svmviz.report.documents.text import plain_line
from svmviz.report.lessons.markup import plain
from svmviz.ui.charts.galley import TEXT, Galley
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.typeset import Outline, Typeset

Outlines = Mapping[tuple[str, bool], Outline]
TYPE_SIZE = 14


def laid_out(blocks: tuple[Block, ...], outlines: Outlines, width: float, look: Look) -> Galley:
    """A formula that is not typeset yet is spelled out meanwhile."""

    def ready(line: Line) -> Line:
        waiting = (
            isinstance(span, Math) and any((p.tex, False) not in outlines for p in pieces(span.tex)) for span in line
        )
        return tuple(plain_line((span,)) if waits else span for span, waits in zip(line, waiting, strict=True))

    shown: list[Block] = []
    for block in blocks:
        if isinstance(block, Bullets):
            shown.append(Bullets(tuple(map(ready, block.items))))
        elif isinstance(block, Paragraph):
            shown.append(Paragraph(ready(block.text)))
    return Galley(Typeset(Document("", tuple(shown)), outlines), width, Look(look.dark, look.scale * TYPE_SIZE / TEXT))


class Prose(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._shown: tuple[tuple[Block, ...], Outlines, Look] = (), {}, Look()
        self._galley: tuple[int, Galley] | None = None

    def text(self) -> str:
        return plain(self._shown[0])

    def show_blocks(self, blocks: tuple[Block, ...], outlines: Outlines, look: Look) -> None:
        self.setVisible(bool(blocks))
        if (blocks, outlines, look) != self._shown:
            before = self.heightForWidth(self.width())
            self._shown, self._galley = (blocks, outlines, look), None
            self.setAccessibleDescription(self.text())
            if self.heightForWidth(self.width()) != before:
                self.updateGeometry()
            self.update()

    def _at(self, width: int) -> Galley:
        if self._galley is None or self._galley[0] != width:
            blocks, outlines, look = self._shown
            self._galley = width, laid_out(blocks, outlines, width, look)
        return self._galley[1]

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._at(width).height)

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            top = 0.0
            for row in self._at(self.width()).rows:
                row.paint(painter, 0, top + row.space, self.width(), self._shown[2])
                top += row.space + row.height
