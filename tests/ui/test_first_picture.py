"""The first picture shows the data, and advice on it helps."""

from pathlib import Path

import numpy as np
import pytest

from svmviz.cli import main
from svmviz.figures.pages.plot_grid import PlotGrid
from svmviz.io.presets import PRESETS, preset
from svmviz.io.reading import read
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.importing import imported
from svmviz.io.scene_file import scene_from_text, scene_to_text
from svmviz.learning.kernels import Gaussian, Polynomial
from svmviz.learning.machines.one_class import OneClass
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.remedies import against_rounding
from svmviz.learning.machines.svm import SVM
from svmviz.report.words import number
from svmviz.scene import sampling
from svmviz.scene.advice import advice_for
from tests.ui.driver import scene_of
from tests.ui.recording import record, show

TROUBLE = Path(__file__).parents[1] / "scene" / "fixtures" / "awkward"
NOTE = "axes stretched, unequal scale"


def table(name, **choice):
    return imported(read(TROUBLE / name), Choice(**choice)).scene


def filled(frame, points):
    return np.ptp(points, axis=0) / (frame.view.width, frame.view.height)


@pytest.mark.parametrize("name", ["age-and-pay.csv", "minutes-and-wait.csv"])
def test_squashed_points_are_stretched_until_the_user_wants_equal_scale(app, name):
    canvas = show(app, table(name), None)
    scene, model = app.scene, app.model
    assert (filled(canvas.frame, scene.projection.points).min() > 0.75, NOTE in record(canvas).texts) == (True, True)
    app.command("View", "Equal scale")
    assert canvas.frame.pixel[0] == pytest.approx(canvas.frame.pixel[1])
    assert (app.scene, app.model, NOTE in record(canvas).texts) == (scene, model, False)
    assert not scene_from_text(scene_to_text(app.window.scene_file.snapshot())).projection.opens_stretched
    app.press("E")
    assert scene_from_text(scene_to_text(app.window.scene_file.snapshot())).projection.opens_stretched
    for scaling, stretched in (("Standard (mean 0, sd 1)", False), ("None", True)):
        app.choose("Axis scaling", scaling)
        assert (filled(canvas.frame, scene.projection.points).min() > 0.35, NOTE in record(canvas).texts) == (
            True,
            stretched,
        )


def test_the_command_line_stretches_too(qapp, monkeypatch, tmp_path):
    drawn = []
    monkeypatch.setattr(PlotGrid, "paint", lambda plate, _, rect, style: drawn.extend(plate.layout(rect, style)[1]))
    assert main(["plot", str(TROUBLE / "age-and-pay.csv"), "-o", str(tmp_path / "a.png")]) == 0
    assert filled(drawn[0], table("age-and-pay.csv").projection.points).min() > 0.75
    assert drawn[0].rect.width() < 2 * drawn[0].rect.height()


def test_neither_a_preset_nor_a_row_of_clicks_is_stretched_or_advised_on(app):
    assert not [name for name in PRESETS if preset(name).projection.opens_stretched or advice_for(preset(name))]
    app.open()
    for at in range(6):
        app.click((at - 2.5, 0.02 * at))
    assert (app.scene.projection.squashed, app.state.viewport.stretched, app.window.notices.shown) == (True, False, {})


def test_one_class_for_every_point_is_said_and_each_remedy_brings_a_boundary(app):
    scene = app.open(table("no-boundary-in-view.csv")).scene
    assert app.banner.startswith("The best answer gives every point one class")
    assert app.banner.endswith("Raise C, scale the axes or try the Gaussian kernel.")
    for remedy in ({"machine": SVM(1000)}, {"scaling": "standard"}, {"kernel": Gaussian(0.05)}):
        assert scene.but(**remedy).train().model.accuracy == 1


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("small-target.csv", "ε = 0.1 exceeds the target's range"),
        ("large-target.csv", "too small for the target's units"),
    ],
)
def test_advice_on_the_target_s_units_helps_in_the_window_and_on_the_command_line(app, capsys, name, words):
    before = app.open(table(name, task=SVR.task).but(machine=SVR(), kernel=Gaussian(1))).model.error
    notice = app.window.notices.shown["advice"]
    assert (words in notice.text, "--" in notice.text) == (True, False)
    app.click_on(*notice.offers)
    assert (app.model.error < 0.6 * before, "advice" in app.window.notices.shown) == (True, False)

    command = ["fit", str(TROUBLE / name), "--machine", "svr", "--sigma", "1", "--C", "1", "--epsilon", "0.1"]
    main(command)
    note = capsys.readouterr().err
    assert (words in note, "--scale" in note) == (True, False)
    main([*command, *note.strip().removesuffix(".").split()[-2:]])
    output = capsys.readouterr()
    assert (words in output.err, number(app.model.error) in output.out) == (False, True)


def test_advice_goes_once_it_no_longer_holds(app):
    app.open(table("small-target.csv", task=SVR.task).but(machine=SVR())).type_into("ε", "0.0001")
    assert "advice" not in app.window.notices.shown


def test_scaling_as_advised_lets_the_kernel_see_both_columns():
    scene = sampling.split(table("age-and-pay.csv").but(kernel=Gaussian(1)), 0.4, 0)
    errors = [each.test_error(each.train().model) for each in (scene, advice_for(scene).followed)]
    assert errors[1] < errors[0]


def test_a_remedy_names_only_what_can_still_be_changed():
    scene = scene_of([(1, 5)], [(0, 2)])
    assert against_rounding(scene.sample, SVM()) == "Scale the axes or lower C."
    scaled = scene.but(scaling="range", kernel=Polynomial(5))
    assert against_rounding(scaled.sample, OneClass()) == "Raise ν or lower the degree."
