"""A lesson's words on the screen, with their formulas typeset."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmviz.course.markup import plain
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text_layout import TEXT, Outline, TextLayout, Typeset, paint_rows
from svmviz.report.documents.formulas import pieces
from svmviz.report.documents.model import Block, Bullets, Document, Line, Math, Paragraph
from svmviz.report.documents.text import plain_line

Outlines = Mapping[tuple[str, bool], Outline]
TYPE_SIZE = 14
WIDTHS_KEPT = 6  # Qt asks for the height at several in turn


def laid_out(blocks: tuple[Block, ...], outlines: Outlines, width: float, style: Style) -> TextLayout:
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
    return TextLayout(
        Typeset(Document("", tuple(shown)), outlines), width, Style(style.dark, style.scale * TYPE_SIZE / TEXT)
    )


class Prose(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._shown: tuple[tuple[Block, ...], Outlines, Style] = (), {}, Style()
        self._layouts: dict[int, TextLayout] = {}

    def text(self) -> str:
        return plain(self._shown[0])

    def show_blocks(self, blocks: tuple[Block, ...], outlines: Outlines, style: Style) -> None:
        self.setVisible(bool(blocks))
        if (blocks, outlines, style) != self._shown:
            before = self.heightForWidth(self.width())
            self._shown, self._layouts = (blocks, outlines, style), {}
            self.setAccessibleDescription(self.text())
            if self.heightForWidth(self.width()) != before:
                self.updateGeometry()
            self.update()

    def _at(self, width: int) -> TextLayout:
        if width not in self._layouts:
            blocks, outlines, style = self._shown
            latest = list(self._layouts.items())[1 - WIDTHS_KEPT :]
            self._layouts = dict([*latest, (width, laid_out(blocks, outlines, width, style))])
        return self._layouts[width]

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._at(width).height)

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """New words were compared with the old at one width only, and a scroll bar comes and goes."""
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_rows(painter, self._at(self.width()).rows, QRectF(self.rect()), 0, self._shown[2])
