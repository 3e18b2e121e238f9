"""Proofs that two classes overlap in feature space, which is what `not-separable` and `infeasible` claim.

A proof is a weighting of the points, cᵢ = αᵢyᵢ with α ≥ 0, for which Σcᵢ = 0 and Σcᵢ Φ(xᵢ) = 0. It depends only on the
functions that the kernel spans, so it is checked on an orthonormal basis of them, where units cannot hide an error.
"""

import math

import numpy as np

from svmviz.learning.arrays import EPS, Floats
from svmviz.learning.kernels import Linear
from svmviz.learning.progress import as_substep
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram.gram import FeatureGram, gram_of
from svmviz.learning.solver.problem import Unbounded, svm_dual

# The most that Σcᵢf(xᵢ) may be, as a share of Σ|cᵢ|, for an f whose root mean square on the points is 1.
ROUNDING = 1e-10


def coincident_pairs(sample: Sample) -> int:
    """How many points can be paired with one of the other class in the same place."""
    order = np.lexsort(sample.scaled.T)
    place = np.append(0, np.cumsum((np.diff(sample.scaled[order], axis=0) != 0).any(axis=1)))
    positive = sample.signs[order] > 0
    return int(np.minimum(np.bincount(place, positive), np.bincount(place, ~positive)).sum())


def hulls_meet(sample: Sample, no_bias: bool, ray: Floats | None) -> bool:
    """True if `ray` is a proof that there is no hard margin, or another can be found."""
    span = _span(sample, no_bias)
    if span is None:
        return False
    if ray is not None and _cancels(span, sample.signs, ray):
        return True
    try:
        _weights(span, sample.signs, math.inf, no_bias)
    except Unbounded as error:
        return error.ray is not None and _cancels(span, sample.signs, error.ray)
    return False


def overlapping_share(sample: Sample) -> float:
    """A ν up to which the ν-SVM provably has w = 0: Σα/n for a proof with every α ≤ 1."""
    count, span = len(sample.signs), _span(sample, no_bias=False)
    share = 2 * coincident_pairs(sample) / count
    if span is not None:
        # As C grows, Σ(cᵢ/C) Φ(xᵢ) = w/C goes to 0.
        weights = _weights(span, sample.signs, 1e13, no_bias=False) / 1e13
        if np.abs(weights).max() == 1 and _cancels(span, sample.signs, weights):
            return max(share, float(np.abs(weights).mean()))
    return share


def _span(sample: Sample, no_bias: bool) -> Floats | None:
    """A column for each function of the basis, which holds the constant if f can. None without explicit features."""
    gram, points = sample.gram, sample.scaled
    if not isinstance(gram, FeatureGram):
        return None
    has_constant = not no_bias or gram.constant > 0
    # All the polynomials up to a degree are the same ones in any units and about any centre.
    complete = gram.constant > 0 or (has_constant and gram.feature_map.linear)
    moved = points - gram.origin if complete else points
    extent = np.abs(moved).max(axis=0) if sample.kernel.power_form else np.zeros(points.shape[1])
    features = gram.feature_map(moved / np.where(extent > 0, extent, 1), np.zeros(points.shape[1]))
    if has_constant and not sample.kernel.power_form:
        features = features - features.mean(axis=0)
    features = np.column_stack([features, np.full(len(points), float(has_constant))])
    lengths = np.linalg.norm(features, axis=0)
    basis, sizes, _ = np.linalg.svd(features / np.where(lengths > 0, lengths, 1), full_matrices=False)
    # The points' own rounding, which centring has magnified, spans nothing.
    blur = float((np.abs(points).max(axis=0) / np.where(extent > 0, extent, np.inf)).max(initial=1))
    return np.asarray(basis[:, sizes >= 64 * EPS * blur * sizes[0]]) * math.sqrt(len(points))


def _weights(span: Floats, signs: Floats, cap: float, no_bias: bool) -> Floats:
    from svmviz.learning.solver.solve import solve  # cvxopt and scipy would delay the first window

    with as_substep():
        return solve(svm_dual(gram_of(Linear(), span), signs, cap, None if no_bias else 0.0)).coefficients


def _cancels(span: Floats, signs: Floats, weights: Floats) -> bool:
    alpha = weights * signs
    return bool(alpha.min() >= 0 and np.abs(weights @ span).max() < ROUNDING * alpha.sum())
