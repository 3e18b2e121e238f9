"""A large kernel matrix in pieces that fit the processor's cache, leaving out those that are all 0."""

import math
from collections.abc import Iterator

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.kernels.kernel import BLOCK_ENTRIES, Kernel
from svmviz.learning.kernels.standard import FEW_AXES
from svmviz.learning.progress import checkpoint

# So many centres that lie together share one search for the points within their reach.
GROUP = 96
MAX_STRIP_ENTRIES = 2_000_000

Tile = tuple[Ints, Ints | slice, Floats]  # positions among the centres, positions among the points, and k between them


def is_local(kernel: Kernel, points: Floats) -> bool:
    """True if the points have few axes, and spread well beyond the kernel's reach."""
    return points.shape[1] <= FEW_AXES and 2 * kernel.reach() < float(np.ptp(points, axis=0).max(initial=0))


def tiles(kernel: Kernel, centres: Floats, points: Floats) -> Iterator[Tile]:
    """Each centre is in exactly one tile."""
    if not is_local(kernel, points):
        step = _strip_height(points)
        for first in range(0, len(centres), step):
            checkpoint()
            some = np.arange(first, min(first + step, len(centres)))
            yield some, slice(None), kernel(centres[first : first + step], points)
        return
    reach = kernel.reach()
    for group in _groups(centres):
        within, own = np.ones(len(points), dtype=bool), centres[group]
        for along, low, high in zip(points.T, own.min(axis=0), own.max(axis=0), strict=True):
            within &= (along >= low - reach) & (along <= high + reach)
        columns = np.flatnonzero(within)
        near, step = np.asfortranarray(points[columns]), max(2 * BLOCK_ENTRIES // max(len(columns), 1), 1)
        for first in range(0, len(group), step):
            checkpoint()
            yield group[first : first + step], columns, kernel.near(own[first : first + step], near)


def _strip_height(points: Floats) -> int:
    """With many axes, a strip must be high enough to repay one pass over the points."""
    if points.shape[1] <= FEW_AXES:
        return max(BLOCK_ENTRIES // len(points), 1)
    return max(min(4 * points.shape[1], MAX_STRIP_ENTRIES // len(points)), 8 * BLOCK_ENTRIES // len(points), 16)


def fill_matrix(kernel: Kernel, points: Floats, matrix: Floats) -> None:
    """All of K. Only the half above the diagonal is worked out."""
    strips, step = kernel.strips_of(points), max(min(points.shape[1], 256), 48)
    for first in range(0, len(points), step):
        checkpoint()
        last = first + step
        matrix[first:last, first:] = strip = strips(first, last)
        matrix[last:, first:last] = strip[:, step:].T


def _groups(centres: Floats) -> Iterator[Ints]:
    """Slabs along the first axis, each cut along the last."""
    order = np.argsort(centres[:, 0], kind="stable")
    for slab in np.array_split(order, math.isqrt(len(order) // GROUP) + 1):
        if len(slab):
            yield from np.array_split(slab[np.argsort(centres[slab, -1], kind="stable")], len(slab) // GROUP + 1)
