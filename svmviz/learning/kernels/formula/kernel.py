"""The kernel that a formula defines, and the checks that say which part of a formula keeps it from being one."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels.formula.parsing import parse
from svmviz.learning.kernels.formula.proof import Proof
from svmviz.learning.kernels.formula.spelling import as_function, as_latex, as_typed
from svmviz.learning.kernels.formula.tree import Diagonal, FormulaError, Node, OnLattice, Pairs, constant, values
from svmviz.learning.kernels.kernel import BLOCK_ENTRIES, MAX_KERNEL_VALUE, Kernel
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.learning.kernels.standard import Gaussian
from svmviz.learning.lattice import MAX_ENTRIES, Lattice
from svmviz.learning.numerals import X, Z
from svmviz.learning.parameters import Parameter, parameters_of, setting
from svmviz.learning.progress import checkpoint

# Without a proof of Mercer's condition, any entry of K may be the largest, or have no value. So all are looked at.
MAX_UNPROVEN_POINTS = 2000

_SIGMA = replace(parameters_of(Gaussian)["sigma"], meaning="The value of sigma in the formula")
# k(x, z) and k(z, x) may differ by this share of the largest value, as the order of a sum or a product makes them.
ASYMMETRY = 1e-10
# No round number, at which a term such as (sigma - 1)*x1 would vanish.
TRIAL_SIGMA = 0.7319


@lru_cache(maxsize=64)
def _tree_of(text: str) -> Node:
    tree = parse(text)
    check_alone(tree)
    return tree


@dataclass(frozen=True)
class Formula(Kernel):
    """k(x, z) from arithmetic on dot, dist, x1, z1, x2, z2… and sigma, such as "exp(-dist/sigma) + 0.1*dot".

    The text is never run as code. Raises ValueError if it is no formula, or is not symmetric."""

    name = "formula"
    title = "Formula"
    optimal_needs_mercer = True
    is_slow = True
    is_typed = True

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
        return float(np.max([np.abs(rows).max() for _, rows in in_rows(self.tree, some, some, self.sigma)]))

    def check(self, points: Floats, others: Floats, most: int | None = None) -> None:
        """Raises FormulaError for what `fault` would report. With `most`, only the pairs of so many are tried."""
        check_inputs(self.tree, points.shape[1])
        if not self.always_mercer and len(points) > MAX_UNPROVEN_POINTS:
            limit = f"takes up to {MAX_UNPROVEN_POINTS:,} points, and there are {len(points):,}"
            raise FormulaError(f"a formula that may break Mercer's condition {limit}. Use a random subsample")
        for some in (points, others):
            check_diagonal(self.tree, some, self.sigma)
        if not self.always_mercer:
            points, others = (some[evenly_spaced(len(some), most or len(some))] for some in (points, others))
            check_pairs(self.tree, points, others, self.sigma)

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


def check_alone(tree: Node) -> None:
    """For what is wrong whatever the points and σ are. Raises FormulaError."""
    for node in tree.walk():
        if node.kind == "/" and "sigma" not in node.parts[1].kinds and constant(node.parts[1], 1.0) == 0:
            raise FormulaError(f"{as_typed(node)} divides by 0", node.span)
        if not node.sides and "sigma" not in node.kinds and not math.isfinite(constant(node, 1.0) or 0.0):
            raise _blamed(node, Diagonal(np.zeros((1, 1))), 1.0)
    if width := max(node.column for node in tree.walk()):
        trial = np.random.default_rng(0).normal(size=(8, width))
        trial[4:] = np.abs(trial[4:])  # where a root or a logarithm has a value
        for scale in (1, 0.01, 100):
            _check_symmetry(tree, values(tree, Pairs(scale * trial, scale * trial), TRIAL_SIGMA))


def check_inputs(tree: Node, count: int) -> None:
    for node in tree.walk():
        if node.column > count:
            there = "is only one" if count == 1 else f"are only {count:,}"
            raise FormulaError(f"{as_typed(node)} needs {node.column:,} inputs, and there {there}", node.span)


def check_diagonal(tree: Node, points: Floats, sigma: float) -> None:
    wild = ~(np.abs(values(tree, Diagonal(points), sigma)) < MAX_KERNEL_VALUE)
    if wild.any():
        raise _blamed(tree, Diagonal(points[wild][:1]), sigma)


def check_pairs(tree: Node, points: Floats, others: Floats, sigma: float) -> None:
    """The points' Gram matrix, and k between each of `others` and them."""
    if blocks := list(_checked_rows(tree, points, points, sigma)):
        _check_symmetry(tree, np.concatenate(blocks))
        for _ in _checked_rows(tree, others, points, sigma):
            pass


def in_rows(tree: Node, left: Floats, right: Floats, sigma: float) -> Iterator[tuple[Floats, Floats]]:
    """Some points of `left` at a time, with their rows of k."""
    step = max(BLOCK_ENTRIES // max(len(right), 1), 1)
    for first in range(0, len(left), step):
        checkpoint()
        some = left[first : first + step]
        yield some, values(tree, Pairs(some, right), sigma)


def _checked_rows(tree: Node, left: Floats, right: Floats, sigma: float) -> Iterator[Floats]:
    for some, rows in in_rows(tree, left, right, sigma):
        if not np.abs(rows).max() < MAX_KERNEL_VALUE:
            row, column = np.argwhere(~(np.abs(rows) < MAX_KERNEL_VALUE))[0]
            raise _blamed(tree, Pairs(some[row, None], right[column, None]), sigma)
        yield rows


def _check_symmetry(tree: Node, matrix: Floats) -> None:
    if not any(node.column for node in tree.walk()):
        return  # dot and dist are symmetric
    known = np.isfinite(matrix)
    halved = np.where(known & known.T, matrix / 2, 0.0)  # or a difference could overflow
    if np.abs(halved - halved.T).max() <= ASYMMETRY * np.abs(halved).max():
        return
    message, inputs = "the formula is not symmetric: swapping x and z", [node for node in tree.walk() if node.column]
    for node in inputs:
        if node.mirrored() not in inputs:
            lone = f"It has {as_typed(node)} and no {as_typed(node.mirrored())}"
            raise FormulaError(f"{message} changes its value. {lone}", node.span)
    term = _lopsided_term(tree)
    raise FormulaError(f"{message} turns {as_typed(term)} into {as_typed(term.mirrored())}", term.span)


def _lopsided_term(node: Node) -> Node:
    """The smallest part that holds all the inputs."""
    holders = [part for part in node.parts if any(each.column for each in part.walk())]
    return _lopsided_term(holders[0]) if len(holders) == 1 else node


def _blamed(node: Node, pair: Pairs, sigma: float) -> FormulaError:
    """The innermost part that is out of range for this one pair of points."""
    given = [values(part, pair, sigma).item() for part in node.parts]
    for part, value in zip(node.parts, given, strict=True):
        if not math.isfinite(value):
            return _blamed(part, pair, sigma)
    text = as_typed(node)
    causes = [
        f"{as_typed(part)} is {value + 0.0:.4g}".replace("is -", "is −")
        for part, value in zip(node.parts, given, strict=True)
        if part.sides or "sigma" in part.kinds
    ]
    where = f" where {' and '.join(causes)}" if causes else ""
    if (node.kind == "/" and given[1] == 0) or (node.kind == "^" and given[0] == 0):
        return FormulaError(f"{text} divides by 0{where}", node.span)
    if node.kind == "log" or math.isnan(values(node, pair, sigma).item()):
        return FormulaError(f"{text} has no value{where}", node.span)
    return FormulaError(f"{text} is too large to compute with{where}", node.span)
