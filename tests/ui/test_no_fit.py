from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.plot import plot
from svmviz.learning.kernels import Polynomial
from svmviz.learning.solver.problem import Certificate
from tests.ui.driver import RIGHT, scene_of


def assert_nothing_stale(app):
    assert app.canvas.figure.result.surface is None
    assert app.result_line == "No fit"
    assert isinstance(app.panels["alpha"].view.figure, Placeholder)
    assert app.panels["perceptron"].result.scene is app.scene


def test_an_empty_plot_says_how_to_begin(app, monkeypatch):
    written = []
    monkeypatch.setattr(plot, "draw_placeholder", lambda painter, rect, style, text, size: written.append(text))
    app.open().canvas.grab()
    assert "Click to add a point" in written[-1]
    assert_nothing_stale(app)


def test_deleting_a_class_takes_the_boundary_away(app):
    app.open(scene_of([(0, 1)], [(0, -1)])).click((0, -1))
    app.press("Del")
    assert "Add a point of another" in app.banner
    assert_nothing_stale(app)
    app.click((0.5, 0), RIGHT)
    assert app.banner == ""
    assert app.model.certified


def test_no_hard_margin_says_what_to_do_and_doing_it_works(app):
    app.open("xor").choose("Kernel", "Linear")
    assert "Use a finite C" in app.banner
    assert_nothing_stale(app)
    app.click_on("Hard margin")
    assert "w = 0" in app.banner
    assert "no margin (w = 0)" in app.result_line


def test_numbers_too_large_to_compute_with_are_explained(app):
    app.open(scene_of([(1e9, 1e9)], [(-1e9, 0)], kernel=Polynomial(10, 1)))
    assert "Scale the axes" in app.banner
    assert_nothing_stale(app)
    app.choose("Axis scaling", "Range [−1, 1]")
    assert app.model.certified


def test_an_answer_that_fails_its_certificate_is_drawn_with_a_warning(app, monkeypatch):
    monkeypatch.setattr(Certificate, "holds", False)
    app.open("blobs")
    assert "could not be certified" in app.banner
    assert "not certified" in app.result_line
    assert app.canvas.figure.result.surface.boundary
