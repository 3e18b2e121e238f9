import math

import numpy as np
import pytest

from svmviz.analysis import path_tracer
from svmviz.analysis.obstacles import Unavailable
from svmviz.analysis.path import MAX_POINTS, path_of
from svmviz.io.presets import preset
from svmviz.learning.kernels import Gaussian, Linear, Polynomial
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Role
from svmviz.learning.preparation import scaler_for
from svmviz.learning.progress import Cancelled, watched_by
from svmviz.learning.sample import Sample
from svmviz.report.sentences import event_sentence, why_unavailable

KERNELS = [Linear(), Polynomial(3), Gaussian(0.3), Gaussian(2)]


def sample_of(points, signs, kernel=KERNELS[0]):
    points = np.array(points, dtype=float).reshape(-1, 2)
    return Sample(points, np.array(signs, dtype=float), kernel, scaler_for(points, "none"))


def noisy(seed, count, kernel, layout="spread"):
    random = np.random.default_rng(seed)
    points = random.normal(size=(count, 2))
    signs = np.where(points[:, 0] + random.normal(size=count) > 0.3, 1, -1)
    signs[:2] = 1, -1
    placed = {"spread": points, "lattice": points.round(), "line": points.round(1) * (1, 0)}[layout]
    return sample_of(placed, signs, kernel)


def assert_optimal(sample, path, highest=1e3):
    """The KKT conditions in the middle of every stretch, and the same w as cold fits."""
    signs, gram = sample.signs, sample.kernel(sample.scaled, sample.scaled)
    assert not path.cut_short
    middles = (path.knots[1:] + path.knots[:-1]) / 2
    middles = middles[middles < highest]
    for limit, alpha, roles in zip(middles, path.at(middles), path.roles, strict=False):
        assert 0 <= alpha.min() <= alpha.max() <= limit * (1 + 1e-14)
        assert abs(alpha @ signs) <= 1e-9 * alpha.sum()
        bias = signs - gram @ (alpha * signs)  # what would put each point on the margin
        at_least = np.where(signs > 0, roles != Role.BOUND, roles != Role.NONE)
        at_most = np.where(signs > 0, roles != Role.NONE, roles != Role.BOUND)
        assert bias[at_least].max() <= bias[at_most].min() + 1e-6
    limits = np.geomspace(1e-4, highest, 6)
    for limit, alpha in zip(limits, path.at(limits), strict=True):
        model = SVM(limit).train(sample, None).model
        assert np.ptp(gram @ (alpha * signs) - model.decision) < 1e-6
        assert alpha.sum() == pytest.approx(model.alpha.sum(), rel=1e-6)


@pytest.mark.parametrize("layout", ["spread", "lattice", "line"])
@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_the_path_is_optimal_all_along(kernel, layout):
    for seed, count in enumerate([5, 16, 50]):
        sample = noisy(seed, count, kernel, layout)
        assert_optimal(sample, path_of(sample))


def test_two_points_follow_c_up_to_their_hard_margin():
    path = path_of(sample_of([(0, 0), (2, 0)], [1, -1]))
    assert path.at(np.array([1e-9, 0.2, 0.5, 7, math.inf]))[:, 0] == pytest.approx([1e-9, 0.2, 0.5, 0.5, 0.5])
    assert [event_sentence(event, event.index + 1) for event in path.events] == [
        f"#{n} joins the margin from inside at C = 0.5" for n in (1, 2)
    ]
    assert path.end == math.inf


def test_a_stretch_with_no_free_vector_between_two_with_some():
    # On a line at ±1 and ±3: w = 8C, then 1/3 while the outer pair lets go, then 2C, then 1.
    sample = sample_of([(1, 0), (3, 0), (-1, 0), (-3, 0)], [1, 1, -1, -1])
    path = path_of(sample)
    assert [(event.C, event.index, event.after) for event in path.events if event.index < 2] == [
        (pytest.approx(1 / 24), 1, Role.FREE),
        (pytest.approx(1 / 6), 1, Role.NONE),
        (pytest.approx(1 / 2), 0, Role.FREE),
    ]
    assert path.at(np.array([0.3]))[0] == pytest.approx([0.3, 0, 0.3, 0])
    assert_optimal(sample, path)


def test_coincident_points_share_their_weight():
    path = path_of(sample_of([(0, 0), (0, 0), (0, 0), (2, 0)], [1, 1, 1, -1]))
    assert path.at(np.array([0.3, 9])) == pytest.approx(np.array([[0.1, 0.1, 0.1, 0.3], [1 / 6, 1 / 6, 1 / 6, 0.5]]))


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_points_all_in_one_place_have_no_events(kernel):
    path = path_of(sample_of([(1, 1)] * 3, [1, 1, -1], kernel))
    assert path.at(np.array([4.0]))[0] == pytest.approx([2, 2, 4])
    assert not path.events


@pytest.mark.parametrize(
    ("kernel", "dual"), [(Linear(), 500000), (Polynomial(2), 39254.376), (Gaussian(0.5**0.5), 31427.449)], ids=str
)
def test_iris_with_its_duplicates_and_its_flat_linear_fit(kernel, dual):
    scene = preset("iris")
    sample = Sample(scene.projection.points, scene.signs, kernel, scene.scaler)
    path = path_of(sample)
    assert_optimal(sample, path)
    signed = path.at(np.array([5000.0]))[0] * sample.signs
    value = signed @ sample.signs - signed @ kernel(sample.scaled, sample.scaled) @ signed / 2
    assert value == pytest.approx(dual, abs=1e-3)


@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_a_change_of_units_only_rescales_the_events(unit):
    sample = noisy(3, 30, Linear())
    scaled = path_of(sample_of(sample.points * unit, sample.signs))
    assert [event.C * unit**2 for event in scaled.events] == pytest.approx([e.C for e in path_of(sample).events])


def test_a_path_that_runs_out_of_steps_says_so(monkeypatch):
    monkeypatch.setattr(path_tracer, "STEPS_PER_POINT", 1)
    path = path_of(noisy(0, 60, Gaussian(0.5)))
    assert path.cut_short
    assert path.end < 1e6


def test_tracing_can_be_cancelled_midway():
    def watcher(fraction):
        if fraction and fraction > 0.3:
            raise Cancelled

    with watched_by(watcher), pytest.raises(Cancelled):
        path_of(noisy(0, 30, Linear()))


def test_what_has_no_path_gets_a_sentence():
    with pytest.raises(Unavailable) as raised:
        path_of(noisy(0, MAX_POINTS + 1, Linear()))
    assert "up to 500 points, and there are 501" in why_unavailable(raised.value)
    with pytest.raises(Unavailable) as raised:
        path_of(sample_of([(0, 0), (1, 1)], [1, 1]))
    assert "both classes" in why_unavailable(raised.value)
    with pytest.raises(Unavailable) as raised:
        path_of(sample_of([(0, 0), (1e12, 1)], [1, -1], Polynomial(10)))
    assert "too large" in why_unavailable(raised.value)
