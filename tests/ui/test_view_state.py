"""A step records all that it shows, brings it back, and lets nothing in from another."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QHeaderView, QLineEdit, QScrollBar, QWidget

from svmviz.analysis import risk, tuning
from svmviz.course.lesson import Lesson, Step
from svmviz.course.lesson_file import lesson_from_text, lesson_to_text
from svmviz.figures.layouts import SOLUTION
from svmviz.figures.panels import PANELS
from svmviz.figures.plot.plot import PlotFigure
from svmviz.io.presets import preset
from svmviz.learning.kernels import Gaussian, Polynomial
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.machines.svm import SVM
from svmviz.scene.edits import as_tags
from svmviz.scene.scene import Origin
from svmviz.ui.course.view_state import apply_view_state
from svmviz.ui.shell.window import Window
from svmviz.ui.state.worker import Worker
from tests.ui.driver import scene_of
from tests.ui.recording import soft_scene
from tests.ui.test_panel_contract import FIVE, scene_with

# They would take back what the others did, or never come to rest.
UNDOING = ("Primal", "Dual", "Start again", "Hide the answer", "Back to 0", "Play", "Step")
MANY = np.random.default_rng(0).normal(size=(22, 2))
# Where a panel has the most controls, if not on `soft_scene`.
SCENES = {
    "alpha": scene_of(MANY[:11] + 1, MANY[11:]),
    "feature-space": soft_scene().but(kernel=Polynomial(2, 0.0)),
    "costs": scene_with(classes=3, machine=MACHINES["structured"]()),
    "tags": as_tags(scene_with(classes=3)),
    "shattering": scene_of([(0, 0), (1, 2)], [(2, 0)]),
    "scores": scene_with(),
}


@pytest.fixture(autouse=True)
def blank_plot(monkeypatch):
    """Painting it would take most of the time, and nothing here looks at it."""
    monkeypatch.setattr(PlotFigure, "paint_inside", lambda *_, **__: None)


def through_a_file(*steps):
    return lesson_from_text(lesson_to_text(Lesson("Stage", steps)))


def play(app, *steps):
    app.window.player.open(Lesson("Stage", tuple(replace(s, scene=replace(s.scene, origin=Origin())) for s in steps)))
    app.settle()


def by_hand(**keys):
    step = {"scene": {"preset": "four-points"}} | keys
    return lesson_from_text(json.dumps({"format": "svmviz-lesson", "version": 2, "title": "", "steps": [step]}))


def controls_of(panel):
    """Every control that is on show. A scroll bar is left to the test of scrolling."""
    kinds = QAbstractButton, QAbstractSlider, QComboBox, QHeaderView, QLineEdit
    widgets = [each for each in panel.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]
    widgets = [each for each in widgets if not isinstance(each, QScrollBar) and each not in (panel.stop, panel.enlarge)]
    return [*widgets, *(action for action in panel.findChildren(QAction) if action.isCheckable())]


def state_of(control):
    for reader in ("currentText", "isChecked", "value", "sortIndicatorSection", "text"):
        if hasattr(control, reader):
            return getattr(control, reader)()


def sight(app, panel):
    """The panel's controls and its very pixels, and what it adds to the plot."""
    app.state.selection.hover(())
    overlays = sorted(overlay.label for overlay in app.state.overlays.shown.values())
    return [state_of(control) for control in controls_of(panel)], overlays, panel.view.viewport().grab().toImage()


def work(app, control):
    if isinstance(control, QAction):
        control.trigger()
    elif isinstance(control, QComboBox):
        QTest.keyClick(control, Qt.Key.Key_Up if control.currentIndex() else Qt.Key.Key_Down)
    elif isinstance(control, QLineEdit):
        app.type_into(control.accessibleName(), "2")
    elif isinstance(control, QHeaderView):
        app.click_on(control.viewport(), QPoint(10, 5))
    elif isinstance(control, QAbstractSlider):
        app.click_on(control)
    elif not getattr(control, "menu", lambda: None)():
        control.click()
    app.settle()


