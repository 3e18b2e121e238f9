"""A grid of points on a plane in input space."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.progress import checkpoint

# No more numbers than this are held at once, however many columns or terms there are.
MAX_ENTRIES = 200_000


@dataclass(frozen=True, eq=False)
class Lattice:
    """The points origin + x·steps[0] + y·steps[1], for each x in `xs` and y in `ys`."""

    origin: Floats  # shape (d,)
    steps: Floats  # shape (2, d)
    xs: Floats
    ys: Floats

    def evaluate(self, function: Callable[[Floats], Floats], terms: int = 1) -> Floats:
        """A function of `terms` terms at the nodes, with shape (len(ys), len(xs))."""
        row = self.origin + np.outer(self.xs, self.steps[0])
        stride = max(MAX_ENTRIES // (len(self.xs) * max(terms, len(self.origin))), 1)
        values = np.empty((len(self.ys), len(self.xs)))
        for first in range(0, len(self.ys), stride):
            checkpoint()
            nodes = row + self.ys[first : first + stride, None, None] * self.steps[1]
            values[first : first + stride] = function(nodes.reshape(-1, len(self.origin))).reshape(nodes.shape[:2])
        return values
