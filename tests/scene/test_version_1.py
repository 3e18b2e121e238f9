import json
import math

import numpy as np

from svmviz.io.reading import read
from svmviz.io.scene_file import scene_to_json
from svmviz.learning.kernels import KERNELS
from svmviz.learning.machines.svm import SVM
from svmviz.scene.dataset import Part
from svmviz.scene.view import View
from tests.scene.samples import VERSION_1


def test_a_version_1_file_opens_whole():
    scene = read(VERSION_1)
    assert (scene.title, scene.note) == ("Größen", 'Two lines,\nand a "quote".')
    assert (scene.kernel, scene.machine) == (KERNELS["gaussian"](sigma=1.5), SVM(C=math.inf))
    assert (scene.scaling, scene.order_seed, scene.recipe) == ("standard", 7, None)
    assert scene.view == View(-1, 7, -2, 8.5)
    assert (scene.data.columns, scene.plane.axes) == (("length", "width", "mass"), (2, 0))
    assert (scene.data.classes, scene.spec.positive) == (("<=50K", 'a"b', "=1+1"), 1)
    np.testing.assert_array_equal(
        scene.data.values, [[0, 0.5, 1], [1, np.nan, 0.1], [4, 4.5, 5], [5, 5.5, np.nan], [6, 6.5, 4], [0.5, 0.25, 2]]
    )
    assert scene.data.labels.tolist() == [0, 2, 1, 1, 1, 0]
    assert scene.data.parts.tolist() == [*[Part.TRAINING] * 4, Part.HELD_OUT, Part.TEST]
    assert (scene.projection.points.tolist(), scene.signs.tolist()) == ([[1, 0], [0.1, 1], [5, 4]], [-1, -1, 1])
    assert (scene.projection.test_points.tolist(), scene.test[1].tolist()) == ([[4, 6], [2, 0.5]], [1, -1])


def test_saving_it_again_loses_nothing():
    saved = scene_to_json(read(VERSION_1))
    for key, value in (json.loads(VERSION_1.read_text(encoding="utf-8")) | {"version": 3}).items():
        assert value.items() <= saved[key].items() if isinstance(value, dict) else value == saved[key]
