import numpy as np
import pytest

from svmviz.figures.layouts import GROUPS, LAYOUTS, applies
from svmviz.learning.machines.regression import SVR
from tests.ui.driver import scene_of


def test_one_selection_everywhere_stays_live_during_a_drag(app, monkeypatch):
    monkeypatch.setattr("svmviz.ui.panels.scheduler.LIVE_SECONDS", 30)  # on a busy machine any job can seem costly
    app.open("four-points").press("Ctrl+2")
    with app.dragging((0, 0.8)) as move:
        move((0, 0.6))
        assert "Point 2 is a free support vector" in app.canvas.figure.explanation
        app.wait_until(lambda: not app.panels["objective"].behind)
        for name in LAYOUTS["Why"]:
            assert app.panels[name].view.figure.highlighted.tolist() == [1]
        assert app.panels["objective"].view.figure.model.width == pytest.approx(0.4, abs=0.01)


def test_the_probe_opens_its_panel_and_adds_up_f(app):
    app.open("xor").press("G", "B")
    app.click((0.5, 1))
    figure = app.panels["terms"].view.figure
    assert [value for _, value in figure.rows(4)] == pytest.approx(
        [-6.25 / 8, 2.25 / 8, 0.25 / 8, -0.25 / 8, 0, -0.5], abs=0.07
    )
    assert figure.terms.values.sum() == pytest.approx(figure.terms.total) == -0.5
    assert len(app.scene.projection.points) == 4
    assert app.panels["objective"].view.figure.losses.values == "primal 0.25    dual 0.25"


def test_keeping_only_the_support_vectors_keeps_the_boundary(app):
    points, decision = app.open("iris").scene.projection.points, app.model.decision
    app.command("Explain", "Keep only the support vectors")
    assert app.model.decide(points) == pytest.approx(decision, abs=1e-6)
    assert len(app.scene.projection.points) < 20
    app.press("Ctrl+Z")
    assert len(app.scene.projection.points) == 150


@pytest.mark.parametrize("toggle", ["Slack segments", "w and the margin width", "Marker size by α"])
def test_toggles_draw_and_undraw(app, toggle):
    app.open(scene_of([(1, 1), (2, 2), (-0.5, 0)], [(-1, -1), (-2, -1), (0, 0.4)]))
    before = app.canvas.viewport().grab().toImage()
    app.command("Explain", toggle)
    assert app.canvas.viewport().grab().toImage() != before
    app.command("Explain", toggle)
    assert app.canvas.viewport().grab().toImage() == before


def test_a_pinned_boundary_stays_while_the_fit_moves(app):
    app.open("four-points").command("Explain", "Pin the boundaries")
    app.drag((0, 0.8), (0, 0.4))
    ((_, lines),) = app.canvas.figure.overlays
    assert np.vstack(lines)[:, 1] == pytest.approx(0.5)
    app.command("Explain", "Remove pinned boundaries")
    assert app.canvas.figure.overlays == ()


def test_a_pin_goes_when_an_input_becomes_the_target(app):
    app.open("iris-all").command("Explain", "Pin the boundaries")
    app.state.document.change(machine=SVR(), target=3)
    app.settle()
    assert app.canvas.figure.overlays == ()


@pytest.mark.parametrize("scene", [None, "xor", "blobs"])
def test_every_layout_shows_its_panels(app, scene):
    app.open(scene)
    for layout, names in LAYOUTS.items():
        if not applies(layout, app.scene):
            assert app.control("Layout").findText(layout) < 0
            continue
        app.choose("Layout", layout)
        assert {panel.name for panel in app.shown_panels} == set(names), layout
        for panel in app.shown_panels:
            objection = panel.panel.objection(app.state.fitter.result, hidden=False)
            assert str(panel.view.figure) == objection if objection else panel.result.scene is app.scene, panel.name


def test_a_toggle_with_nothing_to_draw_says_why(app):
    app.open("moons").command("Explain", "w and the margin width")
    assert "only for the linear kernel" in app.window.notices.shown["news"].text


def test_under_scaling_deleting_a_point_is_not_said_to_change_nothing(app):
    app.open("iris-all").state.selection.select(np.flatnonzero(app.model.alpha == 0)[:1])
    app.settle()
    assert app.canvas.figure.explanation.endswith("Deleting it changes f only through the scaling.")


def test_the_layouts_are_listed_by_purpose_and_only_where_they_apply(app):
    def listed():
        chooser = app.control("Layout")
        return [chooser.itemText(row) for row in range(chooser.count())]

    assert sorted(name for names in GROUPS.values() for name in names) == sorted(LAYOUTS)
    app.open("sinc")
    assert listed() == ["Margins", "Why", "Kernels", "Generalisation", "Scores"]
    app.command("Presets", "Iris, all four measurements")
    usual = [
        "Margins",
        "Why",
        "Kernels",
        "Perceptron",
        "Worked solution",
        "Generalisation",
        "Path",
        "Shattering",
        "Scores",
    ]
    assert listed() == usual
    app.choose("Kernel", "Linear")
    assert listed() == ["Sparsity", *usual]
    app.command("Presets", "Four points")
    assert listed() == usual
    for key, name in enumerate(listed(), 1):
        app.press(f"Ctrl+{key}")
        assert app.window.workspace.layout_name == name


def test_one_entry_leads_to_the_worked_solution_and_its_tabs_to_the_rest_of_solving(app):
    app.open("four-points").choose("Layout", "Worked solution")
    count = app.control("Layout").count()
    for tab, panels in (
        ("Solving", ["steps", "programme"]),
        ("By hand", ["by-hand"]),
        ("Worked solution", ["solution"]),
    ):
        app.click_on(f"{tab} tab")
        assert [panel.name for panel in app.shown_panels] == panels
        assert (app.control("Layout").currentText(), app.control("Layout").count()) == (tab, count)
