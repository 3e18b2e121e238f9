"""What every kernel owes. A new entry in KERNELS joins these tests, at its defaults and its sliders' ends."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import sigmoid_kernel
from sklearn.svm import SVC

from svmviz import Formula, Gaussian, Linear, Polynomial, Sigmoid
from svmviz.figures.charts.text_layout import typeset
from svmviz.io.scene_file import scene_from_text, scene_to_text
from svmviz.learning import numerals
from svmviz.learning.functions import FeatureFunction, KernelExpansion, kernel_sum
from svmviz.learning.kernels import KERNELS
from svmviz.learning.lattice import Lattice
from svmviz.learning.parameters import parameters_of
from svmviz.report.documents.model import DisplayedFormula, Document, Paragraph, line
from svmviz.scene.scene import Scene
from tests.learning.oracle import gram

CASES = [kind() for kind in KERNELS.values()] + [
    kind(**{name: end})
    for kind in KERNELS.values()
    for name, each in parameters_of(kind).items()
    for end in each.slider
]
every_kernel = pytest.mark.parametrize("kernel", CASES, ids=repr)
every_width = pytest.mark.parametrize("width", [1, 2, 7])


def cloud(count, width, seed=0):
    return np.random.default_rng(seed).normal(size=(count, width)) / width**0.5


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-10 * (1 + np.abs(expected).max()))


@every_width
@pytest.mark.parametrize(
    "kernel", [Linear(), Polynomial(3, 0), Polynomial(5, 2.5), Gaussian(0.7), Gaussian(0.02)], ids=repr
)
def test_values_match_scikit_learn(kernel, width):
    X, Z = cloud(9, width), cloud(5, width, 1)
    assert_close(kernel(X, Z), gram(kernel, X, Z))
    assert_close(Sigmoid(2, -1)(X, Z), sigmoid_kernel(X, Z, gamma=2, coef0=-1))


@pytest.mark.parametrize("sigma", [1e-3, 1])
def test_the_gaussian_keeps_its_digits_far_from_the_origin(sigma):
    X = cloud(20, 7)
    X[1] = X[0] + sigma / 4
    X += 1e6
    exact = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / (2 * sigma**2))
    np.testing.assert_allclose(Gaussian(sigma)(X, X), exact, rtol=0, atol=1e-13)


@every_kernel
@every_width
def test_it_is_symmetric_and_keeps_its_promises(kernel, width):
    X = cloud(12, width)
    K = kernel(X, X)
    assert_close(K, K.T)
    assert_close(kernel.diagonal(X), K.diagonal())
    assert np.abs(K).max() <= kernel.largest_value(X) * (1 + 1e-12)
    assert not kernel.always_mercer or np.linalg.eigvalsh(K)[0] >= -1e-12 * np.abs(K).max()
    assert np.abs(K[np.linalg.norm(X[:, None] - X, axis=2) > kernel.reach()]).max(initial=0) < 1e-16
    assert_close(kernel.near(X, X), K)
    assert scene_from_text(scene_to_text(Scene().but(kernel=kernel))).kernel == kernel


@every_kernel
@every_width
@pytest.mark.parametrize("skew", [0, 0.05])
def test_sums_in_strips_and_on_planes_match_the_whole_matrix(kernel, width, skew):
    centres, weights = cloud(600, width), cloud(600, 1, 1)[:, 0]
    steps = np.eye(2, width) * [[0.5], [2]] + skew * cloud(2, width, 2)
    lattice = Lattice(cloud(1, width, 3)[0], steps, np.linspace(-1, 2, 12), np.linspace(-1, 1, 9))
    nodes = np.array([lattice.origin + (x, y) @ steps for y in lattice.ys for x in lattice.xs])
    expected = kernel(nodes, centres) @ weights
    assert_close(kernel_sum(kernel, nodes, centres, weights), expected)
    assert_close(KernelExpansion(kernel, centres, weights, 0.0).on(lattice).ravel(), expected)
    if feature_map := kernel.feature_map(width):
        function = FeatureFunction(feature_map, centres[0], weights @ feature_map(centres, centres[1]), 0.5)
        assert_close(function.on(lattice).ravel(), function(nodes))


@every_kernel
@every_width
def test_explicit_features_reproduce_the_kernel(kernel, width):
    X = cloud(9, width)
    assert Polynomial().feature_map(width)
    if feature_map := kernel.feature_map(width):
        features, origin = feature_map(X[1:], X[0]), X[:1]
        K = kernel(X[1:], X[1:]) - kernel(X[1:], origin) - kernel(origin, X[1:]) + kernel(origin, origin)
        assert_close(features @ features.T, K)


@pytest.mark.parametrize("kernel", [*CASES, Formula("x1*z1 + dot")], ids=repr)
@every_width
def test_its_code_evaluates_to_k_for_numpy_and_for_scikit_learn(kernel, width):
    names = {"np": np, "SVC": SVC, "P": cloud(9, width), "Q": cloud(5, width, 1)}
    exec("\n".join(kernel.definitions()), names)
    assert_close(eval(kernel.code("Q", "P"), names), kernel(names["Q"], names["P"]))
    fitted = eval(f"SVC({kernel.sklearn_arguments()}, max_iter=10_000)", names).fit(names["P"], np.arange(9) % 2)
    sums = kernel(names["Q"], names["P"][fitted.support_]) @ fitted.dual_coef_[0]
    assert_close(fitted.decision_function(names["Q"].tolist()), sums + fitted.intercept_)


@pytest.mark.parametrize("kind", KERNELS.values())
def test_its_latex_shows_every_setting_and_typesets(kind, qapp):
    kernel = kind()
    assert kernel.formula()
    assert numerals.Z in kernel.latex()
    assert numerals.Z not in kernel.latex("(1, 2)")
    for name, parameter in kernel.parameters().items():
        assert kernel.with_setting(name, parameter.slider[1]).latex() != kernel.latex()
    blocks = DisplayedFormula(kernel.latex()), Paragraph(line(kernel.latex_remark()))
    outlines = typeset(Document("", blocks)).outlines
    assert outlines
    assert all(outline.width > 0 for outline in outlines.values())
