import numpy as np
import pytest

from svmviz import Gaussian, Linear, Perceptron, Polynomial, fit
from svmviz.learning.machines.perceptron import pass_limit
from tests.learning.oracle import gram, moons

XOR = [[1, -1], [-1, 1], [1, 1], [-1, -1]], [1, 1, -1, -1]


def test_worked_examples():
    xor = fit(*XOR, Polynomial(2), Perceptron())
    assert (xor.status, xor.alpha.tolist(), xor.bias) == ("converged", [1, 1, 1, 1], 0)
    four = fit([[1, 1], [0, 0.8], [1, 0.2], [0, 0.2]], [1, 1, -1, -1], Linear(), Perceptron())
    assert (four.alpha.tolist(), four.bias) == ([2, 0, 2, 1], -1)
    assert four.w == pytest.approx([0, 1.4])


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(0.4)], ids=repr)
def test_matches_the_textbook_loop(kernel):
    X, y = moons(20, noise=0.1)
    K, alpha, bias = gram(kernel, X, X), np.zeros(20), 0
    for _ in range(pass_limit(20)):
        for i in range(20):
            if y[i] * (K[i] @ (alpha * y) + bias) <= 0:
                alpha[i], bias = alpha[i] + 1, bias + y[i]
    result = fit(X, y, kernel, Perceptron())
    assert (result.alpha.tolist(), result.bias) == (alpha.tolist(), pytest.approx(bias))
    assert result.status == ("not-converged" if kernel == Linear() else "converged")


def test_the_seed_fixes_the_order():
    first, again, other = (fit(*moons(40), Gaussian(0.3), Perceptron(seed)).alpha.tolist() for seed in (1, 1, 2))
    assert first == again != other
