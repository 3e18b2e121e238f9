"""The ranking SVM: the classes are grades."""

from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats, without_noise
from svmviz.learning.capabilities import DUAL, Capability
from svmviz.learning.machines.reduction import Dual, described, penalty, solved
from svmviz.learning.model import Machine, Model, Outcome, Status
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Problem
from svmviz.learning.tasks import RANKING
from svmviz.learning.tasks.ranking import pair_count, pairs_of

MAX_PAIRS = 40_000


@dataclass(frozen=True)
class Ranking(Machine):
    """The dual on differences of pairs, with no bias. A point's α is what its pairs add up to, with its sign."""

    name = "ranking"
    title = "Ranking SVM"
    objective = "½‖w‖² + C Σ max(0, 1 − f(xᵢ) + f(xⱼ)), for i graded above j"
    task = RANKING
    offers = DUAL | Capability.SUPPORT_VECTORS
    role_names = ("unused", "in use")

    C: float = penalty("The price of a pair whose scores are less than 1 apart, or in the wrong order")

    def losses(self, model: Model) -> Floats:
        return without_noise(self.loss(self.task.loss_arguments(model)), model.resolution)

    def slack(self, model: Model) -> Floats:
        pairs = pairs_of(model.sample.targets)
        return np.bincount(pairs.ravel(), self.losses(model).repeat(2), len(model.alpha)).astype(float)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        count = pair_count(sample.targets)
        if count > MAX_PAIRS:
            message = f"These points make {count:,} pairs, and ranking takes {MAX_PAIRS:,}. Use a random subsample."
            return Outcome(Status.TOO_LARGE, message)
        higher, lower = pairs_of(sample.targets).T
        ones = np.ones(count)
        problem = Problem(sample.gram, ones, 0 * ones, self.C * ones, total=None, first=higher, second=lower)
        return described(solved(self, sample, Dual(problem), start))
