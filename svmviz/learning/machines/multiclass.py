"""Three or more classes, or tags, by several two-class machines."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, frozen, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.functions import FeatureFunction, Function, KernelExpansion
from svmviz.learning.kernels import Kernel
from svmviz.learning.kernels.standard import FEW_AXES
from svmviz.learning.lattice import Lattice
from svmviz.learning.machines.remedies import against_flat
from svmviz.learning.model import REST, DualSolution, Machine, Member, Model, Outcome, Sides, Status
from svmviz.learning.parameters import Parameter
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Method
from svmviz.learning.tasks import MANY_CLASSES
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.learning.tasks.tags import Tagging, carried, tagging

SCHEMES = {"ovo": "One against one", "ovr": "One against the rest"}
FEW_MEMBERS = 45  # up to so many are asked one by one
MOST_DRAWN = 500
MAX_ENTRIES = 2_000_000  # held at once when they are asked together
# Problems with more cells than this in all are fitted in turns, and the solver's copies are not kept for a warm start.
MAX_CELLS_KEPT = 10_000_000
# A Multiclass has these if its members do. A point's α and role are then its largest in any member.
INHERITED = Capability.SUPPORT_VECTORS | Capability.MISTAKES | Capability.CAP | Capability.NEIGHBOURS


@dataclass(frozen=True, eq=False)
class Stacked:
    """Many members' f at once. One by one, a point would be read, or its k worked out, once for each rival class."""

    values: Callable[[Floats], Floats]  # of some points, with a row for each member
    terms: int  # how many numbers it holds for each point


def stacked(sample: Sample, members: tuple[Member, ...]) -> Stacked | None:
    """None unless all are linear, or all are sums over the sample's points."""
    functions = [member.model.function for member in members]
    linear = [each for each in functions if isinstance(each, FeatureFunction) and each.features.linear]
    if len(linear) == len(members):
        return _linear(linear, np.median(sample.scaled, axis=0))
    sums = [each for each in functions if isinstance(each, KernelExpansion)]
    return _sums(sample, members, sums) if len(sums) == len(members) else None


def _linear(functions: list[FeatureFunction], origin: Floats) -> Stacked:
    weights = np.array([each.weights * each.features.factors for each in functions])
    at_origin = np.array([each(origin[None]) for each in functions])
    return Stacked(lambda points: weights @ (points - origin).T + at_origin, len(origin))


def _sums(sample: Sample, members: tuple[Member, ...], functions: list[KernelExpansion]) -> Stacked | None:
    from scipy.sparse import csr_array  # it would delay the first window

    used = []
    for member, function in zip(members, functions, strict=True):
        used.append(member.indices[member.model.dual.coefficients != 0][: len(function.centres)])
        if function.kernel != sample.kernel or not np.array_equal(sample.scaled[used[-1]], function.centres):
            return None
    shared, columns = np.unique(np.concatenate(used), return_inverse=True)
    terms, starts = np.concatenate([each.coefficients for each in functions]), np.cumsum([0, *map(len, used)])
    coefficients = csr_array((terms, columns, starts), shape=(len(members), len(shared)))
    centres, biases = sample.scaled[shared], np.array([[each.bias] for each in functions])
    return Stacked(lambda points: coefficients @ sample.kernel(centres, points) + biases, len(shared))


def sub_problems(classes: list[int], scheme: str) -> list[Sides]:
    if scheme == "ovr":
        return [(label, REST) for label in classes]
    return [(later, earlier) for earlier, later in combinations(classes, 2)]


def positions_of(members: tuple[Member, ...]) -> tuple[Ints, Ints]:
    """The classes of one against one, and the positions among them of each member's +1 and −1 class."""
    sides = np.array([member.sides for member in members])
    classes = np.unique(sides)
    return classes, np.searchsorted(classes, sides)


def scores_of(members: tuple[Member, ...], decisions: Iterable[Floats]) -> tuple[Floats, Bools]:
    """A score per class along the last axis, the highest winning, and where the vote was tied.

    One against one, a score is the votes plus a fraction that grows with the summed decision values, so those
    break a tie and the classes' names never do. An f of 0 gives each side half a vote.
    There may be thousands of members, so their decisions are taken one at a time.
    """
    if members[0].sides[1] == REST:
        scores = np.stack(list(decisions), axis=-1)
        return scores, np.zeros(scores.shape[:-1], dtype=bool)
    classes, positions = positions_of(members)
    totals = None  # for each class, its wins less its losses, and its summed decision values
    for (positive, negative), decision in zip(positions.tolist(), decisions, strict=True):
        checkpoint()
        if totals is None:
            totals = np.zeros((len(classes), 2, *decision.shape))
        terms = np.array([np.sign(decision), decision])
        totals[positive] += terms
        totals[negative] -= terms
    assert totals is not None
    return _voted(totals[:, 0], totals[:, 1])


