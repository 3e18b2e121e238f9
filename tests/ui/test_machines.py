from xml.etree import ElementTree

import numpy as np
import pytest

from svmviz import SVM
from svmviz.figures.pages.subjects import captioned_plot, plot_as_opened
from svmviz.io.presets import preset
from svmviz.io.writing.figures import Page
from svmviz.learning.machines.registry import MACHINES
from tests.ui.driver import RIGHT, scene_of

POINTS = [(1, 1), (2, 1.5), (0.5, 2), (-0.5, 0.3)], [(-1, -1), (-2, -0.5), (0, -1.5), (0.3, 0.4)]


@pytest.mark.parametrize("kind", MACHINES.values(), ids=MACHINES)
def test_every_machine_retrains_live_undoes_and_exports(app, kind):
    first = app.open(scene_of(*POINTS, machine=SVM(3))).scene
    app.choose("Machine", kind.title)
    assert app.scene.data is first.data
    app.drag((0.3, 0.4), (0.1, -0.6))
    np.testing.assert_allclose(app.model.decision, app.scene.train().model.decision, atol=1e-6)
    result = app.state.fitter.result
    drawing = ElementTree.fromstring(captioned_plot(plot_as_opened(result)).encoded(Page(dpi=50), ".svg"))
    assert kind.title in "".join(text.text for text in drawing.iterfind(".//{*}text"))
    app.press("B")
    app.click((1, 0))
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.scene is first


def test_the_svms_options_are_behind_more_options(app):
    app.open(scene_of(*POINTS)).click_on("More options")
    app.type_into("+1 weight", "4")
    app.click_on("No bias")
    assert (app.scene.machine, app.model.bias) == (SVM(1, 4, True), 0)


def test_a_third_brush_makes_a_third_class_with_its_region(app):
    app.open(scene_of(*POINTS, machine=SVM(100))).click_on("More options")
    app.choose("Classes", "One against one")
    app.click_on("Brush 3")
    app.click((2, -1.5))
    app.click((-2, 0), RIGHT)
    assert app.scene.labels[-2:].tolist() == [2, 0]
    assert app.model.predict(np.array([[2.2, -1.6]])).tolist() == [2]
    assert set(np.unique(app.state.fitter.result.surface.regions)) >= {0, 1, 2}


def test_one_two_class_problem_opens_with_its_margins_weights_and_gram_matrix(app):
    app.open("iris-species")
    assert "setosa | 50 | 0 | 0" in str(app.panels["confusion"].view.figure)
    app.choose("Two-class problem", "virginica against versicolor")
    assert app.state.fitter.result.surface.margins
    assert app.panels["alpha"].table.points.rowCount() == 100
    assert app.panels["gram"].value.excerpt.positives == 50
    app.press("Ctrl+Z")
    assert app.panels["alpha"].table.points.rowCount() == app.panels["gram"].value.excerpt.total == 150
    app.choose("Gram view", "Signed")
    assert "Choose a two-class problem" in str(app.panels["gram"].view.figure)


def test_regression_draws_the_curve_inside_its_tube(app):
    surface = app.open("sinc").state.fitter.result.surface
    (curve,), (low, high) = surface.boundary, surface.margins
    inside = np.abs(curve[:, 0]) < 3.5
    assert np.abs(curve[inside, 1] - np.sinc(curve[inside, 0])).max() < 0.25
    assert high[:, 1] - low[:, 1] == pytest.approx(0.2)
    assert str(app.panels["perceptron"].view.figure) == "This panel is for two classes."


def test_one_class_is_offered_when_only_one_is_drawn(app):
    app.open(scene_of(POINTS[0])).click_on("Use the one-class SVM")
    assert "outlier" in app.result_line
    assert app.state.fitter.result.surface.boundary


def test_ranking_counts_the_pairs_out_of_order(app):
    app.open(preset("xor").but(kernel=preset("blobs").kernel)).choose("Machine", "Ranking SVM")
    assert "50.0% of training pairs out of order" in app.result_line


def test_the_probe_sits_on_a_regression_curve_and_names_only_x(app):
    app.open("sinc").press("B")
    app.click((1, 0.9))
    figure, (x, _) = app.panels["terms"].view.figure, app.state.selection.probe
    assert figure.rows(0)[-1][0][-1] == f"f({x:g})"
    assert app.state.theme.figure_style.highlight in app.colours_near((x, figure.terms.total), 7)


def test_cvxopt_can_be_asked_to_solve_every_fit(app):
    app.open("moons")
    line = app.window.status.line
    app.drag(app.scene.projection.points[app.model.support[0]], (0.3, 0.3))
    assert "from the previous fit" in line.toolTip()
    app.click_on("More options")
    app.choose("Solver", "Solver: always cvxopt")
    assert "cvxopt" in line.toolTip()
    app.drag((0.3, 0.3), (0.35, 0.3))
    assert "cvxopt" in line.toolTip()
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.scene.spec.solver == "auto"
