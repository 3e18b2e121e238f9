"""Axis scaling: the step from the data's units to the units the model sees."""

from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.lattice import Lattice

SCALINGS = {"none": "None", "standard": "Standard (mean 0, sd 1)", "range": "Range [−1, 1]"}


@dataclass(frozen=True, eq=False)
class Scaler:
    shift: Floats
    unit: Floats

    def __call__(self, points: Floats) -> Floats:
        return (points - self.shift) / self.unit

    def lattice(self, lattice: Lattice) -> Lattice:
        return Lattice(self(lattice.origin), lattice.steps / self.unit, lattice.xs, lattice.ys)

    def same_as(self, other: "Scaler") -> bool:
        return self.shift.tobytes() == other.shift.tobytes() and self.unit.tobytes() == other.unit.tobytes()


def scaler_for(points: Floats, scaling: str) -> Scaler:
    """The scaler of the training points. An axis with no spread keeps its unit."""
    if scaling not in SCALINGS:
        raise ValueError(f"scale must be one of {', '.join(SCALINGS)}, not {scaling!r}")
    if scaling == "none" or not len(points):
        return Scaler(np.zeros(points.shape[1]), np.ones(points.shape[1]))
    low, high = points.min(axis=0), points.max(axis=0)
    if scaling == "range":
        shift, unit = (low + high) / 2, (high - low) / 2
    else:
        shift, unit = points.mean(axis=0), points.std(axis=0)
    varies = (high > low) & (unit > 0)
    return Scaler(np.where(varies, shift, low), np.where(varies, unit, 1.0))
