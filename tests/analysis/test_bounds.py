import math

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from svmviz import SVM, Gaussian, Linear, Polynomial
from svmviz.analysis.bounds import ESTIMATES, Generalisation, enclosing_sphere
from svmviz.analysis.risk import curve_names, risk_curves
from svmviz.analysis.spans import Spans
from svmviz.io.presets import preset
from svmviz.learning.kernels import Sigmoid
from svmviz.learning.model import Role
from svmviz.learning.training import train
from svmviz.report.estimates import lines_of
from tests.learning.oracle import gram, moons

KERNELS = [Linear(), Polynomial(2), Gaussian(0.7)]


def quantities(model, names=ESTIMATES, test_error=None):
    return {name: found.value for name, found in Generalisation(model, test_error).estimates(names).items()}


def brute_force(X, y, kernel, machine):
    wrong = []
    for index in range(len(y)):
        model = train(np.delete(X, index, 0), np.delete(y, index), kernel, machine).model
        wrong.append(model is None or (model.decide(X[index, None])[0] >= 0) != (y[index] > 0))
    return wrong


def least(quadratic, linear, bounds):
    """min xᵀQx + linear·x with Σx = 1."""
    found = minimize(
        lambda x: (x @ quadratic @ x + linear @ x, 2 * quadratic @ x + linear),
        np.full(len(linear), 1 / len(linear)),
        jac=True,
        method="SLSQP",
        bounds=bounds,
        constraints={"type": "eq", "fun": lambda x: x.sum() - 1},
        options={"ftol": 1e-14, "maxiter": 500},
    )
    return found.fun


def test_xor_by_hand():
    scene = preset("xor")
    found = Generalisation(scene.train().model)
    assert (found.sphere.radius**2, found.vc_dimension) == pytest.approx((6, 4))
    assert quantities(found.model) == pytest.approx(
        {
            "training_error": 0,
            "test_error": None,
            "loo_error": 1,
            "cv_error": 1,
            "sv_bound": 1,
            "radius_margin_bound": 3,
            "span_bound": 2,
            "span_estimate": 1,
            "vc_bound": None,
        }
    )
    line = lines_of(found.estimates(), scene.task)["radius_margin_bound"]
    assert (line.numbers, line.caveat) == ("24·0.5/4", "vacuous")


def test_true_bounds_hold_against_brute_force():
    random, met = np.random.default_rng(0), set()
    for case in range(150):
        count = int(random.integers(2, 10))
        X = random.integers(-1, 2, (count, 2)).astype(float) if case % 2 else random.normal(size=(count, 2))
        y = np.concatenate([[1.0, -1.0], random.choice([1.0, -1.0], count - 2)])
        kernel, machine = KERNELS[case % 3], SVM(random.choice([0.01, 0.3, 1, 20, math.inf]))
        model = train(X, y, kernel, machine).model
        if model is None:
            continue
        wrong, found = brute_force(X, y, kernel, machine), Generalisation(model)
        assert (found.left_out > 0).tolist() == wrong, case
        for name, bound in found.estimates(["sv_bound", "radius_margin_bound", "span_bound"]).items():
            assert bound.caveat if bound.value is None else bound.value >= np.mean(wrong), (case, name)
        corners = {
            "duplicates": len(np.unique(X, axis=0)) < count,
            "w = 0": model.flat,
            "no free": Role.FREE not in model.roles,
            "class of one": abs(y.sum()) == count - 2,
            "hard": math.isinf(machine.C),
        }
        met |= {name for name, present in corners.items() if present}
    assert met == corners.keys()


@pytest.mark.parametrize(("third", "name", "value"), [((1, 0), "sv_bound", None), ((0, 0), "span_bound", 1)])
def test_ties_that_break_the_textbook_bounds(third, name, value):
    X, y = np.array([(0, 0), (0, 0), third], dtype=float), np.array([1.0, -1, -1])
    found = quantities(train(X, y, Linear(), SVM(1)).model)
    assert (found["loo_error"], found[name]) == (1, value)


def test_leave_one_out_agrees_with_scikit_learn():
    X, y = moons(80)
    theirs = cross_val_predict(SVC(C=10, gamma=2, tol=1e-8), X, y, cv=LeaveOneOut()) != y
    assert (Generalisation(train(X, y, Gaussian(0.5), SVM(10)).model).left_out > 0).tolist() == theirs.tolist()


