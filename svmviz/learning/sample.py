"""What goes into a fit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.learning.arrays import Bools, Floats, Ints
from svmviz.learning.kernels import Kernel
from svmviz.learning.kernels.kernel import MAX_KERNEL_VALUE
from svmviz.learning.kernels.mercer import is_semi_definite, rounding_of
from svmviz.learning.scaling import Scaler
from svmviz.learning.solver.gram.gram import Gram, gram_of
from svmviz.learning.tasks import TWO_CLASSES, Task


@dataclass(frozen=True, eq=False)
class Sample:
    """Training points and their targets, as a kernel sees them."""

    points: Floats  # shape (n, d), in the data's units
    targets: Floats  # as the task encodes them
    kernel: Kernel
    scaler: Scaler
    task: Task = TWO_CLASSES
    only_cvxopt: bool = False  # then cvxopt starts every fit, however near the last one was

    @cached_property
    def scaled(self) -> Floats:
        return self.scaler(self.points)

    @cached_property
    def gram(self) -> Gram:
        return gram_of(self.kernel, self.scaled)

    @cached_property
    def signs(self) -> Floats:
        return self.task.signs(self.targets)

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
        matrix = self.kernel(self.scaled, self.scaled)
        return is_semi_definite(matrix, rounding_of(matrix))

    def only(self, kept: Bools | Ints) -> "Sample":
        """Some of the points, scaled as they are among all."""
        return replace(self, points=self.points[kept], targets=self.targets[kept])
