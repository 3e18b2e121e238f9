"""Three or more classes, by several two-class machines."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, frozen
from svmviz.learning.model import Machine, Model, Outcome, Sample, Status, Task
from svmviz.learning.progress import as_substep, checkpoint

SCHEMES = {"ovo": "One against one", "ovr": "One against the rest"}
MAX_CLASSES = 10
REST = -1
TIE = 1e-12  # scores this close differ only by rounding

Sides = tuple[int, int]  # the +1 class, and the −1 class or REST


@dataclass(frozen=True, eq=False)
class Member:
    sides: Sides
    indices: Ints
    outcome: Outcome
    model: Model


def sub_problems(classes: list[int], scheme: str) -> list[Sides]:
    if scheme == "ovr":
        return [(label, REST) for label in classes]
    return [(later, earlier) for earlier, later in combinations(classes, 2)]


def scores_of(sides: list[Sides], classes: Ints, decisions: list[Floats]) -> tuple[Floats, Bools]:
    """A score per class along the last axis, the highest winning, and where the vote was tied.

    One against one, a score is the votes plus a fraction that grows with the summed decision values, so those
    break a tie and the classes' names never do. An f of 0 gives each side half a vote.
    """
    if sides[0][1] == REST:
        return np.stack(decisions, axis=-1), np.zeros(decisions[0].shape, dtype=bool)
    votes, sums = np.zeros((2, len(classes), *decisions[0].shape))
    for pair, decision in zip(sides, decisions, strict=True):
        for row, sign in zip(np.searchsorted(classes, pair), (1, -1), strict=True):
            votes[row] += (1 + sign * np.sign(decision)) / 2
            sums[row] += sign * decision
    tied = np.count_nonzero(votes == votes.max(axis=0), axis=0) > 1
    return np.moveaxis(votes + sums / (5 * (np.abs(sums) + 1)), 0, -1), tied


@dataclass(frozen=True, eq=False, kw_only=True)
class Committee(Model):
    """Its α and roles are each point's largest in any member, and its `decision` has a column per class."""

    members: tuple[Member, ...]
    classes: Ints
    labels: Ints

    def tally(self, decisions: list[Floats]) -> tuple[Floats, Bools]:
        return scores_of([member.sides for member in self.members], self.classes, decisions)

    def winners(self, scores: Floats) -> Ints:
        """The class with the highest score. Where even the scores tie, it is the one that comes first in the data."""
        order = np.argsort(np.unique(self.labels, return_index=True)[1])
        best = scores >= scores.max(axis=-1, keepdims=True) - TIE
        return self.classes[order][best[..., order].argmax(axis=-1)]

    def decide(self, points: Floats) -> Floats:
        return self.tally([member.model.decide(points) for member in self.members])[0]

    def predict(self, points: Floats) -> Ints:
        return self.winners(self.decide(points))

    @cached_property
    def predicted(self) -> Ints:
        return self.winners(self.decision)

    @cached_property
    def wrong(self) -> Bools:
        return self.predicted != self.labels

    @cached_property
    def confusion(self) -> Ints:
        """Rows are the true classes, and columns the predicted ones."""
        size = len(self.classes)
        cells = np.searchsorted(self.classes, self.labels) * size + np.searchsorted(self.classes, self.predicted)
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    @cached_property
    def w(self) -> None:
        return None


def train_committee(sample: Sample, labels: Ints, machine: Machine, scheme: str, start: Model | None) -> Outcome:
    """All members share the whole sample's scaling."""
    classes = np.unique(labels)
    if len(classes) > MAX_CLASSES:
        message = f"There are {len(classes):,} classes, and {MAX_CLASSES} is the most. Set one class against the rest."
        return Outcome(Status.TOO_LARGE, message)
    earlier = {member.sides: member.model for member in start.members} if isinstance(start, Committee) else {}
    members, wanted = [], sub_problems(classes.tolist(), scheme)
    alpha, roles = np.zeros(len(labels)), np.zeros(len(labels), dtype=np.intp)
    for done, sides in enumerate(wanted):
        checkpoint(done / len(wanted))
        indices = np.flatnonzero((labels == sides[0]) | (labels == sides[1]) | (sides[1] == REST))
        part = replace(sample, points=sample.points[indices], signs=np.where(labels[indices] == sides[0], 1.0, -1.0))
        with as_substep():
            outcome = machine.train(part, earlier.get(sides))
        if outcome.model is None:
            return replace(outcome, message=f"One of the two-class problems has no answer. {outcome.message}")
        members.append(Member(sides, indices, outcome, outcome.model))
        alpha[indices] = np.maximum(alpha[indices], np.abs(outcome.model.alpha))
        roles[indices] = np.maximum(roles[indices], outcome.model.roles)

    model = Committee(
        sample,
        members[0].model.function,
        frozen(alpha),
        roles,
        frozen(scores_of(wanted, classes, [member.model.decide(sample.points) for member in members])[0]),
        norm=max(member.model.norm for member in members),
        resolution=0.0,
        convex=all(member.model.convex for member in members),
        task=Task.MANY_CLASSES,
        verified=all(member.model.certified for member in members),
        members=tuple(members),
        classes=classes,
        labels=labels,
    )
    for member in members:
        if member.outcome.status not in (Status.OPTIMAL, Status.CONVERGED):
            return Outcome(member.outcome.status, f"In one two-class problem: {member.outcome.message}", model)
    status = members[0].outcome.status
    verdict = "are certified optimal" if status == Status.OPTIMAL else "converged"
    if status == Status.CONVERGED and model.verified:
        verdict = "reached local answers"
    return Outcome(status, f"All the two-class problems {verdict}.", model)
