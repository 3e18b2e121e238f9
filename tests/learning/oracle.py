"""Checks that share no code with the solver."""

import numpy as np
from sklearn.datasets import make_moons
from sklearn.metrics.pairwise import linear_kernel, polynomial_kernel, rbf_kernel

import svmviz


def gram(kernel, left, right):
    if isinstance(kernel, svmviz.Gaussian):
        return rbf_kernel(left, right, gamma=1 / (2 * kernel.sigma**2))
    if isinstance(kernel, svmviz.Polynomial):
        return polynomial_kernel(left, right, degree=kernel.degree, gamma=1, coef0=kernel.coef0)
    return linear_kernel(left, right)


def assert_kkt(fit, X, y, kernel, C, tolerance=1e-6):
    """The table of roles, the equality and the dual value, from α and b alone."""
    assert fit.status == "optimal", fit.message
    alpha, K = fit.alpha, gram(kernel, X, X)
    f = K @ (alpha * y) + fit.bias
    assert ((alpha >= 0) & (alpha <= C)).all()
    assert abs(alpha @ y) <= 1e-12 * alpha.sum()
    assert (y * f)[alpha < C].min(initial=1) >= 1 - tolerance
    assert (y * f)[alpha > 0].max(initial=1) <= 1 + tolerance
    np.testing.assert_allclose(fit.decision_function(X), f, atol=tolerance, rtol=tolerance)
    np.testing.assert_allclose(fit.dual, alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2, rtol=tolerance)


def moons(count, seed=0, noise=0.3):
    X, labels = make_moons(count, noise=noise, random_state=seed)
    return X, 2.0 * labels - 1
