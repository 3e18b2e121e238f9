import numpy as np
from PySide6.QtTest import QTest

from svmviz import Formula
from svmviz.io.presets import preset
from svmviz.ui.settings.formula_controls import STARTING_POINTS, FormulaControls
from svmviz.ui.settings.parameter_control import Slider


def type_on(app, text):
    """Through the window, where shortcuts would catch the keys."""
    for character in text:
        QTest.keyClick(app.window.windowHandle(), character)
    app.settle()


def has_sigma_slider(app):
    return any(each.accessibleName() == "σ slider" and each.isVisible() for each in app.window.findChildren(Slider))


def test_the_fit_follows_the_typing_which_is_one_step(app):
    controls = app.open("xor").window.findChild(FormulaControls)
    assert not controls.isVisible()
    app.choose("Kernel", "Formula")
    assert has_sigma_slider(app)
    before, tool, view = app.scene, app.state.tools.tool, app.canvas.frame.to_pixels(app.scene.projection.points)
    app.click_on("Formula")
    app.press("Ctrl+A")
    type_on(app, "(dot + 1)^2 + 0*pi")
    assert np.allclose(app.model.alpha, 1 / 8)
    assert controls.verdict.text() == "Mercer holds for any points."
    assert not has_sigma_slider(app)
    assert app.state.tools.tool == tool
    assert (app.canvas.frame.to_pixels(app.scene.projection.points) == view).all()
    type_on(app, " - 9*dot")
    assert controls.verdict.text() == "Mercer fails: eigenvalue −28."
    app.press("Ctrl+Z")
    assert app.scene is before
    assert controls.box.toPlainText() == "exp(-dist/sigma)"


def test_a_bad_formula_is_marked_and_the_last_good_one_stays(app):
    controls = app.open(preset("xor").but(kernel=Formula("dot^2"))).window.findChild(FormulaControls)
    before = app.scene
    app.click_on("Formula")
    app.press("Ctrl+End")
    type_on(app, " + x3*z3")
    assert app.scene is before
    assert controls.complaint.text().startswith("x3 needs 3 inputs")
    assert controls.box.extraSelections()[0].cursor.selectedText() == "x3"
    app.press("Esc")
    assert (controls.box.toPlainText(), controls.complaint.isVisible()) == ("dot^2", False)
    for text, title in STARTING_POINTS.items():
        app.choose("Starting points", title)
        assert app.scene.kernel.text == text
        assert controls.verdict.text().startswith("Mercer fails" if title == "A difference" else "Mercer holds for any")


def test_panels_decline_a_formula_that_no_longer_suits_the_points(app):
    app.open(preset("xor").but(kernel=Formula("x3*z3")))
    assert "x3 needs 3 inputs" in app.banner
    assert {panel.view.figure.text for panel in app.shown_panels} == {"The kernel does not suit these points."}
