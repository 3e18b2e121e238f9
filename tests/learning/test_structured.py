"""The structured SVM, against LIBLINEAR and against its primal written out in full."""

from itertools import combinations, product

import cvxopt
import numpy as np
import pytest
from sklearn.svm import LinearSVC

import svmviz
from svmviz import Gaussian, Linear, Polynomial, Sigmoid, Structured
from svmviz.learning.machines.structured import MAX_POINTS, most_violated
from svmviz.learning.model import Status
from svmviz.learning.training import train

COSTS = [[0, 4, 1], [0.5, 0, 2], [1, 0, 0]]


def leanings(count, kinds, seed=0):
    random = np.random.default_rng(seed)
    points, angles = random.uniform(-2, 2, (count, 2)), 2 * np.pi * np.arange(kinds) / kinds
    return points, points @ [np.cos(angles), np.sin(angles)] + 0.7 * random.normal(size=(count, kinds))


def solved_primal(joint, truth, costs, C):
    """`joint` has Ψ(xᵢ, Y), with shape (points, outputs, weights). One constraint for each point and output."""
    count, outputs, width = joint.shape
    gaps = (joint - joint[np.arange(count), truth, None]).reshape(-1, width)
    bounds = np.hstack([gaps, -np.repeat(np.eye(count), outputs, axis=0)]), -np.ravel(costs)
    objective = np.diag([1.0] * width + [0] * count), np.array([0.0] * width + [C] * count)
    options = {"show_progress": False, "abstol": 1e-10, "reltol": 1e-10, "feastol": 1e-10}
    answer = cvxopt.solvers.qp(*(cvxopt.matrix(1.0 * array) for array in (*objective, *bounds)), options=options)
    solution = np.ravel(answer["x"])
    return joint @ solution[:width], solution[width:], answer["primal objective"]


def features(kernel, points):
    values, vectors = np.linalg.eigh(kernel(points, points))
    return np.column_stack([(vectors * np.sqrt(values.clip(0)))[:, values > 1e-11], np.ones(len(points))])


@pytest.mark.parametrize("C", [0.05, 3])
def test_with_equal_costs_it_is_crammer_and_singer_s_machine(C):
    points, scores = leanings(60, 4)
    labels = scores.argmax(axis=1)
    theirs = LinearSVC(multi_class="crammer_singer", C=C, tol=1e-9, max_iter=10**6, random_state=0).fit(points, labels)
    ours = svmviz.fit(points, labels, machine=Structured(C))
    assert ours.status == "optimal"
    assert ours.decision_function(points) == pytest.approx(theirs.decision_function(points), abs=1e-5)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), Gaussian(0.8)], ids=str)
def test_costs_give_the_primal_s_optimum_and_each_point_s_slack(kernel):
    points, scores = leanings(20, 3)
    labels, phi = scores.argmax(axis=1), features(kernel, points)
    joint = np.array([[np.kron(code, row) for code in np.eye(3)] for row in phi])
    expected, slack, value = solved_primal(joint, labels, np.array(COSTS)[labels], 2)
    model = train(points, labels * 1.0, kernel, Structured(2, COSTS)).model
    assert model.certified
    assert model.decision == pytest.approx(expected, abs=1e-5)
    assert model.dual.value == pytest.approx(value, rel=1e-8)
    worst = [most_violated(model, index) for index in range(20)]
    assert [max(each.cost - each.lead, 0) for each in worst] == pytest.approx(slack, abs=1e-5)
    assert all(each.label != label for each, label in zip(worst, labels, strict=True))


@pytest.mark.parametrize(("kernel", "count"), [(Linear(), 4), (Gaussian(0.8), 3), (Gaussian(0.1), 2)], ids=str)
def test_tags_with_pair_terms_give_the_primal_s_optimum(kernel, count):
    points, scores = leanings(16, count)
    flags, phi = scores > 0, features(kernel, points)
    outputs = np.array(list(product((-1, 1), repeat=count)))
    joint = np.array([[[*np.kron(y, row), *(s * t for s, t in combinations(y, 2))] for y in outputs] for row in phi])
    costs = (flags[:, None] != (outputs > 0)).sum(axis=2)
    expected, _, value = solved_primal(joint, costs.argmin(axis=1), costs, 1.5)
    ours = svmviz.fit(points, flags, kernel, Structured(1.5))
    assert (ours.status, ours.dual) == ("optimal", pytest.approx(value, rel=1e-8))
    leads = [expected[:, on].max(axis=1) - expected[:, ~on].max(axis=1) for on in outputs.T > 0]
    assert ours.decision_function(points) == pytest.approx(np.transpose(leads) / 2, abs=1e-5)
    assert ours.predict(points).tolist() == (ours.decision_function(points) >= 0).tolist()


def test_a_raised_cost_makes_the_wrongly_predicted_class_retreat():
    points, scores = leanings(80, 3)
    machines = (Structured(5).with_cost(0, 1, cost) for cost in (1, 3, 10))
    areas = [np.mean(svmviz.fit(points, scores.argmax(1), machine=each).predict(points) == 1) for each in machines]
    assert areas[0] > areas[1] > areas[2]


@pytest.mark.parametrize("seed", range(12))
def test_it_is_certified_over_the_sliders_ranges_cold_and_warm(seed):
    random = np.random.default_rng(seed)
    points, scores = leanings(30, int(random.integers(2, 6)), seed)
    labels = scores > 0 if seed % 2 else scores.argmax(axis=1)
    kernel = (Linear(), Polynomial(3), Gaussian(10 ** random.uniform(-1, 0.7)))[seed % 3]
    machine = Structured(10 ** random.uniform(-2, 4))
    first = svmviz.fit(points, labels, kernel, machine)
    points[first.support[0]] += 0.05
    warm, cold = (svmviz.fit(points, labels, kernel, machine, start=start) for start in (first, None))
    assert {first.status, warm.status, cold.status} == {"optimal"}
    assert warm.decision_function(points) == pytest.approx(cold.decision_function(points), abs=1e-5)


def test_its_limits_are_stated():
    points, scores = leanings(MAX_POINTS + 1, 3)
    labels = scores.argmax(axis=1) * 1.0
    assert train(points[1:], labels[1:], Linear(), Structured()).status == Status.OPTIMAL
    assert f"up to {MAX_POINTS} points" in train(points, labels, Linear(), Structured()).message
    assert "11 classes" in train(points[:22], np.arange(22.0) % 11, Linear(), Structured()).message
    assert train(points[:30], labels[:30], Sigmoid(2, -1), Structured()).status == Status.NOT_CONVEX


@pytest.mark.parametrize("costs", [[[0, 1]], [[1, 1], [1, 0]], [[0, -1], [1, 0]], [[0, "a"], [1, 0]], 3, [1, 2]])
def test_a_bad_table_of_costs_is_refused(costs):
    with pytest.raises(ValueError, match="cost"):
        Structured(costs=costs)
