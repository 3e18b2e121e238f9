import numpy as np
import pytest
from sklearn.decomposition import KernelPCA

from svmviz import Gaussian, Linear, Polynomial
from svmviz.analysis.lift import MESH_LINES, MESH_STEPS, feature_table, lift_of
from svmviz.io.presets import preset

MOONS = preset("moons")


def mesh_over(points):
    low, high = points.min(axis=0), points.max(axis=0)
    few, many = np.linspace(low, high, MESH_LINES), np.linspace(low, high, MESH_STEPS)
    return np.array([(x, y) for x in few[:, 0] for y in many[:, 1]] + [(x, y) for y in few[:, 1] for x in many[:, 0]])


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2, 0), Polynomial(3, 2)], ids=str)
@pytest.mark.parametrize("second", [False, True])
def test_the_features_have_the_kernels_dot_products(kernel, second):
    sample = MOONS.but(kernel=kernel).sample
    table, points = feature_table(sample, np.arange(5), second), sample.scaled[:5]
    gram = (points @ points.T + getattr(kernel, "coef0", 0)) ** getattr(kernel, "degree", 1)
    assert table.features @ table.features.T == pytest.approx(gram)
    assert table.products == pytest.approx(gram[0])
    assert table.kernel_values == pytest.approx(gram[0])


def test_the_second_map_lifts_the_plane_to_a_round_cone_and_keeps_f():
    scene = preset("circles").but(kernel=Polynomial(2, 0))
    model, (x, y) = scene.train().model, scene.sample.scaled.T
    lift, expected = lift_of(scene.sample, model, True), np.array([x * x - y * y, 2 * x * y, x * x + y * y]).T / 2**0.5
    assert lift.coordinates + expected.mean(axis=0) == pytest.approx(expected)
    assert lift.coordinates @ lift.plane[:3] + lift.plane[3] == pytest.approx(model.decision, abs=1e-8)
    across, along, up = (lift.surface + expected.mean(axis=0)).reshape(-1, 3).T
    assert np.hypot(across, along) == pytest.approx(up, abs=1e-9)
    assert up.max() == pytest.approx(expected[:, 2].max())


def test_the_surface_meets_the_plane_where_f_is_zero_in_a_projection_too():
    scene = MOONS.but(kernel=Polynomial())
    model = scene.train().model
    lift = lift_of(scene.sample, model)
    heights = lift.surface.reshape(-1, 3) @ lift.plane[:3] + lift.plane[3]
    assert heights == pytest.approx(model.function(mesh_over(scene.sample.scaled)), abs=1e-8)


def test_the_surface_of_kernel_pca_is_scikit_learns_projection():
    sample = MOONS.but(kernel=Gaussian(1)).sample
    lift, oracle = lift_of(sample, None), KernelPCA(3, kernel="rbf", gamma=0.5)
    signs = np.sign((oracle.fit_transform(sample.scaled) * lift.coordinates).sum(axis=0))
    assert lift.surface.reshape(-1, 3) == pytest.approx(oracle.transform(mesh_over(sample.scaled)) * signs, abs=1e-8)