def drag_across(app, panel):
    viewport = panel.view.viewport()
    with app.holding(viewport, viewport.rect().center() + QPoint(20, 0)) as move:
        move(viewport.rect().center() + QPoint(50, -25))


def test_every_panel_comes_back_as_it_was_left_and_leaks_nothing(app, monkeypatch):
    """It finds the controls by itself, so one that is no option fails here."""
    stops = risk.stops
    monkeypatch.setattr(risk, "stops", lambda *both: stops(*both)[::9])
    monkeypatch.setattr(tuning, "COARSE", (7,))
    monkeypatch.setattr(tuning, "ROW_ORDER", ())
    app.open()
    cases = [*((name, {}) for name in PANELS), ("by-hand", {"by-hand": {"side": "dual"}, "selected": [1]})]
    for name, stage in cases:
        panel, plain = app.panels[name], Step(SCENES.get(name, soft_scene()), layout=(name,), view_state=stage)
        play(app, plain)
        assert app.window.player.captured().view_state == stage, name
        before = sight(app, panel)
        drag_across(app, panel)
        for control in controls_of(panel):
            if (
                _name(control) not in (*UNDOING, *(f"{name} tab" for name in SOLUTION))
                and control.isVisible()
                and control.isEnabled()
            ):
                work(app, control)
        app.state.attempt.forget_best()  # a step keeps the attempt, and not the record of earlier ones
        app.state.attempt.changed.emit()
        after, step = sight(app, panel), through_a_file(app.window.player.captured()).steps[0]
        if after != before:
            play(app, plain)
            assert sight(app, panel) == before, f"{name} keeps something of {step.view_state}"
            play(app, step)
            assert sight(app, panel) == after, f"{name} is not brought back by {step.view_state}"
            assert app.window.player.captured().view_state == step.view_state


def _name(control):
    return control.text() if isinstance(control, QAction) else control.accessibleName()


def test_the_tools_the_selection_and_the_view_come_back_and_reset_restores_them(app):
    app.open(FIVE)
    app.choose("Held column", "e")
    app.click_on("More options")
    app.press("2", "G", "N", "N", "+", "B")
    app.click(app.state.viewport.view.centre)
    app.choose("Kernel", "Gaussian")
    app.type_into("σ", "3")
    app.choose("Kernel", "Linear")
    view, probe = app.state.viewport.view, app.state.selection.probe.tolist()
    step = through_a_file(app.window.player.captured()).steps[0]
    assert step.view_state == {
        "tool": "probe",
        "brush": {"side": -1},
        "snap": True,
        "more_options": True,
        "selected": [2],
        "probe": probe,
        "held_column": "e",
        "kernels": [{"name": "gaussian", "sigma": 3}],
    }
    play(app, Step(FIVE, layout=()), step)
    assert app.window.player.captured().view_state == {}
    assert not app.control("More options").isChecked()
    assert not app.shown_panels
    app.press("PgDown")
    assert app.control("More options").isChecked()
    assert app.control("Held column").currentText() == "e"
    assert (app.selection, app.state.viewport.view) == ([1], view)
    app.choose("Kernel", "Gaussian")
    assert app.scene.kernel == Gaussian(3)
    app.type_into("σ", "5")
    app.canvas.setFocus()
    app.press("P", "1", "Esc", "T", "-")
    app.command("Lessons", "Reset the step")
    assert (app.window.player.captured().view_state, app.state.viewport.view) == (step.view_state, view)


def test_a_running_player_and_a_remembered_c_stay_behind(app):
    app.open()
    first = Step(soft_scene(), layout="Solving", view_state={"steps": {"method": "smo", "step": 1}})
    play(app, first, Step(preset("four-points").but(machine=SVM(np.inf)), layout="Solving"))
    steps = app.panels["steps"]
    assert (steps.step.run.name, steps.step.done) == ("smo", 1)
    app.click_on("Play")
    app.command("Lessons", "Reset the step")
    assert (steps.play.text(), steps.step.done) == ("Play", 1)
    app.click_on("Play")
    app.press("PgDown")
    assert (steps.play.text(), steps.step.run.name, steps.step.done) == ("Play", "cvxopt", steps.step.run.total)
    app.click_on("Hard margin")
    assert app.scene.machine.C == 1


