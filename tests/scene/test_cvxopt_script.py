import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from svmviz.io.presets import preset
from svmviz.io.writing.script import as_cvxopt_script
from svmviz.learning.kernels import KERNELS, Formula, Gaussian, Linear, Polynomial, Sigmoid
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Role
from svmviz.learning.preparation import SCALINGS
from svmviz.learning.textbook import Programme
from svmviz.scene.dataset import Dataset
from svmviz.scene.scene import Scene

LABELS = np.arange(14) % 2
VALUES = np.random.default_rng(2).normal(size=(14, 2)) * (1, 3) + LABELS[:, None] + 2
SCENE = Scene(Dataset(VALUES, LABELS, np.zeros_like(LABELS)))
TRIED = {kernel.name: kernel for kernel in (Linear(), Polynomial(3, 0.5), Gaussian(0.7), Sigmoid(1e-3, -1))}
TRIED["formula"] = Formula("exp(-dist/sigma) + 0.1*x1*z1", 0.7)


def run(scene, model):
    names = {}
    exec(as_cvxopt_script(scene, model), names)
    return names


def check(scene, model):
    names = run(scene, model)
    assert names["solution"]["status"] == "optimal"
    for name, array in Programme.of(scene.sample, scene.machine).arrays.items():
        assert np.ravel(names.get(name, [])) == pytest.approx(array.ravel())
    assert names["decision"] == pytest.approx(model.decision, abs=1e-5)
    assert names["bias"] == pytest.approx(model.bias, abs=1e-5)
    assert names.get("w") == (None if model.w is None else pytest.approx(model.w, abs=1e-5))


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("machine", [SVM(1), SVM(0.5, 3)], ids=repr)
def test_the_script_ends_at_the_fit(kernel, scaling, machine):
    scene = SCENE.but(kernel=TRIED.get(kernel) or KERNELS[kernel](), scaling=scaling, machine=machine)
    check(scene, scene.train().model)


@pytest.mark.parametrize(
    ("kernel", "machine"),
    [
        (Gaussian(0.7), SVM(math.inf)),
        (Gaussian(0.7), SVM(math.inf, no_bias=True)),
        (Linear(), SVM(2, 3, no_bias=True)),
    ],
    ids=repr,
)
def test_the_script_needs_no_cap_and_no_bias(kernel, machine):
    scene = SCENE.but(kernel=kernel, machine=machine, scaling="standard")
    check(scene, scene.train().model)


def test_with_no_free_vector_the_bias_is_the_middle_of_its_interval():
    labels = np.repeat([0, 1], 3)
    values = np.column_stack([[0.0, 1, 2, 3, 4, 11], np.zeros(6)])
    scene = Scene(Dataset(values, labels, np.zeros_like(labels))).but(machine=SVM(0.01), kernel=Linear())
    model = scene.train().model
    assert Role.FREE not in model.roles
    assert run(scene, model)["bias"] == pytest.approx(-0.825)


def test_one_of_three_classes_problems_keeps_the_scaling_of_all():
    whole = preset("iris-species").but(kernel=Linear(), scaling="standard")
    member = whole.train().model.members[0]
    check(whole.sub_problem(member), member.model)


def test_a_dual_that_is_not_concave_is_owned_up_to():
    scene = SCENE.but(kernel=Sigmoid(1, 1), scaling="standard")
    assert "not known to be concave" in as_cvxopt_script(scene, scene.train().model)


def test_it_stands_alone_and_users_text_stays_text(tmp_path):
    scene = preset("four-points")
    columns, classes = ('a"""\nraise SystemExit(3)', "größe\\"), ("it's", "<=50K\r#")
    scene = scene.but(data=replace(scene.data, columns=columns, classes=classes))
    model = scene.train().model
    names = run(scene, model)
    assert (names["features"], (names["negative"], names["positive"])) == (columns, classes)
    assert [*names["alpha"], *names["w"], names["bias"]] == pytest.approx(
        [0, 50 / 9, 0, 50 / 9, 0, 10 / 3, -5 / 3], abs=1e-4
    )
    script = as_cvxopt_script(scene, model)
    assert "import svmviz" not in script
    (tmp_path / "dual.py").write_text(script, "ascii")
    printed = subprocess.run([sys.executable, "dual.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert printed.stdout.startswith("status: optimal")
