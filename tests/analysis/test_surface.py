import math

import numpy as np
import pytest
from sklearn.datasets import load_digits

from svmviz import SVM, Gaussian, Linear
from svmviz.analysis.surface import Grid, surface_of
from svmviz.learning.machines.committee import scores_of
from svmviz.learning.training import train
from svmviz.report.words import number, percent
from svmviz.scene.dataset import Dataset
from svmviz.scene.presets import preset
from svmviz.scene.result import on_slice
from svmviz.scene.scene import Scene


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


def test_outlines_follow_the_shading_where_a_class_wins_the_vote_but_loses_a_duel():
    digits = load_digits()
    data = Dataset(
        digits.data, digits.target, np.zeros_like(digits.target), tuple(digits.feature_names), (*"0123456789",)
    )
    scene = Scene(data.only(np.arange(400))).but(
        train_on=data.numeric, kernel=Linear(), multiclass="ovo", scaling="standard", along="components"
    )
    model, grid = scene.train().model, Grid(-15, 15, -15, 15, 121, 121)
    surface = on_slice(scene, model, grid)
    corners, cell = np.vstack(surface.boundary), grid.xs[1] - grid.xs[0]

    def shading_at(places):
        inputs = scene.slice.inputs_at(places)
        scores, tied = scores_of(model.members, [member.model.decide(inputs) for member in model.members])
        return np.where(tied, -1, scores.argmax(axis=-1))

    # The shading changes within a hair of each corner of an outline,
    around = np.array([shading_at(corners + step * cell / 1000) for step in np.vstack([np.eye(2), -np.eye(2)])])
    assert np.ptp(around, axis=0).all()
    # and wherever it changes between two nodes, there is a corner.
    rows, columns = np.nonzero(np.diff(surface.regions))
    changes = np.column_stack([grid.xs[columns] + cell / 2, grid.ys[rows]])
    assert np.abs(changes[:, None] - corners).max(axis=-1).min(axis=1).max() <= cell / 2 + 1e-9


def test_numbers_read_as_people_write_them():
    values = (-0.0, -0.5, 31427.449, 5e-9, 1.7e9, math.inf)
    assert [number(value) for value in values] == ["0", "−0.5", "31427", "5e−9", "1.7e9", "∞"]
    assert percent(19_999 / 20_000) == "99.9%"
