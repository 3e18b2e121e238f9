"""Each machine against scikit-learn, or against its primal problem solved on explicit features."""

from itertools import permutations

import numpy as np
import pytest
from cvxopt import matrix, solvers
from sklearn import svm
from sklearn.metrics import roc_auc_score
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

from svmviz import (
    SVM,
    SVR,
    Gaussian,
    LeastSquares,
    Linear,
    Logistic,
    NuSVM,
    OneClass,
    Polynomial,
    Ranking,
    Ridge,
    Sigmoid,
    SquaredSVM,
    fit,
)
from svmviz.learning.machines.multiclass import Multiclass
from svmviz.learning.machines.structured import Structured
from svmviz.learning.machines.vote import tally_of
from svmviz.learning.training import train

GRADES = np.arange(42) % 3
X = np.random.default_rng(1).normal(size=(42, 2)) * 0.8 + np.array([(1, 1), (2, 2), (3, 1)])[GRADES]
Y = np.where(GRADES == 2, 1.0, -1.0)
TARGETS = 30 + 5 * np.sin(2 * X[:, 0]) + X[:, 1]
GRID = np.random.default_rng(2).uniform(-1, 5, size=(400, 2))
FINE = np.random.default_rng(3).uniform(0, 3, size=(5000, 2))
each_kernel = pytest.mark.parametrize("kernel", [Linear(), Polynomial(), Gaussian(0.8)], ids=str)


def gram(kernel):
    return kernel(X, X)


@each_kernel
@pytest.mark.parametrize(
    ("machine", "theirs", "y"),
    [
        (SVM(2, positive_weight=4), svm.SVC(C=2, class_weight={1: 4}), Y),
        (SVM(2, positive_weight=0.3), svm.SVC(C=2, class_weight={1: 0.3}), Y),
        (NuSVM(0.45), svm.NuSVC(nu=0.45), Y),
        (NuSVM(0.6), svm.NuSVC(nu=0.6), Y),
        (SVR(3, 0.5), svm.SVR(C=3, epsilon=0.5), TARGETS),
        (SVR(0.5, 0), svm.SVR(C=0.5, epsilon=0), TARGETS),
        (OneClass(0.3), svm.OneClassSVM(nu=0.3), None),
    ],
    ids=lambda value: value.name if hasattr(value, "name") else "",
)
def test_machines_agree_with_scikit_learn(kernel, machine, theirs, y):
    ours = fit(X, y, kernel, machine)
    theirs.set_params(kernel="precomputed", tol=1e-9).fit(gram(kernel), y)
    expected = getattr(theirs, "decision_function", theirs.predict)(kernel(GRID, X))
    assert ours.status == "optimal"
    # LIBSVM keeps K in single precision.
    assert ours.decision_function(GRID) == pytest.approx(expected, abs=1e-3 * np.ptp(expected))
    assert ours.bias == pytest.approx(theirs.intercept_[0], abs=1e-3 * np.ptp(expected))
    assert ours.support.tolist() == sorted(theirs.support_)


@each_kernel
@pytest.mark.parametrize(("scheme", "wrapper"), [("ovo", OneVsOneClassifier), ("ovr", OneVsRestClassifier)])
def test_many_classes_agree_with_scikit_learn(kernel, scheme, wrapper):
    names = np.array(["oak", "ash", "elm"])[GRADES]
    theirs = wrapper(svm.SVC(kernel=kernel, C=2, tol=1e-9)).fit(X, names)
    assert fit(X, names, kernel, SVM(2), multiclass=scheme).predict(GRID).tolist() == theirs.predict(GRID).tolist()


def features(kernel):
    values, vectors = np.linalg.eigh(gram(kernel))
    kept = values > 1e-13 * values[-1]
    return vectors[:, kept] * np.sqrt(values[kept])


def primal(rows, C, squared=False, bias=False):
    """Minimise ½‖w‖² + C Σξ or C Σξ², where rows·w ≥ 1 − ξ. A bias is the last of w, and costs nothing."""
    count, width = rows.shape
    curvature = np.r_[np.ones(width - bias), np.zeros(int(bias)), np.full(count, 2.0 * C * squared)]
    price = np.r_[np.zeros(width), np.full(count, C * (not squared))]
    sides = -np.block([[rows, np.eye(count)], [np.zeros_like(rows), np.eye(count)]])
    limits = -np.r_[np.ones(count), np.zeros(count)]
    used = count if squared else 2 * count
    options = {"show_progress": False, "abstol": 1e-11, "reltol": 1e-12}
    found = solvers.qp(*map(matrix, (np.diag(curvature), price, sides[:used], limits[:used])), options=options)
    return np.ravel(found["x"])[:width], found["primal objective"]


@each_kernel
@pytest.mark.parametrize("machine", [SVM(2, no_bias=True), SquaredSVM(2)], ids=str)
def test_hinge_losses_agree_with_the_primal(kernel, machine):
    squared = isinstance(machine, SquaredSVM)
    phi = np.column_stack([features(kernel), np.ones((len(X), int(squared)))])
    w, value = primal(Y[:, None] * phi, 2.0, squared, bias=squared)
    ours = fit(X, Y, kernel, machine)
    assert ours.decision_function(X) == pytest.approx(phi @ w, abs=1e-5)
    assert ours.dual == pytest.approx(value, rel=1e-7)
    if squared:
        assert ours.alpha == pytest.approx(4 * np.maximum(1 - Y * (phi @ w), 0), abs=1e-4)
    else:
        assert ours.bias == 0


