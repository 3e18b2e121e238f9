import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_digits

from svmviz import SVM, Gaussian, Linear
from svmviz.analysis.surface import Grid, surface_of
from svmviz.io.arrays import scene_from_arrays
from svmviz.io.presets import preset
from svmviz.learning.machines.vote import tally_of
from svmviz.learning.training import train
from svmviz.report.words import number, percent
from svmviz.scene.dataset import Dataset
from svmviz.scene.result import on_slice
from svmviz.scene.scene import Scene
from svmviz.scene.spec import ModelSpec


def test_the_level_lines_of_four_points():
    grid = Grid(-1, 2, -1.01, 2, 30, 30)
    surface = surface_of(preset("four-points").train().model, grid, grid.lattice, 1)
    assert [line[:, 1].mean() for line in surface.boundary + surface.margins] == pytest.approx([0.5, 0.2, 0.8])


def test_rounding_noise_is_not_contoured():
    xor, grid = preset("xor"), Grid(-9, 9, -9, 9, 40, 40)
    flat = surface_of(train(xor.projection.points * 0.3, xor.signs, Linear(), SVM(1)).model, grid, grid.lattice, 1)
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
        inputs = scene.projection.slice.inputs_at(places)
        scores, tied = tally_of(model.members).one_by_one([member.model.decide(inputs) for member in model.members])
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


def many_classes(count, scheme):
    random, labels = np.random.default_rng(count), np.repeat(np.arange(count), 3)
    points = random.uniform(-5, 5, (count, 2))[labels] + random.normal(0, 0.3, (len(labels), 2))
    return scene_from_arrays(points, labels, ModelSpec(multiclass=scheme))


@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
def test_the_regions_of_many_classes_are_what_is_predicted(scheme):
    model, grid = many_classes(14, scheme).train().model, Grid(-6, 6, -6, 6, 41, 33)
    regions = surface_of(model, grid, grid.lattice).regions.ravel()
    predicted = model.predict(np.column_stack([along.ravel() for along in np.meshgrid(grid.xs, grid.ys)]))
    assert (regions >= 0).mean() > 0.8
    assert regions[regions >= 0].tolist() == predicted[regions >= 0].tolist()


def test_neither_drawing_nor_predicting_holds_every_member_s_f():
    model, grid = many_classes(30, "ovo").train().model, Grid(-6, 6, -6, 6, 200, 200)
    points = np.zeros((grid.rows * grid.columns, 2))
    for work, share in ((lambda: surface_of(model, grid, grid.lattice), 0.4), (lambda: model.predict(points), 0.6)):
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < share * 8 * len(points) * len(model.members)


def test_a_moved_point_refits_only_its_own_class_s_problems():
    scene = many_classes(6, "ovo")
    values = scene.data.values.copy()
    values[0] += 0.5
    before, moved = scene.train().model, scene.but(data=replace(scene.data, values=values))
    after = moved.train(before).model
    refitted = [new.sides for old, new in zip(before.members, after.members, strict=True) if old.model is not new.model]
    assert refitted == [(later, 0) for later in range(1, 6)]
    assert after.decision == pytest.approx(moved.train().model.decision)
