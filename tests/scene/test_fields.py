"""Every field of a scene is saved, and refits exactly when it should."""

from dataclasses import dataclass, fields, replace
from operator import attrgetter

import numpy as np
import pytest

from svmviz.analysis.model_plane import Aim
from svmviz.course.lesson_file import lesson_from_json
from svmviz.io.presets import preset
from svmviz.io.reading import read
from svmviz.io.scene_file import PIN_KEYS, scene_from_text, scene_to_json, scene_to_text
from svmviz.learning.kernels import Gaussian
from svmviz.learning.machines.svm import SVM
from svmviz.scene.dataset import Dataset, Part
from svmviz.scene.fields import Changes, fields_of
from svmviz.scene.generators import Recipe
from svmviz.scene.projection import AimedPlane, Components
from svmviz.scene.scene import FIELDS
from svmviz.scene.spec import Compared
from svmviz.scene.view import View
from tests.scene.samples import VERSION_3

# For the fields whose forms have no examples: a preset, and a value that it lacks.
OTHER_VALUES = {
    "train_on": ("iris", (0, 1, 2)),
    "target": ("iris", 0),
    "positive": ("iris", 0),
    "tags": ("tags", 0),
    "kernel": ("iris", Gaussian(0.3)),
    "machine": ("iris", SVM(7)),
    "groups": ("iris", 1),
    "axes": ("iris", (0, 1)),
    "held": ("iris-all", np.array([5, 3, 4, 1.0])),
    "components": ("iris-all", Components(np.zeros(4), np.ones(4), np.eye(4)[:2])),
    "aim": ("iris-all", AimedPlane(Aim(np.zeros(4), np.eye(4)[:2], np.eye(4)[:2]), tuple("abcd"), ("a", "b"))),
    "recipe": ("moons", Recipe("moons", 9, 0.5, 3)),
    "view": ("iris", View(0.0, 9.0, 0.0, 3.0)),
    "opened": ("iris-species", (2, 0)),
    "compared": ("iris", Compared(Gaussian(2), SVM(3), "range")),
}


@pytest.mark.parametrize("path", FIELDS)
def test_a_field_is_saved_and_refits_if_it_bears_on_the_fit(path):
    own, value_in = FIELDS[path], attrgetter(path)
    name, value = OTHER_VALUES.get(own.name, ("iris", None))
    before = preset(name)
    if own.name not in OTHER_VALUES:
        value = next(example for example in own.form.examples if example != value_in(before))
    changed = before.but(**{own.name: value})
    assert repr(value_in(scene_from_text(scene_to_text(changed)))) == repr(value) != repr(value_in(before))

    refits = own.changes in (Changes.SAMPLE, Changes.MODEL) or changed.needed_columns != before.needed_columns
    assert changed.same_problem(before) != refits
    if not refits:
        np.testing.assert_array_equal(changed.train().model.decision, before.train().model.decision)
    elif own.changes is not Changes.COLUMNS:
        assert own.key in PIN_KEYS
    if own.changes is not Changes.NOTHING:
        step = {"scene": {"preset": name, own.key: scene_to_json(changed)[own.key]}}
        lesson = lesson_from_json({"format": "svmviz-lesson", "version": 2, "steps": [step]})
        assert repr(value_in(lesson.steps[0].scene)) == repr(value)


@pytest.mark.parametrize("name", [each.name for each in fields(Dataset)])
def test_a_field_of_the_table_is_saved(name):
    scene = read(VERSION_3)
    particulars = {"grades": ("well", "ill"), "class_values": {"ill": 1, "well": 0}, "numbers": np.arange(3, 8)}
    data = replace(scene.data, parts=np.array([0, 0, 0, 0, Part.TEST]), changes=np.arange(5) % 3, **particulars)
    reopened = scene_from_text(scene_to_text(scene.but(data=data))).data
    assert repr(getattr(reopened, name)) == repr(getattr(data, name)) != repr(getattr(Dataset(), name))


def test_a_field_that_says_nothing_of_its_saving_is_refused():
    @dataclass
    class Settings:
        colour: str = "red"

    with pytest.raises(TypeError, match=r"Settings\.colour must be declared"):
        fields_of(Settings)


def test_no_two_fields_share_a_key():
    keys = [own.key for own in FIELDS.values()]
    assert len(set(keys)) == len(keys)
