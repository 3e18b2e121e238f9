"""From the f of several two-class machines to a score for each class, or an f for each tag."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints, without_noise
from svmviz.learning.functions import FeatureFunction, KernelExpansion
from svmviz.learning.lattice import Lattice
from svmviz.learning.machines.parts import Parts
from svmviz.learning.model import REST, Member
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.gram import FeatureGram

MAX_ENTRIES = 400_000  # held at once when the members are asked together
MANY_CLASSES = 12  # with more, a class is in so few of the pairs that a sparse product counts its votes sooner


@dataclass(frozen=True, eq=False)
class Stacked:
    """Many members' f at once. One by one, a point would be read, or its k worked out, once for each rival class."""

    weights: Any  # dense or sparse, with a row for each member
    terms: Callable[[Floats], Floats]  # of some points, with a row for each column of the weights
    biases: Floats
    resolutions: Floats

    def values(self, points: Floats) -> Floats:
        values: Floats = self.weights @ self.terms(points)
        values += self.biases[:, None]
        return values

    @staticmethod
    def of_members(sample: Sample, parts: Parts, members: Sequence[Member]) -> "Stacked | None":
        """None unless all are linear, or all are sums over the sample's points."""
        functions = [member.model.function for member in members]
        resolutions = np.array([member.model.resolution for member in members])
        linear = [each for each in functions if isinstance(each, FeatureFunction) and each.features.linear]
        if len(linear) == len(members):
            origin, weights = np.median(sample.scaled, axis=0), np.array([each.weights for each in linear])
            at_origin = np.array([each(origin[None])[0] for each in linear])
            return Stacked(weights, partial(_transposed, linear[0].features, origin), at_origin, resolutions)
        coefficients = np.zeros(len(parts.points))
        for part, (member, function) in enumerate(zip(members, functions, strict=True)):
            if not isinstance(function, KernelExpansion) or function.kernel != sample.kernel:
                return None
            used = parts.entries(part)[member.model.dual.coefficients != 0][: len(function.centres)]
            if not np.array_equal(sample.scaled[parts.points[used]], function.centres):
                return None
            coefficients[used] = function.coefficients
        return Stacked.of_sums(sample, parts, coefficients, np.array([each.bias for each in functions]), resolutions)

    @staticmethod
    def of_sums(
        sample: Sample,
        parts: Parts,
        coefficients: Floats,
        biases: Floats,
        resolutions: Floats,
        centred: bool | None = None,
    ) -> "Stacked":
        """There is a coefficient for each entry. Given `centred`, they are for those explicit features, if any."""
        from scipy.sparse import csr_array  # it would delay the first window

        used, gram = coefficients.nonzero()[0], sample.gram
        shared, columns = np.unique(parts.points[used], return_inverse=True)
        terms = csr_array((coefficients[used], columns, used.searchsorted(parts.starts)), (len(biases), len(shared)))
        if centred is not None and isinstance(gram, FeatureGram):
            weights = terms @ gram.all_features(centred)[shared]
            return Stacked(weights, partial(_transposed, gram.features_of, centred), biases, resolutions)
        return Stacked(terms, partial(sample.kernel, sample.scaled[shared]), biases, resolutions)


def _transposed(features: Callable[[Floats, Any], Floats], about: Any, points: Floats) -> Floats:
    return features(points, about).T


