"""The one-class SVM: a region that holds most of the points, whatever their classes."""

from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.family.classifiers import NU
from svmviz.learning.family.reduction import Dual, described, solved, with_cap
from svmviz.learning.model import Machine, Model, Outcome, Role, Sample, Task
from svmviz.learning.parameters import setting


@dataclass(frozen=True)
class OneClass(Machine):
    """Scaled as in LIBSVM: 0 ≤ α ≤ 1, Σα = νn and f = Σαᵢk(x, xᵢ) − ρ. An outlier has f < 0."""

    name = "one-class"
    title = "One-class SVM"
    objective = "½‖w‖² − νnρ + Σξᵢ"
    task = Task.ONE_CLASS

    nu: float = setting(0.1, NU)

    def loss(self, along: Floats) -> Floats:
        return np.maximum(-along, 0)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        zeros = np.zeros(len(sample.signs))
        model = solved(sample, Dual(zeros, zeros, zeros + 1, total=self.nu * len(zeros)), start)
        model = with_cap(model, 1.0, task=self.task)
        decision = np.where((model.roles == Role.FREE) & model.verified, 0.0, model.decision)
        return described(replace(model, decision=decision, losses=self.loss(decision)))
