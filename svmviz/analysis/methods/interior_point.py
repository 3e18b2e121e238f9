"""cvxopt's interior-point method, on the textbook programme."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmviz.analysis.methods.run import Solver, as_svm, goal_of, hinge_primal, made_feasible
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.model import Machine
from svmviz.learning.sample import Sample
from svmviz.learning.textbook import Programme

MAX_STEPS = 60


@dataclass(frozen=True, eq=False)
class InteriorPoint(Solver):
    """Its first iterates break the constraints. W bounds nothing there, so `dual` is that of α made feasible."""

    name = "cvxopt"
    title = "cvxopt"

    programme: Programme
    iterates: Floats

    @classmethod
    def of(cls, sample: Sample, machine: Machine, seed: int = 0, steps: int | None = None) -> Self:
        from svmviz.learning.solver.iterates import iterates  # cvxopt would delay the first window

        svm = as_svm(machine)
        goal, programme = goal_of(sample, svm), Programme.of(sample, svm)
        alphas, bias = iterates(programme.arrays, steps or MAX_STEPS)
        if len(alphas) < 2:
            raise Unavailable(Obstacle.METHOD_ROUNDING)
        primal = [hinge_primal(programme, a, programme.sums(a), b) for a, b in zip(alphas, bias, strict=True)]
        dual = [programme.dual(made_feasible(programme, alpha)) for alpha in alphas]
        return cls(goal, np.array(primal), np.array(dual), bias, programme, alphas)

    def alpha(self, step: int) -> Floats:
        return np.asarray(self.iterates[step])

    def touched(self, step: int) -> Ints:
        return np.arange(0)

    def outside(self, step: int) -> int:
        """How many α are outside their box, by more than rounding."""
        alpha = self.alpha(step)
        beyond = np.maximum(-alpha, alpha - self.programme.caps)
        return int(np.count_nonzero(beyond > 1e-9 * np.abs(alpha).max()))