def test_the_place_in_the_worked_solution_comes_back(app):
    app.open()
    plain = Step(preset("four-points"), layout="Worked solution")
    play(app, replace(plain, view_state={"solution": {"scrolled": 0.5}}), plain)
    bar = app.panels["solution"].view.bar
    assert bar.value() == round(bar.maximum() / 2) > 0
    bar.triggerAction(bar.SliderAction.SliderToMaximum)
    assert app.window.player.captured().view_state == {"solution": {"scrolled": 1}}
    app.press("PgDown")
    assert bar.value() == 0


def test_the_table_scrolls_to_a_steps_selected_point(app):
    app.open()
    play(app, Step(preset("overlap"), layout=("alpha", "gram", "weights"), view_state={"selected": [7]}))
    table = app.panels["alpha"].table
    assert 0 <= table.rowViewportPosition(table.points.order.tolist().index(6)) < table.viewport().height()


def ghosts(app):
    shown = app.state.overlays.shown
    return [
        (shown[key].label, shown[key].colour, shown[key].models[0].decide(MANY)) for key in app.state.overlays.ghosts
    ]


def test_pins_are_kept_as_settings_and_points_and_fitted_again(app):
    app.open()
    stage = {"rivals": {"ticked": ["fisher"]}, "perceptron": {"on_plot": True}, "steps": {"step": 1}, "selected": [1]}
    play(app, Step(soft_scene(), layout="Perceptron", toggles=frozenset({"refit"}), view_state=stage))
    app.press("T", "Del")
    app.window.workspace.show_panels([])
    app.press("T")
    app.choose("Kernel", "Gaussian")
    pinned, step = ghosts(app), through_a_file(app.window.player.captured()).steps[0]
    assert len(pinned) == 6
    assert step.view_state["pins"][-1] == {"kernel": {"name": "linear"}}
    assert len(step.view_state["pins"][-2]["rows"]) == 5
    play(app, replace(step, toggles=frozenset({"hide"})))
    assert not ghosts(app)
    app.press("A")
    for (*was, before), (*now, after) in zip(pinned, ghosts(app), strict=True):
        assert was == now
        np.testing.assert_allclose(after, before, atol=1e-8)


def test_a_window_that_is_never_shown_takes_a_view_state(qtbot):
    step = by_hand(layout="Kernels", stage={"gram": {"mode": "spectrum"}, "pins": [{"label": "a line"}]}).steps[0]
    window = Window(step.scene)
    qtbot.addWidget(window)
    apply_view_state(step, window.state, window.workspace, hidden=False)
    assert window.player.captured().view_state == step.view_state  # though the pin is not yet fitted
    qtbot.waitUntil(lambda: not any(worker.busy for worker in window.findChildren(Worker)))
    assert [overlay.label for overlay in window.state.overlays.shown.values()] == ["pinned: a line"]


def test_a_damaged_view_state_opens_with_the_defaults_and_can_be_saved(app):
    app.open()
    for junk in ([[]], "\ud800", float("nan"), -(10**400), {"name": 3}):
        open_with_junk(app, junk)


def open_with_junk(app, junk):
    stage = {name: dict.fromkeys(kind().specs, junk) for name, kind in PANELS.items()}
    stage |= dict.fromkeys(("tool", "selected", "probe", "kernels", "brush", "held_column", "unheard of"), junk)
    stage["pins"] = [{"kernel": junk}, {"rows": junk}]
    app.window.player.open(through_a_file(*by_hand(layout="Solving", stage=stage).steps))
    app.settle()
    assert app.window.player.captured().view_state == {}
    assert "left out" in app.window.notices.shown["news"].text
    assert by_hand(stage=junk).steps[0].scene.title
