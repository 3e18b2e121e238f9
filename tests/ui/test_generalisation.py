import numpy as np
import pytest
from PySide6.QtCore import QPoint


def opened(app, scene, name):
    panel = app.open(scene).panels[name]
    app.command("View", "Choose panels", panel.title)
    return panel


def at(panel, across):
    frame = panel.view.figure.frame(panel.view.area, panel.view.figure_style)
    return QPoint(round(frame.x(across)), round(frame.rect.center().y()))


def test_bounds_draw_the_circle_and_follow_eta(app):
    panel = opened(app, "four-points", "bounds")
    (circle,) = app.state.overlays.shown["bounds/circle"].lines
    assert np.hypot(*(circle - (0.5, 0.6)).T) == pytest.approx(0.41**0.5)
    app.choose("η", "η = 0.5")
    assert panel.view.figure.lines["vc_bound"].value == pytest.approx(1.41615, abs=1e-5)


def test_leave_one_out_mistakes_are_marked_while_the_panel_is_on_show(app):
    opened(app, "xor", "bounds")
    assert app.state.overlays.shown["bounds/wrong"].marked.tolist() == [0, 1, 2, 3]
    assert "bounds/circle" not in app.state.overlays.shown
    app.press("Ctrl+1")
    assert not app.state.overlays.shown


def test_dragging_along_the_curves_sets_c_in_one_step(app):
    panel = opened(app, "four-points", "risk")
    curves, before = panel.value, app.scene
    with app.holding(panel.view.viewport(), at(panel, 0)) as move:
        move(at(panel, 2))
        assert app.scene.machine.C == panel.view.figure.current == pytest.approx(100)
    assert panel.value is curves
    app.press("Ctrl+Z")
    assert app.scene is before


def test_the_curves_offer_the_kernels_own_setting(app):
    panel = opened(app, "xor", "risk")
    app.choose("Curves against", "Degree")
    assert panel.value.curves.stops[panel.value.curves.lowest("training_error")] == 2  # no line separates xor
    app.click_on(panel.view.viewport(), at(panel, 3.2))
    assert app.scene.kernel.degree == 3
    app.choose("Kernel", "Linear")
    assert panel.value.curves.setting == "C"