def _voted(net_wins: Floats, sums: Floats) -> tuple[Floats, Bools]:
    """Both have a row for each class."""
    votes = (len(net_wins) - 1 + net_wins) / 2
    tied = np.count_nonzero(votes == votes.max(axis=0), axis=0) > 1
    return np.moveaxis(votes + sums / (5 * (np.abs(sums) + 1)), 0, -1), tied


@dataclass(frozen=True, eq=False)
class Vote:
    """The members' functions together: a score for each class."""

    members: tuple[Member, ...]
    together: Stacked | None = None
    bias: float = 0.0

    def __call__(self, points: Floats) -> Floats:
        if self.together is None or not len(points):
            models = (member.model for member in self.members)
            decisions = (without_noise(model.function(points), model.resolution) for model in models)
            return scores_of(self.members, decisions)[0]
        step, scores = max(MAX_ENTRIES // max(len(self.members), self.together.terms), 1), []
        for first in range(0, len(points), step):
            checkpoint()
            values = self.together.values(points[first : first + step])
            values[np.abs(values) <= self._resolutions] = 0
            scores.append(_voted(self._sides @ np.sign(values), self._sides @ values)[0])
        return np.concatenate(scores)

    @cached_property
    def _resolutions(self) -> Floats:
        return np.array([[member.model.resolution] for member in self.members])

    @cached_property
    def _sides(self) -> Floats:
        """Each class's sign in each member, or 0."""
        classes, positions = positions_of(self.members)
        sides = np.zeros((len(classes), len(self.members)))
        sides[positions, np.arange(len(self.members))[:, None]] = 1, -1
        return sides

    def on(self, lattice: Lattice) -> Floats:
        return scores_of(self.members, (member.model.function.on(lattice) for member in self.members))[0]


@dataclass(frozen=True)
class Multiclass(Machine):
    """One machine for each two-class problem of a scheme. All share the whole sample's scaling."""

    task = MANY_CLASSES

    member: Machine
    scheme: str

    def tunable(self) -> dict[str, Parameter]:
        return self.member.tunable()

    def with_setting(self, name: str, value: float) -> Self:
        return replace(self, member=self.member.with_setting(name, value))

    @property
    def base(self) -> Machine:
        return self.member

    def heeds_settings_of(self, kernel: Kernel) -> bool:
        return self.member.heeds_settings_of(kernel)

    def precedence(self, sample: Sample) -> Floats:
        return self.member.precedence(sample)

    @cached_property
    def capabilities(self) -> Capability:
        return self.member.capabilities & INHERITED | Capability.MEMBERS | self.task.capabilities

    def _problems(self, labels: Ints) -> dict[Sides, tuple[Ints, Floats]]:
        """Each with its points and their signs."""
        problems, members = {}, {label: np.flatnonzero(labels == label) for label in np.unique(labels).tolist()}
        for positive, negative in sub_problems(list(members), self.scheme):
            rest = np.flatnonzero(labels != positive) if negative == REST else members[negative]
            indices = np.sort(np.concatenate([members[positive], rest]))
            problems[positive, negative] = indices, np.where(labels[indices] == positive, 1.0, -1.0)
        return problems

    def _function(self, sample: Sample, members: tuple[Member, ...]) -> Function:
        many_pairs = self.scheme == "ovo" and (len(members) > FEW_MEMBERS or len(sample.targets) > MOST_DRAWN)
        return Vote(members, stacked(sample, members) if many_pairs else None)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        labels = sample.targets.astype(np.intp)
        remedy = "Merge some of them, or set one class against the rest."
        if self.has(Capability.EACH_CLASS) and (refusal := too_many_classes(sample, MAX_CLASSES, remedy)):
            return refusal
        earlier = {member.sides: member for member in start.members} if start else {}
        wanted, members = list(self._problems(labels).items()), dict[Sides, Member]()
        cells = sum(len(indices) for _, (indices, _) in wanted) * sample.points.shape[1]
        step, method = math.ceil(len(wanted) / math.ceil(cells / MAX_CELLS_KEPT)), Method.WARM
        for first in range(0, len(wanted), step):
            parts = {}
            for sides, (indices, signs) in wanted[first : first + step]:
                checkpoint()
                part, before = self._part(sample, sides, indices, signs, len(wanted)), earlier.get(sides)
                if before and self._answers(before.model, part):
                    members[sides] = replace(before, indices=indices)
                else:
                    parts[sides] = indices, part, before.model if before else None
            outcomes = self.member.train_parts(sample, list(parts.values()))
            for sides, (indices, part, _) in parts.items():
                checkpoint(len(members) / len(wanted))
                with as_substep():
                    outcome = next(outcomes)
                if (model := outcome.model) is None:
                    return replace(outcome, message=f"One of the two-class problems has no answer. {outcome.message}")
                if step < len(wanted):
                    model = replace(model, sample=replace(part), restart=None)
                members[sides] = Member(sides, indices, replace(outcome, model=model), model)
                method = model.method if method == Method.WARM else method
        return _verdict(self._model(sample, tuple(members[sides] for sides, _ in wanted), method))

    def _part(self, sample: Sample, sides: Sides, indices: Ints, signs: Floats, problems: int) -> Sample:
        count, axes = sample.points.shape
        classes = len(sample.classes_as_listed)
        ratio = Fraction(1) if sides[1] == REST else Fraction(2 * count, classes * len(indices))
        many = problems > FEW_MEMBERS or count > MOST_DRAWN or axes > FEW_AXES
        return replace(sample.only(indices), targets=signs, task=self.member.task, size_ratio=ratio, one_of_many=many)

    def _answers(self, model: Model, part: Sample) -> bool:
        """True if an earlier member is of this very problem, as most are when one point has moved."""
        old = model.sample
        return (
            model.certified
            and not part.only_cvxopt
            and (model.machine, old.kernel) == (self.member, part.kernel)
            and (old.size_ratio == part.size_ratio or not getattr(self.member, "balance", False))
            and old.scaler.same_as(part.scaler)
            and np.array_equal(old.targets, part.targets)
            and np.array_equal(old.points, part.points)
        )

    def _model(self, sample: Sample, members: tuple[Member, ...], method: Method) -> Model:
        alpha, roles = np.zeros(len(sample.targets)), np.zeros(len(sample.targets), dtype=np.intp)
        for member in members:
            alpha[member.indices] = np.maximum(alpha[member.indices], np.abs(member.model.alpha))
            roles[member.indices] = np.maximum(roles[member.indices], member.model.roles)
        vote = self._function(sample, members)
        return Model(
            sample,
            vote,
            frozen(vote(sample.scaled)),
            max(member.model.norm for member in members),
            0.0,
            machine=self,
            dual=DualSolution(frozen(alpha), alpha, roles),
            certified=all(member.model.certified for member in members),
            convex=all(member.model.convex for member in members),
            method=method,
            members=members,
        )


def too_many_classes(sample: Sample, most: int, remedy: str) -> Outcome | None:
    if (count := len(np.unique(sample.targets))) <= most:
        return None
    message = f"There are {count:,} classes, and {most} is the most."
    return Outcome(Status.TOO_LARGE, f"{message} {remedy}")


def _verdict(model: Model) -> Outcome:
    for member in model.members:
        if not member.outcome.finished:
            return Outcome(member.outcome.status, f"In one two-class problem: {member.outcome.message}", model)
    status = model.members[0].outcome.status
    if status == Status.READY:
        idle = next((member for member in model.members if member.model.one_sided), None)
        message = f"In one two-class problem: {idle.outcome.message}" if idle else model.members[0].outcome.message
        return Outcome(status, message, model)
    if status == Status.OPTIMAL and model.flat and model.has(Capability.EACH_CLASS):
        message = "The best answer is w = 0 in every two-class problem, which gives every point one class."
        return Outcome(status, f"{message} {against_flat(model.sample, model.machine)}", model)
    verdict = "are certified optimal" if status == Status.OPTIMAL else "converged"
    if status == Status.CONVERGED and model.certified:
        verdict = "reached local answers"
    return Outcome(status, f"All the two-class problems {verdict}.", model)


def for_classes(machine: Machine, scheme: str) -> Machine:
    """A two-class machine made to tell all the classes apart, if there is a scheme; any other as it is."""
    return Multiclass(machine, scheme) if scheme and machine.has(Capability.TWO_SIDES) else machine


@dataclass(frozen=True, eq=False)
class PerTag:
    """f for each tag, along the last axis."""

    members: tuple[Member, ...]
    constants: Floats  # for a tag that all the points carry, or none, and so has no member
    bias: float = 0.0

    def _together(self, values: list[Floats]) -> Floats:
        together = np.tile(self.constants, (*values[0].shape, 1))
        together[..., [member.sides[0] for member in self.members]] = np.stack(values, axis=-1)
        return together

    def __call__(self, points: Floats) -> Floats:
        models = (member.model for member in self.members)
        return self._together([without_noise(model.function(points), model.resolution) for model in models])

    def on(self, lattice: Lattice) -> Floats:
        return self._together([member.model.function.on(lattice) for member in self.members])


@dataclass(frozen=True)
class EachTag(Multiclass):
    count: int

    @property
    def task(self) -> Tagging:  # type: ignore[override]
        return tagging(self.count)

    def _problems(self, labels: Ints) -> dict[Sides, tuple[Ints, Floats]]:
        columns = enumerate(np.where(carried(labels, self.count), 1.0, -1.0).T)
        return {(tag, REST): (np.arange(len(labels)), signs.copy()) for tag, signs in columns if np.ptp(signs)}

    def _function(self, sample: Sample, members: tuple[Member, ...]) -> Function:
        return PerTag(members, np.where(carried(sample.targets[0], self.count), 1.0, -1.0))


def for_tags(machine: Machine, count: int) -> Machine:
    return EachTag(machine, "", count) if machine.has(Capability.TWO_SIDES) else machine.over_tags(count)
