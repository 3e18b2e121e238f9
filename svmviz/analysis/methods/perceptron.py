"""The perceptron's updates, as a run."""

from dataclasses import dataclass

import numpy as np

from svmviz.analysis.methods.run import Run
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.machines.perceptron import Perceptron, model_after
from svmviz.learning.model import Model, Trace
from svmviz.learning.sample import Sample


@dataclass(frozen=True, eq=False)
class Updates(Run):
    name = "perceptron"
    title = "Perceptron"

    sample: Sample
    machine: Perceptron
    trace: Trace

    @staticmethod
    def of(sample: Sample, seed: int) -> "Updates":
        return Updates(sample, Perceptron(seed), Perceptron(seed).run(sample))

    @property
    def total(self) -> int:
        return len(self.trace.updates)

    def alpha(self, step: int) -> Floats:
        return np.bincount(self.trace.updates[:step], minlength=len(self.sample.signs)).astype(float)

    def touched(self, step: int) -> Ints:
        return self.trace.updates[max(step - 1, 0) : step]

    def model(self, step: int) -> Model:
        return model_after(self.machine, self.sample, self.trace, step)
