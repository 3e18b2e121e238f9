import math

import numpy as np
import pytest
from cvxopt import matrix, solvers

from svmviz.learning.kernels import Gaussian, Linear, Polynomial, Sigmoid
from svmviz.learning.machines.svm import SVM
from svmviz.learning.preparation import scaler_for
from svmviz.learning.sample import Sample
from svmviz.learning.textbook import Programme
from svmviz.learning.training import train_on

SIGNS = np.resize([1.0, -1.0], 12)
POINTS = np.random.default_rng(0).normal(size=(12, 2)) + 0.5 * SIGNS[:, None]


def sample_of(points, signs, kernel, scaling="none"):
    points = np.array(points, dtype=float)
    return Sample(points, np.array(signs, dtype=float), kernel, scaler_for(points, scaling))


def test_the_arrays_and_the_dual_of_xor_are_those_in_print():
    xor = sample_of([(1, -1), (-1, 1), (1, 1), (-1, -1)], (1, 1, -1, -1), Polynomial(2))
    programme = Programme.of(xor, SVM(2, positive_weight=3))
    arrays = {name: array.tolist() for name, array in programme.arrays.items()}
    assert arrays["P"] == [[9, 1, -1, -1], [1, 9, -1, -1], [-1, -1, 9, 1], [-1, -1, 1, 9]]
    assert arrays["G"] == [*(-np.eye(4)).tolist(), *np.eye(4).tolist()]
    assert [arrays[name] for name in "qhAb"] == [[-1] * 4, [0, 0, 0, 0, 6, 6, 2, 2], [[1, 1, -1, -1]], [0]]
    assert programme.dual(np.full(4, 1 / 8)) == 1 / 4


@pytest.mark.parametrize("machine", [SVM(1), SVM(math.inf), SVM(0.5, 4), SVM(2, no_bias=True)], ids=repr)
def test_cvxopt_takes_the_arrays_to_the_certified_fit(machine):
    sample = sample_of(POINTS, SIGNS, Gaussian(0.8), "standard")
    programme, model = Programme.of(sample, machine), train_on(sample, machine).model
    options = {"show_progress": False, "abstol": 1e-12, "reltol": 1e-12}
    solution = solvers.qp(*map(matrix, programme.arrays.values()), options=options)
    assert np.ravel(solution["x"]) == pytest.approx(model.alpha, abs=1e-6)
    assert programme.dual(model.alpha) == pytest.approx(-solution["primal objective"])
    assert programme.sums(model.alpha) + sum(solution["y"]) == pytest.approx(model.decision, abs=1e-6)


@pytest.mark.parametrize(("cap", "reached"), [(math.inf, 50 / 9), (2, 2)])
def test_one_step_solves_four_points(cap, reached):
    sample = sample_of([(1, 1), (0, 0.8), (1, 0.2), (0, 0.2)], (1, 1, -1, -1), Linear())
    assert Programme.of(sample, SVM(cap)).pair_step(np.zeros(4), 1, 3) == pytest.approx([0, reached, 0, reached])


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(0.5), Sigmoid(2, -1), Sigmoid(1, 1)], ids=repr)
def test_no_place_on_a_steps_line_is_higher_than_its_end(kernel):
    programme, random = Programme.of(sample_of(POINTS, SIGNS, kernel), SVM(3, 2)), np.random.default_rng(1)
    arrays = programme.arrays

    def highest(alpha, direction):
        line = alpha + np.linspace(-6, 6, 601)[:, None] * direction
        line = line[(line @ arrays["G"].T <= arrays["h"]).all(axis=1)]
        return (line.sum(axis=1) - ((line @ arrays["P"]) * line).sum(axis=1) / 2).max()

    for first, second in zip(*np.nonzero(1 - np.eye(12)), strict=True):
        alpha, (one, other) = random.uniform(0, programme.caps) * random.choice((0.1, 1)), np.eye(12)[[first, second]]
        paired, single = programme.pair_step(alpha, first, second), programme.single_step(alpha, first)
        assert paired @ SIGNS == pytest.approx(alpha @ SIGNS)
        for moved, direction in ((paired, SIGNS * (one - other)), (single, one)):
            assert (arrays["G"] @ moved <= arrays["h"]).all()
            assert (moved == alpha)[direction == 0].all()
            assert programme.dual(moved) >= highest(alpha, direction) - 1e-10


def test_where_the_dual_bends_up_a_step_crosses_the_dip_to_the_higher_end():
    # On the line α₁ = α₂ = t, W = 2t + t² with opposite classes; with one class and α₁ + α₂ = 1 it dips at ½.
    gram = np.array([[0.0, 1.0], [1.0, 0.0]])
    one_class = Programme(gram, np.ones(2), np.array([0.6, 1.0]), True)
    for start in (0.5, 0.55):
        assert one_class.pair_step(np.array([start, 1 - start]), 0, 1).tolist() == [0, 1]
    hard = Programme(gram, np.array([1.0, -1.0]), np.full(2, math.inf), True)
    assert hard.pair_step(np.zeros(2), 0, 1).tolist() == [math.inf, math.inf]
