"""The part of the plane that the plot shows."""

from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import MAX_COORDINATE, Floats


@dataclass(frozen=True)
class View:
    left: float
    right: float
    bottom: float
    top: float

    @staticmethod
    def around(points: Floats) -> "View":
        if not len(points):
            return View(-3.0, 3.0, -3.0, 3.0)
        low, high = points.min(axis=0), points.max(axis=0)
        padding = 0.12 * (high - low) if (high > low).any() else np.ones(2)
        padding = np.maximum(padding, np.maximum(1e-10 * np.abs(high), 1e-9 * padding.max()))
        return View(*np.column_stack([low - padding, high + padding]).ravel().tolist())

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    @property
    def usable(self) -> bool:
        """False once floating point could no longer tell neighbouring pixels apart."""
        return all(
            max(1e-12 * abs(low), 1 / MAX_COORDINATE) < high - low and max(-low, high) < 100 * MAX_COORDINATE
            for low, high in ((self.left, self.right), (self.bottom, self.top))
        )

    def filling(self, width: float, height: float, unit: Floats | None) -> "View":
        """Widened to fill a box of pixels, with one `unit` as long on either axis."""
        if unit is None:
            return self
        across, up = width * float(unit[0]), height * float(unit[1])
        scale = max(self.width / across, self.height / up) / 2
        x, y = self.centre
        return View(x - scale * across, x + scale * across, y - scale * up, y + scale * up)

    def moved(self, across: float, up: float) -> "View":
        return View(self.left + across, self.right + across, self.bottom + up, self.top + up)

    def zoomed(self, factor: float, x: float, y: float) -> "View":
        """Magnified by `factor` about a place that stays put."""
        left, right = (x + (edge - x) / factor for edge in (self.left, self.right))
        bottom, top = (y + (edge - y) / factor for edge in (self.bottom, self.top))
        return View(left, right, bottom, top)
