"""Sequential minimal optimisation (Platt, 1998): the most violating pair moves to its best point in the box."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmviz.analysis.methods.run import Solver, as_svm, goal_of, hinge_primal, made_feasible
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.model import Machine, Model
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.textbook import Programme

RESTARTS = 5
MAX_STEPS = 50_000
TOLERANCE = 1e-7  # in f


@dataclass(frozen=True, eq=False)
class SMO(Solver):
    name = "smo"
    title = "SMO"

    start: Floats
    pairs: Ints  # shape (steps, 2)
    moved_to: Floats  # the pair's α after each step
    stationary: bool  # at the end, no pair breaks the KKT conditions

    @classmethod
    def of(cls, sample: Sample, machine: Machine, seed: int = 0, steps: int | None = None) -> Self:
        """Seed 0 starts from α = 0, and any other from near a random corner of the box."""
        svm = as_svm(machine)
        if svm.no_bias:
            raise Unavailable(Obstacle.SMO_NEEDS_BIAS)
        goal, programme = goal_of(sample, svm, convex=False), Programme.of(sample, svm)
        signs, start = programme.signs, np.zeros(len(programme.signs))
        if seed:
            corner = np.where(np.random.default_rng(seed).random(len(signs)) < 0.5, programme.caps, 0.0)
            start = made_feasible(programme, np.minimum(corner, goal.alpha.max()) if programme.hard else corner)
        alpha, sums = start, programme.sums(start)
        pairs: list[list[int]] = []
        moved_to, values = [], []
        while True:
            pair, highest, lowest = _most_violating(programme, alpha, sums)
            bias = (highest + lowest) / 2
            primal = hinge_primal(programme, alpha, sums, bias) if goal.convex else math.nan
            values.append((primal, float(alpha @ (1 - signs * sums / 2)), bias))
            if (stationary := highest - lowest <= TOLERANCE) or len(pairs) == (steps or MAX_STEPS):
                break
            if not len(pairs) % 64:
                checkpoint()
            moved = programme.pair_step(alpha, *pair)
            sums = sums + ((moved[pair] - alpha[pair]) * signs[pair]) @ programme.gram[pair]
            alpha = moved
            pairs.append(pair)
            moved_to.append(alpha[pair])
        primals, duals, biases = np.array(values).T
        history = np.array(pairs, dtype=np.intp).reshape(-1, 2), np.reshape(moved_to, (-1, 2))
        return cls(goal, primals, duals, biases, start, *history, stationary)

    def alpha(self, step: int) -> Floats:
        alpha = self.start.copy()
        alpha[self.pairs[:step].ravel()] = self.moved_to[:step].ravel()  # where a point repeats, its last value stays
        return alpha

    def touched(self, step: int) -> Ints:
        return self.pairs[max(step - 1, 0) : step].ravel()


def _most_violating(programme: Programme, alpha: Floats, sums: Floats) -> tuple[list[int], float, float]:
    """A point whose αy can rise needs b ≥ y − Σ, and one whose αy can fall needs b ≤ y − Σ. These clash the most."""
    wanted, positive = programme.signs - sums, programme.signs > 0
    below_cap, above_zero = alpha < programme.caps, alpha > 0
    floors = np.where(np.where(positive, below_cap, above_zero), wanted, -np.inf)
    ceilings = np.where(np.where(positive, above_zero, below_cap), wanted, np.inf)
    first, second = int(floors.argmax()), int(ceilings.argmin())
    return [first, second], float(floors[first]), float(ceilings[second])


def best_restart(model: Model) -> float | None:
    """The highest W that SMO reaches from its first random starts, or None if it cannot run."""
    try:
        return max(float(SMO.of(model.sample, model.machine, seed).dual[-1]) for seed in range(1, RESTARTS + 1))
    except Unavailable:
        return None
