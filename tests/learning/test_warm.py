import math

import numpy as np
import pytest

from svmviz import SVM, Gaussian, Linear, Polynomial, fit
from svmviz.learning.solver import solve
from svmviz.learning.solver.start import interior
from tests.learning.oracle import assert_kkt, moons


def edited(random, X, y, kernel, C):
    index = random.integers(len(y))
    X, y = X.copy(), y.copy()
    match random.choice(["add", "move", "nudge", "delete", "relabel", "C", "kernel", "duplicate", "mirror", "shuffle"]):
        case "add":
            X, y = np.insert(X, index, random.normal(size=2).round(1), axis=0), np.insert(y, index, -y[index])
        case "move":
            X[index] = random.normal(size=2).round(1)
        case "nudge":
            X[index] += 0.01
        case "delete" if len(y) > 5:
            X, y = np.delete(X, [index, index - 1], axis=0), np.delete(y, [index, index - 1])
        case "relabel":
            y[index] *= -1
        case "C":
            C = float(np.clip(C * random.choice([0.1, 0.95, 1.05, 10]), 1e-3, 1e4))
        case "kernel" if isinstance(kernel, Gaussian):
            kernel = Gaussian(kernel.sigma * random.choice([0.7, 0.98, 1.02, 1.4]))
        case "duplicate":
            X, y = np.vstack([X, X[index]]), np.append(y, random.choice([-1, 1]))
        case "mirror" if len(y) < 30:
            X, y = np.vstack([X, X]), np.append(y, -y)  # every place holds both classes, so w = 0
        case "shuffle":
            order = random.permutation(len(y))
            X, y = X[order], y[order]
    return X, y, kernel, C


@pytest.mark.parametrize("seed", range(9))
def test_long_chains_of_edits_agree_with_cold_fits(seed):
    random = np.random.default_rng(seed)
    state = (*moons([8, 20, 120][seed // 3], seed), [Linear(), Polynomial(2), Gaussian(0.5)][seed % 3], 10.0)
    warm = None
    for _ in range(70):
        X, y, kernel, C = state = edited(random, *state)
        warm, cold = fit(X, y, kernel, SVM(C), start=warm), fit(X, y, kernel, SVM(C))
        assert warm.status == cold.status
        if len(set(y)) == 2:
            assert_kkt(warm, X, y, kernel, C)
            np.testing.assert_allclose(warm.decision_function(X), cold.decision_function(X), atol=1e-6)


@pytest.fixture
def cold_starts(monkeypatch):
    calls, run = [], interior.approximate
    monkeypatch.setattr(interior, "approximate", lambda *given: calls.append(1) or run(*given))
    return calls


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_small_changes_need_no_cold_start(cold_starts, scale, monkeypatch):
    monkeypatch.setattr("svmviz.learning.sample.MOST_IN_EXERCISE", 500)
    X, y = moons(300)
    first = fit(X, y, Gaussian(0.5), SVM(100), scale=scale)
    X[first.support[0]] += 0.01  # in place: the fit has kept its own copy
    for points, labels, sigma, C in ((X, y, 0.5, 100), (X[3:], y[3:], 0.5, 100), (X, y, 0.51, 105)):
        assert fit(points, labels, Gaussian(sigma), SVM(C), scale=scale, start=first).status == "optimal"
    assert len(cold_starts) == 1


def test_cvxopt_takes_over_when_the_warm_path_stalls(monkeypatch, cold_starts):
    monkeypatch.setattr("svmviz.learning.sample.MOST_IN_EXERCISE", 500)
    X, y = moons(100)
    first, finish = fit(X, y, Gaussian(0.5), SVM(100)), solve.finish
    monkeypatch.setattr(solve, "finish", lambda p, guess, steps: finish(p, guess, steps if cold_starts[1:] else 1))
    assert_kkt(fit(X, y, Gaussian(0.2), SVM(1), start=first), X, y, Gaussian(0.2), 1)
    assert len(cold_starts) == 2


def test_going_to_and_from_the_hard_margin():
    X, y = moons(60, noise=0.1)
    result = None
    for C in (0.1, math.inf, 1, math.inf, 1e6):
        result = fit(X, y, Gaussian(0.5), SVM(C), start=result)
        assert_kkt(result, X, y, Gaussian(0.5), C)
    assert fit(X, y, Linear(), SVM(math.inf), start=fit(X, y)).status == "not-separable"
