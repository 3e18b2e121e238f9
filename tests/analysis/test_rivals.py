from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from svmviz.analysis.gram import spectrum_of
from svmviz.analysis.obstacles import Obstacle
from svmviz.analysis.rivals import fan, fisher, logistic, mistake_bound, nearest_neighbour, shared_gaussian
from svmviz.io.presets import preset
from svmviz.learning.kernels import Gaussian, Linear, Polynomial, Sigmoid
from svmviz.learning.preparation import scaler_for
from svmviz.learning.sample import Sample
from svmviz.report.sentences import rival_remark

RANDOM = np.random.default_rng(3)
SIGNS = np.repeat([1.0, -1.0], [25, 55])
POINTS = RANDOM.normal(size=(80, 2)) @ [[1, 0.6], [0, 2]] + 0.7 * SIGNS[:, None]
PROBES = RANDOM.normal(size=(300, 2)) * 2
RIVALS = [fisher, shared_gaussian, logistic, nearest_neighbour]


def sample_of(points=POINTS, signs=SIGNS, kernel=None, scaling="none"):
    points = np.array(points, dtype=float)
    return Sample(points, np.array(signs, dtype=float), kernel or Linear(), scaler_for(points, scaling))


@pytest.mark.parametrize("scaling", ["none", "range"])
def test_the_linear_rivals_match_scikit_learn(scaling):
    sample = sample_of(scaling=scaling)
    bayes = LinearDiscriminantAnalysis(solver="lsqr").fit(POINTS, SIGNS).decision_function(PROBES)
    odds = LogisticRegression(C=1e15, solver="newton-cg", tol=1e-12).fit(POINTS, SIGNS).decision_function(PROBES)
    for train, expected in ((shared_gaussian, bayes), (fisher, bayes - np.log(25 / 55)), (logistic, odds)):
        rival = train(sample)
        assert rival.models[0].decide(PROBES) == pytest.approx(expected, abs=1e-6)
        assert not rival_remark(rival)


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(0.01), Polynomial(2, 0)])
def test_nearest_neighbour_matches_scikit_learn_in_feature_space(kernel):
    def lifted(points):
        x, y = points.T
        return np.column_stack([x * x, 2**0.5 * x * y, y * y]) if isinstance(kernel, Polynomial) else points

    expected = KNeighborsClassifier(1).fit(lifted(POINTS), SIGNS).predict(lifted(PROBES))
    (model,) = nearest_neighbour(sample_of(kernel=kernel)).models
    assert np.sign(model.decide(PROBES)).tolist() == expected.tolist()


@pytest.mark.parametrize("train", RIVALS)
@pytest.mark.parametrize(
    "points",
    [
        [(0, 0), (1, 2)],
        [(0, 0.1), (1, 0.1), (3, 0.1), (4, 0.1)],
        [(0, 0), (5, 0), (0, 1), (9, 1)],
        [(1e9, 0), (1e9 + 1, 1), (1e9 + 3, 3), (1e9 + 4, 4)],
    ],
)
def test_tiny_singular_and_separable_data_are_classified(train, points):
    rival = train(sample_of(points, np.repeat([1, -1], len(points) // 2)))
    assert rival.models[0].margins.min() > 0
    assert ("without end" in rival_remark(rival)) == (train is logistic)


@pytest.mark.parametrize("train", RIVALS[:3])
def test_no_line_is_drawn_where_the_means_coincide(train):
    assert train(preset("xor").sample).models[0].flat
    assert train(sample_of([(1, 1), (1, 1)], [1, -1])).models[0].flat


def test_large_samples_say_what_was_left_out():
    sample = sample_of(np.random.default_rng(0).normal(size=(20_000, 2)), np.tile([1, -1], 10_000))
    assert "1,000 of the points" in rival_remark(nearest_neighbour(sample))
    assert "at most 2,000 points" in rival_remark(fan(sample))


@pytest.mark.parametrize(("name", "bound"), [("four-points", 3 * 125 / 9), ("xor", 10 * 0.5)])
def test_every_order_keeps_to_the_mistake_bound(name, bound):
    sample = preset(name).sample
    assert mistake_bound(sample) == pytest.approx(bound)
    assert [model.alpha.sum() <= bound and not model.wrong.any() for model in fan(sample).models] == [True] * 20


def test_there_is_no_bound_without_a_hard_margin():
    assert mistake_bound(sample_of()) == Obstacle.NOT_SEPARABLE


def test_there_is_no_bound_without_a_feature_space():
    assert mistake_bound(sample_of([(1, 0), (3, 0)], [1, -1], Sigmoid())) == Obstacle.NOT_MERCER


def test_the_mistake_bound_judges_mercer_s_condition_as_the_spectrum_does():
    sample = replace(preset("moons").sample, kernel=Sigmoid(1e-5, 1))
    assert not spectrum_of(sample.kernel, sample.scaled, len(sample.scaled)).mercer
    assert mistake_bound(sample) == Obstacle.NOT_MERCER
