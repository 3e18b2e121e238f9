"""The ranking SVM: the classes, in their order, are grades."""

from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.arrays import frozen
from svmviz.learning.family.reduction import Dual, described, penalty, solved
from svmviz.learning.model import Machine, Model, Outcome, Sample, Status, Task

MAX_PAIRS = 40_000


@dataclass(frozen=True)
class Ranking(Machine):
    """The dual on differences of pairs, with no bias. A point's α is what its pairs add up to, with its sign."""

    name = "ranking"
    title = "Ranking SVM"
    objective = "½‖w‖² + C Σ max(0, 1 − f(xᵢ) + f(xⱼ)), for i graded above j"
    task = Task.RANKING
    role_names = ("none", "in use")

    C: float = penalty("The price of a pair whose scores are less than 1 apart, or in the wrong order")

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        grades = sample.targets
        assert grades is not None
        sizes = np.unique(grades, return_counts=True)[1]
        count = int(len(grades) ** 2 - sizes @ sizes) // 2
        if count > MAX_PAIRS:
            message = f"These points make {count:,} pairs, and ranking takes {MAX_PAIRS:,}. Use a random subsample."
            return Outcome(Status.TOO_LARGE, message)
        higher, lower = np.nonzero(grades[:, None] > grades)
        dual = Dual(np.ones(count), np.zeros(count), np.full(count, self.C), total=None, first=higher, second=lower)
        model = solved(sample, dual, start)
        lead = model.decision[higher] - model.decision[lower]
        swapped, tied = lead < -model.resolution, np.abs(lead) <= model.resolution
        model = replace(
            model,
            task=self.task,
            alpha=model.coefficients,
            losses=np.bincount(np.append(higher, lower), np.tile(self.loss(lead), 2), len(grades)).astype(float),
            disordered=frozen(np.column_stack([higher[swapped], lower[swapped]])),
            pair_error=float(np.count_nonzero(swapped) + np.count_nonzero(tied) / 2) / count,
        )
        return described(model)
