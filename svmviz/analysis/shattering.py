"""Which labellings of a few points a kernel can separate."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.analysis.bounds import enclosing_sphere
from svmviz.analysis.surface import Grid, surface_of
from svmviz.learning.arrays import Bools, Floats
from svmviz.learning.kernels import Kernel
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Status
from svmviz.learning.preparation import scaler_for
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.training import train

MAX_POINTS = 8
NODES = 49


@dataclass(frozen=True, eq=False)
class Labelling:
    signs: Floats
    separable: bool | None  # None if rounding errors leave it open
    boundary: tuple[Floats, ...] = ()
    positive: Bools | None = None  # the class at the grid's nodes, bottom row first
    width: float = 0.0  # of the widest margin, 2/‖w‖; 0 if there is none, or it is too thin to compute
    distances: Floats | None = None  # f/‖w‖ at the nodes: how far each is from the boundary, in feature space

    def too_narrow(self, least_width: float) -> bool:
        return bool(self.separable) and self.width < least_width * (1 - 1e-9)


@dataclass(frozen=True, eq=False)
class Shattering:
    points: Floats
    grid: Grid
    labellings: list[Labelling]  # point i is +1 in those whose position has bit i set
    radius: float  # of the smallest sphere around the points in feature space

    def count(self, separable: bool | None) -> int:
        return sum(labelling.separable is separable for labelling in self.labellings)

    def count_wide(self, least_width: float) -> int:
        """The labellings that a margin of this width, or more, separates."""
        return self.count(True) - sum(labelling.too_narrow(least_width) for labelling in self.labellings)

    def most_points(self, least_width: float) -> int:
        """No more points than this, in a sphere of this radius, can be shattered with such a margin (Vapnik)."""
        return math.ceil((2 * self.radius / least_width) ** 2 * (1 - 1e-9)) + 1


def shattering_of(points: Floats, kernel: Kernel) -> Shattering:
    """Try a hard margin on every labelling of points given in the units the model sees."""
    (x, y), reach = (points.min(axis=0) + points.max(axis=0)) / 2, 0.72 * float(np.ptp(points, axis=0).max())
    reach = reach or max(float(np.abs(points).max()), 1.0)
    grid = Grid(x - reach, x + reach, y - reach, y + reach, NODES, NODES)
    half, labellings = 2 ** (len(points) - 1), []
    for code in range(half):
        checkpoint(code / half)
        with as_substep():
            labellings.append(_tried(points, np.where(code >> np.arange(len(points)) & 1, 1.0, -1.0), kernel, grid))
    # Swapping the classes only changes the sign of f.
    swapped = [_swapped(one) for one in reversed(labellings)]
    sample = Sample(points, labellings[0].signs, kernel, scaler_for(points, "none"))
    radius = math.nan if sample.overflows else enclosing_sphere(sample).radius
    return Shattering(points, grid, labellings + swapped, radius)


def _swapped(one: Labelling) -> Labelling:
    positive = None if one.positive is None else ~one.positive
    return replace(
        one, signs=-one.signs, positive=positive, distances=None if one.distances is None else -one.distances
    )


def _tried(points: Floats, signs: Floats, kernel: Kernel, grid: Grid) -> Labelling:
    outcome = train(points, signs, kernel, SVM(math.inf))
    if outcome.status == Status.NEEDS_TWO_CLASSES:
        return Labelling(signs, True, (), np.full((1, 1), signs[0] > 0), math.inf)
    if outcome.status == Status.NOT_SEPARABLE:
        return Labelling(signs, False)
    if outcome.status != Status.OPTIMAL or outcome.model is None:
        return Labelling(signs, kernel.separates_everything or None)
    surface = surface_of(outcome.model, grid, grid.lattice)
    norm = outcome.model.norm
    return Labelling(signs, True, tuple(surface.boundary), surface.values >= 0, 2 / norm, surface.values / norm)
