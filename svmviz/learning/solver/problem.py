"""The problem, and the values that pass between the stages of its solution.

    minimise  ½ cᵀKc − targetᵀc    subject to  lower ≤ c ≤ upper  and  Σc = 0

Kc is called the field, and the multiplier of the equality the level: f = field + level.
At the optimum the residual f − target is ≥ 0 where c can rise, and ≤ 0 where it can fall.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from svmviz.learning.arrays import Floats, Ints

if TYPE_CHECKING:
    from svmviz.learning.solver.gram import Gram

# The most that a certified answer may be off: in units of f, and as a share of the objective.
TOLERANCE = 1e-6


class Unbounded(Exception):
    """The objective falls without end: for an SVM, the classes' convex hulls meet."""


@dataclass(frozen=True, eq=False)
class Problem:
    gram: Gram
    target: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of K."""

    indices: Ints
    values: Floats


@dataclass(frozen=True, eq=False)
class Guess:
    """Coefficients inside the box, with whatever is already known about them."""

    coefficients: Floats
    field: Floats | None = None
    noise: float = 0.0  # the rounding error gathered in `field`
    weights: Floats | None = None  # w, where the features are explicit


@dataclass(frozen=True)
class Certificate:
    violation: float  # the worst breach of the KKT conditions, rounding error included
    gap: float  # (primal − dual) / dual
    imbalance: float  # |Σc| / Σ|c|

    @property
    def holds(self) -> bool:
        return self.violation <= TOLERANCE and self.gap <= TOLERANCE and self.imbalance <= TOLERANCE**2


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats
    field: Floats
    level: float
    weights: Floats | None
    norm_squared: float
    noise: float
    resolution: float
    certificate: Certificate
    rows: Rows | None
