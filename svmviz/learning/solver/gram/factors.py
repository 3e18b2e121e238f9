"""Solves (K + shift·I)x = sides on a set of points, and on nearly the same set without factorising again."""

from collections.abc import Callable
from copy import copy
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import as_strided
from scipy.linalg import blas, lapack, solve_triangular

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.kernels.standard import FEW_AXES
from svmviz.learning.kernels.tiles import is_local, tiles
from svmviz.learning.progress import checkpoint
from svmviz.learning.solver.gram.gram import Gram

MAX_DENSE = 4500
MAX_FACTOR_ENTRIES = 40_000_000
# scipy's factorisation is the quicker, but holds the GIL. Past this size that would cost the window a frame.
BRIEF = 1100
STRIP = 64
MAX_RANK = 1500
# Half of K takes 600 MB at this size.
MAX_IN_STRIPS = 12_000
WIDE_STRIP = 256
# Of K, for a product that holds none of it.
SQUARE = 1024
MAX_ITERATIONS = 500

Inverse = Callable[[Floats], Floats]  # of a matrix with a column for each right-hand side


class Singular(ArithmeticError):
    """Rounding has left the block without a Cholesky factor, or it is too nearly singular for conjugate gradients."""


class Factor:
    """Points that have come or gone since it was made border the system, as a small Schur complement.

    The border of a point that has come is its k with the members, and that of one that has gone is the equation x = 0.
    """

    def __init__(self, members: Ints, shift: float, inverse: Inverse, budget: int) -> None:
        """With more than `budget` new borders at once, or three times that in all, a new factorisation is cheaper."""
        self.shift, self._members, self._inverse, self._budget = shift, members, inverse, budget
        self._outdated: Ints = np.arange(0)  # members that have moved, and count as gone
        # For each border so far: a point that came, or −1 − the slot of one that went; the border's inverse image;
        # and its products with the other borders.
        self._keys: Ints = np.arange(0)
        self._images, self._products = np.zeros((0, len(members))), np.zeros((0, 0))

    def without(self, moved: Ints) -> "Factor":
        factor, kept = copy(self), ~np.isin(self._keys, moved)
        factor._outdated, factor._keys = np.union1d(self._outdated, moved), self._keys[kept]
        factor._images, factor._products = self._images[: len(kept)][kept], self._products[np.ix_(kept, kept)]
        return factor

    def solve(self, gram: Gram, free: Ints, sides: Floats) -> Floats | None:
        """None if `free` is too unlike the members."""
        slots = np.full(len(gram.points), -1)
        slots[self._members] = np.arange(len(self._members))
        slots[self._outdated] = -1
        slots = slots[free]
        known, stays = slots >= 0, np.zeros(len(self._members), dtype=bool)
        stays[slots[known]] = True
        added = free[~known]
        keys = np.concatenate([added, -1 - (~stays).nonzero()[0]])
        new = keys[~np.isin(keys, self._keys)] if len(self._keys) else keys
        if len(new) > self._budget or len(new) + len(self._keys) > 3 * self._budget:
            return None
        if len(new):
            self._add_borders(gram, new)
        own, answer = np.zeros((len(self._members), sides.shape[1])), np.empty_like(sides)
        own[slots[known]] = sides[known]
        if len(keys):
            order, images = np.argsort(self._keys), self._images[: len(self._keys)]
            used = order[self._keys[order].searchsorted(keys)]
            complement, rest = -self._products.take(used, 0).take(used, 1), -(images @ own)[used]
            complement[: len(added), : len(added)] += gram.block(added) + self.shift * np.eye(len(added))
            rest[: len(added)] += sides[~known]
            extras = np.zeros((len(images), sides.shape[1]))
            _, _, extras[used], singular = lapack.dgesv(complement, rest)
            if singular:
                return None
            own, answer[~known] = self._inverse(own) - (extras.T @ images).T, extras[used[: len(added)]]
        else:
            own = self._inverse(own)
        answer[known] = own[slots[known]]
        return answer

    def _add_borders(self, gram: Gram, keys: Ints) -> None:
        borders, come, old = np.zeros((len(keys), len(self._members))), keys >= 0, len(self._keys)
        if come.any():
            borders[come] = gram.kernel.near(gram.points[keys[come]], gram.points[self._members])
        borders[~come, -1 - keys[~come]] = 1
        self._keys = np.concatenate([self._keys, keys])
        if len(self._keys) > len(self._images):
            self._images = np.pad(self._images[:old], ((0, old + 2 * len(keys)), (0, 0)))
        self._images[old : len(self._keys)] = self._inverse(borders.T).T
        products = np.empty((len(self._keys), len(self._keys)))
        products[:old, :old], products[old:] = self._products, borders @ self._images[: len(self._keys)].T
        products[:old, old:] = products[old:, :old].T
        self._products = products


