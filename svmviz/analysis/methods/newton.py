"""Newton's method in the primal (Chapelle, 2007), on f = Σ cᵢk(x, xᵢ) + b with squared slack."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmviz.analysis.methods.run import Solver, as_svm, goal_of
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.machines.classifiers import SquaredSVM
from svmviz.learning.model import Machine
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample

MAX_STEPS = 200
SHORTEST = 2.0**-40
ON_MARGIN = 1e-9


@dataclass(frozen=True, eq=False)
class Newton(Solver):
    name = "newton"
    title = "Newton in the primal"

    coefficients: Floats  # shape (steps + 1, n)
    active: Bools  # the points that each step solved for
    lengths: Floats  # of each step, as a share of the full one

    @classmethod
    def of(cls, sample: Sample, machine: Machine, seed: int = 0, steps: int | None = None) -> Self:
        squared = machine if isinstance(machine, SquaredSVM) else _with_squared_slack(machine)
        goal, signs = goal_of(sample, squared), sample.signs
        # b is the last coefficient, and `design` makes f of them all.
        design = np.column_stack([sample.kernel(sample.scaled, sample.scaled), np.ones(len(signs))])

        def objective(place: Floats) -> float:
            decision = design @ place
            slack = np.maximum(1 - signs * decision, 0)
            return float(place[:-1] @ (decision - place[-1]) / 2 + squared.C * slack @ slack)

        places, actives, lengths = [np.zeros(len(signs) + 1)], [np.zeros(len(signs), dtype=bool)], [0.0]
        while len(places) <= (steps or MAX_STEPS):
            checkpoint()
            here, margins = places[-1], signs * (design @ places[-1])
            active = margins < 1
            if lengths[-1] == 1 and ((active == actives[-1]) | (np.abs(margins - 1) <= ON_MARGIN)).all():
                break
            direction, length = _least_squares(design, signs, active, squared.ridge, here[-1]) - here, 1.0
            while length >= SHORTEST and not objective(here + length * direction) < objective(here):
                length /= 2
            if length < SHORTEST:
                break
            places.append(here + length * direction)
            actives.append(active)
            lengths.append(length)
        path, primal = np.array(places), np.array([objective(place) for place in places])
        none = np.full(len(path), np.nan)
        return cls(goal, primal, none, path[:, -1], path[:, :-1], np.array(actives), np.array(lengths))

    def alpha(self, step: int) -> Floats:
        return np.asarray(self.coefficients[step] * self.sample.signs + 0.0)

    def touched(self, step: int) -> Ints:
        return np.flatnonzero(self.active[step])


def _with_squared_slack(machine: Machine) -> SquaredSVM:
    svm = as_svm(machine, finite=True)
    if svm.no_bias or svm.weighs_classes:
        raise Unavailable(Obstacle.NEWTON_NEEDS_PLAIN)
    return SquaredSVM(svm.C)


def _least_squares(design: Floats, signs: Floats, active: Bools, ridge: float, bias: float) -> Floats:
    """Solves (K + I/2C)c + b = y and Σc = 0 on the active points. With none, nothing decides b, so it stays."""
    place, unknowns = np.append(np.zeros(len(signs)), bias), np.append(active, True)
    if count := int(active.sum()):
        system = np.vstack([design[active][:, unknowns] + ridge * np.eye(count, count + 1), [1.0] * count + [0.0]])
        try:
            place[unknowns] = np.linalg.solve(system, np.append(signs[active], 0))
        except np.linalg.LinAlgError as error:
            raise Unavailable(Obstacle.METHOD_ROUNDING) from error
    return place
