"""Pairs of classes and folds that are fitted together get the answers that they would get alone."""

import pickle

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.svm import SVC

import svmviz
from svmviz import SVM, SVR, Gaussian, LeastSquares, Linear, NuSVM, Polynomial, Ridge, Sigmoid, SquaredSVM
from svmviz.analysis.cross_validation import CrossValidation, folds_of
from svmviz.io.presets import PRESETS, preset
from svmviz.learning.machines import together
from svmviz.learning.preparation import scaler_for
from svmviz.learning.sample import Sample
from svmviz.learning.solver.gram import matrix
from svmviz.learning.training import train

KERNELS = [Linear(), Polynomial(2), Gaussian(2)]
CLASSIFIERS = [SVM(3), SVM(0.5, 2, balance=True), SVM(no_bias=True), NuSVM(0.7), SquaredSVM(2), LeastSquares()]


def table(rows=130, columns=5, classes=4, seed=0):
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(rows) % classes)
    X = random.normal(size=(rows, columns)) + random.normal(size=(classes, columns))[y] + 2
    X[-1], y[-1] = X[0], y[0]
    return X, y


def alone(monkeypatch, work):
    with monkeypatch.context() as patch:
        patch.setattr(together, "MAX_ENTRIES", 0)
        return work()


@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
@pytest.mark.parametrize("machine", CLASSIFIERS, ids=repr)
@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_classes(kernel, machine, scheme, monkeypatch):
    X, y = table(columns=3 if scheme == "ovr" else 5)
    machine = NuSVM(0.45) if scheme == "ovr" and isinstance(machine, NuSVM) else machine
    ours, theirs = (
        run(lambda: svmviz.fit(X, y, kernel, machine, multiclass=scheme))
        for run in (lambda work: work(), lambda work: alone(monkeypatch, work))
    )
    assert ours.status == theirs.status
    if ours.status == "infeasible":
        return
    assert ours.decision_function(X + 0.1) == pytest.approx(theirs.decision_function(X + 0.1), abs=1e-7)
    assert ours._model.decision == pytest.approx(theirs._model.decision, abs=1e-7)
    for one, other in zip(ours._model.members, theirs._model.members, strict=True):
        assert (one.sides, one.indices.tolist(), one.model.certified) == (other.sides, other.indices.tolist(), True)
        assert one.model.decide(X) == pytest.approx(other.model.decide(X), abs=1e-7)
        assert one.model.dual.value == pytest.approx(other.model.dual.value, rel=1e-8)


@pytest.mark.parametrize("machine", [SVM(3), SVM(balance=True), NuSVM(0.6)], ids=repr)
@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_a_run_of_edits_ends_where_a_cold_fit_does_and_leaves_the_first_fit_as_it_was(kernel, machine, monkeypatch):
    monkeypatch.setattr(matrix, "SPARE", 4)
    (X, y), random = table(), np.random.default_rng(1)
    first = fit = svmviz.fit(X, y, kernel, machine)
    expected = svmviz.fit(X, y, kernel, machine)._model.decision
    for edit in ["move", "move", "delete", "relabel", "add", "move", "move", "shuffle", "move", "drop a class"]:
        X, y, row = X.copy(), y.copy(), random.choice(fit.support)
        if edit == "move":
            X[row] += 0.3
        elif edit == "relabel":
            y[row] = (y[row] + 1) % 4
        elif edit == "add":
            X, y = np.vstack([X, X[row] + 0.1]), np.append(y, 0)
        else:
            kept = {"delete": np.arange(len(y)) != row, "shuffle": random.permutation(len(y))}.get(edit, y != 1)
            X, y = X[kept], y[kept]
        fit, cold = (svmviz.fit(X, y, kernel, machine, start=start) for start in (fit, None))
        assert fit.status == "optimal"
        assert fit._model.decision == pytest.approx(cold._model.decision, abs=1e-7), edit
    assert first._model.decision == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
