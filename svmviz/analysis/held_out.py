"""A machine's error on points that it was not trained on."""

from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import Bools
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.machine import Machine
from svmviz.learning.model import Model
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import Predictions
from svmviz.learning.training import train_on


class Fold:
    """Some points held out, with the scaling of all. Each fit goes on from the last."""

    def __init__(self, sample: Sample, held_out: Bools, start: Model | None = None, lenient: bool = False) -> None:
        """`lenient` trusts any fit that is `comparable`."""
        self._lenient = lenient
        self._training, self._test, self._start = sample.only(~held_out), sample.only(held_out), start

    def _fitted(self, machine: Machine) -> Model | None:
        outcome = train_on(self._training, machine, self._start, self._test.points)
        self._start = outcome.model or self._start
        return outcome.model if (outcome.comparable if self._lenient else outcome.sound) else None

    @property
    def _of_one_class(self) -> bool:
        """Then the training points can only predict that class."""
        return bool(len(self._training.targets) and self._training.task.lack(self._training.targets))

    def error(self, machine: Machine) -> float | None:
        """None if the fit cannot be trusted."""
        training, test = self._training, self._test
        if self._of_one_class:
            task = training.task
            return task.share_wrong(test.targets, training.targets[:1]) if task.key.wrong else np.nan
        model = self._fitted(machine)
        return model.error_on(test.points, test.targets) if model else None

    def predictions(self, machine: Machine) -> Predictions | None:
        """None if the fit cannot be trusted."""
        test = self._test
        if self._of_one_class:
            same = np.full(len(test.targets), self._training.targets[0])
            return Predictions(test.targets, same, same)
        if (model := self._fitted(machine)) is None:
            return None
        found = model.predictions(test.targets, model.decide(test.points))
        # A fold may lack a class, and so a column of f.
        return found if model.has(Capability.ONE_FUNCTION) else replace(found, decision=found.predicted)
