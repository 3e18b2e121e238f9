import numpy as np
import pytest

from svmviz import Gaussian, Linear, Polynomial
from svmviz.learning.functions import KernelExpansion, kernel_sum
from tests.learning.oracle import gram, moons

pytestmark = pytest.mark.parametrize(
    "kernel", [Linear(), Polynomial(2), Polynomial(3, 0), Polynomial(5, 2.5), Gaussian(0.7), Gaussian(0.02)], ids=repr
)


def test_values_and_diagonal_match_scikit_learn(kernel):
    X, Z = moons(9)[0], moons(5, 1)[0]
    np.testing.assert_allclose(kernel(X, Z), gram(kernel, X, Z), atol=1e-12)
    np.testing.assert_allclose(kernel.diagonal(X), gram(kernel, X, X).diagonal())


def test_sums_in_strips_and_on_grids_match_the_whole_matrix(kernel):
    (centres, weights), xs, ys = moons(600), np.linspace(-1, 2, 12), np.linspace(-1, 1, 9)
    nodes = np.array([(x, y) for y in ys for x in xs])
    expected = gram(kernel, nodes, centres) @ weights
    np.testing.assert_allclose(kernel_sum(kernel, nodes, centres, weights), expected, atol=1e-9)
    on_grid = KernelExpansion(kernel, centres, weights, 0.0).on_grid(xs, ys)
    np.testing.assert_allclose(on_grid.ravel(), expected, atol=1e-9)


def test_explicit_features_reproduce_the_kernel(kernel):
    X, feature_map = moons(9)[0], kernel.feature_map(2)
    assert (feature_map is None) == isinstance(kernel, Gaussian)
    if feature_map:
        features, origin = feature_map(X[1:], X[0]), X[:1]
        K = gram(kernel, X[1:], X[1:]) - gram(kernel, X[1:], origin) - gram(kernel, origin, X[1:])
        np.testing.assert_allclose(features @ features.T, K + gram(kernel, origin, origin), atol=1e-9)
