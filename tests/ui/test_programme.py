import math

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication

from svmviz.analysis.pair_plane import PairMove, PairPlane
from svmviz.figures.panels.pair_figure import SENTENCES, PairFigure
from svmviz.figures.panels.panel import StepOnShow
from svmviz.io.presets import preset
from svmviz.learning.kernels import Linear
from svmviz.learning.machines.svm import SVM
from svmviz.learning.textbook import Programme
from tests.ui.driver import SHIFT, scene_of
from tests.ui.recording import FOUR_POINTS, SOFT, SOFT_ALPHA, STYLE, Axes, assert_at, record, show, soft_scene


def cell(view, name, row, column):
    box, (rows, columns) = view.figure.boxes(view.area, view.figure_style)[name], view.figure.blocks[name].values.shape
    offset = QPointF((column + 0.5) * box.width() / columns, (row + 0.5) * box.height() / rows)
    return (box.topLeft() + offset).toPoint()


def show_pair(app, scene):
    view = show(app, scene, "programme")
    app.choose("Programme view", "W over two α's")
    return view


def read_step(view):
    """The drawing, and where its arrow starts and ends by its axes."""
    drawing = record(view)
    axes = Axes(drawing)
    start, head = axes.inside.one("circle"), axes.inside.one(fill=STYLE.highlight, stroke=None)
    return drawing, axes, np.transpose(axes.read([start.centre, head.points[0]]))


def test_cells_and_points_point_at_each_other(app):
    view = show(app, soft_scene(), "programme")
    app.hover_over(view.viewport(), cell(view, "P", 0, 3))
    assert (app.state.selection.hovered, app.readout) == ((0, 3), "P: yᵢyⱼ k(#1, #4) = 4")
    app.hover_over(view.viewport(), cell(view, "h", 6, 0))
    assert (app.state.selection.hovered, app.readout) == ((1,), "h: 0.2, in the row that says α of #2 ≤ 0.2")
    app.click_on(view.viewport(), cell(view, "A", 0, 4))
    assert app.selection == [4]

    app.state.selection.select(np.arange(0))
    app.choose("Programme view", "G and h")
    app.hover(SOFT[2])
    drawing = record(view)
    rows = [(image.x, image.top + image.height * (row + 0.5) / 10) for image in drawing.all("image") for row in (2, 7)]
    assert_at(drawing.all("box", stroke=STYLE.highlight), rows)


def test_many_points_are_colours_and_too_many_are_refused(app):
    points = np.random.default_rng(0).normal(size=(501, 2))
    view = show(app, scene_of(points[:250] + 3, points[250:500]), "programme")
    drawing = record(view)
    assert "1000 × 500" in drawing.texts
    assert not drawing.within(drawing.all("image")[0]).texts
    app.state.document.load(scene_of(points[:250] + 3, points[250:]))
    app.settle()
    assert str(view.figure) == "The programme is shown for up to 500 points, and there are 501."


def test_with_no_bias_there_is_no_equality(app):
    view = show(app, soft_scene().but(machine=SVM(0.2, no_bias=True)), "programme")
    assert record(view).texts[:2] == ["cvxopt.solvers.qp(P, q, G, h)", "minimises ½αᵀPα + qᵀα with Gα ≤ h"]
    app.choose("Programme view", "A and b")
    assert "no A or b" in str(view.figure)
    app.choose("Programme view", "W over two α's")
    start, end = read_step(view)[2]
    assert end == pytest.approx(app.model.alpha[list(view.figure.plane.pair)], abs=1e-3)
    assert start[1] == pytest.approx(end[1], abs=1e-3)


