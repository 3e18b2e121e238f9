"""The kernel that a formula defines."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels.formula import checks
from svmviz.learning.kernels.formula.parsing import parse
from svmviz.learning.kernels.formula.proof import Proof
from svmviz.learning.kernels.formula.spelling import as_function, as_latex, as_typed
from svmviz.learning.kernels.formula.tree import FormulaError, Node
from svmviz.learning.kernels.formula.values import Diagonal, OnLattice, Pairs, values
from svmviz.learning.kernels.kernel import BLOCK_ENTRIES, Kernel
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.learning.kernels.standard import Gaussian
from svmviz.learning.lattice import MAX_ENTRIES, Lattice
from svmviz.learning.numerals import X, Z
from svmviz.learning.parameters import Parameter, parameters_of, setting
from svmviz.learning.progress import checkpoint

# Without a proof of Mercer's condition, any entry of K may be the largest, or have no value. So all are looked at.
MAX_UNPROVEN_POINTS = 2000

_SIGMA = replace(parameters_of(Gaussian)["sigma"], meaning="The value of sigma in the formula")


@lru_cache(maxsize=64)
def _tree_of(text: str) -> Node:
    tree = parse(text)
    checks.check_alone(tree)
    return tree


@dataclass(frozen=True)
class Formula(Kernel):
    """k(x, z) from arithmetic on dot, dist, x1, z1, x2, z2… and sigma, such as "exp(-dist/sigma) + 0.1*dot".

    The text is never run as code. Raises ValueError if it is no formula, or is not symmetric."""

    name = "formula"
    title = "Formula"
    optimal_needs_mercer = True
    is_slow = True

    text: str = "exp(-dist/sigma)"
    sigma: float = setting(1.0, _SIGMA)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.text, str):
            raise ValueError(f"a formula must be text, not {type(self.text).__name__}")
        _tree_of(self.text)

    @cached_property
    def tree(self) -> Node:
        return _tree_of(self.text)

    @cached_property
    def always_mercer(self) -> bool:
        return Proof(self.sigma).is_mercer(self.tree)

    def parameters(self) -> dict[str, Parameter]:
        return super().parameters() if "sigma" in self.tree.kinds else {}

    def particulars(self) -> dict[str, str]:
        return {"k": self.formula()}

    def __call__(self, left: Floats, right: Floats) -> Floats:
        if len(left) * len(right) <= BLOCK_ENTRIES:
            return values(self.tree, Pairs(left, right), self.sigma)
        # Each operation makes an array, and small ones stay in the processor's cache.
        matrix, step = np.empty((len(left), len(right))), max(BLOCK_ENTRIES // len(right), 1)
        for first in range(0, len(left), step):
            matrix[first : first + step] = values(self.tree, Pairs(left[first : first + step], right), self.sigma)
        return matrix

    def rows_of(self, points: Floats, precision: type[np.floating[Any]]) -> Callable[[int], Any]:
        """Of a few points, all the rows at once cost less than some of them one by one."""
        if len(points) ** 2 > MAX_ENTRIES:
            return super().rows_of(points, precision)
        matrix = self(points, points)
        return lambda index: matrix[index].astype(precision)

    def diagonal(self, points: Floats) -> Floats:
        return values(self.tree, Diagonal(points), self.sigma)

    def sum_on(self, lattice: Lattice, centres: Floats, coefficients: Floats) -> Floats:
        if (lattice.steps != 0).all(axis=0).any():
            return super().sum_on(lattice, centres, coefficients)
        total = np.zeros((len(lattice.ys), len(lattice.xs)))
        step = max(MAX_ENTRIES // total.size, 1)
        for first in range(0, len(centres), step):
            checkpoint()
            terms = values(self.tree, OnLattice(lattice, centres[first : first + step]), self.sigma)
            # `dot` is several times slower where there is only one row.
            total += np.einsum("i,ijk->jk", coefficients[first : first + step], terms)
        return total

    def largest_value(self, points: Floats) -> float:
        if self.always_mercer:
            return super().largest_value(points)
        some = points[evenly_spaced(len(points), MAX_UNPROVEN_POINTS)]  # no fit takes more
        return float(np.max([np.abs(rows).max() for _, rows in checks.in_rows(self.tree, some, some, self.sigma)]))

    def check(self, points: Floats, others: Floats, most: int | None = None) -> None:
        """Raises FormulaError for what `fault` would report. With `most`, only the pairs of so many are tried."""
        checks.check_inputs(self.tree, points.shape[1])
        if not self.always_mercer and len(points) > MAX_UNPROVEN_POINTS:
            limit = f"takes up to {MAX_UNPROVEN_POINTS:,} points, and there are {len(points):,}"
            raise FormulaError(f"a formula that may break Mercer's condition {limit}. Use a random subsample")
        for some in (points, others):
            checks.check_diagonal(self.tree, some, self.sigma)
        if not self.always_mercer:
            points, others = (some[evenly_spaced(len(some), most or len(some))] for some in (points, others))
            checks.check_pairs(self.tree, points, others, self.sigma)

    def fault(self, points: Floats, others: Floats) -> str:
        try:
            self.check(points, others)
        except FormulaError as error:
            return f"The formula does not suit these points: {error}."
        return ""

    def formula(self) -> str:
        return as_typed(self.tree)

    def latex(self, other: str = Z) -> str:
        """A formula may name z's inputs one by one, so no other point can take z's place."""
        return as_latex(self.tree, self.sigma) if other == Z else f"k({X}, {other})"

    def code(self, left: str, right: str) -> str:
        return f"kernel({left}, {right})"

    def definitions(self) -> list[str]:
        return as_function(self.tree, self.sigma)
