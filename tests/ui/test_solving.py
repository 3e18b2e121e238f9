"""The player, on the ways to the optimum."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from svmviz.io.presets import preset
from svmviz.learning.kernels import Sigmoid
from svmviz.learning.machines.svm import SVM
from tests.ui.recording import MINUS, PLUS, SOFT, STYLE, Axes, Drawing, assert_at, record, show, soft_scene


def follow(app, scene, method):
    view = show(app, scene, "steps")
    app.choose("Method", method)
    return view


def test_smo_shows_its_pair_its_boundary_and_its_numbers(app):
    view = follow(app, soft_scene(), "SMO")
    app.click_on("Step")
    app.click_on("Step")
    # #1 and #4 are 17 apart, squared, so each α is 2/17, and w = (8, 2)/17.
    prose = record(view).prose
    assert "Ends at the SVM, C = 0.2." in prose
    assert "#1 and #4 broke the KKT conditions most. Their α went from (0, 0) to (0.1176, 0.1176)" in prose
    axes = Axes(record(app.canvas, app.canvas.area))
    assert_at(axes.inside.all("shape", stroke=STYLE.accents[1]), axes.pixels(SOFT[[0, 3]]))
    line = np.column_stack(axes.read(axes.inside.one("line", stroke=STYLE.accents[1]).points))
    assert line @ (8 / 17, 2 / 17) + app.panels["steps"].value.run.bias[1] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("method", ["cvxopt", "SMO", "Newton in the primal"])
def test_at_the_end_the_bars_mirror_the_fit_and_the_curves_meet_the_optimum(app, method):
    drawing = record(follow(app, soft_scene(), method))
    bars = drawing.all("box", fill=PLUS) + drawing.all("box", fill=MINUS)
    for middle in {round(bar.x) for bar in bars}:
        up, down = (bar.height for bar in bars if round(bar.x) == middle)
        assert up == pytest.approx(down, abs=1)
    top = drawing.one("box", fill=None).top
    axes, run = Axes(Drawing([mark for mark in drawing.marks if mark.y > top - 3])), app.panels["steps"].value.run
    optimum = run.goal.machine.objective_at(run.goal).primal
    assert_at(axes.inside.all("circle"), axes.pixels([(run.total, optimum)] * (1 if "Newton" in method else 2)))
    assert ("squared-slack SVM" in drawing.prose) == ("Newton" in method)


def test_a_run_plays_to_its_end_and_follows_an_edit(app):
    follow(app, soft_scene(), "Newton in the primal")
    panel = app.panels["steps"]
    app.click_on("Play")
    assert panel.value.done == 0
    app.wait_until(lambda: panel.value.done == panel.value.run.total)
    app.click((3, -1))
    assert len(panel.value.alpha) == 6


def test_restart_finds_another_stationary_point_where_mercer_fails(app):
    view = follow(app, preset("blobs"), "SMO")
    assert not app.panels["steps"].restart.isVisible()
    app.state.document.load(preset("overlap").but(kernel=Sigmoid(2, -1), machine=SVM(5)))
    app.settle()
    ends = set()
    for _ in range(4):
        assert "Stationary after" in record(view).prose
        ends.add(round(app.panels["steps"].value.run.dual[-1], 3))
        app.click_on("Restart")
    assert len(ends) > 1


def test_a_method_that_does_not_fit_says_why_and_another_can_be_chosen(app):
    view = follow(app, "four-points", "Pegasos")
    assert "finite C" in str(view.figure)
    assert not app.state.overlays.shown
    app.choose("Method", "cvxopt")
    assert "Reached the optimum, 5.55556" in str(view.figure)


def test_in_an_opened_problem_the_step_fades_only_when_it_is_of_another(app):
    def opacities(figure):
        app.canvas.figure = figure
        return {mark.opacity for mark in Axes(record(app.canvas)).inside.all("line", stroke=STYLE.accents[1])}

    scene = preset("iris-species").but(opened=(2, 1))
    follow(app, scene, "SMO")
    figure = app.canvas.figure
    assert opacities(figure) == {1}
    assert opacities(replace(figure, scene=figure.scene.but(machine=SVM(3)))) == {0.3}
    assert opacities(replace(figure, scene=figure.scene.but(opened=(1, 0)))) == {0.3}


def test_in_a_narrow_panel_the_key_stays_off_the_chart(app):
    drawing = record(follow(app, "four-points", "SMO"), QRectF(0, 0, 280, 230))
    key = [mark for mark in drawing.all("text") if mark.text.startswith(("primal ", "dual ", "optimum "))]
    assert len(key) == 3
    assert max(mark.y for mark in key) < drawing.one("box", fill=None).top
