"""What every machine owes, whatever it minimises. A new entry in MACHINES is tested here without more ado."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from svmviz import SVM, Gaussian, Linear, NuSVM, Polynomial
from svmviz.cli import main
from svmviz.learning.committee import SCHEMES
from svmviz.learning.model import Status, Task
from svmviz.learning.parameters import parameters_of
from svmviz.learning.progress import Cancelled, watched_by
from svmviz.learning.training import MACHINES
from svmviz.scene.scene import Dataset, Scene
from svmviz.scene.scene_file import scene_from_text, scene_to_text

CASES = {name: (kind(), "") for name, kind in MACHINES.items()}
CASES |= {"no-bias": (SVM(no_bias=True), ""), "weighted": (SVM(positive_weight=3), "")}
CASES |= {scheme: (SVM(), scheme) for scheme in SCHEMES} | {"nu-svm-ovo": (NuSVM(), "ovo")}
KERNELS = [Linear(), Polynomial(), Gaussian()]
DEGENERATE = {
    "none": ([], []),
    "one point": ([(1, 2)], [1]),
    "one class": ([(0, 0), (1, 2), (2, 1)], [1, 1, 1]),
    "two points": ([(0, 0), (1, 2)], [0, 1]),
    "duplicates": ([(0, 0), (0, 0), (1, 2), (1, 2), (3, 0), (3, 0)], [0, 0, 1, 1, 2, 2]),
    "opposite duplicates": ([(0, 0), (0, 0), (1, 2), (3, 1), (-1, -1), (2, 2)], [0, 1, 1, 2, 0, 1]),
    "one place": ([(1, 1)] * 4, [0, 1, 2, 1]),
    "the origin": ([(0, 0)] * 4, [0, 1, 2, 1]),
    "constant x": ([(1, 0), (1, 1), (1, 2), (1, 4)], [0, 2, 1, 1]),
    "constant y": ([(0, 5), (1, 5), (2, 5), (4, 5)], [0, 2, 1, 1]),
}


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


def scene_of(case, points, labels, kernel):
    labels = np.array(labels, dtype=np.intp)
    data = Dataset(np.array(points, dtype=float).reshape(-1, 2), labels, 0 * labels, classes=("a", "b", "c"))
    return Scene(data, kernel=kernel, machine=case[0], multiclass=case[1])


def clouds(case, kernel=KERNELS[2]):
    labels = np.arange(30) % 3
    points = np.random.default_rng(0).normal(size=(30, 2)) * 0.7 + np.array([(0, 0), (2, 1), (0, 2)])[labels]
    return scene_of(case, points, labels, kernel)


@pytest.mark.parametrize("shape", DEGENERATE)
def test_degenerate_data_gives_a_sound_answer_or_the_reason_for_none(case, shape):
    for kernel in KERNELS:
        scene = scene_of(case, *DEGENERATE[shape], kernel)
        outcome = replace(scene, scaling="standard" if "constant" in shape else "none").train()
        assert outcome.message.endswith(".")
        if shape == "none" or (shape in ("one point", "one class") and scene.uses_classes):
            assert (outcome.status, outcome.model) == (Status.NEEDS_TWO_CLASSES, None)
        elif outcome.model is None:
            assert isinstance(scene.machine, NuSVM)
            assert outcome.status == Status.INFEASIBLE
        else:
            model = outcome.model
            assert model.certified or scene.machine.name == "perceptron", (kernel, outcome.message)
            assert np.isfinite(model.alpha).all()
            assert model.decide(scene.points) == pytest.approx(model.decision, abs=1e-7)


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_a_start_never_changes_the_answer(case, kernel):
    scene = clouds(case, kernel)
    cold, data, settings = scene.train(), scene.data, parameters_of(type(scene.machine))
    moved = data.values.copy()
    moved[cold.model.support[0]] += 0.3
    others = [
        replace(scene, data=replace(data, values=moved)),
        replace(scene, data=replace(data, labels=np.roll(data.labels, 1))),
        replace(scene, data=replace(data, values=data.values[1:], labels=data.labels[1:], parts=data.parts[1:])),
        replace(scene, kernel=Gaussian(0.3)),
        *(replace(scene, machine=replace(scene.machine, **{name: 0.3})) for name in ("C", "nu") if name in settings),
    ]
    for start in [other.train().model for other in others] + list(starts_from_every_machine(kernel)):
        warm = scene.train(start)
        assert warm.status == cold.status
        assert warm.model.decision == pytest.approx(cold.model.decision, abs=1e-6)


@cache
def starts_from_every_machine(kernel):
    return [clouds(case, kernel).train().model for case in CASES.values()]


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_the_terms_and_the_bias_add_up_to_f(case, kernel):
    whole = clouds(case, kernel).train().model
    for model in [member.model for member in whole.members] if case[1] else [whole]:
        points = model.sample.points
        if model.weights is None:
            assert kernel(points, points) @ model.coefficients + model.bias == pytest.approx(model.decision, abs=1e-7)


def test_a_fit_can_be_cancelled(case):
    def stop(_):
        raise Cancelled

    with watched_by(stop), pytest.raises(Cancelled):
        clouds(case).train()


def test_a_reopened_scene_gives_the_same_answer(case):
    scene = replace(clouds(case), opened=(2, 0) if case[1] == "ovo" else None)
    again = scene_from_text(scene_to_text(scene))
    assert (again.machine, again.multiclass, again.opened) == (*case, scene.opened)
    assert again.train().model.decision.tolist() == scene.train().model.decision.tolist()


@pytest.mark.parametrize("shape", ["clouds", "one point", "one place"])
def test_the_command_prints_the_answer(case, shape, tmp_path, capsys):
    scene = clouds(case) if shape == "clouds" else scene_of(case, *DEGENERATE[shape], Linear())
    outcome, path = scene.train(), tmp_path / "scene.svmviz"
    path.write_text(scene_to_text(scene), "utf-8")
    assert main(["fit", str(path)]) == (0 if outcome.model else 1)
    assert outcome.message in capsys.readouterr().out
    main(["fit", str(path), "--json"])
    report = json.loads(capsys.readouterr().out)
    assert (report["status"], report["machine"]["name"]) == (outcome.status, scene.machine.name)
    if outcome.model:
        assert report["decision"] == outcome.model.decision.tolist()
        assert ("predicted" in report) == (scene.machine.task == Task.CLASSES)
