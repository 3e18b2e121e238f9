"""A line that the user proposes for the linear SVM, and what the primal makes of it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Bools, Floats
from svmviz.learning.model import Model
from svmviz.learning.sample import Sample

# As a share of the terms that add up to f. A smaller shortfall is rounding, and violates nothing.
ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Line:
    """f = w·x + b, in the data's units, so that it stays put when an edit changes the scaling."""

    w: Floats
    b: float
    pivot: Floats  # it turns about its nearest place to this

    def __call__(self, points: Floats) -> Floats:
        return points @ self.w + self.b

    @staticmethod
    def first_guess(sample: Sample) -> "Line":
        """A slant through the middle of the points, in round numbers. The classes only say which side is which."""
        low, high = sample.points.min(axis=0), sample.points.max(axis=0)
        unit, middle = sample.scaler.unit, (low + high) / 2
        extent = float(((high - low) / unit).max()) or 1.0
        w = np.array([float(f"{weight:.1g}") for weight in np.array([2, 5]) / extent / unit])
        line = Line(w, 0.0, middle).through(middle)
        return line if np.mean(sample.signs * line(sample.points) > 0) >= 0.5 else line.times(-1)

    def times(self, factor: float) -> "Line":
        """The same boundary, with other margins."""
        return Line(self.w * factor + 0.0, self.b * factor + 0.0, self.pivot)

    def through(self, point: Floats) -> "Line":
        return Line(self.w, 0.0 - float(self.w @ point), point)

    def turned(self, pivot: Floats, normal: Floats, unit: Floats) -> "Line":
        """With w along `normal`, and margins as wide as before in the model's units."""
        w = normal * np.linalg.norm(self.w * unit) / np.linalg.norm(normal * unit)
        return Line(w + 0.0, 0.0, pivot).through(pivot)

    def rounding_at(self, points: Floats) -> Floats:
        return ROUNDING * (np.abs(points) @ np.abs(self.w) + abs(self.b))

    def normalised(self, points: Floats) -> "Line | None":
        """With the nearest point at f = ±1. None if a point is on the line."""
        sizes = np.abs(self(points))
        return None if (sizes <= self.rounding_at(points)).any() else self.times(1 / float(sizes.min()))


def primal_value(squared_norm: float, slack: Floats, price: float) -> float:
    """½‖w‖² + CΣξ, which is ∞ if a hard margin is violated."""
    return squared_norm / 2 + (price * float(slack.sum()) if slack.any() else 0.0)


@dataclass(frozen=True, eq=False)
class PrimalAttempt:
    """Lengths, and the origin, are those that the model sees."""

    sample: Sample
    price: float
    line: Line
    margins: Floats  # y·f at each point
    slack: Floats

    @staticmethod
    def of(sample: Sample, price: float, line: Line) -> "PrimalAttempt":
        margins, rounding = sample.signs * line(sample.points), line.rounding_at(sample.points)
        margins = np.where(np.abs(margins) <= rounding, 0.0, margins)
        return PrimalAttempt(sample, price, line, margins, np.where(1 - margins > rounding, 1 - margins, 0.0))

    @staticmethod
    def of_fit(model: Model, price: float) -> "PrimalAttempt":
        assert model.w is not None
        line = Line(model.w, model.bias, model.sample.scaler.shift)
        return PrimalAttempt(model.sample, price, line, model.margins, model.slack)

    @property
    def scaled_w(self) -> Floats:
        return self.line.w * self.sample.scaler.unit

    @property
    def scaled_b(self) -> float:
        origin = self.sample.scaler.shift
        return 0.0 if abs(self.line(origin)) <= self.line.rounding_at(origin) else float(self.line(origin))

    @cached_property
    def norm(self) -> float:
        return math.hypot(*self.scaled_w)

    @property
    def value(self) -> float:
        return primal_value(self.norm**2, self.slack, self.price)

    @property
    def violated(self) -> Bools:
        """The points with y·f < 1."""
        return self.slack > 0

    @property
    def errors(self) -> int:
        """A point on the line counts, and has ξ = 1. So there are never more than Σξ."""
        return int(np.count_nonzero(self.margins <= 0))

    @property
    def width(self) -> float | None:
        return 2 / self.norm if self.norm else None

    @property
    def nearest(self) -> float | None:
        """min y·f/‖w‖, which is negative if a point is on the wrong side."""
        return float(self.margins.min()) / self.norm if self.norm else None

    def from_origin(self, level: float) -> float | None:
        """The distance of the line f = level."""
        apart = 0.0 if math.isclose(level, self.scaled_b, rel_tol=1e-12) else abs(level - self.scaled_b)
        return apart / self.norm if self.norm else None

    @property
    def slack_segments(self) -> Floats:
        """Shape (2, violated, 2): the points, and where they would meet their margins."""
        violated, sample = self.violated, self.sample
        rise = self.scaled_w * sample.scaler.unit / self.norm**2  # the step along the normal that raises f by 1
        points = sample.points[violated]
        return np.array([points, points + np.outer((sample.signs * self.slack)[violated], rise)])
