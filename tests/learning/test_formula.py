"""A typed kernel: what its text means, what is refused, and what it may claim."""

import random
import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC, SVR

import svmviz
from svmviz import SVM, Formula, Gaussian, Linear, Polynomial, Sigmoid, fit
from svmviz.analysis.kept_sum import KeptSum
from svmviz.analysis.surface import Grid
from svmviz.learning.functions import KernelExpansion
from svmviz.learning.lattice import Lattice
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.training import train
from tests.learning.oracle import moons

X, Y = moons(30)
SUM = "exp(-dist/0.8) + 0.1*(dot + 1)^2"


def by_hand(left, right):
    return np.exp(-cdist(left, right) / 0.8) + 0.1 * (left @ right.T + 1) ** 2


@pytest.mark.parametrize(
    ("text", "twin"),
    [
        ("dot", Linear()),
        ("(dot + 2)**3", Polynomial(3, 2)),
        ("exp(−dist² / (2·σ²))", Gaussian(0.7)),
        ("TANH(0.5*dot - 1)", Sigmoid(0.5, -1)),
    ],
)
def test_it_spells_the_built_in_kernels(text, twin):
    wide = np.random.default_rng(0).normal(size=(120, 7))
    assert Formula(text, 0.7)(wide, wide) == pytest.approx(twin(wide, wide), abs=1e-11)
    ours, theirs = fit(X, Y, Formula(text, 0.7)), fit(X, Y, twin)
    assert ours.status == theirs.status
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-6)


@pytest.mark.parametrize(
    ("text", "value"),
    [("-2^2", -4), ("2^3^2", 512), ("2^-1", 0.5), ("8/4/2", 1), ("1-2-3", -4), ("1+2*3", 7), ("max(1e1, .5) - -1", 11)],
)
def test_the_order_of_operations(text, value):
    assert (Formula(text)(X[:2], X[:3]) == np.full((2, 3), value)).all()


def test_fits_match_scikit_learn_with_a_callable_kernel():
    oracle = SVC(kernel=by_hand, C=10, tol=1e-9).fit(X, Y)
    assert fit(X, Y, Formula(SUM), SVM(10)).decision_function(X) == pytest.approx(oracle.decision_function(X), abs=1e-4)
    # Its diagonal is negative, and the constant changes nothing.
    curve, oracle = fit(X, X[:, 0] ** 2, Formula(f"{SUM} - 9"), svmviz.SVR()), SVR(kernel=by_hand, tol=1e-9)
    assert curve.predict(X) == pytest.approx(oracle.fit(X, X[:, 0] ** 2).predict(X), abs=1e-4)


@pytest.mark.parametrize(
    ("text", "cause", "blamed"),
    [
        (" ", "is empty", ""),
        ("dot + 9^9^9^9", "9^(9^9) is too large", "9^9^9"),
        ("1e999*dot", "too large", "1e999"),
        ("dot + sqrt(-1)", "has no value", "sqrt(-1)"),
        ("1 + dot/(2 - 2)", "divides by 0", "dot/(2 - 2)"),
        ("(" * 90 + "dot" + ")" * 90, "nested more than 20", "("),
        ("-" * 190 + "dot", "nested more than 20", "-"),
        ("1+" * 100 + "dot", "203 characters", "dot"),
        ("2dot", "* is missing before “dot” at character 2", "dot"),
        ("dot *", "missing after", "*"),
        ("dot * * 2", "missing before", "*"),
        ("exp(dot", "never closed", "("),
        ("dot)", "closes no bracket", ")"),
        ("0,5*dot", "decimals", ","),
        ("min(dot)", "two values", "min(dot)"),
        ("exp dot", "needs brackets", "exp"),
        ("exp(-dits)", "try dist", "dits"),
        ("x1*y1", "z1, z2", "y1"),
        ("nan", "unknown", "nan"),
        ("dot.real", "no meaning", "."),
        ("print('a')", "no meaning", "'"),
        ("dot\x1b", "U+001B", "\x1b"),
        ("dot + x2", "x2 and no z2", "x2"),
        ("exp(x1 - z1) + dot", "turns x1 - z1 into z1 - x1", "x1 - z1"),
    ],
)
def test_a_refusal_points_at_the_cause(text, cause, blamed):
    with pytest.raises(ValueError, match=re.escape(cause)) as refusal:
        Formula(text)
    assert text[slice(*refusal.value.span)] == blamed


@pytest.mark.parametrize(
    ("text", "points", "cause"),
    [
        ("x3*z3", X, "x3 needs 3 inputs, and there are only 2"),
        ("1 + sqrt(dot)", X, "sqrt(dot) has no value where dot is −"),
        ("1/dist", X, "divides by 0"),
        ("exp(1000*dot)", X, "exp(1000*dot) is too large"),
        ("exp(1000*dist)", X, "exp(1000*dist) is too large"),
        ("max(x1, 1e4)*min(z1, 0)*0 + max(x1, 1e4)", X * 1e5, "not symmetric"),
        ("cos(dist)", np.tile(X, (67, 1)), "up to 2,000 points"),
    ],
)
def test_points_that_it_does_not_suit_give_no_model(text, points, cause):
    outcome = train(points, np.resize(Y, len(points)), Formula(text), SVM())
    assert (outcome.status, outcome.model) == ("bad-kernel", None)
    assert cause in outcome.message


