import math

import numpy as np
import pytest

from svmviz import SVM, Gaussian, Linear
from svmviz.analysis.surface import Grid, surface_of
from svmviz.learning.training import train
from svmviz.report.words import number, percent
from svmviz.scene.presets import preset


def test_the_level_lines_of_four_points():
    grid = Grid(-1, 2, -1.01, 2, 30, 30)
    surface = surface_of(preset("four-points").train().model, grid, grid.lattice, 1)
    assert [line[:, 1].mean() for line in surface.boundary + surface.margins] == pytest.approx([0.5, 0.2, 0.8])


def test_rounding_noise_is_not_contoured():
    xor, grid = preset("xor"), Grid(-9, 9, -9, 9, 40, 40)
    flat = surface_of(train(xor.points * 0.3, xor.signs, Linear(), SVM(1)).model, grid, grid.lattice, 1)
    assert (flat.boundary, flat.margins) == ([], [])
    pair = train(np.array([[-0.1, 0], [0.1, 0]]), np.array([-1.0, 1]), Gaussian(0.1), SVM(math.inf)).model
    assert np.abs(np.vstack(surface_of(pair, grid, grid.lattice, 1).boundary)[:, 0]).max() < 1e-9


def test_numbers_read_as_people_write_them():
    values = (-0.0, -0.5, 31427.449, 5e-9, 1.7e9, math.inf)
    assert [number(value) for value in values] == ["0", "−0.5", "31427", "5e−9", "1.7e9", "∞"]
    assert percent(19_999 / 20_000) == "99.9%"
