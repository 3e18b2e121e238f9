"""What every machine owes, whatever it minimises. A new entry in MACHINES is tested here without more ado."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from svmviz import SVM, Gaussian, Linear, NuSVM, Polynomial
from svmviz.analysis.bounds import Generalisation
from svmviz.analysis.cross_validation import folds_of
from svmviz.analysis.surface import Grid
from svmviz.cli import main
from svmviz.io.scene_file import scene_from_text, scene_to_text
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.multiclass import SCHEMES
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.model import Role, Status
from svmviz.learning.parameters import parameters_of
from svmviz.learning.progress import Cancelled, watched_by
from svmviz.learning.training import train
from svmviz.report.quantities import QUANTITIES
from svmviz.scene.dataset import Dataset
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

CASES = {name: (kind(), "") for name, kind in MACHINES.items()}
CASES |= {"balanced": (SVM(balance=True), ""), "balanced-pairs": (SVM(balance=True), "ovo")}
CASES |= {"no-bias": (SVM(no_bias=True), ""), "weighted": (SVM(positive_weight=3), "")}
CASES |= {scheme: (SVM(), scheme) for scheme in SCHEMES} | {"nu-svm-ovo": (NuSVM(), "ovo")}
KERNELS = [Linear(), Polynomial(), Gaussian(1)]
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
    return Scene(data).but(kernel=kernel, machine=case[0], multiclass=case[1])


def clouds(case, kernel=KERNELS[2]):
    labels = np.arange(30) % 3
    points = np.random.default_rng(0).normal(size=(30, 2)) * 0.7 + np.array([(0, 0), (2, 1), (0, 2)])[labels]
    return scene_of(case, points, labels, kernel)


@cache
def cold_fit(case, kernel):
    return clouds(case, kernel).train()


@pytest.mark.parametrize("shape", DEGENERATE)
def test_degenerate_data_gives_a_sound_answer_or_the_reason_for_none(case, shape):
    for kernel in KERNELS:
        scene = scene_of(case, *DEGENERATE[shape], kernel)
        outcome = scene.but(scaling="standard" if "constant" in shape else "none").train()
        assert outcome.message.endswith(".")
        if shape == "none" or (shape in ("one point", "one class") and scene.has(Capability.CLASSES)):
            assert (outcome.status, outcome.model) == (Status.NEEDS_TWO_CLASSES, None)
        elif outcome.model is None:
            assert isinstance(scene.machine, NuSVM)
            assert outcome.status == Status.INFEASIBLE
        else:
            model = outcome.model
            assert model.certified or scene.machine.name in ("perceptron", "neighbours"), (kernel, outcome.message)
            assert np.isfinite(model.alpha).all()
            assert model.decide(scene.inputs) == pytest.approx(model.decision, abs=1e-7)


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_a_start_never_changes_the_answer(case, kernel):
    scene = clouds(case, kernel)
    cold, data, settings = cold_fit(case, kernel), scene.data, parameters_of(type(scene.machine))
    moved = data.values.copy()
    moved[np.argmax(cold.model.roles != Role.NONE)] += 0.3
    others = [
        replace(scene, data=replace(data, values=moved)),
        replace(scene, data=replace(data, labels=np.roll(data.labels, 1))),
        replace(scene, data=data.only(np.arange(1, 30))),
        *(scene.but(machine=replace(scene.machine, **{name: 0.3})) for name in ("C", "nu") if name in settings),
    ]
    # A start from another task is dropped before it reaches the machine, so one of those is enough.
    everyone = [cold_fit(each, kernel).model for each in CASES.values()]
    foreign = [each for each in everyone if each.task is scene.task]
    foreign.append(next(each for each in everyone if each.task is not scene.task))
    for start in [*(other.train().model for other in others), cold_fit(case, Gaussian(0.3)).model, *foreign]:
        warm = scene.train(start)
        assert warm.status == cold.status
        assert warm.model.decision == pytest.approx(cold.model.decision, abs=1e-6)


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_the_terms_and_the_bias_add_up_to_f(case, kernel):
    whole = cold_fit(case, kernel).model
    for model in [member.model for member in whole.members] if case[1] else [whole]:
        points = model.sample.points
        if model.has(Capability.EXPANSION):
            assert kernel(points, points) @ model.dual.coefficients + model.bias == pytest.approx(
                model.decision, abs=1e-7
            )


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_it_has_what_its_capabilities_promise_and_no_more(case, kernel):
    scene, model = clouds(case, kernel), cold_fit(case, kernel).model
    assert model.machine == scene.spec.learner
    parts = {
        Capability.FEATURE_WEIGHTS: model.feature_weights,
        Capability.TRACE: model.trace,
        Capability.MEMBERS: model.members,
    }
    assert {capability: bool(part) for capability, part in parts.items()} == {each: model.has(each) for each in parts}
    assert model.decision.ndim == (1 if model.has(Capability.ONE_FUNCTION) else 2)
    assert model.has(Capability.CAP) or Role.BOUND not in model.roles
    if model.has(Capability.OBJECTIVE):
        assert model.machine.objective_at(model).primal == pytest.approx(model.dual.value, rel=1e-6, abs=1e-9)
        least = model.machine.point_weights(model.sample).min() * model.machine.loss(model.task.loss_arguments(model))
        assert model.machine.losses(model).sum() >= least.sum() - 1e-6


def refitted_error(scene, held_out):
    sample = scene.sample
    model = train(sample.points[~held_out], sample.targets[~held_out], scene.kernel, scene.spec.learner).model
    return model.error_on(sample.points[held_out], sample.targets[held_out])


def test_held_out_errors_equal_cold_refits(case):
    scene = clouds(case)
    scene = replace(scene, data=scene.data.only(np.arange(18)))
    found, everyone = Generalisation(scene.train().model), np.arange(18)
    if scene.has(Capability.LEAVE_ONE_OUT):
        assert found.left_out == pytest.approx([refitted_error(scene, everyone == one) for one in everyone], abs=1e-6)
    if scene.has(Capability.CROSS_VALIDATION):
        folds = folds_of(scene.sample.targets)
        errors = np.array([refitted_error(scene, folds == fold) for fold in range(5)])
        power = 1 if scene.task.error_is_share else 2
        assert found.cv_error().value == pytest.approx(
            np.average(errors**power, weights=np.bincount(folds)) ** (1 / power)
        )
    assert (found.estimates(["sv_bound"])["sv_bound"].value is not None) == scene.has(Capability.TEXTBOOK)


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize("train_on", [(2,), (0, 1, 2, 3, 4, 5)], ids=["one", "six"])
def test_any_number_of_inputs_is_drawn_exactly(case, kernel, train_on):
    scene = clouds(case, kernel)
    values = np.column_stack(
        [scene.data.values, scene.data.values[:, :1] + np.random.default_rng(1).normal(size=(30, 4))]
    )
    scene = scene.but(
        data=replace(scene.data, values=values, columns=tuple("abcdef")), axes=(2, 3), target=1, train_on=train_on
    )
    result, grid = Result.of(scene, scene.train()), Grid(-1, 2, -1, 1, 5, 4)
    model = result.model
    if model is None:
        assert isinstance(scene.machine, NuSVM)
        assert result.outcome.status == (Status.INEXACT if kernel.separates_everything else Status.INFEASIBLE)
        return
    assert model.certified or model.trace or result.outcome.status == Status.READY, result.outcome.message
    nodes = scene.projection.slice.inputs_at(np.array([(x, y) for y in grid.ys for x in grid.xs]))
    values = model.function.on(scene.scaler.lattice(scene.projection.slice.lattice(grid)))
    assert values.ravel() == pytest.approx(model.decide(nodes).ravel(), abs=1e-6)
    assert result.with_surface(grid).surface.grid == grid
    assert np.isfinite(result.seen_in(scene.but(mode="margin")).places).all()
    assert not any("nan" in quantity.text(result) for quantity in QUANTITIES.values())


def test_a_fit_can_be_cancelled(case):
    def stop(_):
        raise Cancelled

    with watched_by(stop), pytest.raises(Cancelled):
        clouds(case).train()


def test_a_reopened_scene_gives_the_same_answer(case):
    scene = replace(clouds(case), opened=(2, 0) if case[1] == "ovo" else None)
    again = scene_from_text(scene_to_text(scene))
    assert (again.machine, again.spec.multiclass, again.opened) == (*case, scene.opened)
    assert again.train().model.decision.tolist() == scene.train().model.decision.tolist()


@pytest.mark.parametrize("shape", ["clouds", "one point", "one place"])
def test_the_command_prints_the_answer(case, shape, tmp_path, capsys):
    scene = clouds(case) if shape == "clouds" else scene_of(case, *DEGENERATE[shape], Linear())
    outcome, path = cold_fit(case, KERNELS[2]) if shape == "clouds" else scene.train(), tmp_path / "scene.svmviz"
    path.write_text(scene_to_text(scene), "utf-8")
    assert main(["fit", str(path)]) == (0 if outcome.model else 1)
    assert outcome.message in capsys.readouterr().out
    main(["fit", str(path), "--json"])
    report = json.loads(capsys.readouterr().out)
    assert (report["status"], report["machine"]["name"]) == (outcome.status, scene.machine.name)
    if outcome.model:
        assert report["decision"] == outcome.model.decision.tolist()
        assert ("predicted" in report) == scene.machine.has(Capability.CLASSIFIES)


@pytest.mark.parametrize("name", ["svm", "nu-svm", "one-norm", "svr", "ranking", "one-class"])
def test_no_loss_is_mere_rounding(name):
    labels = np.arange(12) % 3
    points = np.random.default_rng(0).normal(size=(12, 2)) + 9 * labels[:, None]
    scene = scene_of(CASES[name], points, labels, Gaussian(5))
    model = scene.but(machine=scene.machine.with_setting("C", 100)).train().model
    losses = model.machine.losses(model)
    assert not ((losses > 0) & (losses < 1e-11)).any()