def test_the_arrow_leads_along_the_line_to_the_optimum_of_the_selected_pair(app):
    view = show_pair(app, soft_scene())
    app.click(SOFT[3])
    app.click(SOFT[4], modifier=SHIFT)
    drawing, axes, (start, end) = read_step(view)
    assert axes.names == ("α₄", "α₅")
    assert end == pytest.approx(SOFT_ALPHA[3:], abs=1e-3)
    assert start.sum() == pytest.approx(0.275, abs=1e-3)
    assert abs(start[0] - end[0]) > 0.05
    assert {"α₄ + α₅ = 0.275", "W = 0.425", SENTENCES[PairMove.TO_PEAK]} <= set(drawing.texts)
    box, line = (max(drawing.all("line", stroke=STYLE.ink, dashed=d), key=lambda m: m.height) for d in (False, True))
    assert np.ravel(axes.read([(box.left, box.bottom), (box.right, box.top)])) == pytest.approx([0, 0.2] * 2, abs=1e-3)
    assert np.sum(axes.read(line.points), axis=0) == pytest.approx([0.275] * 2, abs=2e-3)
    assert app.state.overlays.shown["programme/pair"].marked.tolist() == [3, 4]

    app.hover_over(view.viewport(), view.figure._frame(view.area, view.figure_style).rect.center().toPoint())
    assert app.state.selection.hovered == (3, 4)
    app.choose("Programme view", "All arrays")
    assert not app.state.overlays.shown


def test_it_follows_the_players_step_while_that_is_of_these_points(app):
    view = show_pair(app, "four-points")
    app.state.stepping.show(StepOnShow(app.scene, np.zeros(4), (0, 2)))
    drawing, axes, step = read_step(view)
    assert axes.names == ("α₁", "α₃")
    assert step == pytest.approx(np.array([(0, 0), (2 / 0.8**2,) * 2]), abs=0.02)
    assert {"α ≥ 0, with no cap", "The other α's are held at the step on show."} <= set(drawing.texts)

    app.state.stepping.show(StepOnShow(app.scene, np.array([1.0, 2, 3, 4])))
    assert SENTENCES[PairMove.INFEASIBLE] in record(view).texts
    app.click(FOUR_POINTS.mean(axis=0))
    assert "The other α's are held at the optimum." in record(view).texts
    app.state.stepping.show(None)
    assert app.state.stepping.step is None


@pytest.mark.parametrize(
    ("between", "signs", "cap", "alpha", "move"),
    [
        (0, (1, -1, 1), 9, (0, 0, 0), PairMove.TO_PEAK),
        (0, (1, -1, 1), 0.5, (0, 0, 0), PairMove.TO_EDGE),
        (0, (1, -1, 1), 9, (1, 1, 0), PairMove.NONE),
        (0, (1, 1, -1), 9, (0, 0, 0), PairMove.CORNERED),
        (2, (1, -1, 1), 9, (0, 0, 0), PairMove.CONVEX),
        (2, (1, -1, 1), math.inf, (1, 1, 0), PairMove.ENDLESS),
        (0, (1, -1, 1), 1, (2, 2, 0), PairMove.INFEASIBLE),
    ],
)
def test_each_kind_of_step_is_told_apart_and_drawn(app, between, signs, cap, alpha, move):
    gram = np.array([[1.0, between, 0], [between, 1, 0], [0, 0, 1]])
    programme = Programme(gram, np.array(signs, float), np.full(3, float(cap)), True)
    plane = PairPlane(programme, np.array(alpha, float), (0, 1))
    assert plane.dual_at(np.array([0.3, 0.7])) == pytest.approx(programme.dual(np.array([0.3, 0.7, 0])))
    view = type("View", (), {"figure": PairFigure(soft_scene(), plane, "0"), "figure_style": STYLE})
    drawing = record(view)
    assert SENTENCES[move] in drawing.texts
    arrows = drawing.all(fill=STYLE.highlight, stroke=None)
    assert len(arrows) == (move not in (PairMove.NONE, PairMove.CORNERED, PairMove.INFEASIBLE))


def test_the_button_copies_a_script_of_the_fit_if_there_is_one(app):
    show(app, "xor", "programme")
    app.click_on("Copy as cvxopt script")
    names = {}
    exec(QGuiApplication.clipboard().text(), names)
    assert names["alpha"] == pytest.approx([1 / 8] * 4)
    app.state.document.load(preset("xor").but(kernel=Linear()))
    app.settle()
    assert not app.control("Copy as cvxopt script").isEnabled()


def test_a_cells_readout_is_inside_the_window(app):
    view, status = show(app, "xor", "programme"), app.window.status
    app.hover_over(view.viewport(), cell(view, "P", 0, 0))
    assert status.readout.text() == "P: yᵢyⱼ k(#1, #1) = 9"
    assert status.rect().contains(status.readout.geometry())
