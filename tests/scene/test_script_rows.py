from dataclasses import replace

import pytest

from svmviz import SVM, SVR, OneClass
from svmviz.io.presets import preset
from svmviz.io.writing.script import as_script
from svmviz.scene.dataset import as_names
from svmviz.scene.result import Result
from svmviz.scene.sampling import split

AWKWARD = ['"""\nraise SystemExit', "Zoë  O'Neil\\", "a long name " * 20, "007", "\0", ""]


def ran(scene):
    result, variables = Result.of(scene, scene.train()), {}
    exec(as_script(scene, result.model), variables)
    return result, variables


@pytest.mark.parametrize("name", ["moons", "iris-species", "iris"])
def test_the_script_names_the_classes_of_test_rows_and_of_new_ones(name, capsys):
    scene = split(preset(name).but(machine=SVM(2)), 0.3, 0)
    result, script = ran(scene)
    predicted = scene.labelling.names(result.model.predict(scene.test[0]))
    assert script["test_predicted"] == script["predict"](scene.test[0].tolist()) == predicted
    assert script["predicted"] == scene.labelling.names(result.model.predicted)
    assert float(capsys.readouterr().out.partition("test accuracy:")[2].split()[0]) == pytest.approx(
        1 - result.test_error
    )
    assert "names" not in script


@pytest.mark.parametrize(("name", "machine"), [("moons", SVM()), ("moons", OneClass(0.2)), ("sinc", SVR(3, 0.05))])
def test_the_script_has_f_at_the_test_rows_and_every_name_as_text(name, machine):
    scene = split(preset(name).but(machine=machine, scaling="standard"), 0.3, 0)
    names = as_names(AWKWARD[row % len(AWKWARD)] for row in range(len(scene.data.labels)))
    result, script = ran(replace(scene, data=replace(scene.data, names=names)))
    assert script["test_decision"] == pytest.approx(result.test_decision, abs=1e-4)
    assert (script["names"], script["test_names"]) == (names[scene.rows].tolist(), names[scene.test_rows].tolist())
