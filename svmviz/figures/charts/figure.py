"""A figure is anything that can paint itself into a rectangle."""

from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import draw_placeholder


class Figure(Protocol):
    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None: ...


@dataclass(frozen=True)
class Placeholder:
    text: str

    def __str__(self) -> str:
        return self.text

    def paint(self, painter: QPainter, rect: QRectF, style: Style) -> None:
        draw_placeholder(painter, rect, style, self.text)
