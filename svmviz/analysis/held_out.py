"""What a machine says of points that it was not trained on."""

from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import Bools, Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Machine, Model
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import Predictions
from svmviz.learning.training import train_on


class Fold:
    """Some points held out. Each fit goes on from the last."""

    def __init__(self, training: Sample, points: Floats, targets: Floats, start: Model | None = None) -> None:
        self._training, self._points, self._targets, self._start = training, points, targets, start

    @staticmethod
    def prepared_afresh(sample: Sample, held_out: Bools, start: Model | None) -> "Fold":
        return Fold(*sample.without(held_out), sample.targets[held_out], start)

    @staticmethod
    def left_out_of(model: Model, held_out: Bools) -> "Fold":
        """With the whole sample's preparation."""
        sample = model.sample
        return Fold(sample.only(~held_out), sample.points[held_out], sample.targets[held_out], model)

    def predictions(self, machine: Machine) -> Predictions | None:
        """None if the fit cannot be trusted."""
        training = self._training
        if len(training.targets) and training.task.lack(training.targets):  # one class can predict only itself
            same = np.full(len(self._targets), training.targets[0])
            return Predictions(self._targets, same, same)
        outcome = train_on(training, machine, self._start, self._points)
        self._start = outcome.model or self._start
        if (model := outcome.model) is None or not outcome.comparable:
            return None
        found = model.predictions(self._targets, model.decide(self._points))
        # A fold may lack a class, and so a column of f.
        return found if model.has(Capability.ONE_FUNCTION) else replace(found, decision=found.predicted)