@pytest.mark.parametrize("name", MACHINES)
def test_no_machine_is_optimal_on_an_indefinite_matrix(name):
    machine = MACHINES[name]()
    for text in ("-dist", "dot - 9", "exp(-dist^2) - 0.5*dot"):
        assert train(X[:12], Y[:12], Formula(text), machine).status != "optimal"
    for text in (SUM, "exp(-dist)*cos(x1 - z1)"):
        assert train(X[:12], Y[:12], Formula(text), machine).status in ("optimal", "converged", "ready")


def test_a_convex_problem_is_solved_although_mercer_fails():
    result, oracle = fit(X, Y, Formula("-dist")), SVC(kernel=lambda a, b: -cdist(a, b), tol=1e-9).fit(X, Y)
    assert result.status == "not-mercer"
    assert f"−{-np.linalg.eigvalsh(-cdist(X, X))[0]:.4g}" in result.message
    assert result.decision_function(X) == pytest.approx(oracle.decision_function(X), abs=1e-4)


def test_a_matrix_of_zeros_gives_no_boundary():
    assert "w = 0" in fit(*moons(160), Formula("0")).message


PROVEN = [
    SUM,
    "exp(-dist^2/(2*sigma^2))",
    "x1*z1 + 2",
    "1/(1 + dist^2)",
    "exp(-abs(x1 - z1) - (x2 - z2)^2)",
    "exp(dot)",
]
BROKEN = ["dot - 1", "exp(-dist^3)", "exp(dist)", "x1*z2 + x2*z1", "(sigma - 2)*dot", "exp(-sqrt(dist^4 + dist^8))"]


@pytest.mark.parametrize("text", PROVEN + BROKEN)
def test_what_is_proven(text):
    assert Formula(text).always_mercer == (text in PROVEN)
    assert (np.linalg.eigvalsh(Formula(text)(X, X))[0] > -1e-10) == (text in PROVEN)


def random_text(choose, depth):
    if not depth:
        return choose(["dot", "dist", "abs(x1 - z1)", "(x2 - z2)^2", "x1*z1", "sigma", "0.5", "2", "cos(x2)*cos(z2)"])
    forms = ["{} + {}", "{} - ({})", "({})*({})", "1/(1 + {})", "exp(-({}))", "exp({})", "sqrt({})", "-{}"]
    forms += ["({})^2", "({})^1.5", "(1 + {})^-2", "min({}, {})", "({})/({})"]
    return choose(forms).format(*(random_text(choose, choose(range(depth))) for _ in range(2)))


def test_random_formulas_keep_every_promise():
    choose, proven, grid = random.Random(0).choice, 0, Grid(0, 1, 0, 1, 3, 2)
    lattice = Lattice(np.array([0.3, 0.2]), np.array([[0, 2.0], [0.5, 0]]), grid.xs, grid.ys)
    nodes = np.array([lattice.origin + (x, y) @ lattice.steps for y in grid.ys for x in grid.xs])
    for _ in range(120):
        try:
            kernel = Formula(random_text(choose, 4), 0.7)
        except ValueError:
            continue
        if kernel.fault(X, nodes):
            continue
        K, names = kernel(X, X), {"np": np}
        close = {"rtol": 1e-7, "atol": 1e-9 * np.abs(K).max(), "err_msg": kernel.text}
        exec("\n".join(kernel.definitions()), names)
        with np.errstate(all="ignore"):
            np.testing.assert_allclose(names["kernel"](X, X), K, **close)
        np.testing.assert_allclose(kernel.diagonal(X), K.diagonal(), **close)
        np.testing.assert_allclose(kernel.sum_on(lattice, X, Y).ravel(), kernel(nodes, X) @ Y, **close)
        assert Formula(kernel.formula()).tree == kernel.tree
        assert np.abs(K).max() <= kernel.largest_value(X) * (1 + 1e-9)
        if kernel.always_mercer:
            proven += 1
            assert np.linalg.eigvalsh(K)[0] >= -1e-12 * np.abs(K).max(), kernel.text
    assert proven > 15


def test_the_frames_of_a_drag_are_whole_sums():
    kept, lattice = KeptSum(), Grid(-1, 2, -1, 1, 5, 4).lattice
    for frame, text in enumerate([SUM, SUM, SUM, "dot", "dot"]):
        function = KernelExpansion(Formula(text), X[frame : frame + 9], Y[:9] * (frame + 1), 0.5)
        assert kept.on(function, lattice) == pytest.approx(lattice.evaluate(function))