@pytest.mark.parametrize("limit", [1, 30])
@pytest.mark.parametrize("kernel", KERNELS)
def test_radius_and_spans_match_their_definitions(kernel, limit):
    X, y = moons(40)
    model, K = train(X, y, kernel, SVM(limit)).model, gram(kernel, X, X)
    assert enclosing_sphere(model.sample).radius ** 2 == pytest.approx(-least(K, -K.diagonal(), [(0, 1)] * len(y)))
    alpha, free, squares, errors = model.alpha, np.flatnonzero(model.roles == Role.FREE), [0], 0
    for p in model.support:
        rest = free[free != p]
        parts = K[np.ix_(rest, rest)], -2 * K[p, rest]
        errors += alpha[p] * (K[p, p] + least(*parts, None)) >= model.margins[p]
        box = np.sort(np.array([-alpha[rest], limit - alpha[rest]]) * y[rest] * y[p] / alpha[p], axis=0)
        if p in free and box[1].sum() > 1 - 1e-9:
            squares.append(K[p, p] + least(*parts, box.T))
    spans = Spans(model)
    assert spans.terms(1).span ** 2 == pytest.approx(max(squares), rel=1e-5)
    assert spans.estimated_errors() == errors


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_circle_in_any_units(unit):
    X = (np.array([(0, 0), (6, 0), (0, 8), (1, 1)]) + 1000.0) * unit
    sample = train(X, np.array([1.0, 1, -1, -1]), Linear(), SVM(1)).model.sample
    circle = enclosing_sphere(sample).circle(sample)
    assert np.hypot(*(circle / unit - (1003, 1004)).T) == pytest.approx(5)


def test_the_vc_bound_of_a_line():
    X, y = moons(200)
    found = Generalisation(train(X, y, Linear(), SVM(1)).model)
    assert found.vc_dimension == 3
    assert found.vc_bound(0.01).value - found.training_error().value == pytest.approx(0.34402, abs=1e-5)


def test_a_sigmoid_has_bounds_only_where_its_dual_is_concave():
    X, y = np.array([(1.0, 0), (-1, 0)]), np.array([1.0, -1])
    found = Generalisation(train(X, y, Sigmoid(1, -1), SVM(100)).model)
    assert found.sphere.radius**2 == pytest.approx(math.tanh(2) / 2)
    assert found.span_bound().value == pytest.approx(2)
    assert not train(*moons(30), Sigmoid(), SVM(1)).sound


@pytest.mark.parametrize("setting", ["C", "sigma"])
def test_risk_curves_agree_with_cold_fits(setting):
    (X, y), test = moons(24), moons(30, seed=1)
    sample = train(X, y, Gaussian(), SVM(), "standard").model.sample
    curves = risk_curves(sample, SVM(), setting, test, curve_names(SVM(), has_test_points=True))
    for position in (4, 10, 15):
        value = curves.stops[position]
        kernel, machine = (Gaussian(), SVM(value)) if setting == "C" else (Gaussian(value), SVM())
        model = train(X, y, kernel, machine, "standard").model
        for name, share in quantities(model, curves.values, model.error_on(*test)).items():
            assert curves.values[name][position] == pytest.approx(np.nan if share is None else share, nan_ok=True)


def test_leave_one_out_refits_in_full_when_the_short_cut_has_no_certificate(monkeypatch):
    X, y = moons(20)
    monkeypatch.setattr("svmviz.analysis.leave_one_out._with_weight_held_at_zero", lambda *_: None)
    found = Generalisation(train(X, y, Gaussian(0.5), SVM(10), "none").model)
    assert (found.left_out > 0).tolist() == brute_force(X, y, Gaussian(0.5), SVM(10))


@pytest.mark.parametrize("sigma", [0.3, 0.7, 1, 2, 5])
def test_a_whole_product_is_not_rounded_up_for_its_last_digits(sigma):
    """Two points lie on the sphere and on the margins, so R‖w‖ = 1."""
    model = train(np.array([[0.1, 0.0], [0.8, 0.3]]), np.array([1.0, -1]), Gaussian(sigma), SVM(math.inf)).model
    assert Generalisation(model).vc_dimension == 2


def test_the_capacity_is_rounded_up():
    """Three points with K = I have R² = 2/3, and one against two gives ‖w‖² = 8/3. So h = ⌈16/9⌉ + 1."""
    model = train(100 * np.eye(3), np.array([1.0, -1, -1]), Gaussian(1), SVM(math.inf)).model
    assert Generalisation(model).vc_dimension == 3
