"""The worked numbers, against the exact cases and against the KKT conditions stated afresh."""

import json
import math
from dataclasses import replace
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

from svmviz.analysis.ties import other_alpha, tie_in
from svmviz.analysis.worked_solution import exact_solution, worked_solution_of
from svmviz.io.presets import preset
from svmviz.learning.kernels import KERNELS, Gaussian, Linear, Polynomial
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Role
from svmviz.learning.training import train

CASES = json.loads((Path(__file__).parent.parent / "learning" / "exact_cases.json").read_text("utf-8"))
SOLVED = {case["name"]: case for case in CASES if case["expect"]["status"] == "optimal"}
IN_DECIMALS = {"raw-units-quadratic", "raw-units-cubic", "sigma-not-gamma"}


def fit(rows, kernel=None, machine=None, scaling="none"):
    rows = np.array(rows, dtype=float)
    return train(rows[:, :-1], rows[:, -1], kernel or Linear(), machine or SVM(math.inf), scaling).model


def fit_case(name):
    options = dict(SOLVED[name]["options"])
    machine = SVM(float(options.pop("C")))
    return fit(SOLVED[name]["points"], KERNELS[options.pop("kernel")](**options), machine)


def worked(model):
    return worked_solution_of(model.sample, model.machine, model)


@pytest.mark.parametrize("name", SOLVED)
def test_the_exact_cases(name):
    working, expect = worked(fit_case(name)), SOLVED[name]["expect"]
    solution = working.solution
    assert working.statement.exact == (name not in IN_DECIMALS)
    assert working.too_long == name.startswith("raw-units")
    assert float(solution.bias) == pytest.approx(expect["bias"], rel=1e-9)
    assert [float(solution.primal), float(solution.dual)] == pytest.approx([expect["dual"]] * 2, rel=1e-8, abs=0)
    assert (solution.margins * working.statement.signs).astype(float) == pytest.approx(expect["decision"], rel=1e-8)
    if "alpha" in expect:
        assert solution.alpha.astype(float) == pytest.approx(expect["alpha"], rel=1e-8, abs=0)
    assert (tie_in(fit_case(name)) is None) == ("alpha" in expect)


def test_four_points_and_the_interval_of_b_in_fractions():
    solution = worked(fit_case("four-points")).solution
    assert (list(solution.alpha), list(solution.moments)) == ([0, F(50, 9), 0, F(50, 9)], [0, F(10, 3)])
    assert solution.bias == F(-5, 3)
    assert worked(fit_case("no-free-vector")).solution.bias_limits == ((0, -1), (5, F("-0.65")))


def test_a_wrong_set_of_support_vectors_is_not_passed_as_exact():
    model = fit_case("four-points")
    wrong = replace(model, dual=replace(model.dual, roles=np.array([Role.FREE, 0, Role.FREE, 0])))
    assert exact_solution(worked(model).statement, wrong) is None


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2, 0.5)], ids=str)
@pytest.mark.parametrize("machine", [SVM(0.5), SVM(0.1, 2.5), SVM(2, no_bias=True), SVM(0.01, 3, True)], ids=str)
@pytest.mark.parametrize("scaling", ["none", "range"])
def test_points_on_a_grid_meet_kkt_with_no_tolerance(kernel, machine, scaling):
    exact = 0
    for seed in range(8):
        grid = np.vstack([[(0, 2), (2, 0)], np.random.default_rng(seed).integers(0, 3, (4, 2))])
        signs = [1, -1, 1, -1, 1, -1]
        model = fit(np.column_stack([grid, signs]), kernel, machine, scaling)
        working = worked(model)
        solution, points = working.solution, (grid - (scaling == "range")).astype(object)
        if not working.statement.exact:
            assert working.too_long  # proven, though not shown
            continue
        exact += 1
        gram = points @ points.T if kernel == Linear() else (points @ points.T + F(1, 2)) ** 2
        decision = gram @ (solution.alpha * signs) + solution.bias
        assert solution.bias == 0 if machine.no_bias else solution.alpha @ signs == 0
        assert solution.primal == solution.dual
        assert decision.astype(float) == pytest.approx(model.decision, abs=1e-6)
        for alpha, sign, value in zip(solution.alpha, signs, decision, strict=True):
            cap = F(str(machine.C)) * (F(str(machine.positive_weight)) if sign > 0 else 1)
            assert isinstance(alpha, F)
            assert 0 <= alpha <= cap
            assert alpha == 0 or sign * value <= 1
            assert alpha == cap or sign * value >= 1
    assert exact


@pytest.mark.parametrize("no_bias", [False, True])
def test_in_decimals_w_and_b_still_make_f(no_bias):
    rows = np.column_stack([np.random.default_rng(1).normal(size=(9, 2)), np.arange(9) % 2 * 2 - 1])
    model = fit(rows, Polynomial(3, 2), SVM(3, no_bias=no_bias), "standard")
    working = worked(model)
    pairs = zip(working.statement.features, working.solution.moments, strict=True)
    decision = sum(feature.square * moment * feature.product(model.sample.scaled) for feature, moment in pairs)
    assert decision + working.solution.bias == pytest.approx(model.decision)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial()], ids=str)
def test_iris_has_another_optimum_with_fewer_support_vectors(kernel):
    model = preset("iris").but(kernel=kernel).train().model
    other, signs, points = other_alpha(model, tie_in(model)), model.sample.signs, model.sample.scaled
    assert np.count_nonzero(other) < len(model.support)
    assert 0 <= other.min() <= other.max() <= 5000 * (1 + 1e-12)
    assert other @ signs == pytest.approx(0, abs=1e-6)
    dual = other.sum() - (other * signs) @ kernel(points, points) @ (other * signs) / 2
    assert dual == pytest.approx(model.dual.value, rel=1e-9)


def test_dependent_points_on_the_margin_are_no_tie_where_the_bounds_block_every_move():
    """The three of −1 are in a line, and only the one at its end faces the +1."""
    assert tie_in(fit([(0, 0, 1), (2, 0, -1), (2, 1, -1), (2, 2, -1)])) is None
    assert tie_in(fit([(0, 1, 1), (2, 0, -1), (2, 1, -1), (2, 2, -1)])) is not None


def test_points_that_coincide_are_a_tie_unless_both_are_bound():
    rows = [(0, 0, 1), (0, 0, 1), (2, 0, -1), (3, 1, -1)]
    assert tie_in(fit(rows, Gaussian())).points.tolist() == [0, 1]
    assert tie_in(fit(rows, Gaussian(), SVM(0.01))) is None
