"""What regression and ranking share: f is a height, with no two sides to it."""

import math

from svmviz.learning.arrays import Floats
from svmviz.learning.tasks.task import Task, Trained

MAX_CONTOURS = 14


class Graded(Task):
    def extent(self, model: Trained) -> tuple[float, float]:
        """The values of f that are shaded as −1 and +1."""
        return float(model.decision.min()), float(model.decision.max())

    def shade(self, model: Trained, values: Floats) -> Floats:
        low, high = self.extent(model)
        return (2 * values - low - high) / (high - low or 1)

    def contours(self, model: Trained) -> tuple[float, ...]:
        """A power of two apart, so that in ranking they are a whole number of margins apart."""
        low, high = self.extent(model)
        step = 2.0 ** math.ceil(math.log2(max((high - low) / 10, 1e-15 * abs(high), 1e-300)))
        return tuple(step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1))[:MAX_CONTOURS]
