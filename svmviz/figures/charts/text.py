"""Text on figures. It is always drawn plain, so a user's `<=50K` is never taken for markup."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QFontMetricsF, QPainter

from svmviz.figures.charts.style import Style

_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignCenter
_NUMBER = re.compile(r"[−+-]?\d[\d,]*(?:\.\d+)?(?:e[−+-]?\d+)?%?")

_Part = TypeVar("_Part")


def flowed(parts: Iterable[_Part], fits: Callable[[list[_Part]], bool]) -> list[list[_Part]]:
    """In lines, each with as many parts as fit, and at least one. Documents, captions and legends all break so."""
    lines: list[list[_Part]] = []
    for part in parts:
        if lines and fits([*lines[-1], part]):
            lines[-1].append(part)
        else:
            lines.append([part])
    return lines


def elided(text: str, metrics: QFontMetrics | QFontMetricsF, width: float) -> str:
    short = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width))
    return short if short in (text, "") else cut_at(text, len(short) - 1)


def cut_at(text: str, length: int) -> str:
    """Never within a number: a part of one would read as another."""
    split = next((found for found in _NUMBER.finditer(text) if found.start() < length < found.end()), None)
    return text[: split.start() if split else length] + "…"


def shortened(name: str, length: int) -> str:
    """It keeps its end too, which may be all that sets it apart from another."""
    if len(name) <= length:
        return name
    start = len(name) - length // 3
    split = next((found for found in _NUMBER.finditer(name) if found.start() < start < found.end()), None)
    return cut_at(name, length - 1 - length // 3) + name[split.end() if split else start :]


class Writer:
    """Writes in one font and colour."""

    def __init__(self, painter: QPainter, font: QFont, colour: str) -> None:
        self._painter, self._font, self._colour = painter, font, QColor(colour)
        self._metrics = QFontMetricsF(font)
        self.height = self._metrics.height()
        self._drop = self._metrics.ascent() - self.height / 2

    def width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text)

    def elided(self, text: str, width: float) -> str:
        return elided(text, self._metrics, width + 1)

    def lines(self, pieces: Iterable[str], joint: str, width: float) -> list[str]:
        """They break between pieces, and between words only in a piece that is too long for a line."""
        short: list[str] = []
        for piece in pieces:
            broken = self.width(piece) > width and " " in piece
            short += self.lines(piece.split(), " ", width) if broken else [self.elided(piece, width)]
        return [joint.join(line) for line in flowed(short, lambda line: self.width(joint.join(line)) <= width)]

    def write(self, x: float, y: float, text: str, anchor: float = 0.0) -> None:
        """One line, centred on `y`. An `anchor` of 0, 0.5 or 1 puts its start, middle or end at `x`."""
        self._painter.setFont(self._font)
        self._painter.setPen(self._colour)
        self._painter.drawText(QPointF(x - anchor * self.width(text) if anchor else x, y + self._drop), text)

    def write_upwards(self, x: float, y: float, text: str) -> None:
        self._painter.save()
        self._painter.translate(x, y)
        self._painter.rotate(-90)
        self.write(0, 0, text, 0.5)
        self._painter.restore()

    def wrapped_height(self, text: str, width: float) -> float:
        return self._metrics.boundingRect(QRectF(0, 0, width, 0), _WRAPPED, text).height()

    def write_wrapped(self, rect: QRectF, text: str) -> None:
        self._painter.setFont(self._font)
        self._painter.setPen(self._colour)
        self._painter.drawText(rect, _WRAPPED, text)


def draw_placeholder(painter: QPainter, rect: QRectF, style: Style, text: str, size: float = 13) -> None:
    Writer(painter, style.font(size), style.muted).write_wrapped(rect.adjusted(12, 0, -12, 0), text)
