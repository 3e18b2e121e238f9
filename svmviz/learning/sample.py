"""What goes into a fit."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.groups import Grouping
from svmviz.learning.kernels import Kernel
from svmviz.learning.kernels.kernel import MAX_KERNEL_VALUE
from svmviz.learning.kernels.mercer import meets_mercer
from svmviz.learning.kernels.standard import FEW_AXES
from svmviz.learning.preparation import Preparation, Scaler
from svmviz.learning.solver.gram.gram import Gram, gram_of
from svmviz.learning.tasks import TWO_CLASSES, Task

MOST_DRAWN, MOST_IN_EXERCISE = 500, 99


@dataclass(frozen=True, eq=False)
class Sample:
    """Training points and their targets, as a kernel sees them."""

    points: Floats  # shape (n, d), in the data's units
    targets: Floats  # as the task encodes them
    kernel: Kernel
    scaler: Scaler
    task: Task = TWO_CLASSES
    only_cvxopt: bool = False  # then cvxopt starts every fit, however near the last one was
    preparation: Preparation | None = None  # what made `points` and `scaler`, if it was learned from these very rows
    grouping: Grouping | None = None
    # For two classes out of many: the mean size of all the classes, over the mean size of these two.
    size_ratio: Fraction = Fraction(1)
    drawn: bool | None = None  # True for a preset or a drawing, None for a table, False for a part of a large one

    @property
    def is_drawing(self) -> bool:
        """True for what is small and drawn, or an exercise. cvxopt starts those, because it is the solver on show."""
        count, axes = self.points.shape
        most = {True: MOST_DRAWN, None: MOST_IN_EXERCISE, False: 0}[self.drawn]
        return count <= most and (axes <= FEW_AXES or not self.kernel.has_coordinates)

    @property
    def balancing(self) -> tuple[Fraction, Fraction]:
        """For the −1 and the +1 class, the mean size of a class over its own."""
        count, positives = len(self.signs), int(np.count_nonzero(self.signs > 0))
        mean = self.size_ratio * Fraction(count, 2)
        return mean / max(count - positives, 1), mean / max(positives, 1)

    @cached_property
    def scaled(self) -> Floats:
        return self.scaler(self.points)

    @cached_property
    def gram(self) -> Gram:
        return gram_of(self.kernel, self.scaled)

    @cached_property
    def signs(self) -> Floats:
        return self.task.signs(self.targets)

    @property
    def order(self) -> Ints:
        return self.task.order(self.points, self.targets)

    @cached_property
    def classes_as_listed(self) -> Floats:
        classes, firsts = np.unique(self.targets, return_index=True)
        return np.asarray(classes[np.argsort(firsts)])

    @property
    def overflows(self) -> bool:
        with np.errstate(all="ignore"):
            return not self.gram.largest < MAX_KERNEL_VALUE

    @cached_property
    def keeps_mercer(self) -> bool:
        """True if K is known to have no negative eigenvalue. K itself is checked only for a user's own kernel."""
        if self.kernel.always_mercer or not self.kernel.optimal_needs_mercer:
            return self.kernel.always_mercer
        return meets_mercer(self.kernel(self.scaled, self.scaled))

    @property
    def groups(self) -> Ints | None:
        """A number for each point, shared by those that must stay in one fold. None if no two must."""
        return self.grouping.groups if self.grouping else None

    def only(self, kept: Bools | Ints) -> "Sample":
        """Some of the points, prepared as they are among all."""
        points, targets, grouping = self.points[kept], self.targets[kept], self.grouping and self.grouping.only(kept)
        return replace(self, points=points, targets=targets, preparation=None, grouping=grouping, drawn=self.is_drawing)

    def without(self, held_out: Bools) -> tuple["Sample", Floats]:
        """The other points, prepared afresh as if they were all; and the held-out ones as their model takes them."""
        rest = self.only(~held_out)
        if self.preparation is None or self.preparation.learns_nothing:
            return rest, self.points[held_out]
        learned = self.preparation.of_rows(~held_out)
        rest = replace(rest, points=learned.inputs, scaler=learned.scaler, preparation=learned)
        return rest, learned.encoded(self.preparation.cells[held_out])
