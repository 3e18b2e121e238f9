"""A typeset document on the screen, in a column that scrolls."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollBar

from svmviz.figures.charts.figure import Figure, FigureView
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text_layout import TextLayout
from svmviz.figures.charts.typeset import Typeset

MARGIN = 8
SCROLLING_KEYS = (
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_PageDown,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)


class DocumentFigure:
    def __init__(self, typeset: Typeset) -> None:
        self.typeset = typeset
        self._laid_out: tuple[tuple[float, Style], TextLayout] | None = None

    def galley(self, width: float, style: Style) -> TextLayout:
        if self._laid_out is None or self._laid_out[0] != (width, style):
            self._laid_out = (width, style), TextLayout(self.typeset, width - 2 * MARGIN, style)
        return self._laid_out[1]

    def paint(self, painter: QPainter, rect: QRectF, style: Style, scrolled: float = 0) -> None:
        top = rect.top() + MARGIN - scrolled
        for row in self.galley(rect.width(), style).rows:
            top += row.space
            if rect.top() - row.height < top < rect.bottom():
                row.paint(painter, rect.left() + MARGIN, top, rect.width() - 2 * MARGIN, style)
            top += row.height


class Reader(FigureView):
    """It keeps its place when the document is replaced by another version."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.bar = QScrollBar(Qt.Orientation.Vertical)
        self.bar.setAccessibleName(f"Scroll {name}")
        self.bar.setAutoFillBackground(True)
        self.bar.valueChanged.connect(lambda: self.viewport().update())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.bar, alignment=Qt.AlignmentFlag.AlignRight)

    @property
    def column(self) -> QRectF:
        return self.area.adjusted(0, 0, -self.bar.sizeHint().width(), 0)

    def show_figure(self, figure: Figure, style: Style) -> None:
        super().show_figure(figure, style)
        self._measure()

    def _measure(self) -> None:
        self.bar.setVisible(isinstance(self.figure, DocumentFigure))
        if isinstance(self.figure, DocumentFigure):
            height = self.figure.galley(self.column.width(), self.figure_style).height + 2 * MARGIN
            self.bar.setRange(0, max(round(height - self.column.height()), 0))
            self.bar.setPageStep(round(0.9 * self.column.height()))
            self.bar.setSingleStep(round(24 * self.figure_style.scale))

    def paint_figure(self, painter: QPainter, exposed: QRectF) -> None:
        if isinstance(self.figure, DocumentFigure):
            self.figure.paint(painter, self.column, self.figure_style, self.bar.value())
        else:
            super().paint_figure(painter, exposed)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph calls this with None before there is a scroll bar
            self._measure()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in SCROLLING_KEYS:
            self.bar.keyPressEvent(event)
        else:
            super().keyPressEvent(event)
