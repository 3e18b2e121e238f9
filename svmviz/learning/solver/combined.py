"""A Gram matrix whose variables are not one to a point: two to a point, or one to a pair of points."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import EPS, MAX_COORDINATE, Floats, Ints, largest


@dataclass(frozen=True, eq=False)
class CombinedGram:
    """Variable v stands for Φ(first[v]) − Φ(second[v]). The last row of `matrix` is the origin's, all 0."""

    matrix: Floats
    places: Floats
    first: Ints
    second: Ints | None
    ridge: float = 0.0  # added to the diagonal

    @cached_property
    def largest(self) -> float:
        return largest(self.matrix.diagonal()) * (1 if self.second is None else 2) + self.ridge

    @cached_property
    def points(self) -> Floats:
        """Coordinates that are equal for variables that stand for the same thing."""
        places = np.vstack([self.places, np.full(self.places.shape[1], 2 * MAX_COORDINATE)])
        return np.hstack([places.take(ends, 0) for ends in (self.first, self.second) if ends is not None])

    def combine(self, values: Floats, members: Ints | slice = slice(None)) -> Floats:
        """From a row per point to a row per variable."""
        rows = values.take(self.first[members], 0)
        return rows if self.second is None else rows - values.take(self.second[members], 0)

    def per_point(self, vector: Floats) -> Floats:
        """The coefficient of each point's Φ, and lastly the origin's."""
        total = np.bincount(self.first, vector, len(self.matrix)).astype(float)
        return total if self.second is None else total - np.bincount(self.second, vector, len(self.matrix))

    def block(self, members: Ints) -> Floats:
        block = self.combine(np.ascontiguousarray(self.combine(self.matrix, members).T), members)
        block.flat[:: len(members) + 1] += self.ridge
        return block

    def times(self, vector: Floats) -> Floats:
        return self.combine(self.matrix @ self.per_point(vector)) + self.ridge * vector

    def noise(self, vector: Floats) -> float:
        gathered = self.per_point(vector)[:-1]
        return 4 * EPS * self.largest * math.sqrt(vector @ vector + gathered @ gathered)
