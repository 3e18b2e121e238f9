"""The model's plane: two directions in input space along which its answers change most, and the way back from them."""

from dataclasses import dataclass

import numpy as np

from svmviz.analysis.lift import with_fixed_signs
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.learning.model import Model

MOST_ROWS, MOST_ROWS_IF_WIDE, WIDE = 5000, 500, 500
# Shares of the inputs' mean variance. A linear f needs no ridge, but for rounding.
RIDGE, FAINT_RIDGE = 1e-3, 1e-9


@dataclass(frozen=True, eq=False)
class Aim:
    """A point's place is (x − centre)·directionsᵀ, and a place stands for centre + place·steps, in the data's units."""

    centre: Floats
    directions: Floats  # shape (2, inputs)
    steps: Floats

    def places(self, inputs: Floats) -> Floats:
        return np.asarray((inputs - self.centre) @ self.directions.T)


def aim_of(model: Model) -> Aim:
    """Across is the ridge regression of f on the inputs, and up the leading principal component of what that leaves.

    With several functions, they are Fisher's discriminants of the predicted classes. Each has standard deviation 1."""
    sample = model.sample
    rows = evenly_spaced(len(sample.targets), MOST_ROWS if sample.points.shape[1] < WIDE else MOST_ROWS_IF_WIDE)
    points = sample.scaled[rows] - sample.scaled[rows].mean(axis=0)
    directions = _telling_directions(points, _answers(model, rows), model.w is not None)
    while len(directions) < 2:
        directions = np.vstack([directions, _leading_remainder(points, directions)])
    spreads = (points @ directions.T).std(axis=0)
    directions = directions / np.where(spreads > 0, spreads, 1)[:, None]
    steps, unit = np.linalg.lstsq(points @ directions.T, points)[0], sample.scaler.unit
    return Aim(sample.points[rows].mean(axis=0), directions / unit, steps * unit)


def _answers(model: Model, rows: np.ndarray) -> Floats:
    """Centred, with a column for f or for each predicted class."""
    if model.has(Capability.ONE_FUNCTION):
        answers = model.decision[rows, None]
    else:
        members = model.predicted[rows, None] == np.unique(model.predicted[rows])
        answers = members / np.sqrt(members.sum(axis=0))
    return np.asarray(answers - answers.mean(axis=0)) * (np.ptp(answers, axis=0) > model.resolution)


def _telling_directions(points: Floats, answers: Floats, is_linear: bool) -> Floats:
    """Up to two: the canonical directions of a ridge regression."""
    left, sizes, right = np.linalg.svd(points, full_matrices=False)
    if not sizes[0]:
        return right[:0]
    softened = np.sqrt(sizes**2 + (FAINT_RIDGE if is_linear else RIDGE) * np.mean(sizes**2))
    turns, strengths, _ = np.linalg.svd((left * (sizes / softened)).T @ answers, full_matrices=False)
    directions = right.T @ (turns[:, :2][:, strengths[:2] > 1e-6 * strengths[0]] / softened[:, None])
    if answers.shape[1] == 1:  # f rises to the right
        return np.asarray((directions * np.sign(answers.T @ points @ directions)).T)
    return with_fixed_signs(directions).T


def _leading_remainder(points: Floats, directions: Floats) -> Floats:
    """The direction that gives the leading principal component of what the other directions leave; 0 if nothing."""
    steps = np.linalg.pinv(points @ directions.T) @ points
    _, sizes, right = np.linalg.svd(points - points @ directions.T @ steps, full_matrices=False)
    leading = with_fixed_signs(right[:1].T)[:, 0] * (sizes[0] > 1e-9 * np.linalg.norm(points))
    return np.asarray(leading - (steps @ leading) @ directions)
