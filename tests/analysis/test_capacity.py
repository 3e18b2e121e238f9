"""The margin's argument: the VC bound, tipped leave-one-out, least margins, learning curves and the norm's ball."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from svmviz import SVM, Gaussian, Linear
from svmviz.analysis import risk
from svmviz.analysis.bounds import Caveat, Generalisation
from svmviz.analysis.loss_contours import has_contours, least_loss, loss_contours
from svmviz.analysis.shattering import shattering_of
from svmviz.io.presets import preset
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.training import train
from svmviz.scene import edits
from svmviz.scene.sampling import Draws, redrawn
from tests.learning.oracle import moons


@pytest.mark.parametrize(
    ("name", "C", "from_margin"), [("moons", 0.01, True), ("moons", 2, True), ("overlap", 0.001, False)]
)
def test_the_vc_bound_counts_margin_errors_where_h_comes_from_the_margin(name, C, from_margin):
    scene = preset(name).but(machine=SVM(C))
    X, y, n = scene.inputs, scene.signs, len(scene.rows)
    peer = SVC(C=C, kernel="rbf" if from_margin else "linear", gamma=2, tol=1e-10).fit(X, y)
    f, found = peer.decision_function(X), Generalisation(scene.train().model)
    h = math.ceil(found.sphere.radius**2 * peer.dual_coef_[0] @ (f - peer.intercept_)[peer.support_]) + 1

    def bound(errors, h):
        return errors.mean() + math.sqrt((h * (math.log(2 * n / h) + 1) - math.log(0.05 / 4)) / n)

    by_margin = bound(y * f < 1 - 1e-5, h)
    assert h < 3 or from_margin  # the margin gives a line the smaller h, and yet the larger bound
    wanted = by_margin if from_margin else min(by_margin, bound(y * f < 0, 3))
    assert found.vc_bound().value == pytest.approx(wanted, rel=1e-5)
    assert found.vc_bound().counts_margin == from_margin


def test_leave_one_out_is_said_to_be_tipped_only_when_it_is():
    X, y = moons(20)
    assert (cross_val_predict(SVC(C=0.01, gamma=2), X, y, cv=LeaveOneOut()) != y).all()
    tipped = Generalisation(train(X, y, Gaussian(0.5), SVM(0.01)).model).loo_error()
    assert (tipped.value, tipped.caveat) == (1, Caveat.TIPPED)
    others = train(X[1:], y[1:], Gaussian(0.5), SVM(0.01)), train(X, y, Gaussian(0.5), SVM(10)), preset("xor").train()
    assert [Generalisation(outcome.model).loo_error().caveat for outcome in others] == [None] * 3


def test_labellings_drop_out_at_their_own_widths():
    # A corner of a right triangle is 4, 3 or 12/5 from the opposite side.
    found = shattering_of(np.array([(0.0, 0), (4, 0), (0, 3)]), Linear())
    assert [found.count_wide(width) for width in (0, 2.4, 2.41, 3, 3.01, 4, 4.01)] == [8, 8, 6, 6, 4, 4, 2]
    assert found.radius == pytest.approx(2.5)


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_the_limit_on_shattering_is_met_by_a_simplex(count):
    found = shattering_of(np.arange(2.0 * count).reshape(-1, 2), Gaussian(0.1))  # K is the identity
    width = math.sqrt(1 / (count // 2) + 1 / (count - count // 2))
    assert (found.count_wide(width), found.most_points(width)) == (2**count, count)
    assert found.count_wide(1.001 * width) < 2**count


@pytest.mark.parametrize("generated", [True, False])
def test_a_learning_curve_is_the_mean_of_fits_that_never_saw_their_test_points(generated, monkeypatch):
    monkeypatch.setattr(risk, "DRAWS", 2)
    scene = redrawn(preset("overlap"), noise_columns=2).but(machine=SVM(1), scaling="standard")
    draws = Draws(scene if generated else edits.deleted(scene, np.arange(2)))
    assert draws.generated == generated
    names = ["training_error", "test_error", "sv_bound"]
    curves = risk.learning_curve(draws.draw, [10, 40], scene.machine, names)
    for position, size in enumerate([10, 40]):
        found, drawn = [], [draws.draw(size, number) for number in range(2)]
        for sample, (points, signs) in drawn:
            assert (sample.points.shape, sample.signs.sum()) == ((size, 4), 0)
            assert not set(map(tuple, sample.points)) & set(map(tuple, points))
            mean, unit = sample.points.mean(axis=0), sample.points.std(axis=0)
            X, test = (sample.points - mean) / unit, (points - mean) / unit
            peer = SVC(kernel="linear", tol=1e-9).fit(X, sample.signs)
            found.append([1 - peer.score(X, sample.signs), 1 - peer.score(test, signs), len(peer.support_) / size])
        assert not np.array_equal(drawn[0][0].points, drawn[1][0].points)
        assert [curves.values[name][position] for name in names] == pytest.approx(np.mean(found, axis=0))


BALLS = [
    *(MACHINES[name](C=0.1) for name in ("svm", "one-norm", "squared-svm", "least-squares", "logistic")),
    *(SVM(0.1, positive_weight=3), SVM(0.1, no_bias=True), MACHINES["nu-svm"](0.6)),
]


@pytest.mark.parametrize("machine", BALLS, ids=repr)
def test_no_weights_in_the_ball_have_less_loss_than_the_fit(machine):
    X, y = moons(21)
    model = train(X * (1, 30) + 5, y, Linear(), machine, "standard").model
    assert has_contours(model)
    found = loss_contours(model)

    def brute_force(w):
        def total(b):
            losses = machine.loss(y * (model.sample.scaled @ w + b))
            return losses @ np.where(y > 0, getattr(machine, "positive_weight", 1), 1)

        return total(0) if getattr(machine, "no_bias", False) else minimize_scalar(total, tol=1e-10).fun

    assert brute_force(found.weights) == pytest.approx(found.loss, rel=1e-5)
    contour = np.concatenate(found.touching)
    assert [brute_force(w) for w in contour[::9]] == pytest.approx([found.loss] * len(contour[::9]), rel=2e-3)
    assert np.linalg.norm(contour, found.order, axis=1).min() == pytest.approx(found.radius, rel=1e-3)
    assert least_loss(model, found.ball).min() > found.loss * (1 - 1e-5)


def test_the_ball_is_only_for_two_linear_weights_and_a_norm():
    scene = preset("four-points")
    others = [scene.but(kernel=Gaussian()), scene.but(train_on=(1,))]
    others += [
        replace(scene, spec=replace(scene.spec, machine=MACHINES[name]())) for name in ("zero-norm", "perceptron")
    ]
    assert [has_contours(each.train().model) for each in (scene, *others)] == [True] + [False] * 4
