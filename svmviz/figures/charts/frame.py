"""A box of pixels that shows a part of a plane."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from svmviz.learning.arrays import Bools, Floats
from svmviz.scene.view import View

Pair = tuple[float, float]

NO_POINTS = np.arange(0)


@dataclass(frozen=True, eq=False)
class Frame:
    rect: QRectF
    view: View

    @staticmethod
    def showing(rect: QRectF, view: View, unit: Pair | None) -> "Frame":
        """All of `view`, widened so that one `unit` is as long on either axis. With no unit it is stretched."""
        if unit is None:
            return Frame(rect, view)
        shape = rect.width() / rect.height() / (unit[1] / unit[0])
        across, up = max(view.height * shape - view.width, 0) / 2, max(view.width / shape - view.height, 0) / 2
        return Frame(rect, View(view.left - across, view.right + across, view.bottom - up, view.top + up))

    @property
    def pixel(self) -> Floats:
        """The size of a pixel on each axis."""
        return np.array([self.view.width / self.rect.width(), self.view.height / self.rect.height()])

    def x(self, value: float) -> float:
        return self.rect.left() + (value - self.view.left) / self.view.width * self.rect.width()

    def y(self, value: float) -> float:
        return self.rect.bottom() - (value - self.view.bottom) / self.view.height * self.rect.height()

    def to_pixels(self, points: Floats) -> Floats:
        pixels: Floats = np.subtract(points, (self.view.left, self.view.top), dtype=float)
        pixels /= self.pixel * (1, -1)  # in place, because a new array of many points costs more than the arithmetic
        pixels += self.rect.left(), self.rect.top()
        # Qt's rasteriser misdraws coordinates that are very far out.
        return np.clip(pixels, -1e6, 1e6, out=pixels)

    def to_data(self, position: QPointF) -> Floats:
        offsets = np.array([position.x() - self.rect.left(), self.rect.bottom() - position.y()])
        return offsets * self.pixel + (self.view.left, self.view.bottom)


def nearest(pixels: Floats, position: QPointF, reach: float = 10) -> tuple[int, ...]:
    """The one point under the mouse, or none."""
    distances = np.hypot(pixels[:, 0] - position.x(), pixels[:, 1] - position.y())
    distances[np.isnan(distances)] = np.inf  # a point that is not drawn
    return (int(distances.argmin()),) if len(distances) and distances.min() <= reach else ()


def within(rect: QRectF, pixels: Floats) -> Bools:
    across, up = pixels.T
    return (across >= rect.left()) & (across <= rect.right()) & (up >= rect.top()) & (up <= rect.bottom())


def rounded(places: Floats, steps: Floats) -> Floats:
    """To the nearest multiple of each axis's step, as the decimal a person would write."""
    return np.array([[float(f"{value:.15g}") for value in row] for row in np.rint(places / steps) * steps]) + 0.0
