import numpy as np
import pytest
from sklearn.decomposition import KernelPCA

from svmviz import Gaussian, Linear, Polynomial
from svmviz.analysis.gram import spectrum_of
from svmviz.analysis.lift import lift_of
from svmviz.io.presets import preset
from svmviz.report.sentences import lift_caption
from tests.learning.oracle import gram, moons


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), ((1e4, 1e-3), 0), (1, 1e6), (1e-6, 0)])
def test_rank_counts_the_features_in_any_units(unit, shift):
    X = moons(60)[0] * unit + shift
    kernels = Linear(), Polynomial(2, 0), Polynomial(2, 1), Polynomial(3, 1)
    assert [spectrum_of(kernel, X, 60).rank for kernel in kernels] == [2, 3, 6, 10]


def test_rank_falls_on_a_line_a_circle_and_a_point():
    t = np.linspace(0, 6, 40)
    assert spectrum_of(Polynomial(), np.column_stack([t, 0.3 * t + 7]), 40).rank == 3
    assert spectrum_of(Polynomial(), np.column_stack([np.cos(t), np.sin(t)]) + 50, 40).rank == 5
    assert spectrum_of(Linear(), np.zeros((3, 2)), 40).rank == 0


def test_rank_rises_as_sigma_falls():
    ranks = [spectrum_of(Gaussian(sigma), moons(60)[0], 60).rank for sigma in (10, 2, 0.1)]
    assert ranks[0] < ranks[1] < ranks[2] == 60


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3, 2), Gaussian(0.5)], ids=repr)
def test_eigenvalues_match_the_matrix(kernel):
    X = moons(30)[0]
    expected = np.linalg.eigvalsh(gram(kernel, X, X))[::-1]
    np.testing.assert_allclose(spectrum_of(kernel, X, 30).eigenvalues, expected, atol=1e-9)


@pytest.mark.parametrize("name", ["xor", "circles"])
@pytest.mark.parametrize("coef0", [0, 1])
def test_the_plane_of_a_quadratic_lift_is_f(name, coef0):
    scene = preset(name).but(kernel=Polynomial(2, coef0))
    model = scene.train().model
    lift = lift_of(scene.sample, model)
    np.testing.assert_allclose(lift.coordinates @ lift.plane[:3] + lift.plane[3], model.decision, atol=1e-8)
    assert ("projection" in lift_caption(lift)) == bool(coef0)


def test_components_match_scikit_learn():
    scene = preset("moons").but(kernel=Gaussian(0.5))
    lift = lift_of(scene.sample, None)
    expected = KernelPCA(3, kernel="rbf", gamma=2, eigen_solver="dense").fit_transform(scene.sample.scaled)
    np.testing.assert_allclose(np.abs(lift.coordinates), np.abs(expected), atol=1e-8)
