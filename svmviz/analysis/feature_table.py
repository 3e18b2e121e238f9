"""Φ(x) written out, so that k(x, z) = Φ(x)·Φ(z) can be checked by hand."""

from dataclasses import dataclass

import numpy as np

from svmviz.analysis.lift import SECOND_MAP, has_second_map
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.kernels.features import Monomials
from svmviz.learning.sample import Sample

NOISE = 1e-14  # a sum that is this share of its terms is 0 by hand, and must not show as 1e-17


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """The first of the points is z."""

    monomials: Monomials
    constant: float  # the feature that is the same for every point; if it is not 0, it is the first
    second_map: bool
    points: Floats  # in the units the model sees
    features: Floats  # a row for each point
    products: Floats  # Φ(x)·Φ(z)
    kernel_values: Floats  # k(x, z), from the kernel's own formula


def feature_table(sample: Sample, indices: Ints, second_map: bool) -> FeatureTable | None:
    """None if the kernel has no short explicit map."""
    points, origin = sample.scaled[indices], np.zeros(sample.points.shape[1])
    if (monomials := sample.kernel.feature_map(len(origin))) is None:
        return None
    features, constant = monomials(points, origin), float(np.sqrt(sample.kernel.diagonal(origin[None])[0]))
    if second_map := second_map and has_second_map(sample):
        features = _cleaned(features @ SECOND_MAP.T, np.abs(features) @ np.abs(SECOND_MAP.T))
    if constant:
        features = np.column_stack([np.full(len(points), constant), features])
    sizes = np.abs(features) @ np.abs(features[0])
    products, values = _cleaned(features @ features[0], sizes), _cleaned(sample.kernel(points, points[:1])[:, 0], sizes)
    return FeatureTable(monomials, constant, second_map, points, features, products, values)


def _cleaned(sums: Floats, sizes: Floats) -> Floats:
    return np.where(np.abs(sums) > NOISE * sizes, sums, 0.0)
