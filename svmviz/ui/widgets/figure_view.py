"""The widgets that put a figure on the screen."""

import sys

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollBar, QWidget

from svmviz.figures.charts.figure import Figure, Placeholder
from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text_layout import DOCUMENT_MARGIN, DocumentFigure

if pg.Qt.QT_LIB != "PySide6":
    raise ImportError(f"pyqtgraph was already imported with {pg.Qt.QT_LIB}")


SCROLLING_KEYS = (
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_PageDown,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)


class FigureView(pg.GraphicsView):
    """pyqtgraph's own mouse handling knows only left clicks and takes a quick second one for a double click,
    so subclasses get plain press, move and release instead."""

    def __init__(self, name: str) -> None:
        super().__init__(background=None)
        self.figure: Figure = Placeholder("")
        self.figure_style = Style()
        self.dimmed = False
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)
        self.setMinimumSize(60, 40)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)

    @property
    def area(self) -> QRectF:
        return QRectF(self.viewport().rect())

    def show_figure(self, figure: Figure, style: Style) -> None:
        self.figure, self.figure_style = figure, style
        self.viewport().update()

    def set_dimmed(self, dimmed: bool) -> None:
        if dimmed != self.dimmed:
            self.dimmed = dimmed
            self.viewport().update()

    def drawBackground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        painter.save()
        painter.resetTransform()
        painter.fillRect(self.area, QColor(self.figure_style.paper))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        try:
            self.paint_figure(painter, QRectF(exposed))
        except Exception as error:
            # Raised back through Qt's paint event, it would crash the process and take the user's points along.
            sys.excepthook(type(error), error, error.__traceback__)
        if self.dimmed:
            painter.fillRect(self.area, QColor(faded(self.figure_style.paper, 0.6)))
        painter.restore()

    def paint_figure(self, painter: QPainter, exposed: QRectF) -> None:
        self.figure.paint(painter, self.area, self.figure_style)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        QWidget.keyPressEvent(self, event)

    def leaveEvent(self, event: QEvent) -> None:
        event.accept()


class Reader(FigureView):
    """A document in a column that scrolls. It keeps its place when the document is replaced by another version."""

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
            height = self.figure.laid_out(self.column.width(), self.figure_style).height + 2 * DOCUMENT_MARGIN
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
