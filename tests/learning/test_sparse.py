import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import make_blobs, make_moons

from svmviz import Gaussian, Linear, OneNorm, Polynomial, Sigmoid, ZeroNorm, fit
from svmviz.learning.progress import Cancelled, watched_by
from svmviz.learning.solver import linear
from svmviz.learning.solver.linear import LinearProgramme, is_optimal
from svmviz.learning.training import train

KERNELS = [Linear(), Polynomial(3), Gaussian(0.5), Sigmoid()]
MOONS, LABELS = make_moons(60, noise=0.25, random_state=0)
SIGNS = 2.0 * LABELS - 1
GRID = np.array([(x, y) for x in range(4) for y in range(4)], dtype=float)
DATA = {
    "moons": (MOONS, SIGNS),
    "two points": ([(0, 0), (1, 1)], [-1, 1]),
    "duplicates": (np.tile(MOONS[:15], (3, 1)), np.tile(SIGNS[:15], 3)),
    "opposite duplicates": (np.tile(MOONS[:9], (2, 1)), np.repeat([1, -1], 9)),
    "one place": (np.ones((5, 2)), [1, 1, -1, -1, -1]),
    "xor": ([(1, 1), (-1, -1), (1, -1), (-1, 1)], [1, 1, -1, -1]),
    "grid": (GRID, np.where(GRID.sum(axis=1) > 3, 1, -1)),
}


def columns_of(kernel, points):
    features = kernel.feature_map(2)
    return features(points, np.zeros(2)) if features else kernel(points, points)


def primal_optimum(columns, signs, C, prices):
    signed, count = columns * signs[:, None], len(signs)
    rows = np.hstack([signed, -signed, signs[:, None], -signs[:, None], np.eye(count)])
    return linprog(np.concatenate([prices, prices, [0, 0], np.full(count, C)]), -rows, -np.ones(count)).fun


def weights_of(model):
    return np.array(list(model.feature_weights.values()))


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)
@pytest.mark.parametrize("name", DATA)
def test_both_reach_the_optimum_of_their_programme(name, kernel):
    points, signs = (np.array(values, dtype=float) for values in DATA[name])
    columns = columns_of(kernel, points)
    for C in (0.01, 1, 100):
        one, zero = (train(points, signs, kernel, kind(C)) for kind in (OneNorm, ZeroNorm))
        assert (one.status, zero.status) == ("optimal", "converged")
        assert "local answer" in zero.message
        kept = weights_of(zero.model) != 0
        assert weights_of(one.model)[kept].all()
        cases = (
            (one.model, np.ones(len(kept), dtype=bool), np.ones(len(kept))),
            (zero.model, kept, 1 / np.abs(weights_of(zero.model)[kept])),
        )
        for model, used, prices in cases:
            weights = weights_of(model)
            decision = columns @ weights + model.bias
            assert model.decide(points) == pytest.approx(decision, abs=1e-8)
            primal = prices @ np.abs(weights[used]) + C * np.maximum(1 - signs * decision, 0).sum()
            best = primal_optimum(columns[:, used], signs, C, prices)
            assert [primal, model.alpha.sum()] == pytest.approx([best, best], rel=1e-6)
            assert not ((weights != 0) & (np.abs(weights) < 1e-9)).any()


def test_weights_drop_to_exactly_zero_as_c_falls():
    points, signs = np.array([(2.0, 1), (-2, -1)]), np.array([1.0, -1])
    model = train(points, signs, Linear(), OneNorm(1)).model
    assert model.feature_weights == {"x₁": 0.5, "x₂": 0}
    assert model.alpha.tolist() == [0.25, 0.25]
    model = train(points, signs, Linear(), OneNorm(0.2)).model
    assert (model.feature_weights, model.bias, model.flat) == ({"x₁": 0, "x₂": 0}, 0, True)


def test_xor_needs_only_the_product():
    points, signs = (np.array(values, dtype=float) for values in DATA["xor"])
    weights = train(points, signs, Polynomial(2), ZeroNorm(10)).model.feature_weights
    assert weights.pop("√2·x₁x₂") == pytest.approx(0.5**0.5)
    assert weights == {"√2·x₁": 0, "√2·x₂": 0, "x₁²": 0, "x₂²": 0}


@pytest.mark.parametrize("machine", [OneNorm(100), ZeroNorm(100)])
@pytest.mark.parametrize("name", ["moons", "duplicates", "grid"])
def test_a_drag_needs_no_cold_start_and_gives_the_same_weights(name, machine, monkeypatch):
    points, signs = (np.array(values, dtype=float) for values in DATA[name])
    warm = train(points, signs, Gaussian(0.5), machine).model
    moved = warm.support[0]
    for _ in range(5):
        points = points.copy()
        points[moved] += 0.1
        cold = train(points, signs, Gaussian(0.5), machine).model
        with monkeypatch.context() as patch:
            patch.delattr(linear, "_run_cvxopt")
            warm = train(points, signs, Gaussian(0.5), machine, start=warm).model
        assert warm.feature_weights == pytest.approx(cold.feature_weights, abs=1e-8)


def test_the_certificate_rejects_wrong_answers():
    programme = LinearProgramme(np.array([(1.0, 1), (-1, 1)]), np.array([0, 0.5]), 1)
    assert is_optimal(programme, np.array([0, 1.0]), np.array([0.25, 0.25]))
    for weights, alpha in [((0, 1.1), (0.25, 0.25)), ((0, 1), (0.2, 0.2)), ((0, 1), (0.3, 0.2)), ((0, 0), (1, 1))]:
        assert not is_optimal(programme, np.array(weights), np.array(alpha))


def test_a_fit_can_be_cancelled():
    def stop(_):
        raise Cancelled

    start = fit(MOONS, LABELS, Gaussian(), ZeroNorm())
    for earlier in (None, start):
        with watched_by(stop), pytest.raises(Cancelled):
            fit(MOONS, LABELS, Gaussian(), ZeroNorm(), start=earlier)


def test_too_many_kernel_terms_are_refused():
    refused = fit(*make_moons(1001), Gaussian(), OneNorm())
    assert refused.status == "too-large"
    assert "1,000 points" in refused.message


@pytest.mark.parametrize("machine", [OneNorm(10), ZeroNorm(10)])
def test_three_classes(machine):
    points, labels = make_blobs(30, centers=[(0, 0), (8, 0), (0, 8)], random_state=0)
    assert (fit(points, labels, Linear(), machine).predict(points) == labels).all()
