"""Three or more classes, or tags, by several two-class machines."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from svmviz.learning.arrays import Floats, Ints, frozen
from svmviz.learning.capabilities import Capability
from svmviz.learning.functions import Function
from svmviz.learning.kernels import Kernel
from svmviz.learning.kernels.mercer import Curvature
from svmviz.learning.machines.parts import Parts
from svmviz.learning.machines.remedies import against_flat
from svmviz.learning.machines.vote import MAX_ENTRIES, PerTag, Stacked, Tally, Vote
from svmviz.learning.model import DualSolution, Machine, Member, Model, Outcome, Status
from svmviz.learning.parameters import Parameter
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Method, Solution
from svmviz.learning.tasks import MANY_CLASSES
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.learning.tasks.tags import Tagging, carried, tagging

if TYPE_CHECKING:
    from svmviz.learning.machines.together import Fits

SCHEMES = {"ovo": "One against one", "ovr": "One against the rest"}
FEW_MEMBERS = 45  # a drawing with up to so many has them fitted and asked one by one
# Where problems that are fitted one by one have more cells than this in all, the solver's copies are not kept.
MAX_CELLS_KEPT = 10_000_000
# A Multiclass has these if its members do. A point's α and role are then its largest in any member.
INHERITED = Capability.SUPPORT_VECTORS | Capability.MISTAKES | Capability.CAP | Capability.NEIGHBOURS

Stack = Callable[[], Stacked | None] | None


class Members(Sequence[Member]):
    """Each is made when it is first asked for."""

    def __init__(self, parts: Parts, fit: Callable[[int], Outcome]) -> None:
        self._parts, self._fit, self._made = parts, fit, dict[int, Member]()

    def __len__(self) -> int:
        return len(self._parts.sizes)

    def __getitem__(self, index: Any) -> Any:
        part, parts = range(len(self))[index], self._parts
        if part not in self._made:
            positive, negative = parts.sides[part].tolist()
            self._made[part] = Member((positive, negative), parts.points[parts.entries(part)], partial(self._fit, part))
        return self._made[part]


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

    def parts(self, sample: Sample) -> Parts:
        labels = sample.targets.astype(np.intp)
        if self.scheme == "ovo":
            return Parts.pairs(labels)
        classes = np.unique(labels)
        return Parts.against_the_rest(classes, labels == classes[:, None])

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        remedy = "Merge some of them, or set one class against the rest."
        if self.has(Capability.EACH_CLASS) and (refusal := too_many_classes(sample, MAX_CLASSES, remedy)):
            return refusal
        earlier = start.together if start else None
        is_alike = start and earlier and start.machine.scheme == self.scheme  # type: ignore[attr-defined]
        is_same = start and is_alike and np.array_equal(start.targets, sample.targets)
        parts = earlier.parts if earlier and is_same else self.parts(sample)
        if len(parts.sizes) > FEW_MEMBERS:
            sample = replace(sample, drawn=False) if sample.is_drawing else sample
        if not sample.is_drawing:
            # Imported here because cvxopt and scipy would delay the first window.
            from svmviz.learning.machines.together import fitted_to

            if fits := fitted_to(sample, self.member, parts, earlier if is_alike else None):
                return self._together(sample, fits)
        return self._one_by_one(sample, parts, start)

    def _part(self, sample: Sample, parts: Parts, part: int) -> Sample:
        entries = parts.entries(part)
        ratio = Fraction(*parts.mean_sizes[part].tolist()) * Fraction(2, len(entries))
        own = sample.only(parts.points[entries])
        return replace(own, targets=parts.targets[entries], task=self.member.task, size_ratio=ratio)

    def _function(self, sample: Sample, parts: Parts, members: Members, stack: Stack) -> Function:
        return Vote(members, Tally(parts.sides), stack)

    def _outcome_of(self, sample: Sample, fits: Fits, part: int) -> Outcome:
        return fits.outcome(part, partial(self._part, sample, fits.parts, part))

    def _together(self, sample: Sample, fits: Fits) -> Outcome:
        parts, coefficients = fits.parts, fits.coefficients
        members = Members(parts, partial(self._outcome_of, sample, fits))
        centred = fits.dual.problem.origin_is_free if fits.shared.is_centred else None
        stack = partial(Stacked.of_sums, sample, parts, coefficients, fits.biases, fits.resolutions, centred)
        function = self._function(sample, parts, members, stack)
        values = partial(_at_training_points, sample, fits, function)
        sizes = np.abs(coefficients)
        dual = _largest(sample, parts, sizes, (sizes > 0).astype(np.intp) + (sizes >= fits.variables[1, 0]))
        norm = math.sqrt(fits.numbers[1].max())
        model = Model(sample, function, values, norm, 0.0, machine=self, dual=dual, method=fits.method, members=members)
        model = replace(model, together=fits, has_boundary=len(set(sample.targets[fits.sure_points()].tolist())) > 1)
        is_convex = sample.kernel.always_mercer or fits.curvature(None) == Curvature(0.0, len(sample.targets))
        for part, size in enumerate([] if is_convex else parts.sizes.tolist()):
            if (bend := fits.curvature(part)) != Curvature(0.0, size):
                message = f"In one two-class problem: {members[part].outcome.message}"
                return Outcome(
                    Status.NOT_CONVEX if bend.lowest else Status.INEXACT, message, replace(model, convex=False)
                )
        return _all_of_them(replace(model, certified=True), Status.OPTIMAL)

    def _one_by_one(self, sample: Sample, parts: Parts, start: Model | None) -> Outcome:
        earlier, outcomes, method = {one.sides: one for one in start.members} if start else {}, [], Method.WARM
        alpha, roles = np.zeros(len(parts.points)), np.zeros(len(parts.points), dtype=np.intp)
        for index, (positive, negative) in enumerate(parts.sides.tolist()):
            checkpoint(index / len(parts.sizes))
            part, before = self._part(sample, parts, index), earlier.get((positive, negative))
            is_known = before and self._answers(before.model, part)
            with as_substep():
                outcome = (
                    before.outcome if before and is_known else self.member.train(part, before.model if before else None)
                )
            if (model := outcome.model) is None:
                return replace(outcome, message=f"One of the two-class problems has no answer. {outcome.message}")
            if len(parts.points) * sample.points.shape[1] + len(parts.points) * len(part.targets) > MAX_CELLS_KEPT:
                outcome = replace(outcome, model=_lean(model, len(parts.points) * sample.points.shape[1]))
            outcomes.append(outcome)
            method = model.method if method == Method.WARM and not is_known else method
            alpha[parts.entries(index)], roles[parts.entries(index)] = np.abs(model.alpha), model.roles
        members = Members(parts, outcomes.__getitem__)
        is_few = sample.is_drawing or self.scheme != "ovo"
        function = self._function(
            sample, parts, members, None if is_few else partial(Stacked.of_members, sample, parts, members)
        )
        norm, dual = max(member.model.norm for member in members), _largest(sample, parts, alpha, roles)
        decision = frozen(function(sample.scaled))
        return _verdict(
            Model(sample, function, decision, norm, 0.0, machine=self, dual=dual, method=method, members=members)
        )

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


def _at_training_points(sample: Sample, fits: Fits, function: Function) -> Floats:
    if not isinstance(function, Vote) or not fits.shared.is_held or fits.shared.is_centred:
        return function(sample.scaled)
    count = len(sample.targets)
    pieces = np.array_split(np.arange(count), count * len(fits.biases) // (10 * MAX_ENTRIES) + 1)
    return np.vstack([function.tally.scores(fits.values_at(some[None]), fits.resolutions) for some in pieces])


def _lean(model: Model, cells: int) -> Model:
    """Without K, and with more `cells` in all than are kept, without the solver's copies of the points."""
    if cells > MAX_CELLS_KEPT:
        return replace(model, sample=replace(model.sample), restart=None, together=None)
    if isinstance(restart := model.restart, Solution):
        restart = replace(restart, matrix=None, held=None)
    return replace(model, restart=restart, together=None)


