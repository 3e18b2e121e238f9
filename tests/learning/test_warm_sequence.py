import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.svm import SVC

from svmviz.analysis.cross_validation import folds_of
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.svm import SVM
from svmviz.learning.solver.sequence import KernelMatrix, WarmSequence
from svmviz.learning.training import train


def samples():
    points, labels = make_moons(80, noise=0.3, random_state=1)
    signs = 2.0 * labels - 1
    yield pytest.param(points, signs, id="balanced")
    yield pytest.param(points, np.where(np.arange(80) < 3, 1.0, -1.0), id="lopsided")
    yield pytest.param(points.round(), signs, id="coincident")
    yield pytest.param(np.tile(points[:10], (2, 1)), np.repeat([1.0, -1.0], 10), id="flat")


@pytest.mark.parametrize("sigma", [0.05, 0.4, 5])
@pytest.mark.parametrize(("points", "signs"), list(samples()))
def test_every_fit_equals_a_cold_one_in_any_order(points, signs, sigma):
    assert_like_cold_fits(points, signs, sigma, [*np.geomspace(1e-2, 1e4, 8), 3.0, 0.02])


@pytest.mark.parametrize("sigma", [0.04, 0.12, 0.3])
def test_banded_and_kept_factors_give_the_same_fits(sigma):
    points, labels = make_moons(700, noise=0.3, random_state=2)
    assert_like_cold_fits(points, 2.0 * labels - 1, sigma, [0.05, 0.3, 1, 3, 100])


def assert_like_cold_fits(points, signs, sigma, penalties):
    trained_on = np.arange(len(signs)) % 5 != 4
    sequence = WarmSequence(KernelMatrix(Gaussian(sigma), points), signs, trained_on)
    for penalty in penalties:
        solution, decision = sequence.solve(penalty)
        cold = train(points[trained_on], signs[trained_on], Gaussian(sigma), SVM(penalty)).model
        weights = solution.coefficients * solution.problem.target
        assert solution.certificate.holds
        assert ((weights >= 0) & (weights <= penalty)).all()
        assert decision[trained_on] == pytest.approx(cold.decision, abs=1e-6)


@pytest.mark.parametrize("fold", range(5))
def test_rounding_does_not_move_the_level_when_every_weight_is_at_c(fold):
    points, labels = make_moons(2000, noise=0.3, random_state=0)
    signs, kernel = 2.0 * labels - 1, Gaussian(0.0546)
    trained_on = folds_of(signs) != fold
    sequence = WarmSequence(KernelMatrix(kernel, points), signs, trained_on)
    for penalty in (0.01, 0.0268, 0.072):
        _, decision = sequence.solve(penalty)
    rival = SVC(C=0.072, gamma=kernel.gamma, tol=1e-9).fit(points[trained_on], signs[trained_on])
    assert decision[~trained_on] == pytest.approx(rival.decision_function(points[~trained_on]), abs=1e-6)
