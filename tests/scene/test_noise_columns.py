import numpy as np
import pytest

from svmviz.io.presets import preset
from svmviz.io.scene_file import scene_from_text, scene_to_json, scene_to_text
from svmviz.scene import edits
from svmviz.scene.generators import GENERATORS
from svmviz.scene.sampling import redrawn, with_fresh_draws


@pytest.mark.parametrize("name", GENERATORS)
def test_noise_columns_are_trained_on_saved_and_change_no_other_number(name):
    plain = preset(name)
    few, more = (redrawn(plain, noise_columns=count) for count in (2, 5))
    assert np.array_equal(few.values[:, :2], plain.values)
    assert np.array_equal(more.values[:, :4], few.values)
    assert more.input_names == [*plain.input_names, *(f"noise {number}" for number in range(1, 6))]
    assert np.array_equal(more.sample.targets, plain.sample.targets)
    again = scene_from_text(scene_to_text(more))
    assert (again.recipe, again.spec) == (more.recipe, more.spec)
    assert scene_to_json(redrawn(again, noise_columns=0)) == scene_to_json(plain)


def test_the_noise_says_nothing_of_the_class_or_the_place():
    scene = redrawn(preset("blobs"), size=4000, noise_columns=3)
    assert scene.values[:, 2:].std(axis=0) == pytest.approx(0.3, rel=0.05)
    correlations = np.corrcoef(np.column_stack([scene.labels, scene.values]).T) - np.eye(6)
    assert np.abs(correlations[3:]).max() < 0.05


def test_fewer_columns_leave_nothing_that_names_a_lost_one():
    scene = with_fresh_draws(redrawn(preset("sinc"), noise_columns=4))
    scene = edits.held_at(edits.with_target(edits.with_axis(scene, 0, 4), 5), 2, 0.1)
    fewer = redrawn(scene, noise_columns=1)
    assert (fewer.plane.axes, fewer.target_column, fewer.input_columns) == ((0, 1), 1, (0, 2))
    assert fewer.test[0].shape == (500, 2)
    assert scene_from_text(scene_to_text(fewer)).projection.points.shape == (80, 2)
