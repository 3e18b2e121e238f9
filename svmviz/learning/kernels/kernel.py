"""What every kernel offers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from svmviz.learning.arrays import Floats, largest
from svmviz.learning.kernels.features import Features, monomials
from svmviz.learning.lattice import Lattice
from svmviz.learning.numerals import Z
from svmviz.learning.parameters import Configurable

# Kernel values are made in blocks of this many, which stay in the processor's cache and need no new pages.
BLOCK_ENTRIES = 12_000
# Products of two kernel values must not overflow.
MAX_KERNEL_VALUE = 1e140


@dataclass(frozen=True)
class Kernel(Configurable, ABC):
    # True if any labelling of distinct points is separable.
    separates_everything: ClassVar[bool] = False
    # True if a fit on a K with a negative eigenvalue is never called optimal, even where its problem is convex.
    optimal_needs_mercer: ClassVar[bool] = False
    # False if the table holds the kernel's own values, so that there is no space to scale, plot or add points in.
    has_coordinates: ClassVar[bool] = True
    # True if Φ(x) is x, so that w is a direction among the points.
    is_linear: ClassVar[bool] = False
    # True if Φ is the user's own, so that w has an entry for each of its features.
    has_given_map: ClassVar[bool] = False
    # True if the user types it, so that there is none to try until there has been one.
    is_typed: ClassVar[bool] = False
    # True if distance in feature space rises with ‖x − z‖, so that the same neighbours are nearest.
    ranks_by_distance: ClassVar[bool] = False
    # True if k is the product of its values on each input alone.
    is_product: ClassVar[bool] = False
    # True if a drag is quicker for keeping each centre's values than for working them out again.
    is_slow: ClassVar[bool] = False

    @property
    def always_mercer(self) -> bool:
        """True if no points can give K a negative eigenvalue."""
        return True

    @abstractmethod
    def __call__(self, left: Floats, right: Floats) -> Floats:
        """From points of shape (n, d) and (m, d) to the (n, m) matrix of k."""

    @abstractmethod
    def diagonal(self, points: Floats) -> Floats:
        """k(x, x) for each point."""

    def training_inputs(self, rows: Floats) -> Floats:
        """What it is called with, for the training rows."""
        return rows

    def new_inputs(self, rows: Floats) -> Floats:
        return rows

    def as_given(self, inputs: Floats) -> Floats:
        """The rows that these inputs were made from."""
        return inputs

    def largest_value(self, points: Floats) -> float:
        return largest(self.diagonal(points))

    def fault(self, points: Floats, others: Floats) -> str:
        """A sentence on why it cannot be fitted to `points` and asked about `others`, if that is so."""
        return ""

    @property
    def title_in_text(self) -> str:
        """As it stands before "kernel" in a sentence."""
        return self.title.lower()

    @abstractmethod
    def formula(self) -> str:
        """The right-hand side of k(x, z) = …"""

    @abstractmethod
    def latex(self, other: str = Z) -> str:
        """k(x, other) in LaTeX, with the settings' values in their places."""

    def latex_remark(self) -> str:
        """A sentence on where those numbers come from, with its mathematics between dollar signs."""
        return ""

    @abstractmethod
    def code(self, left: str, right: str) -> str:
        """A numpy expression for the matrix of k between the rows of two arrays with these names."""

    def definitions(self) -> list[str]:
        """The lines that a script needs before `code`."""
        return []

    def sklearn_arguments(self) -> str:
        """What gives scikit-learn's SVC this kernel. It hands a callable the new rows unconverted."""
        return f"kernel=lambda A, B: {self.code('np.asarray(A)', 'B')}"

    @property
    def unset(self) -> bool:
        """True if it has a setting that nobody gave, which `suited_to` takes from the data."""
        return False

    def suited_to(self, points: Floats) -> "Kernel":
        """With the settings that nobody gave taken from these scaled points."""
        return self

    def remark(self) -> str:
        """The settings as other tools spell them."""
        return ""

    def reach(self) -> float:
        """The distance past which k is too small to change any sum."""
        return math.inf

    def rows_of(self, points: Floats, precision: type[np.floating[Any]]) -> Callable[[int], Any]:
        """Makes one row after another of the points' Gram matrix, good to three digits in single precision."""
        return lambda index: self.near(points[index : index + 1], points)[0].astype(precision)

    def strips_of(self, points: Floats) -> Callable[[int, int], Floats]:
        """Makes the rows from `first` to before `last` of the points' Gram matrix, from its diagonal on."""
        return lambda first, last: self(points[first:last], points[first:])

    def near(self, left: Floats, right: Floats) -> Floats:
        """k, with exactly 0 past its reach. Where most pairs are that far apart, this is the quicker."""
        return self(left, right)

    @property
    def power_form(self) -> tuple[int, float] | None:
        """The d and c of a kernel that is (x·z + c)ᵈ. It has explicit features."""
        return None

    @property
    def is_rational(self) -> bool:
        """True if it can be worked in exact fractions."""
        return self.power_form is not None

    def feature_map(self, dimensions: int) -> Features | None:
        """An explicit Φ with k(x, z) = Φ(x)·Φ(z), where a short one exists."""
        return monomials(dimensions, *self.power_form) if self.power_form else None

    def sum_on(self, lattice: Lattice, centres: Floats, coefficients: Floats) -> Floats:
        """Σ cᵢk(x, xᵢ) at the lattice's nodes."""
        return lattice.evaluate(lambda nodes: self(nodes, centres) @ coefficients, len(centres))
