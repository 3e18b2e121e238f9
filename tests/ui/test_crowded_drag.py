"""A crowded plot keeps its points and its sum from frame to frame, which must never show."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_moons

from svmviz import SVM, Gaussian
from svmviz.figures.charts.layer import MarkerLayer
from svmviz.figures.plot.plot import CROWDED
from svmviz.learning.model import Role
from svmviz.scene.dataset import Dataset, Part
from svmviz.scene.scene import Scene
from svmviz.ui.widgets.figure_view import FigureView

# The layer blends its markers with one another before it meets the shading, so colours round differently.
ROUNDING = 6
# Where Qt repaints a part of the plot, a dash can end a few pixels away. The smallest marker covers far more.
DASH_END = 4


@pytest.fixture(autouse=True)
def small_crowds_are_kept(monkeypatch):
    monkeypatch.setattr("svmviz.figures.plot.plot.WORTH_A_LAYER", CROWDED)
    monkeypatch.setattr("svmviz.analysis.kept_sum.FEW_TERMS", 1)


def crowd(columns=2, held_out=0):
    points, labels = make_moons(CROWDED + 200 + held_out, noise=0.3, random_state=0)
    values = np.column_stack([points, np.random.default_rng(0).normal(0, 0.2, len(points))])[:, :columns]
    parts = np.where(np.arange(len(labels)) < held_out, Part.HELD_OUT, Part.TRAINING)
    data = Dataset(values, labels, parts, ("a", "b", "c")[:columns])
    return Scene(data).but(kernel=Gaussian(0.5), machine=SVM(10), train_on=tuple(range(columns)))


def channels(pixmap):
    image = pixmap.toImage()
    return np.array(image.constBits(), dtype=np.int16).reshape(image.height(), image.width(), 4)[..., :3]


def assert_as_if_painted_afresh(app):
    """Compares the screen with a new widget that keeps nothing, and is given a surface summed in full."""
    canvas, viewport = app.canvas, app.canvas.viewport()
    app.settle()
    corner = viewport.mapTo(app.window, viewport.rect().topLeft())
    shown = app.window.screen().grabWindow(app.window.winId(), *corner.toTuple(), *viewport.size().toTuple())
    result = canvas.figure.result
    assert result.scene is app.scene
    fresh = FigureView("Fresh")
    fresh.resize(canvas.size())
    fresh.show_figure(replace(canvas.figure, result=result.with_surface(result.surface.grid)), canvas.figure_style)
    differs = np.abs(channels(shown) - channels(fresh.grab())) > ROUNDING
    assert np.count_nonzero(differs[..., 0] | differs[..., 1] | differs[..., 2]) <= DASH_END


@pytest.mark.parametrize(
    ("scene", "toggle"),
    [(crowd(), None), (crowd(), "sizes"), (crowd(columns=3, held_out=100), None)],
    ids=["plain", "sized by α", "faded, with test points"],
)
def test_each_frame_of_a_drag_equals_a_fresh_paint(app, scene, toggle):
    app.open(scene)
    if toggle:
        app.state.tools.set_toggle(toggle, True)
    start = scene.projection.points[np.argmax(app.model.roles == Role.FREE)]
    roles = {app.model.roles.tobytes()}
    with app.dragging(start) as move:
        for place in [*np.linspace(start, (-1, 0.5), 4)[1:], (2, 0), (2.02, 0), (4, 0), (0.5, 0.25)]:
            move(place)
            assert_as_if_painted_afresh(app)
            roles.add(app.model.roles.tobytes())
    assert len(roles) > 3
    assert_as_if_painted_afresh(app)


def test_coincident_points_a_new_point_and_a_zoom_reach_the_kept_points(app):
    scene = crowd()
    values = scene.data.values.copy()
    values[:2] = 2.6, 1.4
    app.open(scene.but(data=replace(scene.data, values=values)))
    with app.dragging(values[0]) as move:
        move((2.2, 1.4))
        assert_as_if_painted_afresh(app)
    app.press("Ctrl+Z")
    assert_as_if_painted_afresh(app)
    app.click((-1.5, -1))
    assert len(app.scene.rows) == len(values) + 1
    assert_as_if_painted_afresh(app)
    app.wheel((0, 0), 2)
    assert_as_if_painted_afresh(app)


def test_a_drag_does_not_paint_all_the_points_again(app, monkeypatch):
    app.open(crowd())
    start = app.scene.projection.points[np.argmax(app.model.roles == Role.FREE)]
    with app.dragging(start) as move:
        move(start + 0.1)
        monkeypatch.setattr(MarkerLayer, "_paint_all", lambda *_: pytest.fail("Every point was painted again."))
        move(start + 0.2)
        assert_as_if_painted_afresh(app)
        monkeypatch.undo()
