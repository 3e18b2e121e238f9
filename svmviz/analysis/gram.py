"""The Gram matrix as it is shown: grouped by class, and thinned when it is large."""

from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.learning.sample import Sample

# More rows than this would be thinner than a pixel.
MAX_SHOWN = 256


@dataclass(frozen=True, eq=False)
class GramExcerpt:
    indices: Ints  # the point on each row, in the task's order
    positives: int
    total: int
    matrix: Floats
    signed: bool = False  # yᵢyⱼKᵢⱼ, the matrix in the dual


def gram_excerpt(sample: Sample, signed: bool = False) -> GramExcerpt:
    order = sample.order[evenly_spaced(len(sample.targets), MAX_SHOWN)]
    points = sample.scaled[order]
    with np.errstate(all="ignore"):
        matrix = sample.kernel(points, points)
    if signed:
        matrix *= np.outer(sample.signs[order], sample.signs[order])
    return GramExcerpt(order, int(np.count_nonzero(sample.signs[order] > 0)), len(sample.signs), matrix, signed)
