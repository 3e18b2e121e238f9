from dataclasses import astuple

import numpy as np
import pytest
from PySide6.QtGui import QColor

from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Role
from svmviz.scene.view import View
from tests.ui.driver import MIDDLE, RIGHT, SHIFT, scene_of

VIEW = View(-3, 3, -3, 3)
PAIR = scene_of([(0, 1)], [(0, -1)], view=VIEW)
SQUARE = scene_of([(-1, 1), (1, 1)], [(-1, -1), (1, -1)], view=VIEW)


def near(places):
    """Within two pixels."""
    return pytest.approx(np.array(places, dtype=float), abs=0.02)


def test_left_and_right_clicks_add_the_two_classes_and_train(app):
    app.open()
    app.click((0, 1))
    app.click((0, -1), RIGHT)
    assert app.scene.projection.points == near([(0, 1), (0, -1)])
    assert app.scene.signs.tolist() == [1, -1]
    assert app.model.width == pytest.approx(np.linalg.norm(np.diff(app.scene.projection.points, axis=0)))


def test_the_class_switch_swaps_the_buttons(app):
    app.open()
    app.click_on("Class −1")
    app.click((0, 1))
    app.click((1, 1), RIGHT)
    app.press("1")
    app.click((2, 1))
    assert app.scene.signs.tolist() == [-1, 1, 1]


def test_a_slip_of_the_hand_is_still_a_click(app):
    app.open().drag((1, 1), (1.02, 1))
    assert app.scene.projection.points == near([(1, 1)])


def test_a_drag_retrains_on_the_way_and_is_one_undo_step(app):
    app.open(PAIR)
    with app.dragging((0, 1)) as move:
        for height in (1.5, 2, 2.5):
            move((0, height))
            assert app.model.width == near(height + 1)
    moved = app.scene
    app.press("Ctrl+Z")
    assert app.scene is PAIR
    assert app.model.width == pytest.approx(2)
    app.press("Ctrl+Shift+Z")
    assert app.scene is moved


def test_undo_in_the_middle_of_a_drag_ends_it(app):
    app.open(PAIR)
    with app.dragging((0, 1)) as move:
        move((1, 2))
        app.press("Ctrl+Z")
        move((2, 2))
    assert app.scene is PAIR


def test_selecting_by_click_band_and_key_edits_nothing(app):
    app.open(SQUARE).click((1, 1))
    assert app.selection == [1]
    app.click((1, -1), modifier=SHIFT)
    assert app.selection == [1, 3]
    app.drag((-2, 2), (0, -2))
    assert app.selection == [0, 2]
    app.press("Ctrl+A")
    assert app.selection == [0, 1, 2, 3]
    app.press("Esc", "N", "N")
    assert app.selection == [1]
    assert app.scene is SQUARE


def test_a_drag_moves_the_whole_selection(app):
    app.open(SQUARE).drag((-2, 2), (2, 0))
    app.drag((1, 1), (1, 2))
    assert app.scene.projection.points == near([(-1, 2), (1, 2), (-1, -1), (1, -1)])


def test_a_shift_drag_takes_along_the_point_under_the_hand(app):
    app.open(SQUARE).drag((-2, 2), (2, 0))
    app.drag((1, 1), (1, 2), modifier=SHIFT)
    assert app.scene.projection.points == near([(-1, 2), (1, 2), (-1, -1), (1, -1)])
    app.click((1, 2), modifier=SHIFT)
    assert app.selection == [0]


def test_relabel_delete_and_clear_are_one_undo_step_each(app):
    app.open(SQUARE).click((1, 1))
    app.press("R")
    assert app.scene.signs.tolist() == [1, -1, -1, -1]
    app.press("Del")
    assert app.scene.projection.points.tolist() == [[-1, 1], [-1, -1], [1, -1]]
    app.command("Edit", "Clear all points")
    assert not len(app.scene.projection.points)
    assert app.model is None
    app.press("Ctrl+Z", "Ctrl+Z")
    app.command("Edit", "Undo")
    assert app.scene is SQUARE


def test_a_held_arrow_nudges_in_one_undo_step(app):
    app.open(PAIR).click((0, 1))
    app.press("Right")
    step = app.scene.projection.points[0, 0]
    assert step > 0
    app.hold_key("Up", 3)
    assert app.scene.projection.points[0] == pytest.approx([step, 1 + 3 * step])
    app.press("Ctrl+Z")
    assert app.scene.projection.points[0].tolist() == [step, 1]


