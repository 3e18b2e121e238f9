"""A machine's error on points that it was not trained on."""

import numpy as np

from svmviz.learning.arrays import Bools
from svmviz.learning.machines.machine import Machine
from svmviz.learning.model import Model
from svmviz.learning.sample import Sample
from svmviz.learning.training import train_on


class Fold:
    """Some points held out, with the scaling of all. Each fit goes on from the last."""

    def __init__(self, sample: Sample, held_out: Bools, start: Model | None = None) -> None:
        self._training, self._test, self._start = sample.only(~held_out), sample.only(held_out), start

    def error(self, machine: Machine) -> float | None:
        """None if the fit cannot be trusted."""
        training, test = self._training, self._test
        if len(training.targets) and training.task.lack(training.targets):  # they are of one class, and predict it
            return float(np.mean(test.targets != training.targets[0])) if training.task.key.wrong else np.nan
        outcome = train_on(training, machine, self._start)
        self._start = outcome.model or self._start
        return outcome.model.error_on(test.points, test.targets) if outcome.model and outcome.sound else None
