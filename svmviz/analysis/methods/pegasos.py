"""Pegasos (Shalev-Shwartz et al., 2007): stochastic subgradient steps on the primal, with no bias."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svmviz.analysis.methods.run import Solver, as_svm, goal_of, hinge_primal
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.model import Machine
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.textbook import Programme

STEPS = 2000


@dataclass(frozen=True, eq=False)
class Pegasos(Solver):
    """With λ = 1/(nC), step t shrinks w by 1 − 1/t, and adds yᵢΦ(xᵢ)/(λt) if yᵢf(xᵢ) was below 1.

    So αᵢ is nC/t times the number of steps that have added point i."""

    name = "pegasos"
    title = "Pegasos"

    caps: Floats  # C, with the class weight
    drawn: Ints
    margins: Floats  # y·f of each drawn point, before its step

    @classmethod
    def of(cls, sample: Sample, machine: Machine, seed: int = 0, steps: int | None = None) -> Self:
        svm, steps = replace(as_svm(machine, finite=True), no_bias=True), steps or STEPS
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
