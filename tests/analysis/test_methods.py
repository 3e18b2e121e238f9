"""Each method against the certified fit of its problem, and each of its steps against the textbook's."""

from dataclasses import replace

import cvxopt
import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.analysis.methods import SMO, SOLVERS, InteriorPoint, Newton, Pegasos
from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.io.presets import preset
from svmviz.learning.kernels import Gaussian, Linear, Polynomial, Sigmoid
from svmviz.learning.machines.classifiers import NuSVM, SquaredSVM
from svmviz.learning.machines.svm import SVM
from svmviz.learning.preparation import scaler_for
from svmviz.learning.sample import Sample
from svmviz.learning.training import train_on

KERNELS = [Linear(), Polynomial(2, 1), Gaussian(0.8)]


def sample_of(kernel, seed=0, count=30):
    random = np.random.default_rng(seed)
    signs = np.resize([1.0, -1.0, -1.0], count)
    points = random.normal(size=(count, 2)) + 0.8 * signs[:, None]
    return Sample(points, signs, kernel, scaler_for(points, "standard" if seed % 2 else "none"))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_each_method_ends_at_the_certified_fit_of_its_problem(kernel, seed):
    sample, svm = sample_of(kernel, seed), SVM(0.5, positive_weight=1 + seed // 2)
    problems = {InteriorPoint: svm, SMO: svm, Newton: SquaredSVM(svm.C), Pegasos: replace(svm, no_bias=True)}
    for method, machine in problems.items():
        run, fit = method.of(sample, SVM(svm.C) if method is Newton else svm), train_on(sample, machine).model
        optimum = machine.objective_at(fit).primal
        assert fit.certified
        assert run.primal[-1] == pytest.approx(optimum, rel=0.1 if method is Pegasos else 1e-6)
        assert method is Pegasos or run.model(run.total).decision == pytest.approx(fit.decision, abs=1e-4)
        assert (run.primal >= optimum * (1 - 1e-9)).all()
        assert not (run.dual > optimum * (1 + 1e-9)).any()


@pytest.mark.parametrize("method", [InteriorPoint, SMO])
def test_the_dual_methods_reach_the_worked_hard_margin_and_scikit_learn(method):
    scene = preset("four-points")
    run = method.of(scene.sample, scene.machine)
    assert [*run.alpha(run.total), run.bias[-1]] == pytest.approx([0, 50 / 9, 0, 50 / 9, -5 / 3], abs=1e-4)
    assert not (run.primal < 50 / 9 - 1e-9).any()
    sample = sample_of(Gaussian(0.5**0.5))
    run, svc = method.of(sample, SVM(3)), SVC(C=3, gamma=1, tol=1e-9).fit(sample.points, sample.signs)
    assert run.model(run.total).decision == pytest.approx(svc.decision_function(sample.points), abs=1e-5)


@pytest.mark.parametrize("machine", [SVM(2), SVM(np.inf), SVM(2, no_bias=True)], ids=repr)
def test_the_iterates_are_those_that_cvxopt_returns_when_stopped(machine):
    run = InteriorPoint.of(sample_of(Gaussian(0.8)), machine)
    arrays = [cvxopt.matrix(array) for array in run.programme.arrays.values() if array.size]
    for step in (1, 2, 5):
        answer = cvxopt.solvers.qp(*arrays, options={"maxiters": step, "show_progress": False})
        assert run.alpha(step) == pytest.approx(np.ravel(answer["x"]), abs=1e-8)
        assert run.bias[step] == pytest.approx(sum(answer["y"]), abs=1e-8)


def test_smo_moves_two_at_a_time_inside_the_box_and_w_rises():
    sample = sample_of(Gaussian(0.8))
    run = SMO.of(sample, SVM(2))
    alphas = np.array([run.alpha(step) for step in range(run.total + 1)])
    weighted = alphas * sample.signs
    gram = sample.kernel(sample.points, sample.points)
    assert run.dual == pytest.approx(alphas.sum(axis=1) - ((weighted @ gram) * weighted).sum(axis=1) / 2)
    assert (np.diff(run.dual) > -1e-12).all()
    assert (alphas.min(), alphas.max(), weighted.sum(axis=1)) == (0, 2, pytest.approx(0, abs=1e-12))
    for step, moved in enumerate(np.diff(alphas, axis=0), 1):
        assert set(np.flatnonzero(moved)) == set(run.touched(step))


def test_pegasos_follows_its_update_rule():
    sample = sample_of(Linear())
    run, w, rate = Pegasos.of(sample, SVM(2), steps=200), np.zeros(2), 1 / (30 * 2)
    for step in range(1, 201):
        (index,) = run.touched(step)
        point = sample.signs[index] * sample.points[index]
        w = (1 - 1 / step) * w + (point / (rate * step) if w @ point < 1 else 0)
        assert run.model(step).decision == pytest.approx(sample.points @ w)
        assert run.primal[step] == pytest.approx(
            w @ w / 2 + 2 * np.maximum(1 - sample.signs * (sample.points @ w), 0).sum()
        )


def test_newton_never_climbs_and_shortens_a_step_that_would():
    runs = [Newton.of(sample_of(Polynomial(3, 1), seed), SVM(1000)) for seed in range(4)]
    assert all((np.diff(run.primal) < 0).all() and run.shortfall < 1e-8 for run in runs)
    assert any((run.lengths[1:] < 1).any() for run in runs)


def test_without_mercer_smo_finds_other_stationary_points():
    sample = sample_of(Sigmoid(2, -1))
    gram, runs = sample.kernel(sample.points, sample.points), [SMO.of(sample, SVM(5), seed) for seed in range(6)]
    assert len({round(run.dual[-1], 4) for run in runs}) > 1
    for run in runs:
        alpha = run.alpha(run.total)
        margins = sample.signs * (gram @ (alpha * sample.signs) + run.bias[-1])
        assert (margins[alpha < 5] > 1 - 1e-6).all()
        assert (margins[alpha > 0] < 1 + 1e-6).all()
        assert alpha @ sample.signs == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("methods", "sample", "machine", "obstacle"),
    [
        (SOLVERS.values(), sample_of(Linear()), NuSVM(), Obstacle.METHOD_NEEDS_SVM),
        (SOLVERS.values(), sample_of(Linear(), count=501), SVM(), Obstacle.METHOD_TOO_LARGE),
        (SOLVERS.values(), sample_of(Linear(), count=1), SVM(), Obstacle.METHOD_NEEDS_TWO_CLASSES),
        ([InteriorPoint, SMO], sample_of(Linear()), SVM(np.inf), Obstacle.METHOD_NO_OPTIMUM),
        ([Newton, Pegasos], sample_of(Gaussian()), SVM(np.inf), Obstacle.METHOD_NEEDS_FINITE_C),
        ([InteriorPoint, Newton, Pegasos], sample_of(Sigmoid()), SVM(), Obstacle.METHOD_NEEDS_MERCER),
        ([SMO], sample_of(Linear()), SVM(no_bias=True), Obstacle.SMO_NEEDS_BIAS),
        ([Newton], sample_of(Linear()), SVM(positive_weight=2), Obstacle.NEWTON_NEEDS_PLAIN),
    ],
)
def test_what_a_method_does_not_fit_is_refused(methods, sample, machine, obstacle):
    for method in methods:
        with pytest.raises(Unavailable) as refusal:
            method.of(sample, machine)
        assert refusal.value.obstacle is obstacle


@pytest.mark.parametrize("method", SOLVERS.values())
def test_no_method_is_followed_where_the_sums_over_k_cancel_to_noise(method):
    points = np.array([(0, 0), (-1, 2), (2, 0), (4, 1)]) + np.array([1.7e9, 0])
    signs = np.array([-1.0, -1, 1, 1])
    with pytest.raises(Unavailable) as refusal:
        method.of(Sample(points, signs, Linear(), scaler_for(points, "none")), SVM(10))
    assert refusal.value.obstacle is Obstacle.METHOD_ROUNDING
    assert method.of(Sample(points, signs, Linear(), scaler_for(points, "standard")), SVM(10)).shortfall < 0.1


def test_smo_leaves_no_dust_in_an_alpha_that_reaches_zero():
    scene = preset("four-points")
    run = SMO.of(scene.sample, scene.machine)
    assert np.flatnonzero(run.alpha(run.total)).tolist() == [1, 3]
