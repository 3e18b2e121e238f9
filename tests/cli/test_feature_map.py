"""A typed Φ against the linear kernel on its features, and the α of least norm against a general solver."""

import math

import numpy as np
import pytest
from scipy.optimize import minimize

import svmviz
from svmviz import SVM, FeatureMap, Formula, Linear, Polynomial
from svmviz.analysis.worked_solution import worked_solution_of
from svmviz.io.presets import preset
from svmviz.io.writing.script import as_cvxopt_script, as_script
from svmviz.learning.machines.registry import MACHINES
from svmviz.scene.result import fitted

LINE = preset("on-a-line")


def test_the_parabola_has_its_exact_answer(run):
    report = run("fit", "--preset", "on-a-line", "--map", "(x, x²)", "--json").json
    assert (report["w"], report["bias"]) == ([0, pytest.approx(2 / 3)], pytest.approx(-5 / 3))
    working = " ".join(run("explain", "--preset", "on-a-line").out.split())
    assert all(exact in working for exact in ("(0, 2/3)", "f(x) = 2/3 x₁² − 5/3", "1/9"))


@pytest.mark.parametrize("count", [12, 400])
@pytest.mark.parametrize("name", ["svm", "no-bias", *sorted(set(MACHINES) - {"svm"})])
def test_every_machine_sees_the_features_that_were_typed(name, count):
    X = np.random.default_rng(count).uniform(0.2, 3, (count, 2))
    features = np.column_stack([np.log(X[:, 0]), np.cos(X[:, 1]), X.prod(axis=1) + 1, np.ones(count)])
    y = np.where(features[:, 0] + features[:, 1] + np.random.default_rng(0).normal(0, 0.2, count) > 0.2, 1, -1)
    machine = SVM(C=1, no_bias=True) if name == "no-bias" else MACHINES[name]()
    ours = svmviz.fit(X, y, kernel=FeatureMap("log(x1), cos(x2), x1*x2 + 1, 1"), machine=machine)
    plain = svmviz.fit(features, y, kernel=Linear(), machine=machine)
    assert ours.status == plain.status
    difference = ours.decision_function(X) - plain.decision_function(features)
    assert difference == pytest.approx(difference.flat[0] * (name == "ranking"), abs=1e-5)  # a ranking has no 0
    if name in ("svm", "no-bias", "perceptron"):
        np.testing.assert_allclose(features @ ours.w + ours.bias, ours.decision_function(X), atol=1e-8)


@pytest.mark.parametrize(
    ("text", "exact"), [("x1^2, √2*x1*x2, x2^2", True), ("1/(x1 + 3), 2*x1*x2", True), ("exp(x1), x1*x2", False)]
)
def test_a_rational_map_is_worked_in_fractions_and_scripts_repeat_it(text, exact):
    scene = preset("xor").but(kernel=FeatureMap(text))
    model = scene.train().model
    worked = worked_solution_of(scene.sample, scene.machine, model)
    assert (worked.statement.exact, float(worked.solution.dual)) == (exact, pytest.approx(model.dual.value))
    exec(as_cvxopt_script(scene, model), names := {})
    np.testing.assert_allclose(names["K"] @ (names["alpha"] * names["y"]) + names["bias"], model.decision, atol=1e-4)
    exec(as_script(scene, model), names := {})
    np.testing.assert_allclose(names["model"].decision_function(scene.inputs), model.decision, atol=1e-2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x, z1", "unknown"),
        ("0,5*x", "decimals"),
        ("x,", "missing"),
        ("1, 2", "no feature"),
        ("x2", "only one"),
        ("1/x", "by 0"),
    ],
)
def test_a_bad_map_names_its_fault(run, text, cause):
    done = run("fit", "--preset", "on-a-line", "--map", text)
    assert (done.status != 0, cause in done.out + done.err) == (True, True)


@pytest.mark.parametrize("kernel", [FeatureMap(), Formula("x1*z1 + x1^2*z1^2")])
@pytest.mark.parametrize("before", [None, Linear(), Polynomial(3), FeatureMap("x, x^2 + x^3/9")])
def test_alpha_is_the_same_whatever_came_before(kernel, before):
    scene = LINE.but(kernel=kernel)
    start = before and LINE.but(kernel=before, machine=SVM(5)).train().model
    assert scene.train(start).model.alpha == pytest.approx(np.array([0, 1, 1, 0, 1, 1, 0]) / 9)
    assert fitted(scene).is_tied


@pytest.mark.parametrize("seed", range(25))
def test_no_other_optimum_has_a_smaller_norm(seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(-2, 3, (12, 2)).astype(float), np.arange(12) % 2 * 2 - 1
    X[:, 0] = y * random.integers(1, 3, 12) if seed % 2 else X[:, 0]
    cap = [0.2, 1, 10][seed % 3]
    alpha = svmviz.fit(X, y, machine=SVM(cap)).alpha
    kept = np.vstack([X.T * y, y, np.ones(12)])
    _, sizes, rows = np.linalg.svd(kept, full_matrices=False)
    rows = rows[sizes > 1e-9]
    same = {"type": "eq", "fun": lambda other: rows @ (other - alpha), "jac": lambda _: rows}
    least = minimize(lambda a: a @ a, alpha, jac=lambda a: 2 * a, bounds=[(0, cap)] * 12, constraints=same, tol=1e-13)
    assert math.isclose(alpha @ alpha, least.fun, rel_tol=1e-6)
