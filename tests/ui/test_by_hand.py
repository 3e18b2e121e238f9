"""The By hand panel and its handles on the plot, worked with the mouse and the keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF

from svmviz.course.lesson_file import course_lesson
from svmviz.figures.plot.own_line import HANDLES
from svmviz.io.presets import preset
from svmviz.learning.kernels import Gaussian, Sigmoid
from svmviz.learning.machines.svm import SVM
from tests.ui.driver import scene_of
from tests.ui.recording import FOUR_POINTS, STYLE, record, show, soft_scene, value_of


def table(app):
    return {row[0]: row[1:] for row in record(app.panels["by-hand"].view).rows}


def prose(app):
    return record(app.panels["by-hand"].view).prose


def own_line(app):
    return app.canvas.figure.own_line(app.canvas.frame, app.canvas.figure_style)


def handle(app, name):
    return app.canvas.frame.to_data(QPointF(*own_line(app).handles[HANDLES.index(name)]))


def drag_bar(app, index, height):
    view = app.panels["by-hand"].view
    bars = view.figure.bars(view.area, view.figure_style)
    x = round(bars.middles[index])
    with app.holding(view.viewport(), QPoint(x, round(bars.box.bottom()))) as move:
        move(QPoint(x, round(bars.pixel(height))))


def test_typing_and_normalising_reach_the_optimum_which_is_hidden_until_asked_for(app):
    show(app, "four-points", "by-hand")
    app.click_on("Hide the answer")
    for name, text in (("w₁", "0"), ("w₂", "1"), ("b", "-1/2")):
        app.type_into(name, text)
    assert (table(app)["Σξ"], table(app)["½‖w‖² + CΣξ"]) == (["2.6", "?"], ["∞", "?"])
    assert "5.55" not in prose(app)
    assert len(record(app.canvas).all("line", stroke=STYLE.accents[1], dashed=True)) == 2 + 4  # margins and slacks
    app.click_on("Normalise")
    app.click_on("Hide the answer")
    assert table(app)["½‖w‖² + CΣξ"] == ["5.55556", "5.55556"]
    assert [table(app)[f"Origin to f = {level}"][0] for level in ("+1", "0", "−1")] == ["0.8", "0.5", "0.2"]
    assert not app.state.document.history.can_undo


def test_what_is_no_number_is_refused_and_w_may_be_zero(app):
    show(app, soft_scene(), "by-hand")
    panel, before = app.panels["by-hand"], table(app)
    for text in ("1/0", "<b>", "nan", "1e400", "1/2/3"):
        app.type_into("b", text)
        assert panel.complaint.isVisible()
        assert text in panel.complaint.text()
    assert table(app) == before
    for name in ("w₁", "w₂", "b"):
        app.type_into(name, "0")
    assert (table(app)["½‖w‖² + CΣξ"][0], own_line(app)) == ("1", None)  # five slacks of 1, at C = 0.2
    app.click_on("Normalise")
    assert "f = 0" in panel.complaint.text()


@pytest.mark.parametrize("axes", [(0, 1), (1, 0)])
def test_handles_take_the_line_where_they_are_dropped(app, axes):
    show(app, preset("four-points").but(train_on=(0, 1), scaling="standard", axes=axes), "by-hand")
    app.state.tools.set_toggle("snap", True)
    order, width = list(axes), table(app)["Width 2/‖w‖"]
    app.drag(handle(app, "shift"), (0.5, 0.5))
    app.drag(handle(app, "turn"), np.array([0.8 if axes[0] == 0 else 0.2, 0.5])[order])
    assert table(app)["Width 2/‖w‖"] == width
    app.drag(handle(app, "f = +1"), np.array([0.5, 0.8])[order])
    line = own_line(app).line
    assert (*line.w, line.b) == pytest.approx((0, 10 / 3, -5 / 3))
    assert len(set(table(app)["½‖w‖² + CΣξ"])) == 1
    assert not app.state.document.history.can_undo


def test_points_are_edited_as_ever_and_the_handles_go_with_the_panel(app):
    show(app, "four-points", "by-hand")
    w = own_line(app).line.w.tolist()
    app.drag(FOUR_POINTS[0], (1.2, 1.1))
    app.click((0.5, 1.2))
    assert app.scene.projection.points[[0, 4]] == pytest.approx(np.array([(1.2, 1.1), (0.5, 1.2)]), abs=0.01)
    assert own_line(app).line.w.tolist() == w
    place = handle(app, "shift")
    app.window.workspace.show_panels([])
    app.settle()
    app.click(place)
    assert (len(app.scene.rows), own_line(app)) == (6, None)


def test_one_drag_closes_the_gap_of_four_points(app):
    show(app, "four-points", "by-hand")
    app.click_on("Dual")
    drag_bar(app, 1, 5.6)
    assert table(app)["W(α)"] == ["5.55556", "5.55556"]
    assert "Every KKT condition holds" in prose(app)
    assert "gap 0" in table(app)
    (boundary,) = (lines for overlay, lines in app.canvas.figure.overlays if overlay.label == "your f = 0")
    assert np.concatenate(boundary)[:, 1] == pytest.approx(0.5)

    app.click_on("Keep Σαy = 0")
    app.type_into("α", "7")
    assert value_of(table(app)["Σαᵢyᵢ"][0]) == pytest.approx(7 - 50 / 9, abs=1e-3)
    assert "best dual 5.55556" in prose(app)
    assert "not feasible" in prose(app)
    app.click_on("Keep Σαy = 0")
    assert table(app)["Σαᵢyᵢ"][0] == "0"
    app.click_on("Start again")
    assert "best dual 0" in prose(app)


def test_the_dual_serves_other_kernels_and_follows_edits(app):
    show(app, soft_scene().but(kernel=Gaussian()), "by-hand")
    assert not app.control("Primal").isEnabled()
    for _ in range(8):
        app.click_on("Best step")
    own, best = map(value_of, table(app)["W(α)"])
    assert own == pytest.approx(best, rel=1e-3)
    app.press("N", "Del")
    assert table(app)["Σαᵢyᵢ"][0] == "0"
    assert app.state.attempt.own.best_dual <= app.model.dual.value * (1 + 1e-12)
    app.state.document.change(kernel=Sigmoid())
    app.settle()
    assert "best dual" not in prose(app)
    app.state.document.load(preset("spirals"))
    app.settle()
    assert "up to 150 points, and there are 200" in prose(app)


def test_a_dual_that_cannot_be_solved_says_why(app):
    show(app, scene_of([(1, 1)], [(1, 1)], machine=SVM(np.inf)), "by-hand")
    app.click_on("Dual")
    app.click_on("Best step")
    assert "without end" in app.panels["by-hand"].complaint.text()
    app.state.document.load(scene_of([(1e9, 1), (1e9 + 3, 2)], [(1e9 + 1, -1)]))
    app.settle()
    assert "rounding would decide W" in prose(app)


def test_a_presented_step_has_fewer_rows_in_large_type_and_bars_tall_enough_to_drag(app):
    app.open().window.player.open(course_lesson("solving"))
    app.press("F5")
    view = app.panels["by-hand"].view
    assert view.figure_style.scale >= 1.3
    few = {row[0] for row in record(view, view.area).rows}
    assert few & {"b", "Σξ", "½‖w‖² + CΣξ"} == {"b", "½‖w‖² + CΣξ"}
    app.press("F7")
    assert "Σξ" in {row[0] for row in record(view, view.area).rows}
    app.press("PgDown")
    assert view.figure.bars(view.area, view.figure_style).box.height() > 100
    drag_bar(app, 0, 0.5)
    assert view.figure.attempt.alpha[0] > 0.1
    app.click_on("Start again")
    assert not app.state.overlays.shown  # with every α at 0 there is no line for the legend to name
