"""Mercer's condition on given points: a Gram matrix of dot products has no negative eigenvalue."""

from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import EPS, Floats, Ints
from svmviz.learning.kernels.kernel import Kernel
from svmviz.learning.progress import checkpoint

# A negative eigenvalue of some points' K proves one of the whole K, so the few are tried first.
FEWEST_CHECKED, CHECKED_SIZES = 40, (300, 1500)
TINY = float(np.finfo(float).tiny)


def evenly_spaced(count: int, most: int) -> Ints:
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def centred(matrix: Floats) -> Floats:
    """K as it acts on vectors that sum to 0."""
    means = matrix.mean(axis=0)
    return matrix - means - means[:, None] + means.mean()


def rounding_of(matrix: Floats) -> float:
    """An eigenvalue smaller than this cannot be told from 0."""
    return max(len(matrix), 8) * EPS * float(np.linalg.norm(matrix))


def is_semi_definite(matrix: Floats, rounding: float) -> bool:
    """True if no eigenvalue is below −rounding. A Cholesky factor shows that in a tenth of the time of finding them."""
    try:
        np.linalg.cholesky(matrix + (rounding or TINY) * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        return False
    return True


def meets_mercer(matrix: Floats) -> bool:
    return is_semi_definite(matrix, rounding_of(matrix))


@dataclass(frozen=True)
class Curvature:
    lowest: float  # the lowest eigenvalue of K on Σαy = 0, or 0 if none is negative
    checked: int  # how many of the points that is for


def curvature(kernel: Kernel, points: Floats, quickly: bool = False) -> Curvature:
    for size in (FEWEST_CHECKED,) * quickly + CHECKED_SIZES:
        checkpoint()
        some = points[evenly_spaced(len(points), size)]
        matrix = kernel(some, some)
        bent, rounding = centred(matrix), rounding_of(matrix)
        if not is_semi_definite(bent, rounding) and (lowest := float(np.linalg.eigvalsh(bent)[0])) < -rounding:
            return Curvature(lowest, len(some))
        if len(some) == len(points):
            break
    return Curvature(0.0, len(some))
