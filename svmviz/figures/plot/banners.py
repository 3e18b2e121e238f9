"""A sentence in a box on the plot, put where it covers no point."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.figures.charts.style import Style, faded
from svmviz.figures.charts.text import Writer
from svmviz.learning.arrays import Floats

TYPE_SIZE, SMALLER_SIZES = 14, (12, 10)
PADDING, INSET, WIDEST, NARROWEST = 10, 4, 780, 240
# The room that a box asks for grows in steps, so that it does not hop about as the digits in it change.
STEP = 60


@dataclass(frozen=True)
class Banner:
    text: str
    warning: bool
    box: QRectF
    type_size: float = TYPE_SIZE
    below: bool = False  # it is over the axis, for want of room in the plot
    covers_points: bool = False  # there is no room anywhere, so they are to be drawn again over it

    def draw(self, painter: QPainter, style: Style) -> None:
        painter.setPen(style.pen(style.rule))
        painter.setBrush(QColor(faded(style.warning if self.warning else style.paper, 1 if self.below else 0.95)))
        painter.drawRoundedRect(self.box, 6, 6)
        writer = Writer(painter, style.font(self.type_size), style.ink)
        writer.write_wrapped(self.box.adjusted(PADDING * style.scale, 0, -PADDING * style.scale, 0), self.text)


def placed_banner(
    text: str,
    warning: bool,
    rect: QRectF,
    style: Style,
    points: Floats,
    reach: float,
    others: Sequence[Banner],
    axis: float,
) -> Banner:
    """A warning prefers the top of `rect` and an explanation the bottom. `axis` is the height to spare under it."""
    tried = []
    for banner in _choices(text, warning, rect, style, axis):
        box, step = banner.box, STEP * style.scale
        spare = reach + (math.ceil(box.width() / step) * step - box.width()) / 2
        top, bottom = box.top() - reach, min(box.bottom(), rect.bottom()) + reach
        level = points[(points[:, 1] > top) & (points[:, 1] < bottom), 0]
        covered = np.count_nonzero((level > box.left() - spare) & (level < box.right() + spare))
        clashes = any(box.intersects(other.box) for other in others)
        if not clashes and (not covered or box.top() >= rect.bottom()):
            return banner
        if not banner.below:
            tried.append((clashes, covered, banner))
    return replace(min(tried, key=lambda each: each[:2])[2], covers_points=True)


def warning_strip(text: str, top: float, width: float, style: Style) -> Banner:
    """For a page, which can give it a place of its own."""
    inset, size = INSET * style.scale, SMALLER_SIZES[0]
    height = _size(text, style, size, width - 2 * inset)[1]
    return Banner(text, True, QRectF(inset, top, width - 2 * inset, height), size)


def _choices(text: str, warning: bool, rect: QRectF, style: Style, axis: float) -> Iterator[Banner]:
    """Along the top or the bottom, then in a corner, then in smaller type, and last over the axis."""
    inset = INSET * style.scale
    inner = rect.adjusted(inset, inset, -inset, -inset)
    widest = min(inner.width(), WIDEST * style.scale)
    narrow = max(0.45 * widest, min(NARROWEST * style.scale, widest))
    for size, most in product((TYPE_SIZE, SMALLER_SIZES[0]), (widest, narrow)):
        width, height = _size(text, style, size, most)
        if most == widest or height < inner.height() / 4:
            tops = (inner.top(), inner.bottom() - height)[:: 1 if warning else -1]
            for top, share in product(tops, (0.5, 0, 1) if most == widest else (0, 1)):
                left = inner.left() + share * (inner.width() - width)
                yield Banner(text, warning, QRectF(left, top, width, height), size)
    wide = rect.adjusted(-INSET * style.scale, 0, INSET * style.scale, 0)
    for size in SMALLER_SIZES if axis else ():
        height = max(_size(text, style, size, wide.width())[1], axis - 2)
        box = QRectF(wide.left(), rect.bottom() + axis - 1 - height, wide.width(), height)
        yield Banner(text, warning, box, size, below=True)


def _size(text: str, style: Style, type_size: float, most: float) -> tuple[float, float]:
    padding = PADDING * style.scale
    writer = Writer(QPainter(), style.font(type_size), style.ink)  # only to measure
    width = min(writer.width(text) + 2, most - 2 * padding)
    return width + 2 * padding, writer.wrapped_height(text, width) + 0.7 * padding
