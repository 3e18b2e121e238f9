"""No machine says that there is no answer unless there is none, whatever the data's units."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog

from svmviz import (
    SVM,
    SVR,
    Gaussian,
    LeastSquares,
    Linear,
    NuSVM,
    OneClass,
    Polynomial,
    Ranking,
    Ridge,
    SquaredSVM,
    fit,
)
from svmviz.learning.parameters import parameters_of

MACHINES = [SVM(), SVM(no_bias=True), SquaredSVM(), LeastSquares(), NuSVM(), SVR(), Ridge(), Ranking(), OneClass()]
# The centre and spread of each column.
UNITS = {
    "plain": ((0, 0), (1, 1)),
    "age and salary": ((40, 60_000), (12, 20_000)),
    "year and temperature": ((2000, 15), (15, 5)),
    "millimetres in metres": ((0.004, 0.002), (0.001, 0.0005)),
}


def table(random, units, count=40):
    """Standard scores, the same in the units, and a noisy quantity that follows them."""
    scores = random.normal(size=(count, 2))
    centre, spread = UNITS[units]
    return scores, scores * spread + centre, scores @ (1, 0.7) + random.uniform(0, 1) * random.normal(size=count)


def targets_for(machine, quantity):
    return quantity if isinstance(machine, SVR | Ridge) else np.where(quantity > np.median(quantity), 1, -1)


def anywhere_on_its_sliders(part, random):
    for name, parameter in parameters_of(type(part)).items():
        low, high = parameter.slider
        if not parameter.switch:
            value = (
                math.exp(random.uniform(math.log(low), math.log(high))) if parameter.log else random.uniform(low, high)
            )
            value = random.choice([low, value, value, value, high])
            part = replace(part, **{name: round(value) if parameter.whole else float(value)})
    return part


def least_nu(scores, y, degree):
    """By HiGHS: the largest mean α in [0, 1] for which no polynomial of the degree tells the weighted classes apart."""
    terms = [scores[:, 0] ** i * scores[:, 1] ** j for i in range(degree + 1) for j in range(degree + 1 - i)]
    return -linprog(-np.ones(len(y)), A_eq=np.array(terms) * y, b_eq=np.zeros(len(terms)), bounds=(0, 1)).fun / len(y)


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize("machine", MACHINES, ids=repr)
def test_a_verdict_is_true_anywhere_on_the_sliders(machine, units):
    random = np.random.default_rng(0)
    for kernel in [Linear(), Linear(), Polynomial(2), Polynomial(2), Polynomial(), Gaussian()] * 2:
        scores, X, quantity = table(random, units)
        tried, y = anywhere_on_its_sliders(machine, random), targets_for(machine, quantity)
        if isinstance(kernel, Gaussian) or random.random() < 0.3:
            kernel = anywhere_on_its_sliders(kernel, random)
        result, case = fit(X, y, kernel, tried), (kernel, tried)
        assert result.status in ("optimal", "inexact", "infeasible"), case
        if result.status == "infeasible":
            assert isinstance(kernel, Linear | Polynomial), case
            assert tried.nu <= least_nu(scores, y, getattr(kernel, "degree", 1)) + 1e-6 or kernel.coef0 == 0, case
        if result.status == "inexact":
            assert kernel != Linear(), case
            if kernel == Polynomial(2):
                plain = SVM(getattr(tried, "C", 1e6))
                assert fit(X, targets_for(plain, quantity), kernel, plain).status == "inexact", case


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize("degree", [1, 2, 3, 5])
def test_not_separable_agrees_with_a_linear_programme(units, degree):
    random = np.random.default_rng(degree)
    for _ in range(4):
        scores, X, quantity = table(random, units)
        y = targets_for(SVM(), quantity)
        status = fit(X, y, Polynomial(degree), SVM(math.inf)).status
        assert (status == "not-separable") == (least_nu(scores, y, degree) > 1e-6)


def test_ridge_regression_on_years_agrees_with_fractions():
    years = np.arange(1980, 2021)
    y = np.round(14 + 0.02 * (years - 1980) + 0.1 * np.sin(years), 2)
    # The dual in exact arithmetic: [[K + I/2, 1], [1ᵀ, 0]]·(c, b) = (y, 0).
    rows = [
        [(int(a) * int(b) + 1) ** 3 + Fraction(int(a == b), 2) for b in years] + [1, Fraction(t)]
        for a, t in zip(years, y, strict=True)
    ]
    rows.append([Fraction(1)] * len(y) + [0, 0])
    for index, pivot in enumerate(rows):
        pivot[:] = [Fraction(value) / pivot[index] for value in pivot]
        for row in rows:
            if row is not pivot:
                row[:] = [value - row[index] * along for value, along in zip(row, pivot, strict=True)]
    exact = y - np.array([float(row[-1]) for row in rows[:-1]]) / 2
    result = fit(years[:, None], y, Polynomial(3), Ridge(1))
    assert result.predict(years[:, None]) == pytest.approx(exact, abs=1e-7)


def test_an_uncertified_model_is_kept_only_if_it_beats_a_constant():
    random, statuses = np.random.default_rng(0), set()
    for degree in range(4, 11):
        _, X, y = table(random, "year and temperature")
        result = fit(X, y, Polynomial(degree), SVR(1000))
        statuses.add("dropped" if "constant" in result.message else result.status)
        if (
            result.status == "inexact"
            and "Rounding errors left" not in result.message
            and "too large to" not in result.message
        ):
            assert np.sqrt(np.mean((result.predict(X) - y) ** 2)) <= y.std()
    assert "dropped" in statuses
