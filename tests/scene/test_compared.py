import json

import pytest

from svmviz import SVM, Gaussian, Linear
from svmviz.io.presets import preset
from svmviz.io.scene_file import scene_from_json, scene_from_text, scene_to_text
from svmviz.scene.scene import InputError

TWO = preset("xor").but(kernel=Linear(), machine=SVM(2)).comparing().but(kernel=Gaussian(0.3), scaling="range")


@pytest.mark.parametrize("scene", [TWO, TWO.other])
def test_a_file_keeps_both_models_their_sides_and_the_choice(scene):
    back = scene_from_text(scene_to_text(scene))
    assert back.side == scene.side
    assert (back.left.kernel, back.left.scaling, back.left.machine) == (Linear(), "none", SVM(2))
    assert (back.left.other.kernel, back.left.other.scaling) == (Gaussian(0.3), "range")


@pytest.mark.parametrize(
    "damage", [{"side": "top"}, {"kernel": None}, {"machine": {"name": "svm", "C": -1}}, {"scale": 1}]
)
def test_damage_to_the_second_model_is_named(damage):
    document = json.loads(scene_to_text(TWO))
    with pytest.raises(InputError, match='damaged: in "compared"'):
        scene_from_json(document | {"compared": document["compared"] | damage})


def test_a_precomputed_kernel_is_that_of_both_or_of_neither():
    scene = preset("sequences").comparing().but(machine=SVM(5))
    assert (not scene.other.has_coordinates, scene.other.machine) == (True, SVM(1))
    assert scene.but(kernel=Linear()).other.kernel == Linear()
