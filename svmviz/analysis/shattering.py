"""Which labellings of a few points a kernel can separate."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.analysis.surface import Grid, surface_of
from svmviz.learning.arrays import Bools, Floats
from svmviz.learning.kernels import Kernel
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Status
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.training import train

MAX_POINTS = 8
NODES = 49


@dataclass(frozen=True, eq=False)
class Labelling:
    signs: Floats
    separable: bool | None  # None if rounding errors leave it open
    boundary: tuple[Floats, ...] = ()
    positive: Bools | None = None  # the class at the grid's nodes, bottom row first


@dataclass(frozen=True, eq=False)
class Shattering:
    points: Floats
    grid: Grid
    labellings: list[Labelling]  # point i is +1 in those whose position has bit i set

    def count(self, separable: bool | None) -> int:
        return sum(labelling.separable is separable for labelling in self.labellings)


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
    swapped = [
        replace(one, signs=-one.signs, positive=None if one.positive is None else ~one.positive)
        for one in reversed(labellings)
    ]
    return Shattering(points, grid, labellings + swapped)


def _tried(points: Floats, signs: Floats, kernel: Kernel, grid: Grid) -> Labelling:
    outcome = train(points, signs, kernel, SVM(math.inf))
    if outcome.status == Status.NEEDS_TWO_CLASSES:
        return Labelling(signs, True, (), np.full((1, 1), signs[0] > 0))
    if outcome.status == Status.NOT_SEPARABLE:
        return Labelling(signs, False)
    if outcome.status != Status.OPTIMAL or outcome.model is None:
        return Labelling(signs, kernel.separates_everything or None)
    surface = surface_of(outcome.model, grid, grid.lattice)
    return Labelling(signs, True, tuple(surface.boundary), surface.values >= 0)
