import numpy as np
import pytest
from sklearn.datasets import make_moons

from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.svm import SVM
from svmviz.learning.solver.ladder import Ladder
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
def test_every_rung_equals_a_cold_fit_in_any_order(points, signs, sigma):
    ladder = Ladder(Gaussian(sigma), points, signs)
    for penalty in [*np.geomspace(1e-2, 1e4, 8), 3.0, 0.02]:
        solution = ladder.solve(penalty)
        cold = train(points, signs, Gaussian(sigma), SVM(penalty)).model
        assert solution.certificate.holds
        assert (solution.coefficients * signs >= 0).all()
        assert (solution.coefficients * signs <= penalty).all()
        assert solution.field + solution.level == pytest.approx(cold.decision, abs=1e-6)
