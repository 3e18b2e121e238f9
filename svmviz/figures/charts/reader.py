"""A typeset document as a figure, in one column."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text_layout import TextLayout, paint_rows
from svmviz.figures.charts.typeset import Typeset

MARGIN = 8


class DocumentFigure:
    def __init__(self, typeset: Typeset) -> None:
        self.typeset = typeset
        self._laid_out: tuple[tuple[float, Style], TextLayout] | None = None

    def laid_out(self, width: float, style: Style) -> TextLayout:
        if self._laid_out is None or self._laid_out[0] != (width, style):
            self._laid_out = (width, style), TextLayout(self.typeset, width - 2 * MARGIN, style)
        return self._laid_out[1]

    def paint(self, painter: QPainter, rect: QRectF, style: Style, scrolled: float = 0) -> None:
        column = rect.adjusted(MARGIN, 0, -MARGIN, 0)
        paint_rows(painter, self.laid_out(rect.width(), style).rows, column, rect.top() + MARGIN - scrolled, style)
