"""The arrow of w grows with ‖w‖, and a crowded path draws the curves that matter in bold."""

from types import SimpleNamespace

import numpy as np
import pytest

from svmviz.analysis.path import path_of
from svmviz.figures.charts.frame import Frame
from svmviz.figures.charts.labels import draw_labels
from svmviz.figures.panels.path import PathCurves, PathFigure
from svmviz.figures.plot.annotations import draw_normal
from svmviz.io.presets import preset
from svmviz.learning.machines.svm import SVM
from svmviz.scene.view import View
from tests.ui.driver import scene_of
from tests.ui.recording import PAGE, STYLE, record

pytestmark = pytest.mark.usefixtures("qapp")


def drawn(figure):
    return record(SimpleNamespace(figure=figure, figure_style=STYLE))


class Normal:
    def __init__(self, gap):
        self.scene = scene_of([(0, gap / 2)], [(0, -gap / 2)], machine=SVM(np.inf))
        self.frame = Frame(PAGE, View(-2, 2, -1.5, 1.5))

    def paint(self, painter, rect, style):
        labels, _ = draw_normal(painter, self.frame, style, self.scene.train().model, self.scene)
        draw_labels(painter, rect, style, labels, np.zeros((0, 3)))


@pytest.mark.parametrize("gap", [2, 0.8, 0.4])
def test_the_arrow_is_the_multiple_of_w_that_it_says(gap):
    """The multiple is the same for any w, so that a larger w always has a longer arrow."""
    figure = Normal(gap)
    drawing = drawn(figure)
    assert {"w/5", f"‖w‖ = {2 / gap:g}"} <= set(drawing.texts)
    assert drawing.one(fill=STYLE.ink, stroke=STYLE.ink).top == pytest.approx(
        figure.frame.to_pixels(np.array([0, 2 / gap / 5]))[1], abs=0.1
    )
    assert not drawing.all(dashed=True)


def test_an_arrow_too_long_for_the_plot_says_so():
    drawing = drawn(Normal(0.01))
    assert drawing.one(text="w/5 (cut short)").top > PAGE.top()
    assert drawing.one("line", dashed=True)


def test_a_crowded_path_has_the_free_points_and_the_selected_one_in_bold():
    scene = preset("overlap")
    alpha, limit = scene.train().model.alpha, scene.machine.C
    free = np.flatnonzero((alpha > 1e-9) & (alpha < limit - 1e-9))
    figure = PathFigure(scene, PathCurves(path_of(scene.sample), scene.signs, True), limit, np.array([6]))
    drawing, frame = drawn(figure), figure.curves.frame(PAGE, STYLE)
    curves = [line for colour in STYLE.sides for line in drawing.all(stroke=colour)]
    bold = [line for line in curves if line.opacity > 0.5]
    assert len(curves) - len(bold) == len(alpha)
    heights = sorted(np.interp(frame.x(np.log10(limit)), *line.points.T) for line in bold)
    wanted = frame.to_pixels(np.column_stack([np.zeros(len(free)), alpha[free] / limit]))[:, 1]
    assert heights == pytest.approx(sorted(wanted), abs=2)
    assert drawing.one(stroke=STYLE.highlight)
    assert len(drawing.all("circle")) < len(figure.curves.joins) / 4