def test_points_can_be_added_without_a_mouse(app):
    app.open().press("Return", "Shift+Up", "Shift+Return")
    assert app.scene.signs.tolist() == [1, -1]
    assert app.scene.projection.points[1, 1] > app.scene.projection.points[0, 1] == 0


def test_a_spray_stroke_is_one_undo_step(app):
    app.open(PAIR).click_on("Spray")
    app.drag((-1, -2), (1, -2), RIGHT, steps=5)
    assert len(app.scene.projection.points) > 10
    assert (app.scene.signs[2:] == -1).all()
    assert app.scene.projection.points[2:, 1].mean() == pytest.approx(-2, abs=0.2)
    app.press("Ctrl+Z")
    assert app.scene is PAIR


def test_snap_places_and_moves_points_on_the_grid(app):
    app.open().press("G")
    app.click((1.04, -0.96))
    assert app.scene.projection.points.tolist() == [[1, -1]]
    app.drag((1, -1), (2.05, 0.97))
    assert app.scene.projection.points.tolist() == [[2, 1]]


def test_pan_zoom_and_fit_move_the_view_and_the_shading_fills_it(app):
    def shading_fills_view():
        return astuple(app.canvas.figure.result.surface.grid)[:4] == astuple(app.canvas.frame.view)

    app.open(SQUARE).drag((0, 0), (1, 0), MIDDLE)
    assert app.state.viewport.view.centre == near((-1, 0))
    app.click_on("Pan")
    app.drag((0, 0), (0, 1))
    assert app.state.viewport.view.centre == near((-1, -1))
    assert shading_fills_view()
    anchor = app.pixel((1, 1))
    app.wheel((1, 1), -3)
    assert app.state.viewport.view.width > 1.5 * VIEW.width
    assert (app.pixel((1, 1)) - anchor).manhattanLength() <= 2
    assert shading_fills_view()
    app.click_on("Fit to data")
    assert app.state.viewport.view == View.around(SQUARE.projection.points)
    assert shading_fills_view()
    assert app.scene is SQUARE


def test_the_boundary_margins_and_shading_are_painted_where_f_says(app):
    def darkest(place, reach):
        return min(QColor(colour).lightness() for colour in app.colours_near(place, reach))

    app.open(PAIR)
    assert app.canvas.figure_style.ink in app.colours_near((2, 0), 2)
    assert max(darkest((2, 1), 6), darkest((2, -1), 6)) < 150 < darkest((2, 0.5), 6)
    above, below = (QColor(app.colours_near(place).pop()) for place in ((2, 2), (2, -2)))
    assert above.blue() > above.red()
    assert below.red() > below.blue()


def test_free_bound_and_misclassified_points_get_their_own_marks(app):
    app.open(scene_of([(-2, 1), (2, 1), (0, 2), (0, -2.5)], [(-2, -1), (2, -1), (-1, -2), (1, -2)], view=VIEW))
    style, model = app.canvas.figure_style, app.model
    assert set(model.roles) == set(Role)
    assert model.wrong.any()
    for place, role, wrong in zip(app.scene.projection.points, model.roles, model.wrong, strict=True):
        colours = app.colours_near(place, 10)  # takes in the ring, but not the number beside it
        assert (style.alarm in colours) == wrong
        assert (style.ink in colours) == (role == Role.FREE)


def test_coincident_points_carry_a_dot(app):
    def darkest():
        return min(QColor(colour).value() for colour in app.colours_near((1, 1), 2))

    app.open(scene_of([(1, 1)], view=VIEW))
    alone = darkest()
    app.open(scene_of([(1, 1), (1, 1)], view=VIEW))
    assert darkest() < 100 < alone


def test_f_is_read_under_the_cursor(app):
    app.open(scene_of([(0, 0.5)], [(0, -0.5)], machine=SVM(C=10), view=VIEW)).hover((1, 2))
    place, value = app.readout.removeprefix("f(").split(") = ")
    x, y = map(float, place.split(", "))
    assert (x, y) == near((1, 2))
    assert float(value) == pytest.approx(2 * y)
    app.hover_over(app.window.status)
    assert app.readout == ""
