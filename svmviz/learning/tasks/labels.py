"""How a task treats the rows' classes: its brushes, its markers and their names in the legend."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from svmviz.learning.arrays import Floats, Ints

MAX_CLASSES = 100  # that can be told apart at once
# The class of a point added to "the rest", which is of none of the table's classes in particular.
OTHER = "other"

Names = tuple[str, ...]


@dataclass(frozen=True)
class Brush:
    side: bool = True  # True for +1
    label: int = 0  # where each class has a brush of its own
    tags: int = 1  # where a point carries tags, the label of those that are switched on


@dataclass(frozen=True)
class TwoSides:
    """One class is +1, and all the others are −1. A label is a position in `classes`."""

    classes: Names
    positive: int
    side_styles: tuple[int, int] = (0, 1)  # how the −1 and the +1 side are drawn
    negative: int | None = None  # where only one of the other classes takes part

    @property
    def side_names(self) -> tuple[str, str]:
        """What the −1 and the +1 side are called."""
        if self.negative is not None:
            return self.classes[self.negative], self.classes[self.positive]
        others = [name for label, name in enumerate(self.classes) if label != self.positive]
        return others[0] if len(others) == 1 else "the rest", self.classes[self.positive]

    def targets(self, labels: Ints) -> Floats:
        return np.where(labels == self.positive, 1.0, -1.0)

    def names(self, targets: Floats) -> list[str] | None:
        """What each target is called, where targets stand for classes."""
        sides = self.side_names
        return [sides[target > 0] for target in targets.tolist()]

    def text(self, label: int) -> str:
        """A point's y, for a table."""
        return "+1" if label == self.positive else "−1"

    def styles(self, labels: Ints) -> Ints:
        """The colour and shape of each label."""
        return np.where(self.targets(labels) > 0, *self.side_styles[::-1])

    @property
    def legend(self) -> tuple[tuple[int, str], ...]:
        negative, positive = self.side_names
        above = "+1" if positive in ("+1", "1") else f"+1: {positive}"
        below = "−1" if negative == "-1" else f"−1: {negative}"
        return (1, above), (0, below)

    def painted(self, brush: Brush, other: bool) -> tuple[Names, int]:
        """The classes, which may have grown, and the label that a click gives; with `other`, a right click."""
        classes = self.classes
        if brush.side != other:
            return classes, self.positive
        if len(classes) == 2:
            return classes, 1 - self.positive
        name = OTHER if classes[self.positive] != OTHER else f"not {OTHER}"
        classes = classes if name in classes else (*classes, name)
        return classes, classes.index(name)

    def relabelled(self, labels: Ints, brush: Brush) -> tuple[Names, Ints]:
        was_positive = labels == self.positive
        classes, negative = self.painted(Brush(), other=bool(was_positive.any()))
        return classes, np.where(was_positive, negative, self.positive)


class Ignored(TwoSides):
    """All points look alike. Each keeps a side all the same, for when the task changes."""

    def targets(self, labels: Ints) -> Floats:
        return np.ones(len(labels))

    def names(self, targets: Floats) -> None:
        return None

    def text(self, label: int) -> str:
        return ""

    def styles(self, labels: Ints) -> Ints:
        return np.ones_like(labels)

    @property
    def legend(self) -> tuple[tuple[int, str], ...]:
        return ((1, "point"),)


class EachClass(TwoSides):
    def targets(self, labels: Ints) -> Floats:
        return labels.astype(float)

    def names(self, targets: Floats) -> list[str] | None:
        return [self.classes[int(target)] for target in targets.tolist()]

    def text(self, label: int) -> str:
        return self.classes[label]

    def styles(self, labels: Ints) -> Ints:
        return labels

    @property
    def legend(self) -> tuple[tuple[int, str], ...]:
        return tuple(enumerate(self.classes[:MAX_CLASSES]))

    def painted(self, brush: Brush, other: bool) -> tuple[Names, int]:
        """A right click gives the next class, and the brush past the last starts a new one."""
        classes = self.classes
        label = (brush.label + 1) % len(classes) if other else min(brush.label, len(classes))
        if label < len(classes):
            return classes, label
        return (*classes, next(str(number) for number in count(label + 1) if str(number) not in classes)), label

    def relabelled(self, labels: Ints, brush: Brush) -> tuple[Names, Ints]:
        return self.classes, (labels + 1) % len(self.classes)


@dataclass(frozen=True)
class Grades(EachClass):
    """A prediction is a score, and names none of the classes."""

    ranks: tuple[int, ...] = ()  # of each class, from 0 for the lowest

    def targets(self, labels: Ints) -> Floats:
        return np.array(self.ranks or range(len(self.classes)), dtype=float)[labels]

    @property
    def legend(self) -> tuple[tuple[int, str], ...]:
        return tuple(sorted(super().legend, key=lambda entry: self.ranks[entry[0]] if self.ranks else 0))

    def names(self, targets: Floats) -> None:
        return None
