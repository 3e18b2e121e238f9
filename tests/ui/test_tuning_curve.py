import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QPushButton

from svmviz import Perceptron
from svmviz.io.presets import preset
from svmviz.learning.kernels import Linear, Polynomial
from svmviz.scene import sampling
from tests.ui.recording import Axes, assert_at, record


def show(app, scene):
    app.open(scene).window.workspace.show_panels(["map"])
    app.settle()
    return app.panels["map"].view


def test_one_setting_is_a_curve_with_its_spread_and_both_choices(app):
    view = show(app, preset("overlap").but(kernel=Linear()))
    app.choose("Tuning score", "F1, cross-validated")
    found, drawing = view.map, record(view)
    axes, penalties = Axes(drawing, np.log10), found.grid[0].values
    assert axes.names == ("C", "F1")
    scores = [found.scores[0, column] for column in range(15)]
    bars = [bar for bar in axes.inside.all("line", stroke=view.figure_style.accents[1]) if bar.width < 1]
    assert_at(bars, axes.pixels(np.column_stack([penalties, found.values[0]])))
    spans = [np.ptp(axes.read(bar.points)[1]) for bar in bars]
    assert spans == pytest.approx([2 * score.standard_error for score in scores], abs=0.002)
    assert "best: 0.906 ± 0.035 at C = 193" in drawing.prose
    assert "simplest: 0.873 ± 0.029 at C = 0.0268" in drawing.prose

    app.click_on(app.control("Use simplest"))
    assert app.scene.machine.C == 0.0268
    app.click_on(app.control("Use best"))
    assert app.scene.machine.C == 193
    app.click_on(
        view, QPointF(*view.figure.frame(view.area, view.figure_style).to_pixels(np.array([1, 0.9]))).toPoint()
    )
    assert (app.scene.machine.C, app.scene.kernel) == (10, Linear())
    assert view.map is found


def test_a_kernel_s_setting_alone_is_tuned_and_none_is_refused(app):
    view = show(app, sampling.subsample(preset("circles"), 50, 0).but(kernel=Linear(), machine=Perceptron()))
    assert "has no setting to tune" in str(view.figure)
    app.state.document.change(kernel=Polynomial(1, 2))
    app.settle()
    app.click_on(app.control("Use simplest"))
    assert app.scene.kernel == Polynomial(2, 2)


def test_the_test_error_comes_with_a_warning(app):
    view = show(app, sampling.split(preset("overlap").but(kernel=Linear()), 0.3, 0))
    assert "test points" not in record(view).prose
    app.choose("Tuning score", "Test error")
    assert record(view).one(text="Tuning on the test points spoils them as a test.")
    assert [link.text() for link in view.findChildren(QPushButton) if link.isVisible()] == ["Use best"]
