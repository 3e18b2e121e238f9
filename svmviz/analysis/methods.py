"""Ways to the optimum, step by step. They are for watching: the fit itself comes from the solver."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.analysis.runs import Solver, as_svm, goal_of, hinge_primal, made_feasible
from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.machines.classifiers import SquaredSVM
from svmviz.learning.model import Machine, Model
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.textbook import Programme

INTERIOR_STEPS = 60
RESTARTS = 5
SMO_STEPS = 50_000
SMO_TOLERANCE = 1e-7  # in f
NEWTON_STEPS = 200
SHORTEST = 2.0**-40
ON_MARGIN = 1e-9
PEGASOS_STEPS = 2000


@dataclass(frozen=True, eq=False)
class InteriorPoint(Solver):
    """cvxopt's interior-point method, on the textbook programme.
    Its first iterates break the constraints. W bounds nothing there, so `dual` is that of α made feasible."""

    name = "cvxopt"
    title = "cvxopt"

    programme: Programme
    iterates: Floats

    @classmethod
    def of(cls, sample: Sample, machine: Machine, seed: int = 0, steps: int | None = None) -> Self:
        from svmviz.learning.solver.iterates import iterates  # cvxopt would delay the first window

        svm = as_svm(machine)
        goal, programme = goal_of(sample, svm), Programme.of(sample, svm)
        alphas, bias = iterates(programme.arrays, steps or INTERIOR_STEPS)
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


@dataclass(frozen=True, eq=False)
class SMO(Solver):
    """Sequential minimal optimisation (Platt, 1998): the most violating pair moves to its best point in the box."""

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
            if (stationary := highest - lowest <= SMO_TOLERANCE) or len(pairs) == (steps or SMO_STEPS):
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


def restarts(model: Model) -> list[float]:
    """The W that SMO reaches from each of its first random starts; none if it cannot run."""
    try:
        return [float(SMO.of(model.sample, model.machine, seed).dual[-1]) for seed in range(1, RESTARTS + 1)]
    except Unavailable:
        return []


@dataclass(frozen=True, eq=False)
class Newton(Solver):
    """Newton's method in the primal (Chapelle, 2007), on f = Σ cᵢk(x, xᵢ) + b with squared slack."""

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
        while len(places) <= (steps or NEWTON_STEPS):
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


@dataclass(frozen=True, eq=False)
class Pegasos(Solver):
    """Stochastic subgradient steps on the primal, with no bias (Shalev-Shwartz et al., 2007).

    With λ = 1/(nC), step t shrinks w by 1 − 1/t, and adds yᵢΦ(xᵢ)/(λt) if yᵢf(xᵢ) was below 1.

    So αᵢ is nC/t times the number of steps that have added point i."""

    name = "pegasos"
    title = "Pegasos"

    caps: Floats  # C, with the class weight
    drawn: Ints
    margins: Floats  # y·f of each drawn point, before its step

    @classmethod
    def of(cls, sample: Sample, machine: Machine, seed: int = 0, steps: int | None = None) -> Self:
        svm, steps = replace(as_svm(machine, finite=True), no_bias=True), steps or PEGASOS_STEPS
        goal, programme = goal_of(sample, svm), Programme.of(sample, svm)
        signs, count, random = programme.signs, len(programme.signs), np.random.default_rng(seed)
        # Shuffled passes end much nearer the optimum than independent draws do.
        drawn = np.concatenate([random.permutation(count) for _ in range(steps // count + 1)])[:steps]
        added, sums = np.zeros((2, count))  # t·α and t·f
        primal, margins = [hinge_primal(programme, added, sums, 0.0)], []
        for step, index in enumerate(drawn.tolist(), 1):
            if not step % 64:
                checkpoint(step / steps)
            margins.append(signs[index] * sums[index] / max(step - 1, 1))
            if margins[-1] < 1:
                added[index] += count * programme.caps[index]
                sums += count * programme.caps[index] * signs[index] * programme.gram[index]
            primal.append(hinge_primal(programme, added / step, sums / step, 0.0))
        none, zeros = np.full(steps + 1, np.nan), np.zeros(steps + 1)
        return cls(goal, np.array(primal), none, zeros, programme.caps, drawn, np.array(margins))

    def alpha(self, step: int) -> Floats:
        added = np.bincount(self.drawn[:step][self.margins[:step] < 1], minlength=len(self.caps))
        return np.asarray(added * self.caps * len(self.caps) / max(step, 1))

    def touched(self, step: int) -> Ints:
        return self.drawn[max(step - 1, 0) : step]


SOLVERS: dict[str, type[Solver]] = {kind.name: kind for kind in (InteriorPoint, SMO, Newton, Pegasos)}
