import csv
import math
from dataclasses import replace

import pytest

from svmviz import SVR, NuSVM, OneClass, Ranking, SquaredSVM
from svmviz.io.presets import preset
from svmviz.io.writing import tables
from svmviz.io.writing.latex import as_latex
from svmviz.io.writing.script import as_script
from svmviz.learning.kernels import Gaussian, Linear, Polynomial
from svmviz.learning.machines.svm import SVM
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError


@pytest.mark.parametrize("penalty", [0.5, math.inf])
@pytest.mark.parametrize("scaling", ["none", "standard", "range"])
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(), Gaussian(sigma=1.5)])
def test_the_script_reproduces_the_decision_values(kernel, scaling, penalty):
    scene = preset("four-points").but(kernel=kernel, scaling=scaling, machine=SVM(C=penalty))
    model, names = scene.train().model, {}
    exec(as_script(scene, model), names)
    assert names["decision"] == pytest.approx(model.decision, abs=1e-4)


@pytest.mark.parametrize("scaling", ["none", "standard"])
@pytest.mark.parametrize(
    ("name", "machine"),
    [("moons", SVM(2, positive_weight=5)), ("moons", NuSVM(0.3)), ("moons", OneClass(0.2)), ("sinc", SVR(3, 0.05))],
)
def test_the_script_reproduces_the_other_machines(name, machine, scaling):
    scene = preset(name).but(machine=machine, scaling=scaling)
    model, names = scene.train().model, {}
    exec(as_script(scene, model), names)
    assert names["decision"] == pytest.approx(model.decision, abs=1e-4)


@pytest.mark.parametrize("machine", [SVM(10), SVM(positive_weight=20), NuSVM(0.3)])
@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
def test_the_script_reproduces_the_predicted_classes(scheme, machine):
    scene = preset("iris-species").but(machine=machine, multiclass=scheme)
    model, names = scene.train().model, {}
    exec(as_script(scene, model), names)
    assert names["predicted"] == scene.labelling.names(model.predicted)


@pytest.mark.parametrize(
    ("name", "machine"), [("moons", OneClass(0.2)), ("moons", SVM()), ("moons", NuSVM(0.5)), ("sinc", SVR())]
)
def test_every_script_has_an_end_and_reaches_its_answer_before_it(name, machine):
    scene = preset(name).but(machine=machine, kernel=Linear())
    model, names = scene.train().model, {}
    exec(as_script(scene, model), names)
    assert names["model"][-1].n_iter_ < names["model"][-1].max_iter
    assert names["decision"] == pytest.approx(model.decision, abs=1e-4)


@pytest.mark.parametrize("machine", [SVM(no_bias=True), SquaredSVM(), Ranking()])
def test_no_script_is_written_for_a_machine_that_scikit_learn_lacks(machine):
    scene = preset("four-points").but(machine=machine)
    with pytest.raises(InputError, match="no script for this machine"):
        as_script(scene, scene.train().model)


def test_labels_stay_text_in_tables():
    cells = [["<=50K", "=1+1", 'a"b']]
    assert next(csv.reader([tables.as_csv(cells)[1:]])) == ["<=50K", "'=1+1", 'a"b']
    assert r"\textless{}=50K & =1+1 & a\textquotedbl{}b" in as_latex(cells)


def test_tables_hold_the_points_and_their_products():
    scene = preset("four-points").but(kernel=Linear())
    assert [row[1:] for row in tables.gram_cells(scene, 4)[1:]] == (
        scene.projection.points @ scene.projection.points.T
    ).tolist()
    assert [
        list(row[1:3]) for row in tables.point_cells(Result.of(scene, scene.train()))[1:]
    ] == scene.projection.points.tolist()
    assert [int(line.split()[0]) for line in tables.as_libsvm(scene).splitlines()] == scene.signs.tolist()


def test_labels_stay_text_in_the_script():
    scene = preset("four-points")
    scene, names = replace(scene, data=replace(scene.data, classes=('a"b\n', "=1+1"))), {}
    exec(as_script(scene, scene.train().model), names)
    assert 'a"b\n' in names["negative"]
    assert "=1+1" in names["positive"]
