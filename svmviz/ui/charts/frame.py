"""A box of pixels with axes."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from svmviz.analysis.words import number
from svmviz.learning.arrays import Floats
from svmviz.scene.view import View
from svmviz.ui.charts.look import Look
from svmviz.ui.charts.text import Writer

Ticks = list[tuple[float, str]]


@dataclass(frozen=True, eq=False)
class Frame:
    rect: QRectF
    view: View

    @property
    def pixel(self) -> Floats:
        """The size of a pixel on each axis."""
        return np.array([self.view.width / self.rect.width(), self.view.height / self.rect.height()])

    def x(self, value: float) -> float:
        return self.rect.left() + (value - self.view.left) / self.view.width * self.rect.width()

    def y(self, value: float) -> float:
        return self.rect.bottom() - (value - self.view.bottom) / self.view.height * self.rect.height()

    def to_pixels(self, points: Floats) -> Floats:
        offsets = (points - (self.view.left, self.view.top)) / (self.pixel * (1, -1))
        # Qt's rasteriser misdraws coordinates that are very far out.
        return np.clip(np.add(offsets, (self.rect.left(), self.rect.top())), -1e6, 1e6)

    def to_data(self, position: QPointF) -> Floats:
        offsets = np.array([position.x() - self.rect.left(), self.rect.bottom() - position.y()])
        return offsets * self.pixel + (self.view.left, self.view.bottom)


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


def ticks(low: float, high: float, step: float) -> Ticks:
    largest = max(abs(low), abs(high), step)
    digits = math.floor(math.log10(largest)) - math.floor(math.log10(step) + 1e-9) + 1
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(count * step, number(count * step, max(digits, 4))) for count in steps]


def spaced_ticks(low: float, high: float, pixels: float, spacing: float) -> Ticks:
    return ticks(low, high, round_step((high - low) * min(spacing / max(pixels, 1), 0.45)))


def decade_ticks(low: float, high: float, pixels: float, spacing: float) -> Ticks:
    """For an axis that holds log₁₀ of its values."""
    stride = max(math.ceil((high - low) * spacing / max(pixels, 1)), 1)
    return [(power, number(10.0**power, 1)) for power, _ in ticks(low, high, stride)]


def draw_axes(
    painter: QPainter, frame: Frame, look: Look, across: Ticks, up: Ticks, names: tuple[str, str], size: float = 11
) -> None:
    """The border, the ticks and the names. Long numbers on the y axis are turned sideways."""
    rect, length = frame.rect, 4 * look.scale
    xs, ys = [frame.x(value) for value, _ in across], [frame.y(value) for value, _ in up]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(look.pen(look.muted))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(rect)
    marks = [QLineF(x, rect.bottom(), x, rect.bottom() + length) for x in xs]
    painter.drawLines(marks + [QLineF(rect.left() - length, y, rect.left(), y) for y in ys])
    painter.restore()

    writer = Writer(painter, look.font(size), look.muted)
    free_from = -math.inf
    for x, (_, label) in zip(xs, across, strict=True):
        half = writer.width(label) / 2
        if x - half > free_from and x + half < rect.right() + 12 * look.scale:
            writer.write(x - half, rect.bottom() + length + writer.height * 0.55, label)
            free_from = x + half + length
    widest = max((writer.width(label) for _, label in up), default=0.0)
    sideways = widest > 3.1 * writer.height
    free_from = math.inf
    for y, (_, label) in zip(ys, up, strict=True):
        if not sideways:
            writer.write(rect.left() - length - 2, y, label, 1)
        elif y + writer.width(label) / 2 < free_from:
            writer.write_upwards(rect.left() - length - writer.height * 0.6, y, label)
            free_from = y - writer.width(label) / 2 - length

    titles = Writer(painter, look.font(size + 1), look.ink)
    below = rect.bottom() + length + writer.height + titles.height * 0.55
    titles.write(rect.center().x(), below, titles.elided(names[0], rect.width()), 0.5)
    beside = rect.left() - length - (writer.height if sideways else widest) - titles.height * 0.7
    titles.write_upwards(beside, rect.center().y(), titles.elided(names[1], rect.height()))


def inside_axes(rect: QRectF, look: Look, size: float = 11) -> QRectF:
    """What is left of `rect` once there is room for `draw_axes`."""
    em = size * look.scale
    inner = rect.adjusted(round(5.5 * em), round(0.6 * em), -round(1.1 * em), -round(3.2 * em))
    return QRectF(inner.left(), inner.top(), max(inner.width(), 10), max(inner.height(), 10))


def nearest(pixels: Floats, position: QPointF, reach: float = 10) -> tuple[int, ...]:
    """The one point under the mouse, or none."""
    distances = np.hypot(pixels[:, 0] - position.x(), pixels[:, 1] - position.y())
    return (int(distances.argmin()),) if len(distances) and distances.min() <= reach else ()
