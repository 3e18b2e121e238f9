from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from sklearn.svm import SVC

from svmviz import SVM, SVR, Gaussian, Linear
from svmviz.course.lesson import Lesson, Step
from svmviz.course.lesson_file import lesson_from_text, lesson_to_text
from svmviz.io.presets import preset
from svmviz.scene.scene import Scene
from tests.ui.recording import SOFT, SOFT_ALPHA, STYLE, record, show, soft_scene

RIGHT_MODEL = {"kernel": Gaussian(1.0), "machine": SVM(10)}


@pytest.fixture
def two(app):
    """The linear soft margin on the left, and a Gaussian, which is chosen, on the right."""
    show(app, soft_scene().comparing().but(**RIGHT_MODEL), None)
    return app


def pixel_on(app, side, place):
    return QPointF(*app.canvas.frames[side].to_pixels(np.array(place, dtype=float))).toPoint()


def kernels(app):
    return [plot.model.sample.kernel for plot in app.canvas.plots]


def test_the_key_adds_a_copy_and_the_settings_edit_only_the_chosen_plot(app):
    show(app, soft_scene(), None)
    app.press("C")
    app.choose("Kernel", "Gaussian")
    assert kernels(app) == [Linear(), Gaussian(1.81)]
    app.click_on("Left plot")
    assert app.control("Kernel").currentText() == "Linear"
    app.type_into("C", "3")
    assert [plot.result.scene.machine.C for plot in app.canvas.plots] == [3, 0.2]
    app.canvas.setFocus()
    app.press("C")
    assert (kernels(app), app.scene.machine.C) == ([Linear()], 3)
    app.press("Ctrl+Z")
    assert kernels(app) == [Linear(), Gaussian(1.81)]


@pytest.mark.parametrize("side", [0, 1])
def test_a_drag_on_either_plot_refits_both(two, side):
    assert two.canvas.plots[0].model.alpha == pytest.approx(SOFT_ALPHA)
    with two.holding(two.canvas.viewport(), pixel_on(two, side, SOFT[1])) as move:
        move(pixel_on(two, side, (0.5, 2)))
    points, signs = two.scene.projection.points, two.scene.signs
    assert (two.scene.side, points[1]) == (side, pytest.approx((0.5, 2), abs=0.05))
    references = SVC(kernel="linear", C=0.2, tol=1e-10), SVC(gamma=0.5, C=10, tol=1e-10)
    for plot, reference in zip(two.canvas.plots, references, strict=True):
        assert plot.model.decision == pytest.approx(reference.fit(points, signs).decision_function(points), abs=1e-5)
    two.press("Ctrl+Z")
    assert two.scene.projection.points.tolist() == SOFT.tolist()
    assert not two.state.document.history.can_undo


def test_both_show_one_view_and_one_selection_and_the_readout_is_of_the_plot_under_the_mouse(two):
    before = two.canvas.frame.view
    two.press("+", "N")
    left, right = two.canvas.frames
    assert left.view == right.view != before
    assert left.rect.size() == right.rect.size()
    assert [plot.highlighted.tolist() for plot in two.canvas.plots] == [[0], [0]]
    two.hover_over(two.canvas.viewport(), pixel_on(two, 0, (1, 0)))
    across, f = float(two.readout[2:].partition(",")[0]), float(two.readout.partition("= ")[2])
    assert (f, two.scene.side) == (pytest.approx(across / 2), 1)


def test_choosing_by_the_heading_fits_nothing_moves_nothing_and_is_no_edit(app):
    show(app, soft_scene().comparing().but(**RIGHT_MODEL, scaling="standard"), "alpha")
    canvas, views = app.canvas, [frame.view for frame in app.canvas.frames]
    with mock.patch.object(Scene, "train", side_effect=AssertionError):
        app.click_on(
            canvas.viewport(), canvas.pair.heading_area(canvas.frames[0], canvas.figure_style).center().toPoint()
        )
    assert app.panels["alpha"].result.model.alpha == pytest.approx(SOFT_ALPHA)
    assert [frame.view for frame in canvas.frames] == views
    assert (app.window.scene_file.unsaved, app.state.document.history.can_undo) == (False, False)


def test_the_figure_has_a_heading_and_a_boundary_for_each_and_one_legend(two):
    drawing = record(SimpleNamespace(figure=two.canvas.pair, figure_style=STYLE), two.canvas.area)
    headings = [drawing.one(text=text) for text in ("Linear · C = 0.2", "Gaussian, σ = 1 · C = 10")]
    assert drawing.texts.count("f = 0") == drawing.texts.count("x₂") == 1
    assert "4 support vectors · 80.0% correct on training points" in drawing.texts
    for frame, heading, plot in zip(two.canvas.frames, headings, two.canvas.plots, strict=True):
        assert heading.x == pytest.approx(frame.rect.center().x(), abs=1)
        lines = [mark for mark in drawing.all(weight=2.4) if frame.rect.contains(QPointF(*mark.centre))]
        places = np.array([frame.to_data(QPointF(*pixel)) for line in lines for pixel in line.points])
        assert np.abs(plot.model.decide(places)).max() < 0.02


def test_a_hidden_answer_is_hidden_on_both(two):
    two.press("A")
    assert [plot.model for plot in two.canvas.plots] == [None, None]
    texts = record(SimpleNamespace(figure=two.canvas.pair, figure_style=STYLE)).texts
    assert not [text for text in texts if "support" in text or "correct" in text]


def test_the_margin_view_holds_the_points_of_both_even_for_two_tasks(app):
    scene = preset("iris-all")
    scene = replace(scene, data=scene.data.only(np.arange(0, 150, 5))).but(mode="margin")
    show(app, scene.comparing().but(kernel=Linear(), machine=SVM(100)), None)
    for same_axes in (True, False):
        assert (app.canvas.frames[0].view == app.canvas.frames[1].view) == same_axes
        for plot, frame in zip(app.canvas.plots, app.canvas.frames, strict=True):
            assert frame.view.including(plot.places) == frame.view
        app.state.document.change(machine=SVR())
        app.settle()


def test_a_lesson_keeps_both_and_its_numbers_stay_those_of_its_own_plot(app):
    scene = soft_scene().comparing(on_left=False)
    scene = scene.other.but(**RIGHT_MODEL).other
    lesson = lesson_from_text(lesson_to_text(Lesson("Two", (Step(scene, "Both", "The width is {width}."),))))
    show(app, None, None)
    app.window.player.open(lesson)
    app.settle()
    app.click_on("Right plot")
    assert kernels(app) == [Linear(), Gaussian(1.0)]
    assert app.window.arrangement.lesson_bar.text.text() == "The width is 4."
    assert not app.window.player.session.edited


def test_a_plot_too_small_for_the_selected_point_s_sentence_goes_without(two):
    two.press("N")
    view = SimpleNamespace(figure=two.canvas.pair, figure_style=STYLE)
    told = ["Point 1 is" in record(view, QRectF(0, 0, *size)).prose for size in ((800, 600), (300, 240))]
    assert told == [True, False]