class Tally:
    """A score for each class, the highest winning.

    One against one, a score is the votes plus a fraction that grows with the summed decision values, so those
    break a tie and the classes' names never do. An f of 0 gives each side half a vote."""

    def __init__(self, sides: Ints) -> None:
        self._against_the_rest = sides[0, 1] == REST
        self.classes = np.unique(sides)
        self.positions = np.searchsorted(self.classes, sides)  # of each member's +1 and −1 class

    @cached_property
    def _signs(self) -> Any:
        """Each class's sign in each member, or 0."""
        from scipy.sparse import csc_array  # it would delay the first window

        count = len(self.positions)
        signs = csc_array((np.tile([1.0, -1.0], count), self.positions.ravel(), 2 * np.arange(count + 1)))
        return signs if len(self.classes) > MANY_CLASSES else signs.toarray()

    def scores(self, values: Floats, resolutions: Floats) -> Floats:
        """From a row for each member to a row for each point. `values` is overwritten."""
        values *= np.abs(values) > resolutions[:, None]
        return values.T if self._against_the_rest else _voted(self._signs @ np.sign(values), self._signs @ values)[0]

    def one_by_one(self, decisions: Iterable[Floats]) -> tuple[Floats, Bools]:
        """The scores along the last axis, and where the vote was tied. There may be too many members to hold."""
        if self._against_the_rest:
            scores = np.stack(list(decisions), axis=-1)
            return scores, np.zeros(scores.shape[:-1], dtype=bool)
        totals = None  # for each class, its wins less its losses, and its summed decision values
        for (positive, negative), decision in zip(self.positions.tolist(), decisions, strict=True):
            checkpoint()
            if totals is None:
                totals = np.zeros((len(self.classes), 2, *decision.shape))
            terms = np.array([np.sign(decision), decision])
            totals[positive] += terms
            totals[negative] -= terms
        assert totals is not None
        return _voted(totals[:, 0], totals[:, 1])


def tally_of(members: Sequence[Member]) -> Tally:
    return Tally(np.array([member.sides for member in members]))


def _voted(net_wins: Floats, sums: Floats) -> tuple[Floats, Bools]:
    """Both have a row for each class."""
    votes = (len(net_wins) - 1 + net_wins) / 2
    tied = np.count_nonzero(votes == votes.max(axis=0), axis=0) > 1
    return np.moveaxis(votes + sums / (5 * (np.abs(sums) + 1)), 0, -1), tied


def _decisions(members: Sequence[Member], points: Floats) -> Iterable[Floats]:
    return (without_noise(member.model.function(points), member.model.resolution) for member in members)


@dataclass(frozen=True, eq=False)
class Vote:
    """The members' functions together: a score for each class."""

    members: Sequence[Member]
    tally: Tally
    stack: Callable[[], Stacked | None] | None
    bias: float = 0.0

    @cached_property
    def together(self) -> Stacked | None:
        return self.stack() if self.stack else None

    def __call__(self, points: Floats) -> Floats:
        if not len(points):
            return np.zeros((0, len(self.tally.classes)))
        if (together := self.together) is None:
            return self.tally.one_by_one(_decisions(self.members, points))[0]
        step, scores = max(MAX_ENTRIES // max(together.weights.shape), min(points.shape[1], 256), 32), []
        for first in range(0, len(points), step):
            checkpoint()
            scores.append(self.tally.scores(together.values(points[first : first + step]), together.resolutions))
        return np.concatenate(scores)

    def of_members(self, points: Floats) -> Floats:
        """A row for each."""
        return self.together.values(points) if self.together else np.array(list(_decisions(self.members, points)))

    def on(self, lattice: Lattice) -> Floats:
        return self.tally.one_by_one(member.model.function.on(lattice) for member in self.members)[0]


@dataclass(frozen=True, eq=False)
class PerTag:
    """f for each tag, along the last axis."""

    members: Sequence[Member]
    constants: Floats  # for a tag that all the points carry, or none, and so has no member
    bias: float = 0.0

    def _together(self, values: list[Floats]) -> Floats:
        together = np.tile(self.constants, (*values[0].shape, 1))
        together[..., [member.sides[0] for member in self.members]] = np.stack(values, axis=-1)
        return together

    def __call__(self, points: Floats) -> Floats:
        return self._together(list(_decisions(self.members, points)))

    def on(self, lattice: Lattice) -> Floats:
        return self._together([member.model.function.on(lattice) for member in self.members])
