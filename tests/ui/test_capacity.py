"""The pictures that say why the margin generalises."""

import numpy as np
import pytest

from svmviz import SVM
from svmviz.io.presets import preset
from svmviz.learning.machines.sparse import OneNorm
from svmviz.scene.sampling import redrawn
from tests.ui.driver import scene_of
from tests.ui.recording import STYLE, Axes, assert_at, record, show


def test_a_tiny_c_is_explained_and_a_vacuous_bound_marks_no_best_c(app):
    scene = redrawn(preset("moons"), size=12).but(machine=SVM(0.01))
    prose = record(show(app, scene, "bounds")).prose
    assert "leaving a point out tips f to the other class" in prose
    assert "#{y·f < 1}/n" in prose
    app.window.workspace.show_panels(["risk"])
    app.settle()
    drawing = record(app.panels["risk"].view)
    assert "Leave-one-out misleads at its peak" in drawing.prose
    assert not drawing.all("circle", fill=drawing.key("VC, η = 0.05").stroke)


def test_the_learning_curve_follows_the_noise_columns_and_sets_nothing(app, monkeypatch):
    monkeypatch.setattr("svmviz.scene.sampling.MOST_POINTS", 50)
    monkeypatch.setattr("svmviz.analysis.risk.DRAWS", 2)
    view = show(app, redrawn(preset("overlap"), size=10).but(machine=SVM(1)), "risk")
    app.choose("Curves against", "n")
    before, plain = app.scene, view.figure.curves
    app.click_on(view.viewport())
    assert (app.scene, app.panels["risk"].drawn().subject) == (before, "Learning curve")
    drawing = record(view)
    axes = Axes(drawing, np.log10, np.sqrt)
    powers, roots = axes.read(axes.inside.one("line", stroke=drawing.key("test").stroke).points)
    assert 10**powers == pytest.approx([10, 20, 50], rel=0.01)
    assert roots**2 == pytest.approx(100 * plain.values["test_error"], abs=0.3)
    app.type_into("Noise columns", "3")
    assert len(app.model.w) == 5
    assert view.figure.curves.values["vc_bound"][-1] > plain.values["vc_bound"][-1]
    app.press("Ctrl+Z")
    assert app.scene is before


def test_widening_the_least_margin_drops_labellings(app):
    view = show(app, scene_of([(0, 0)], [(4, 0), (0, 3)]), "shattering")
    tried, counts = app.panels["shattering"].value, []
    app.control("Least margin slider").setFocus()
    for presses in (10, 3, 5):  # each is a twentieth of the diameter, 5
        app.press(*["PgUp"] * presses)
        drawing = record(view)
        counts.append((drawing.texts[0], len(drawing.all("line", stroke=STYLE.alarm)) // 2))
    assert counts == [
        ("6 of 8 separable with width ≥ 2.5: not shattered", 2),
        ("4 of 8 separable with width ≥ 3.25: not shattered", 4),
        ("2 of 8 separable with width ≥ 4.5: not shattered", 6),
    ]
    assert app.panels["shattering"].value is tried


def test_the_boundary_without_the_selected_point(app):
    show(app, scene_of([(1, 0), (5, 0), (6, 1)], [(-1, 0), (-2, 1)], machine=SVM(100)), None)
    app.command("Explain", "Leave out the selected point")
    frame = app.canvas.frame.rect

    def refit(place):
        app.click(place)
        app.settle()
        ((_, lines),) = app.canvas.figure.overlays
        return np.concatenate(lines)[:, 0], app.canvas.figure.explanation

    across, sentence = refit((6, 1))
    assert across == pytest.approx(0, abs=1e-6)
    assert (
        sentence
        == "Point 3 has α = 0, and the fit without it is the same: y·f stays 6, so it is no leave-one-out error."
    )
    across, sentence = refit((1, 0))
    assert across == pytest.approx(2)
    assert sentence == "Point 1 is left out: its y·f goes from 1 to −0.3333, so it is a leave-one-out error."
    assert app.canvas.frame.rect == frame
    app.press("A")
    assert not any(overlay.models or overlay.remark for overlay in app.state.overlays.shown.values())
    app.press("A")
    app.command("Explain", "Leave out the selected point")
    assert not app.state.overlays.shown


def test_the_contour_meets_the_diamond_at_a_corner_and_the_circle_elsewhere(app):
    # No loss is left where 2w₁ + w₂ ≥ 1.
    view = show(app, scene_of([(2, 1)], [(-2, -1)], machine=OneNorm(10)), "weights")
    for w, order, words in (((0.5, 0), 1, "at a corner"), ((0.4, 0.2), 2, "no corners")):
        drawing = record(view)
        axes = Axes(drawing)
        assert words in drawing.prose
        assert_at(axes.inside.all("circle", fill=STYLE.ink), axes.pixels(w))
        ball = np.array(axes.read(axes.inside.one(fill=STYLE.accents[0]).points))
        assert np.linalg.norm(ball, order, axis=0) == pytest.approx(np.linalg.norm(w, order), abs=0.01)
        first, second = axes.read(axes.inside.one("line", stroke=STYLE.accents[1], opacity=1).points)
        assert 2 * first + second == pytest.approx(1, abs=0.01)
        app.choose("Machine", "SVM")


def test_the_objective_gives_lambda_beside_c(app):
    view = show(app, preset("four-points").but(machine=SVM(0.2)), "objective")
    assert "C = 0.2 on the loss, or λ = 1/C = 5 on the regulariser" in record(view).texts
    app.choose("Machine", "ν-SVM")
    assert "λ" not in record(view).prose
