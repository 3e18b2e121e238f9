"""The part of the plane that the plot shows."""

from dataclasses import astuple, dataclass

import numpy as np

from svmviz.learning.arrays import MAX_COORDINATE, Floats
from svmviz.scene.fields import JsonObject, entry


@dataclass(frozen=True)
class View:
    left: float
    right: float
    bottom: float
    top: float

    @staticmethod
    def around(points: Floats, free: bool = False) -> "View":
        """`free` says that the axes' scales are not locked together, so one with no spread must be widened here."""
        points = points[~np.isnan(points).any(axis=1)]
        if not len(points):
            return View(-3.0, 3.0, -3.0, 3.0)
        low, high = points.min(axis=0), points.max(axis=0)
        padding = 0.12 * (high - low) if (high > low).any() else np.ones(2)
        padding = np.where((padding == 0) & free, np.maximum(1, 0.12 * np.abs(high)), padding)
        padding = np.maximum(padding, np.maximum(1e-10 * np.abs(high), 1e-9 * padding.max()))
        return View(*np.column_stack([low - padding, high + padding]).ravel().tolist())

    @staticmethod
    def from_json(document: JsonObject, key: str, _: object) -> "View | None":
        if not (edges := entry(document, key, list)):
            return None
        if len(edges) != 4 or any(type(edge) not in (int, float) for edge in edges) or not View(*edges).usable:
            raise ValueError(f'"{key}" must be left, right, bottom and top')
        return View(*map(float, edges))

    @staticmethod
    def of_all(views: list["View"]) -> "View":
        left, right, bottom, top = zip(*map(astuple, views), strict=True)
        return View(min(left), max(right), min(bottom), max(top))

    def including(self, points: Floats) -> "View":
        """Widened on each side that has points beyond it."""
        low, high = np.array([self.left, self.bottom]), np.array([self.right, self.top])
        least, most = np.vstack([points, low]).min(axis=0), np.vstack([points, high]).max(axis=0)
        padding = 0.06 * (most - least)
        ends = least - padding * (least < low), most + padding * (most > high)
        return View(*np.column_stack(ends).ravel().tolist())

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
