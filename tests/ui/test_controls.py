import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from svmviz.learning.kernels import Gaussian, Polynomial


def texts(app):
    labels = app.window.controls.findChildren(QLabel)
    return "\n".join(label.text() for label in labels if label.isVisible())


def test_each_kernel_brings_its_formula_and_settings(app):
    app.open("four-points").choose("Kernel", "Gaussian")
    app.type_into("σ", "0.5")
    assert app.model.sample.kernel == Gaussian(0.5)
    assert "exp" in texts(app)
    assert "γ = 1/(2σ²) = 2" in texts(app)
    app.choose("Kernel", "Polynomial")
    app.type_into("Degree", "3")
    app.type_into("Offset", "2")
    assert app.model.sample.kernel == Polynomial(3, 2)
    assert "σ" not in texts(app)
    app.choose("Kernel", "Gaussian")
    assert app.scene.kernel == Gaussian(0.5)


def test_the_hard_margin_switch_gives_back_the_last_c(app):
    app.open("four-points").type_into("C", "0.25")
    assert app.model.alpha.max() == 0.25
    app.click_on("Hard margin")
    assert math.isinf(app.scene.machine.C)
    assert app.model.alpha.max() == pytest.approx(50 / 9)
    app.click_on("Hard margin")
    assert app.scene.machine.C == 0.25


@pytest.mark.parametrize("text", ["abc", "-1", "nan"])
def test_a_bad_entry_is_explained_and_changes_nothing(app, text):
    before = app.open("blobs").scene
    app.type_into("C", text)
    assert app.scene is before
    assert app.control("C").text() == "10"
    assert "C must" in texts(app)


def test_the_slider_is_logarithmic_and_a_drag_is_one_undo_step(app):
    before, values = app.open("blobs").scene, []
    for offset in (-30, 30):
        app.slide("C", offset // 2, offset)
        values.append(app.scene.machine.C)
        assert float(app.control("C").text()) == values[-1]
        app.press("Ctrl+Z")
        assert app.scene is before
    assert values[1] > 100
    assert np.log10(values).mean() == pytest.approx(1, abs=0.15)


def test_a_key_held_on_a_slider_is_one_undo_step(app):
    before = app.open("blobs").scene
    app.slide("C")
    app.hold_key("Right", 4)
    assert app.scene.machine.C > 10
    app.press("Ctrl+Z")
    assert app.scene is before


def test_a_press_held_on_a_slider_s_track_is_one_undo_step(app):
    before, slider = app.open("blobs").scene, app.control("C slider")
    with app.holding(slider, QPoint(slider.width() - 4, slider.height() // 2)):
        first = app.scene.machine.C
        app.wait_until(lambda: first < app.scene.machine.C)
    app.press("Ctrl+Z")
    assert app.scene is before


def test_undo_and_redo_work_straight_after_typing(app):
    app.open("blobs").type_into("C", "3")
    app.press("Ctrl+Z")
    assert (app.scene.machine.C, app.control("C").text()) == (10, "10")
    app.press("Ctrl+Shift+Z")
    assert (app.scene.machine.C, app.control("C").text()) == (3, "3")


def test_axis_scaling_changes_what_the_kernel_sees_and_can_be_undone(app):
    app.open("four-points").choose("Axis scaling", "Range [−1, 1]")
    assert app.model.sample.scaled == pytest.approx(np.array([(1, 1), (-1, 0.5), (1, -1), (-1, -1)]))
    app.choose("Axis scaling", "Standard (mean 0, sd 1)")
    assert app.model.sample.scaled.std(axis=0) == pytest.approx([1, 1])
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.control("Axis scaling").currentText() == "None"
    assert app.model.width == pytest.approx(0.6)


def test_the_wheel_over_the_settings_scrolls_them_and_changes_nothing(app):
    first = app.open("moons").scene
    app.window.resize(1000, 460)
    app.slide("C", 0)
    scroller, handle = app.window.controls.verticalScrollBar(), app.window.windowHandle()
    for name in ("Kernel", "σ slider", "σ", "Machine", "C slider"):
        scroller.setValue(0)
        app.settle()
        control = app.control(name)
        QTest.wheelEvent(handle, QPointF(control.mapTo(app.window, control.rect().center())), QPoint(0, -120))
        assert (app.scene, scroller.value() > 0) == (first, True), name


def test_a_letter_typed_after_choosing_is_a_shortcut(app):
    app.open("four-points").click(app.scene.projection.points[0])
    app.choose("Machine", "ν-SVM")
    app.press("R", "Left")
    assert (app.scene.machine.name, app.scene.signs[0], app.scene.projection.points[0, 0] < 1) == ("nu-svm", -1, True)
    app.press("Esc")
    app.control("Machine").setFocus()
    app.press("R")
    assert app.scene.machine.name == "nu-svm"


def test_tab_goes_down_the_settings_and_then_to_the_plot(app):
    app.open("four-points").choose("Kernel", "Gaussian")
    app.control("Kernel").setFocus()
    stops = []
    while len(stops) < 12 and not app.canvas.hasFocus():
        app.press("Tab")
        stops.append(QApplication.focusWidget().accessibleName())
    assert stops[:4] == ["σ", "σ slider", "Machine", "C"]
    assert stops[-2:] == ["Axis scaling", app.canvas.accessibleName()]