@pytest.mark.parametrize(
    ("machine", "classes"), [*((each, count) for each in CLASSIFIERS for count in (2, 4)), (SVR(2), 0), (Ridge(), 0)]
)
def test_folds(machine, classes, kernel, scale, monkeypatch):
    X, y = table(classes=classes or 2)
    model = svmviz.fit(X, y if classes else 50 + 9 * np.sin(X[:, 0]), kernel, machine, scale=scale)._model

    def predictions():
        return CrossValidation(model.sample, model.machine, model).predictions(model.machine)

    assert predictions().decision == pytest.approx(alone(monkeypatch, predictions).decision, abs=1e-6)


def drawings():
    points, labels = make_moons(80, noise=0.3, random_state=1)
    signs = 2.0 * labels - 1
    yield pytest.param(points, signs, id="balanced")
    yield pytest.param(points, np.where(np.arange(80) < 3, 1.0, -1.0), id="lopsided")
    yield pytest.param(points.round(), signs, id="coincident")
    yield pytest.param(np.tile(points[:10], (2, 1)), np.repeat([1.0, -1.0], 10), id="flat")


def folds_on(points, signs, kernel):
    return CrossValidation(Sample(points, signs, kernel, scaler_for(points, "none")), SVM())


@pytest.mark.parametrize("sigma", [0.05, 0.4, 5])
@pytest.mark.parametrize(("points", "signs"), list(drawings()))
def test_folds_go_on_from_c_to_c_in_any_order(points, signs, sigma):
    folds, held_out = folds_on(points, signs, Gaussian(sigma)), folds_of(signs) == 0
    for penalty in [*np.geomspace(1e-2, 1e4, 8), 3.0, 0.02]:
        cold = train(points[~held_out], signs[~held_out], Gaussian(sigma), SVM(penalty)).model
        assert folds.predictions(SVM(penalty)).decision[held_out] == pytest.approx(
            cold.decide(points[held_out]), abs=1e-6
        )


def test_rounding_does_not_move_the_bias_when_every_weight_is_at_c():
    points, labels = make_moons(2000, noise=0.3, random_state=0)
    signs, kernel = 2.0 * labels - 1, Gaussian(0.0546)
    folds = folds_on(points, signs, kernel)
    for penalty in (0.01, 0.0268, 0.072):
        found = folds.predictions(SVM(penalty))
    for held_out in (found.folds == fold for fold in range(5)):
        rival = SVC(C=0.072, gamma=kernel.gamma, tol=1e-9).fit(points[~held_out], signs[~held_out])
        assert found.decision[held_out] == pytest.approx(rival.decision_function(points[held_out]), abs=1e-6)


def test_a_sigmoid_s_pairs_are_stationary_points_and_say_so():
    X, y = table()
    fit = svmviz.fit(X - 2, y, Sigmoid(0.05), SVM(2))
    assert (fit.status, "stationary point" in fit.message) == ("not-convex", True)
    for member in fit._model.members:
        alpha, margins = member.model.alpha, member.model.targets * member.model.decide(X[member.indices] - 2)
        assert margins[alpha < 2].min() > 1 - 1e-7
        assert margins[alpha > 0].max() < 1 + 1e-7


@pytest.mark.parametrize("classes", [2, 5])
def test_a_fit_is_pickled_without_its_kernel_matrix(classes):
    X, y = table(900, 6, classes)
    fit = svmviz.fit(X, y, Gaussian(2))
    fit.predict(X)
    saved = pickle.dumps(fit)
    assert len(saved) < 8 * 900**2 / 4
    copy = pickle.loads(saved)
    assert copy._model.decision == pytest.approx(fit._model.decision, abs=1e-9)
    assert copy.cv_scores == pytest.approx(fit.cv_scores)


def test_a_linear_one_class_svm_around_the_origin_has_no_w():
    X = np.random.default_rng(0).normal(size=(900, 12))
    fit = svmviz.fit(X, machine=svmviz.OneClass(0.2))
    assert (fit.status, fit._model.flat, fit.alpha.sum()) == ("optimal", True, pytest.approx(180))
    assert fit.alpha @ X == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("name", PRESETS)
def test_cvxopt_starts_every_preset(name):
    scene = preset(name)
    assert scene.but(machine=SVM(1)).train().model.method == "cvxopt"
