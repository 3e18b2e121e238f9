"""What keeps a well-formed formula from being a kernel, and which part of it is to blame."""

import math
from collections.abc import Iterator

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels.formula.spelling import as_typed
from svmviz.learning.kernels.formula.tree import FormulaError, Node
from svmviz.learning.kernels.formula.values import Diagonal, Pairs, constant, values
from svmviz.learning.kernels.kernel import BLOCK_ENTRIES, MAX_KERNEL_VALUE
from svmviz.learning.progress import checkpoint

# k(x, z) and k(z, x) may differ by this share of the largest value, as the order of a sum or a product makes them.
ASYMMETRY = 1e-10
# No round number, at which a term such as (sigma - 1)*x1 would vanish.
TRIAL_SIGMA = 0.7319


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
