import json

import numpy as np
import pytest

from svmviz.io.reading import read
from svmviz.io.scene_file import scene_from_json, scene_to_text
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.svm import SVM
from svmviz.scene.scene import InputError
from tests.scene.samples import VERSION_2, VERSION_3

TEXT = VERSION_3.read_text(encoding="utf-8")


def test_a_version_3_file_opens_whole_and_is_saved_as_it_was():
    scene = read(VERSION_3)
    assert scene.input_names == ["dose", "age", "ward = east", "ward = west", "ward = (missing)"]
    assert scene.inputs[1:3].tolist() == [[2, 45, 1, 0, 0], [4, 50, 0, 0, 1]]
    assert (scene.kernel, scene.machine) == (Gaussian(1.58), SVM(2, balance=True))
    assert (scene.sample.groups.tolist(), scene.data.passed_over) == ([0, 0, 1, 2, 2], {4: "dates"})
    assert scene_to_text(scene) == TEXT


@pytest.mark.parametrize(
    ("key", "value"), [("gaps", "mean"), ("groups", 9), ("grouped", 1), ("passed_over", {"x": ""})]
)
def test_damage_is_refused_by_the_name_of_its_key(key, value):
    with pytest.raises(InputError, match=f"damaged.*{key}"):
        scene_from_json(json.loads(TEXT) | {key: value})


def test_an_older_scene_still_leaves_out_its_gaps_and_has_an_indicator_for_every_value():
    document = json.loads(VERSION_2.read_text(encoding="utf-8"))
    document |= {"levels": {"island": [*document["levels"]["island"], "west"]}}
    scene = scene_from_json(document)
    for each in (scene, scene_from_json(json.loads(scene_to_text(scene)))):
        np.testing.assert_array_equal(each.inputs, [[0, 0.5, 1, 0, 0], [4, 4.5, 0, 1, 0], [3, 3, 1, 0, 0]])
