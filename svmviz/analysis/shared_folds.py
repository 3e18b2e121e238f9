"""All the folds of a cross-validation, and all the pairs of classes in each, fitted together on a K that is held."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from svmviz.learning.arrays import Bools, Floats, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.multiclass import Multiclass
from svmviz.learning.machines.parts import Parts
from svmviz.learning.machines.reduction import DualMachine
from svmviz.learning.machines.together import Fits, SharedGram, fit_together, inherited, suits
from svmviz.learning.machines.vote import Tally
from svmviz.learning.model import Machine, Model
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.matrix import MAX_HELD, KernelMatrix
from svmviz.learning.solver.problem import Solution
from svmviz.learning.tasks.scores import Predictions
from svmviz.learning.tasks.task import Trained


@dataclass(frozen=True)
class _Voting:
    """All that a task needs of a model to turn its scores into classes."""

    precedence: Floats


class SharedFolds:
    """Each fit goes on from the last."""

    def __init__(self, sample: Sample, machine: Machine, masks: list[Bools]) -> None:
        self._sample, self._masks = sample, masks
        # Folds that prepare the rows in their own ways each have their own K, with their own numbers for the points.
        is_one = sample.preparation is None or sample.preparation.learns_nothing
        self._samples = [sample] if is_one else [_prepared_without(sample, held_out) for held_out in masks]
        self._tested = np.zeros((len(masks), max(map(np.count_nonzero, masks))), dtype=np.intp)
        self._votings: list[tuple[Tally, _Voting]] = []
        each = []
        for fold, held_out in enumerate(masks):
            numbers = np.arange(len(held_out)) + (0 if is_one else fold * len(held_out))
            self._tested[fold] = np.resize(numbers[held_out], self._tested.shape[1])
            training = replace(sample, targets=sample.targets[~held_out])  # only its targets are looked at
            parts = machine.parts(training) if isinstance(machine, Multiclass) else Parts.whole(training)
            each.append(parts.among(numbers[~held_out]))
            if isinstance(machine, Multiclass):
                self._votings.append((Tally(parts.sides), _Voting(machine.precedence(training))))
        self._parts, self._counts = Parts.joined(each), [len(parts.sizes) for parts in each]
        self._shared: SharedGram | None = None
        self._start: Floats | None = None
        self._last: Fits | None = None
        self._values = np.zeros((len(self._parts.sizes), self._tested.shape[1]))  # each part's f in its fold

    @staticmethod
    def of(sample: Sample, machine: Machine, masks: list[Bools], fit: Model | None) -> "SharedFolds | None":
        """None where the folds are better fitted one by one. `fit` is to all the points."""
        if len(sample.targets) > MAX_HELD or len(masks) < 2 or machine.has(Capability.TAGS) or sample.overflows:
            return None
        if not (dual := suits(machine.base, sample)) or any(sample.task.lack(sample.targets[~out]) for out in masks):
            return None
        folds = SharedFolds(sample, machine, masks)
        if any(each.overflows or each.kernel.fault(each.scaled, each.scaled[:0]) for each in folds._samples):
            return None
        if fit and sample.kernel.always_mercer:
            folds._go_on_from(fit)
        folds._shared = folds._shared or SharedGram.of([each.gram for each in folds._samples], folds._parts, dual)
        folds._shared = folds._shared and replace(folds._shared, twins=None)  # only f is wanted
        return folds if folds._shared else None

    def _go_on_from(self, fit: Model) -> None:
        count, solution, matrix = len(fit.targets), fit.restart, None
        if fit.together:
            self._start = inherited(fit.together, self._parts, np.tile(np.arange(count), len(self._samples)))
            matrix, slots = fit.together.shared.matrix, fit.together.shared.slots
        elif isinstance(solution, Solution):
            problem = solution.problem
            variables = np.array([solution.coefficients, problem.upper - problem.lower, solution.sums])
            self._start = variables.reshape(3, -1, count).take(self._parts.points % count, 2)
            if solution.matrix:
                matrix, slots = solution.matrix.matrix, solution.matrix.slots
        if isinstance(matrix, KernelMatrix) and len(self._samples) == 1:
            self._shared = SharedGram(self._sample.gram, matrix, slots, None)

    def predictions(self, machine: Machine) -> list[Predictions] | None:
        """Of each fold. None if any fit is not certified."""
        if not self._shared or not (dual := suits(machine.base, self._sample)):
            return None
        base, last = cast(DualMachine, machine.base), self._last
        kept = last.holds_for(base) if last else np.zeros(len(self._values), dtype=bool)
        fits = fit_together(base, self._parts, self._shared, dual, self._start, (last, kept) if last else None)
        if fits is None:
            return None
        if self._sample.kernel.always_mercer:  # or the stationary point would depend on the start
            self._last, self._start = fits, fits.variables
        self._values[~kept] = fits.values_at(self._tested.repeat(self._counts, axis=0), ~kept)
        return self._said_by(self._values.copy(), fits.resolutions)

    def _said_by(self, values: Floats, resolutions: Floats) -> list[Predictions]:
        task, said, first = self._sample.task, [], 0
        for fold, held_out in enumerate(self._masks):
            targets, own = self._sample.targets[held_out], slice(first, first := first + self._counts[fold])
            if self._votings:
                tally, voting = self._votings[fold]
                predicted = task.predict(
                    cast(Trained, voting), tally.scores(values[own, : len(targets)], resolutions[own])
                )
                said.append(Predictions(targets, predicted, predicted))
            else:
                decision = without_noise(values[fold, : len(targets)], resolutions[fold])
                predicted = task.predict(cast(Trained, None), decision)
                said.append(Predictions(targets, decision, predicted, float(resolutions[fold])))
        return said


def _prepared_without(sample: Sample, held_out: Bools) -> Sample:
    """All the points, prepared as the rest alone would have it."""
    assert sample.preparation
    learned = sample.preparation.of_rows(~held_out)
    return replace(sample, points=learned.encoded(sample.preparation.cells), scaler=learned.scaler, preparation=None)
