"""A figure is anything that can paint itself into a rectangle; a FigureView puts one on the screen."""

import sys
from dataclasses import dataclass
from typing import Protocol

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QWidget

from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import draw_placeholder

if pg.Qt.QT_LIB != "PySide6":
    raise ImportError(f"pyqtgraph was already imported with {pg.Qt.QT_LIB}")


class Figure(Protocol):
    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None: ...


@dataclass(frozen=True)
class Placeholder:
    text: str

    def __str__(self) -> str:
        return self.text

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        draw_placeholder(painter, rect, style, self.text)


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