def factorised(gram: Gram, block: Callable[[Ints], Floats], members: Ints, shift: float) -> Factor:
    """Banded where the kernel is local, dense for few points, and otherwise of low rank if that is close to K.

    Failing that it is made in strips while there is room, and then gives way to conjugate gradients. Raises Singular.
    """
    count, points = len(members), gram.points[members]
    along = points[:, np.ptp(points, axis=0).argmax()]
    order = np.argsort(along, kind="stable")
    in_order = Gram(gram.kernel, np.asfortranarray(points[order]))
    if is_local(gram.kernel, points):
        width = int((along[order].searchsorted(along[order] + gram.kernel.reach(), "right") - np.arange(count)).max())
        if 4 * width < count and width * count <= MAX_FACTOR_ENTRIES:
            return Factor(members[order], shift, _banded(in_order, width, shift), max(width // 8, 12))
    if count <= MAX_DENSE:
        return Factor(members, shift, _dense(block(members), shift), max(count // 9, 4))
    if count <= MAX_IN_STRIPS and points.shape[1] > FEW_AXES and not in_order.has_low_rank(1e-14):
        return Factor(members[order], shift, _in_strips(in_order, shift), count // 40)
    rows, error = in_order.factor(1e-14, min(MAX_FACTOR_ENTRIES // count, MAX_RANK))
    left_out = error * in_order.largest
    if left_out * count <= shift:
        return Factor(members[order], shift, _woodbury(rows, shift), 0)
    if count <= MAX_IN_STRIPS:
        del rows
        return Factor(members[order], shift, _in_strips(in_order, shift), count // 40)
    inverse = partial(_conjugate_gradients, in_order, shift, _woodbury(rows, shift + left_out))
    return Factor(members[order], shift, inverse, 0)


def _dense(block: Floats, shift: float) -> Inverse:
    block.flat[:: len(block) + 1] += shift
    if len(block) <= BRIEF:
        lower, singular = lapack.dpotrf(block.T, lower=1, clean=0, overwrite_a=1)
        if singular:
            raise Singular
        return partial(_by_substitution, lower)
    try:
        return partial(_by_substitution, np.asarray(np.linalg.cholesky(block.T, upper=True).T, dtype=float))
    except np.linalg.LinAlgError as error:
        raise Singular from error


def _by_substitution(lower: Floats, sides: Floats) -> Floats:
    if sides.shape[1] > 2:
        return np.asarray(lapack.dpotrs(lower, sides, lower=1)[0])
    # BLAS's routine for one vector is the quicker for so few.
    return np.array([blas.dtrsv(lower, blas.dtrsv(lower, side, lower=1), lower=1, trans=1) for side in sides.T]).T


def _banded(gram: Gram, width: int, shift: float) -> Inverse:
    """Point i reaches none past i + width − 1. Row i of `band` holds K from its diagonal on."""
    points = gram.points
    band = np.empty((len(points), width))
    for first in range(0, len(points), STRIP):
        checkpoint()
        rows, reached = points[first : first + STRIP], points[first : first + STRIP + width]
        strip = np.zeros((len(rows), STRIP + width + 1))
        strip[:, : len(reached)] = gram.kernel.near(rows, reached)
        band[first : first + STRIP] = as_strided(strip, (len(rows), width), (sum(strip.strides), strip.strides[1]))
    band[:, 0] += shift
    factor, singular = lapack.dpbtrf(band.T, lower=1, overwrite_ab=1)
    if singular:
        raise Singular
    return lambda sides: lapack.dpbtrs(factor, sides, lower=1)[0]


def _woodbury(rows: Floats, diagonal: float) -> Inverse:
    """Of RᵀR + diagonal·I."""
    core = _dense(rows @ rows.T, diagonal)
    return lambda sides: (sides - rows.T @ core(rows @ sides)) / diagonal


def _in_strips(gram: Gram, shift: float) -> Inverse:
    """K + shift·I = UᵀU, holding only U's own half, in strips of rows that start at the diagonal."""
    points, strips = gram.points, dict[int, Floats]()
    for top in range(0, len(points), WIDE_STRIP):
        strip = gram.kernel.near(points[top : top + WIDE_STRIP], points[top:])
        size = len(strip)
        for first, above in strips.items():
            checkpoint()
            strip -= above[:, top - first : top - first + size].T @ above[:, top - first :]
        strip[:, :size] += shift * np.eye(size)
        lower, singular = lapack.dpotrf(strip[:, :size], lower=1)
        if singular:
            raise Singular
        strips[top] = solve_triangular(lower, strip, lower=True, check_finite=False)

    def by_substitution(sides: Floats) -> Floats:
        answer = sides.copy()
        for top, strip in strips.items():
            size, end = len(strip), top + len(strip)
            answer[top:end] = solve_triangular(strip[:, :size], answer[top:end], trans="T", check_finite=False)
            answer[end:] -= strip[:, size:].T @ answer[top:end]
        for top, strip in reversed(strips.items()):
            size, end = len(strip), top + len(strip)
            rest = answer[top:end] - strip[:, size:] @ answer[end:]
            answer[top:end] = solve_triangular(strip[:, :size], rest, check_finite=False)
        return answer

    return by_substitution


def _conjugate_gradients(gram: Gram, shift: float, preconditioner: Inverse, sides: Floats) -> Floats:
    """All the sides keep in step, so that each entry of K is computed once for them. Raises Singular."""
    answer, residual, direction = np.zeros_like(sides), sides.copy(), np.zeros_like(sides)
    earlier, enough = np.ones(sides.shape[1]), 1e-11 * np.abs(sides).max(axis=0)
    for _ in range(MAX_ITERATIONS):
        going = np.abs(residual).max(axis=0) > enough
        if not going.any():
            return answer
        eased = preconditioner(residual[:, going])
        size = (residual[:, going] * eased).sum(axis=0)
        direction[:, going] = step = eased + size / earlier[going] * direction[:, going]
        image = _product(gram, step) + shift * step
        length, earlier[going] = size / (step * image).sum(axis=0), size
        answer[:, going] += length * step
        residual[:, going] -= length * image
    if (np.abs(residual).max(axis=0) > 1e6 * enough).any():  # with five digits gained, another step will mend it
        raise Singular
    return answer


def _product(gram: Gram, vectors: Floats) -> Floats:
    """K·vectors. A square above the diagonal serves for its mirror image too."""
    points, total = gram.points, np.zeros(vectors.shape)
    for top in range(0, len(points), SQUARE):
        for left in range(top, len(points), SQUARE):
            down, across = slice(top, top + SQUARE), slice(left, left + SQUARE)
            for rows, columns, values in tiles(gram.kernel, points[down], points[across]):
                total[down][rows] += values @ vectors[across][columns]
                if left > top:
                    total[across][columns] += values.T @ vectors[down][rows]
    return total