def _largest(sample: Sample, parts: Parts, alpha: Floats, roles: Ints) -> DualSolution:
    """Each point's, over its entries."""
    most_alpha, most_roles = np.zeros(len(sample.targets)), np.zeros(len(sample.targets), dtype=np.intp)
    np.maximum.at(most_alpha, parts.points, alpha)
    np.maximum.at(most_roles, parts.points, roles)
    return DualSolution(frozen(most_alpha), most_alpha, most_roles)


def too_many_classes(sample: Sample, most: int, remedy: str) -> Outcome | None:
    if (count := len(np.unique(sample.targets))) <= most:
        return None
    message = f"There are {count:,} classes, and {most} is the most."
    return Outcome(Status.TOO_LARGE, f"{message} {remedy}")


def _verdict(model: Model) -> Outcome:
    certified = all(member.model.certified for member in model.members)
    model = replace(model, certified=certified, convex=all(member.model.convex for member in model.members))
    for member in model.members:
        if not member.outcome.finished:
            return Outcome(member.outcome.status, f"In one two-class problem: {member.outcome.message}", model)
    status = model.members[0].outcome.status
    if status == Status.READY:
        idle = next((member for member in model.members if member.model.one_sided), None)
        message = f"In one two-class problem: {idle.outcome.message}" if idle else model.members[0].outcome.message
        return Outcome(status, message, model)
    return _all_of_them(model, status)


def _all_of_them(model: Model, status: Status) -> Outcome:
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


@dataclass(frozen=True)
class EachTag(Multiclass):
    count: int

    @property
    def task(self) -> Tagging:  # type: ignore[override]
        return tagging(self.count)

    def parts(self, sample: Sample) -> Parts:
        has_tag = carried(sample.targets.astype(np.intp), self.count).T
        varies = np.flatnonzero(has_tag.any(axis=1) & ~has_tag.all(axis=1))
        return Parts.against_the_rest(varies, has_tag[varies])

    def _function(self, sample: Sample, parts: Parts, members: Members, stack: Stack) -> Function:
        return PerTag(members, np.where(carried(sample.targets[0], self.count), 1.0, -1.0))


def for_tags(machine: Machine, count: int) -> Machine:
    return EachTag(machine, "", count) if machine.has(Capability.TWO_SIDES) else machine.over_tags(count)
