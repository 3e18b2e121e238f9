"""The Gram matrix as it is shown, and its eigenvalues, which give its rank and test Mercer's condition."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from svmviz.learning.arrays import EPS, Floats, Ints, unit_columns
from svmviz.learning.kernels import Kernel
from svmviz.learning.kernels.mercer import evenly_spaced, rounding_of
from svmviz.learning.sample import Sample

# More rows than this would be thinner than a pixel.
MAX_SHOWN = 256


@dataclass(frozen=True, eq=False)
class GramExcerpt:
    """Grouped by class, and thinned when it is large."""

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


@dataclass(frozen=True, eq=False)
class Spectrum:
    eigenvalues: Floats  # descending, one per point used; exactly 0 where only rounding is left
    total: int  # the count of all points

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.eigenvalues))

    @property
    def mercer(self) -> bool:
        return bool(self.eigenvalues[-1] >= 0)


def spectrum_of(kernel: Kernel, points: Floats, most: int) -> Spectrum:
    """Of all the points where the features are explicit, and otherwise of `most` of them."""
    if (form := kernel.power_form) and (feature_map := kernel.feature_map(points.shape[1])):
        # K = ΦΦᵀ squares the scales, and on raw units its small eigenvalues drown. Φ's singular values do not.
        origin = np.zeros(points.shape[1])
        constant = np.full(len(points), np.sqrt(kernel.diagonal(origin[None])[0]))
        values = np.linalg.svd(np.column_stack([feature_map(points, origin), constant]), compute_uv=False) ** 2
        rank = _polynomial_rank(points, form[0], constant[0] > 0)
        return Spectrum(np.concatenate([values[:rank], np.zeros(len(points) - rank)]), len(points))
    some = points[evenly_spaced(len(points), most)]
    matrix = kernel(some, some)
    values = np.linalg.eigvalsh(matrix)[::-1]
    return Spectrum(np.where(np.abs(values) > rounding_of(matrix), values, 0.0), len(points))


def _polynomial_rank(points: Floats, degree: int, with_constant: bool) -> int:
    """No invertible linear map of the points changes the rank, so it is taken where they are evenly spread."""
    columns = np.column_stack([points, np.ones(len(points))]) if with_constant else points
    axes, spreads, _ = np.linalg.svd(unit_columns(columns), full_matrices=False)
    kept = spreads > 32 * EPS * spreads[0]
    if not kept.any():
        return 0
    axes, noise = axes[:, kept], 8 * degree * EPS * spreads[0] / spreads[kept][-1]
    terms = combinations_with_replacement(range(axes.shape[1]), degree)
    # Nor does a point's length, and without it a far point cannot drown the rest.
    lengths = np.linalg.norm(axes, axis=1, keepdims=True)
    axes = np.divide(axes, lengths, out=np.zeros_like(axes), where=columns.any(axis=1, keepdims=True) & (lengths > 0))
    values = np.linalg.svd(np.column_stack([axes[:, term].prod(axis=1) for term in terms]), compute_uv=False)
    return max(int(np.count_nonzero(values > noise * values[0])), axes.shape[1])
