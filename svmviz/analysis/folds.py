"""Which points are held out together, and what a machine that was not trained on them says of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.model import Machine, Model
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.scores import Predictions
from svmviz.learning.training import train_on

FOLDS = 5
# Targets of more kinds than this are measurements, and are kept in proportion by their deciles.
MOST_STRATA = 100


def folds_of(targets: Floats, groups: Ints | None = None) -> Ints:
    """Each point's fold. A class is shuffled and dealt out, so with two points it is in every training set."""
    if groups is not None:
        kinds, strata = np.unique(targets, return_inverse=True)
        return deal_groups(strata * 10 // len(kinds) if len(kinds) > MOST_STRATA else strata, groups, [1] * FOLDS, 0)
    shuffled = np.random.default_rng(0).permutation(len(targets))
    folds = np.empty(len(targets), dtype=np.intp)
    folds[shuffled[np.argsort(targets[shuffled], kind="stable")]] = np.arange(len(targets)) % FOLDS
    return folds


def deal_groups(strata: Ints, groups: Ints, shares: Sequence[float], seed: int) -> Ints:
    """Each point's part. The largest group goes first, and each to the part that most lacks its strata."""
    counts = np.zeros((groups.max() + 1, strata.max() + 1))
    np.add.at(counts, (groups, strata), 1)
    sizes, weighted = counts.sum(axis=1), counts / np.maximum(counts.sum(axis=0), 1)
    shuffled = np.random.default_rng(seed).permutation(len(counts))
    held, parts = np.zeros((len(shares), counts.shape[1])), np.empty(len(counts), dtype=np.intp)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        # Σ held²/share is least when the parts are in proportion, and this is how much it would rise.
        rise = (2 * held + counts[group]) @ weighted[group] / shares
        fullness = (2 * held.sum(axis=1) + sizes[group]) / shares
        parts[group] = part = np.lexsort((fullness, rise))[0]
        held[part] += counts[group]
    return parts[groups]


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
