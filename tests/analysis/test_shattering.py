import math

import numpy as np
import pytest

from svmviz.analysis.shattering import shattering_of
from svmviz.learning.kernels import Gaussian, Linear, Polynomial

XOR = [(1, -1), (-1, 1), (1, 1), (-1, -1)]
LINE = [(0.1 * step, 0.3 * step) for step in range(1, 6)]


@pytest.mark.parametrize(
    ("points", "kernel", "count"),
    [
        ([(0, 0)], Linear(), 2),
        ([(0, 0), (1, 0), (0, 1)], Linear(), 8),
        (XOR, Linear(), 14),
        (XOR, Polynomial(2), 16),
        (XOR, Polynomial(2, 0), 4),  # x and −x are one point to this kernel
        (LINE[:3], Linear(), 6),
        (LINE, Linear(), 10),  # at most one change of sign along the line
        (LINE, Polynomial(2), 22),  # at most two
        (LINE, Gaussian(0.3), 32),
        (LINE, Gaussian(1e4), 32),  # though most margins are too thin to compute
        ([(0, 0), (0, 0), (1, 0)], Linear(), 4),
        ([(0, 0), (0, 0), (1, 0)], Gaussian(1), 4),
        ([(2, 2)] * 3, Polynomial(3), 2),
    ],
)
def test_counts_of_separable_labellings(points, kernel, count):
    shattering = shattering_of(np.array(points, dtype=float), kernel)
    assert (shattering.count(True), shattering.count(False)) == (count, 2 ** len(points) - count)


@pytest.mark.parametrize(("kernel", "features"), [(Linear(), 2), (Polynomial(2), 5)], ids=str)
def test_points_in_general_position_give_covers_count(kernel, features):
    shattering = shattering_of(np.random.default_rng(0).normal(size=(8, 2)), kernel)
    assert shattering.count(True) == 2 * sum(math.comb(7, size) for size in range(features + 1))
    assert not shattering.count(None)


def test_each_thumbnail_puts_its_points_on_their_own_sides():
    shattering = shattering_of(np.array(XOR, dtype=float), Polynomial(2))
    columns = np.abs(shattering.grid.xs - shattering.points[:, :1]).argmin(axis=1)
    rows = np.abs(shattering.grid.ys - shattering.points[:, 1:]).argmin(axis=1)
    for code, labelling in list(enumerate(shattering.labellings))[1:-1]:
        wanted = [bool(code >> bit & 1) for bit in range(4)]
        assert (labelling.signs > 0).tolist() == labelling.positive[rows, columns].tolist() == wanted
        assert labelling.boundary
