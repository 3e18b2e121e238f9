from dataclasses import replace

import numpy as np
import pytest

from svmviz import SVR
from svmviz.io.presets import preset
from svmviz.scene import edits
from svmviz.scene.generators import GENERATORS, Recipe, generate
from svmviz.scene.history import MAX_STEPS, History
from svmviz.scene.scene import Scene


@pytest.mark.parametrize("name", GENERATORS)
def test_generators_follow_their_seed_size_and_noise(name):
    recipe = Recipe(name, 50, 0.1, seed=3)
    data = generate(recipe)
    assert np.bincount(data.labels).tolist() == [25, 25]
    assert np.array_equal(data.values, generate(recipe).values)
    assert not np.array_equal(data.values, generate(replace(recipe, seed=4)).values)
    assert (data.values - generate(replace(recipe, noise=0)).values).std() == pytest.approx(0.1, rel=0.25)


def test_a_point_added_to_a_wide_table_lacks_the_other_columns_and_has_no_invented_species():
    scene = edits.added(preset("iris"), np.array([[1.0, 2.0]]), other=True)
    assert (scene.projection.points[-1].tolist(), scene.class_counts["other"]) == ([1, 2], 1)
    assert scene.but(axes=(0, 1)).projection.points[-1].tolist() == [5.8, 3]  # the medians
    sepals = scene.but(axes=(0, 1), gaps="skip")
    assert len(sepals.rows) == 150
    assert len(edits.deleted(sepals, np.array([0])).but(axes=(2, 3)).rows) == 150


def test_history_forgets_the_oldest_steps_and_the_undone_ones():
    history = History(Scene())
    for step in range(MAX_STEPS + 5):
        history.push(Scene(order_seed=step))
    while history.can_undo:
        history.undo()
    assert history.current.order_seed == 5
    history.push(Scene())
    assert not history.can_redo


def test_another_target_makes_the_old_one_an_input_and_rescales_the_tube():
    scene = preset("iris").but(machine=SVR(C=2, epsilon=0.2), train_on=(0, 1, 2), target=3)
    ratio = scene.values[:, 2].std() / scene.values[:, 3].std()
    other = edits.with_target(scene, 2)
    assert (other.input_columns, other.target_column) == ((0, 1, 3), 2)
    assert (other.machine.C, other.machine.epsilon) == pytest.approx((2 * ratio, 0.2 * ratio), rel=0.01)
    assert edits.with_axis(scene, 1, 2).machine == scene.machine
    plotted = scene.but(train_on=None)
    assert edits.with_axis(plotted, 1, 2).machine == edits.with_target(plotted, 2).machine == other.machine