@each_kernel
@pytest.mark.parametrize(("machine", "y"), [(LeastSquares(2), Y), (Ridge(2), TARGETS)], ids=["classes", "ridge"])
def test_squared_errors_agree_with_the_normal_equations(kernel, machine, y):
    phi = np.column_stack([features(kernel), np.ones(len(X))])
    w = np.linalg.solve(np.diag([1.0] * (phi.shape[1] - 1) + [0]) + 4 * phi.T @ phi, 4 * phi.T @ y)
    ours = fit(X, y, kernel, machine)
    assert ours.decision_function(X) == pytest.approx(phi @ w, abs=1e-7)
    assert ours.bias == pytest.approx(w[-1], abs=1e-7)
    assert ours.dual == pytest.approx(w[:-1] @ w[:-1] / 2 + 2 * np.sum((y - phi @ w) ** 2))


@each_kernel
def test_ranking_agrees_with_the_primal(kernel):
    phi, grades = features(kernel)[:24], GRADES[:24]
    higher, lower = np.nonzero(grades[:, None] > grades)
    w, value = primal(phi[higher] - phi[lower], 0.5)
    ours = fit(X[:24], grades, kernel, Ranking(0.5))
    assert ours.decision_function(X[:24]) - ours.bias == pytest.approx(phi @ w, abs=1e-5)
    assert ours.dual == pytest.approx(value, rel=1e-7)


def test_the_share_of_pairs_out_of_order_is_one_minus_auc():
    points = X.round()  # so that some pairs tie
    model = train(points, Y, Linear(), Ranking()).model
    assert model.error == pytest.approx(1 - roc_auc_score(Y, model.decision.round(9)))
    assert model.error > len(model.task.disordered(model)) / (14 * 28) > 0


def test_a_hard_margin_that_needs_a_bias_says_so():
    result = fit([[1, 1], [2, 2]], [0, 1], machine=SVM(np.inf, no_bias=True))
    assert result.status == "not-separable"
    assert "Allow a bias" in result.message


def test_limits_are_named():
    points, index = np.random.default_rng(0).normal(size=(2001, 2)), np.arange(2001)
    for result, words in (
        (fit(points[:401], index[:401] % 2, machine=Ranking()), "40,200 pairs, and ranking takes 40,000"),
        (fit(points, index % 2, Gaussian(), Logistic()), "2,000 points"),
        (fit(points[:22], index[:22] % 11, machine=Structured()), "11 classes, and 10 is the most"),
    ):
        assert result.status == "too-large"
        assert words in result.message


@pytest.mark.parametrize("nu", [0.2, 0.5, 2 / 3])
def test_nu_lies_between_the_shares_of_bound_and_of_support_vectors(nu):
    model = train(X, Y, Gaussian(), NuSVM(nu)).model
    assert np.mean(model.roles == 2) <= nu <= np.mean(model.roles > 0)
    assert model.alpha.sum() == pytest.approx(nu * len(X) * model.dual.cap)


def test_with_no_free_vector_each_margin_lies_midway_between_its_neighbours():
    points, y = np.array([[-3.0], [-1], [1], [5]]), [-1, -1, 1, 1]
    expected = (points[:, 0] - 0.5) / 2.5  # the margins are at −2 and 3
    assert svm.NuSVC(kernel="linear").fit(points, y).decision_function(points) == pytest.approx(expected)
    for penalty in (0.01, 0.2, 100):
        ours = fit(points, y, machine=NuSVM(0.5), start=fit(points, y, machine=SVM(penalty)))
        assert ours.decision_function(points) == pytest.approx(expected)


@pytest.mark.parametrize(("nu", "advice"), [(0.7, "0.6666. Lower it"), (0.01, "Raise ν")])
def test_an_impossible_nu_says_which_way_to_go(nu, advice):
    result = fit(X, Y, machine=NuSVM(nu))
    assert result.status == "infeasible"
    assert advice in result.message


@pytest.mark.parametrize("machine", [SVM(no_bias=True), NuSVM(), SVR(), Ranking(), OneClass()], ids=str)
def test_a_kernel_that_breaks_mercer_is_refused(machine):
    assert fit(X, Y, Sigmoid(0.3), machine).status == "not-convex"


@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
@pytest.mark.parametrize("points", [X, np.ones_like(X)], ids=["tied votes", "tied sums too"])
def test_ties_never_depend_on_the_names(points, scheme):
    if scheme == "ovo":
        model = train(points, GRADES * 1.0, Linear(), Multiclass(SVM(), scheme)).model
        assert tally_of(model.members).one_by_one([member.model.decide(FINE) for member in model.members])[1].any()
    answers = set()
    for names in permutations("abc"):
        predicted = fit(points, np.array(names)[GRADES], multiclass=scheme).predict(FINE)
        answers.add(tuple(map(names.index, predicted)))
    assert len(answers) == 1


def test_a_linear_ranking_scores_zero_in_the_middle_of_the_points():
    result = fit([[10, 3], [12, 4], [14, 9]], [0, 1, 2], machine=Ranking())
    assert result.decision_function([[12, 6], [14, 9]]).tolist() == [0, pytest.approx(result.w @ (2, 3))]
