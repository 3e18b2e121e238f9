import json

import numpy as np
import pytest

from svmviz.io.reading import read
from svmviz.io.scene_file import scene_from_json, scene_to_text
from svmviz.scene.scene import InputError
from svmviz.scene.view import View
from tests.scene.samples import VERSION_2

TEXT = VERSION_2.read_text(encoding="utf-8")
NEW_KEYS = ("levels", "train_on", "target", "axes", "mode", "along", "held", "components", "numbers", "stretched")
NEW_KEYS += ("label_column", "name_column", "names", "changes", "compared")


def test_a_version_2_file_opens_whole():
    scene = read(VERSION_2)
    assert scene.input_names == ["bill", "wing", "island = north", "island = <south>"]
    assert scene.inputs.tolist() == [[0, 0.5, 1, 0], [4, 4.5, 0, 1], [3, 3, 1, 0]]
    assert (scene.sample.targets.tolist(), scene.test[1].tolist()) == ([1, 5, 3.5], [4, 2])
    assert (scene.numbers.tolist(), scene.view) == ([1, 4, 7], View(-1, 7, -2, 8.5))
    assert [scene.data.title_of(row) for row in (0, 2, 3)] == ["#1 (A1, edited)", "#4 (<b>)", "#5 (added)"]
    assert (scene.projection.in_margin_view, scene.projection.along) == (True, "components")
    np.testing.assert_array_equal(scene.projection.slice.anchor[[0, 1, 3]], [2.5, 3, 1])
    assert (scene.other.kernel.name, scene.other.machine.C, scene.other.scaling, scene.side) == (
        "linear",
        0.5,
        "range",
        0,
    )
    assert scene.projection.points[2] == pytest.approx([0.6, -0.8])


def test_saving_it_again_loses_nothing():
    saved = json.loads(scene_to_text(read(VERSION_2)))
    for key, value in (json.loads(TEXT) | {"version": 3}).items():
        assert value.items() <= saved[key].items() if key == "machine" else key == "compared" or value == saved[key]
    assert scene_from_json(saved).compared == read(VERSION_2).compared


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("levels", {"colour": ["red"]}),
        ("levels", {"island": ["north", "north"]}),
        ("train_on", [0, 0]),
        ("train_on", [4]),
        ("target", 3),
        ("names", ["A1"]),
        ("names", [1] * 7),
        ("changes", {"added": [3]}),
        ("changes", []),
        ("stretched", 1),
        ("target", True),
        ("axes", [0, 3]),
        ("axes", [None, 0]),
        ("mode", "cube"),
        ("along", "rows"),
        ("held", [1, 2]),
        ("held", [1, 2, 3, "east"]),
        ("components", [[0, 0], [1, 1], [1, 0], [1, 0]]),
        ("components", [[0, 0], [0, 1], [1, 0], [0, 1]]),
        ("numbers", [1, 2, 3]),
        ("numbers", [1] * 7),
    ],
)
def test_damage_is_refused_by_the_name_of_its_key(key, value):
    with pytest.raises(InputError, match="damaged") as refusal:
        scene_from_json(json.loads(TEXT) | {key: value})
    assert key in str(refusal.value) or "island" in str(refusal.value)


@pytest.mark.parametrize("key", NEW_KEYS)
def test_any_value_is_refused_or_gives_a_scene_that_trains(key):
    for value in (None, 0, 1, -1, 1.5, "", "north", [], [2], [3], [0, None], [[]] * 4, [{}] * 4, {}, {"island": 1}):
        for components in ({}, {"components": None}):
            try:
                scene = scene_from_json(json.loads(TEXT) | components | {key: value})
            except InputError:
                continue
            assert len(scene.train().model.decision) == len(scene.projection.points)
