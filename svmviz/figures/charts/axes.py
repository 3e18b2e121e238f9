"""A chart's axes: they lay out its frame, pick their ticks and draw themselves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from svmviz.figures.charts.frame import Frame, Pair
from svmviz.figures.charts.lines import unsmoothed
from svmviz.figures.charts.style import Style
from svmviz.figures.charts.text import Writer
from svmviz.report.words import number
from svmviz.scene.view import View

Ticks = Sequence[tuple[float, str]]

FEWEST_STEPS = 2.25  # so that two ticks always fit
TICK_LENGTH = 4
WIDEST_LEVEL = 3.1  # in heights of a line; a wider number is turned sideways


@lru_cache(maxsize=64)  # most paints have the axes of the last
def round_ticks(low: float, high: float, room: float) -> Ticks:
    """Ticks at round numbers, on an axis with `room` for that many. There are always two."""
    slip = 1e-9 * (high - low)  # so that rounding loses no tick at an end
    low, high = low - slip, high + slip
    # Rounding down leaves about half of a step at worst, so half as many are asked for as fit.
    step = _rounded_down((high - low) / max(room / 2, FEWEST_STEPS))
    digits = math.floor(math.log10(max(abs(low), abs(high), step))) - math.floor(math.log10(step) + 1e-9) + 1
    places = [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return tuple((place, number(place, max(digits, 4))) for place in places)


def whole_ticks(low: float, high: float, room: float) -> Ticks:
    return [(place, text) for place, text in round_ticks(low, high, room) if math.isclose(place, round(place))]


def decade_ticks(low: float, high: float, room: float) -> Ticks:
    """For an axis that holds log₁₀ of its values."""
    return [(power, number(10.0 ** round(power), 1)) for power, _ in whole_ticks(low, high, room)]


def round_step(wanted: float) -> float:
    """The step between ticks that are to be about `wanted` apart, or more."""
    return _rounded_down(2 * wanted)


def _rounded_down(length: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    unit = 10.0 ** (math.floor(math.log10(length)) - 1)
    return next(factor * unit for factor in (100, 50, 20, 10, 5) if factor * unit <= length)


@dataclass(frozen=True)
class Axis:
    name: str = ""
    # A rule from the ticks module; or the ticks themselves, as (position, text); or None for no ticks.
    ticks: Callable[[float, float, float], Ticks] | Ticks | None = round_ticks
    gap: float = 40  # the pixels that a rule aims to leave between ticks
    level: bool = False  # its given ticks are names, too many to turn sideways, and get the width that they need

    def ticks_over(self, low: float, high: float, pixels: float) -> Ticks:
        if callable(self.ticks):
            return self.ticks(low, high, pixels / self.gap)
        return [(place, text) for place, text in self.ticks or () if low <= place <= high]


@dataclass(frozen=True)
class Axes:
    view: View
    across: Axis = Axis()
    up: Axis = Axis()
    unit: Pair | None = None  # the lengths on the two axes that look equal; None leaves the aspect free
    margins: tuple[float, float, float, float] = (0, 0, 0, 0)  # more pixels to keep free: left, top, right, bottom
    type_size: float = 11

    def box(self, rect: QRectF, style: Style) -> QRectF:
        """What is left of `rect` once there is room for the margins, the numbers and the names."""
        em = self.type_size * style.scale
        beside = max(5.5 * em, self._widest_name(style) + 2.4 * em)
        own = round(beside), round(0.6 * em), round(1.1 * em), self.height_below(style)
        left, top, right, bottom = (room + more * style.scale for room, more in zip(own, self.margins, strict=True))
        inner = rect.adjusted(left, top, -right, -bottom)
        return QRectF(inner.left(), inner.top(), max(inner.width(), 10), max(inner.height(), 10))

    def _widest_name(self, style: Style) -> float:
        if not self.up.level:
            return 0.0
        metrics = QFontMetricsF(style.font(self.type_size))
        return max(metrics.horizontalAdvance(text) for _, text in self.up.ticks_over(-math.inf, math.inf, 0))

    def height_below(self, style: Style) -> int:
        """Of the numbers and the name under the frame."""
        return round(3.2 * (self.type_size * style.scale))

    def frame(self, rect: QRectF, style: Style) -> Frame:
        return Frame.showing(self.box(rect, style), self.view, self.unit)

    def width_beside(self, height: float, style: Style) -> float:
        """What the numbers and the name take on the left of a frame that is at most this high, and shows `view`."""
        numbers, name = (QFontMetricsF(style.font(self.type_size + more)) for more in (0, 1))
        ticks = self.up.ticks_over(self.view.bottom, self.view.top, height / style.scale)
        widest = max((numbers.horizontalAdvance(text) for _, text in ticks), default=0.0)
        return TICK_LENGTH * style.scale + min(widest, WIDEST_LEVEL * numbers.height()) + 1.25 * name.height()

    def draw(self, painter: QPainter, frame: Frame, style: Style) -> None:
        """The border, the ticks and the names."""
        box, view, length = frame.rect, frame.view, TICK_LENGTH * style.scale
        across = self.across.ticks_over(view.left, view.right, box.width() / style.scale)
        up = self.up.ticks_over(view.bottom, view.top, box.height() / style.scale)
        xs, ys = sorted((frame.x(at), text) for at, text in across), sorted((frame.y(at), text) for at, text in up)
        draw_border(painter, frame, style)
        with unsmoothed(painter):
            painter.setPen(style.pen(style.muted))
            marks = [QLineF(x, box.bottom(), x, box.bottom() + length) for x, _ in xs]
            painter.drawLines(marks + [QLineF(box.left() - length, y, box.left(), y) for y, _ in ys])

        writer = Writer(painter, style.font(self.type_size), style.muted)
        _label_across(writer, box, xs, style)
        taken = _label_up(writer, box, ys, style, self.up.level)
        titles = Writer(painter, style.font(self.type_size + 1), style.ink)
        below = box.bottom() + length + writer.height + titles.height * 0.55
        titles.write(box.center().x(), below, titles.elided(self.across.name, box.width()), 0.5)
        beside = box.left() - length - taken - titles.height * 0.7
        titles.write_upwards(beside, box.center().y(), titles.elided(self.up.name, box.height()))


def draw_border(painter: QPainter, frame: Frame, style: Style) -> None:
    with unsmoothed(painter):
        painter.setPen(style.pen(style.muted))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame.rect)


def _label_across(writer: Writer, box: QRectF, ticks: Ticks, style: Style) -> None:
    """A label that would run into the one before is left out."""
    length, free_from = TICK_LENGTH * style.scale, -math.inf
    for x, label in ticks:
        half = writer.width(label) / 2
        if x - half > free_from and x + half < box.right() + 12 * style.scale:
            writer.write(x - half, box.bottom() + length + writer.height * 0.55, label)
            free_from = x + half + length


def _label_up(writer: Writer, box: QRectF, ticks: Ticks, style: Style, level: bool) -> float:
    """Long labels are turned sideways. Gives the width that they take."""
    length, free_from = TICK_LENGTH * style.scale, math.inf
    widest = max((writer.width(label) for _, label in ticks), default=0.0)
    sideways = widest > WIDEST_LEVEL * writer.height and not level
    for y, label in reversed(ticks):
        half = (writer.width(label) + length) / 2 if sideways else 0.35 * writer.height
        if y + half >= free_from:
            continue
        free_from = y - half
        if sideways:
            writer.write_upwards(box.left() - length - writer.height * 0.6, y, label)
        else:
            writer.write(box.left() - length - 2, y, label, 1)
    return writer.height if sideways else widest
