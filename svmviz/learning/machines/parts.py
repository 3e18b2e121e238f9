"""Problems on subsets of one sample's points: pairs of classes, folds, or the pairs in every fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.model import REST
from svmviz.learning.sample import Sample


@dataclass(frozen=True, eq=False)
class Parts:
    """Each part's entries follow the last part's. An entry is one point in one part."""

    sides: Ints  # for each part, its +1 class and its −1 class or REST
    sizes: Ints
    mean_sizes: Ints  # for each part, the mean size of a class as numerator and denominator
    points: Ints  # for each entry
    targets: Floats
    rivals: Ints  # a class that tells the entry from the point's others

    @staticmethod
    def whole(sample: Sample) -> "Parts":
        count = len(sample.targets)
        mean = np.array([(sample.size_ratio * Fraction(count, 2)).as_integer_ratio()])
        return Parts(
            np.array([[1, 0]]), np.array([count]), mean, np.arange(count), sample.targets, np.zeros(count, int)
        )

    @staticmethod
    def pairs(labels: Ints) -> "Parts":
        """The later class is +1."""
        order, counts = np.argsort(labels, kind="stable"), np.bincount(labels)
        classes = counts.nonzero()[0]
        earlier, later = np.less.outer(classes, classes).nonzero()
        sides = np.column_stack([classes[later], classes[earlier]])
        lengths = counts[sides].ravel()
        points = order[runs((counts.cumsum() - counts)[sides].ravel(), lengths)]
        signs, rivals = np.tile([1.0, -1.0], len(sides)).repeat(lengths), sides[:, ::-1].ravel().repeat(lengths)
        mean = np.tile([len(labels), len(classes)], (len(sides), 1))
        return Parts(sides, lengths[::2] + lengths[1::2], mean, points, signs, rivals)

    @staticmethod
    def against_the_rest(classes: Ints, is_positive: Bools) -> "Parts":
        """`is_positive` has a row for each of the classes."""
        many, count = is_positive.shape
        sides, mean = np.column_stack([classes, np.full(many, REST)]), np.tile([count, 2], (many, 1))
        signs = np.where(is_positive, 1.0, -1.0).ravel()
        return Parts(sides, np.full(many, count), mean, np.tile(np.arange(count), many), signs, classes.repeat(count))

    @staticmethod
    def joined(many: Sequence["Parts"]) -> "Parts":
        names = ("sides", "sizes", "mean_sizes", "points", "targets", "rivals")
        return Parts(*(np.concatenate([getattr(each, name) for each in many]) for name in names))

    def among(self, indices: Ints) -> "Parts":
        """In a larger sample, which has these points at `indices`."""
        return replace(self, points=indices[self.points])

    @cached_property
    def starts(self) -> Ints:
        return np.append(0, self.sizes.cumsum())

    def entries(self, part: int) -> Ints:
        """In the order of their points."""
        first, last = self.starts[part : part + 2]
        return np.asarray(first + np.argsort(self.points[first:last], kind="stable"))

    def rows(self, parts: Ints) -> "PartRows":
        sizes = self.sizes[parts, None]
        present = np.arange(sizes.max()) < sizes
        entries = self.starts[parts, None] + np.arange(present.shape[1]) * present
        return PartRows(parts, entries, present, self.targets.take(entries), self.mean_sizes[parts])


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The whole numbers from each start on, one run after another."""
    ends = lengths.cumsum()
    return np.asarray(np.arange(ends[-1]) + (starts - ends + lengths).repeat(lengths))


@dataclass(frozen=True, eq=False)
class PartRows:
    """Some parts as the rows of arrays, for a machine to pose its dual on as it does on a Sample."""

    parts: Ints
    entries: Ints
    present: Bools  # False in the padding
    targets: Floats
    mean_sizes: Ints

    @property
    def signs(self) -> Floats:
        return self.targets

    @property
    def balancing(self) -> tuple[Floats, Floats]:
        """As a Sample's."""
        sizes = (np.count_nonzero(self.present & side, axis=1) for side in (self.signs < 0, self.signs > 0))
        negative, positive = (self.mean_sizes[:, 0] / (self.mean_sizes[:, 1] * np.maximum(size, 1)) for size in sizes)
        return negative[:, None], positive[:, None]
