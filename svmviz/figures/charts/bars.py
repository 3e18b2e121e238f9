"""Bars in equal slots, upright or on their sides."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmviz.figures.charts.lines import unsmoothed
from svmviz.figures.charts.markers import Marker
from svmviz.figures.charts.style import Style
from svmviz.learning.arrays import Floats, Ints

THICKEST = 40
# In slots narrower than this many pixels, bars leave no gaps.
CROWDED = 3


@dataclass(frozen=True, eq=False)
class Bars:
    """`count` slots from left to right, with values from `low` to `high` upwards; `sideways`, from the top down."""

    box: QRectF
    count: int
    low: float
    high: float
    sideways: bool = False
    thickness: float = 0.8  # as a share of a slot
    shortest: float = 1.5  # in pixels, so that a small value does not pass for none

    @property
    def pitch(self) -> float:
        return (self.box.height() if self.sideways else self.box.width()) / self.count

    @property
    def middles(self) -> Floats:
        """The pixel at the middle of each slot."""
        return (self.box.top() if self.sideways else self.box.left()) + (np.arange(self.count) + 0.5) * self.pitch

    def pixel(self, value: float) -> float:
        share, box = (value - self.low) / (self.high - self.low), self.box
        return box.left() + share * box.width() if self.sideways else box.bottom() - share * box.height()

    def slots_at(self, position: QPointF) -> Ints:
        """The slot under the mouse, if any. A thin bar is hard to hit, so then all within two pixels count."""
        distances = np.abs(self.middles - (position.y() if self.sideways else position.x())) - self.pitch / 2
        if distances.min() > 1e-9:
            return np.arange(0)
        return np.flatnonzero(distances <= 2) if self.pitch < 4 else np.array([distances.argmin()])

    def draw(self, painter: QPainter, style: Style, values: Floats, colours: Sequence[str], styles: ArrayLike) -> None:
        """A bar from 0 to each value that is not 0, starting at the first slot. `styles` are positions in `colours`."""
        slots, pitch = np.flatnonzero(values), self.pitch
        thickness = min(self.thickness * pitch, THICKEST * style.scale) if pitch > CROWDED else max(pitch, 1.0)
        reach = self.box.width() if self.sideways else self.box.height()
        lengths = np.maximum(np.abs(values[slots]) / (self.high - self.low) * reach, self.shortest * style.scale)
        starts = self.pixel(0) - lengths * ((values[slots] > 0) != self.sideways)
        sides, inks = self.middles[slots] - thickness / 2, [QColor(colour) for colour in colours]
        rows = zip(sides.tolist(), starts.tolist(), lengths.tolist(), np.take(styles, slots).tolist(), strict=True)
        with unsmoothed(painter):
            for side, start, length, ink in rows:
                box = (start, side, length, thickness) if self.sideways else (side, start, thickness, length)
                painter.fillRect(QRectF(*box), inks[ink])

    def tips(self, slots: Ints, values: Floats) -> Floats:
        """Where upright bars of these values end, each place once. A mark there tells no lie about a bar's height."""
        heights = self.box.bottom() - (values - self.low) / (self.high - self.low) * self.box.height()
        return np.unique(np.column_stack([self.middles[slots], heights]).round(), axis=0)


class Slots:
    """Shares items out over slots in order: one to each, or a few if there are more items than pixels."""

    def __init__(self, order: Ints, pixels: float) -> None:
        each = math.ceil(len(order) / max(pixels, 1))
        self._items = np.append(order, np.full(-len(order) % each, order[-1])).reshape(-1, each)

    def __len__(self) -> int:
        return len(self._items)

    def tallest(self, values: Floats) -> Ints:
        """The item that stands for each slot."""
        return self._items[np.arange(len(self)), values[self._items].argmax(axis=1)]

    def tallest_among(self, slots: Ints, values: Floats) -> int:
        items = self._items[slots].ravel()
        return int(items[values[items].argmax()])

    def holding(self, items: Ints) -> Ints:
        """The slot of each item."""
        return np.unique(self._items, return_index=True)[1][items] // self._items.shape[1]


def highlight_mark(style: Style) -> Marker:
    return Marker("circle", 3.5 * style.scale, style.highlight, style.paper, style.scale)
