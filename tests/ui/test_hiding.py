"""Predict, then reveal: while the answer is hidden, nothing in the window gives it away."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QFileDialog

from svmviz.course.lesson import Lesson, Step
from svmviz.course.lesson_file import lesson_from_text, lesson_to_text
from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.panels import PANELS
from svmviz.io.presets import preset
from svmviz.learning.machines.svm import SVM
from svmviz.scene.result import HIDDEN
from tests.ui.driver import scene_of
from tests.ui.recording import SOFT, record, show, soft_scene


def marks(app):
    """But for the legend's glyph, whose outline Qt hints differently from one time to the next."""
    return [(mark.kind, mark.text, mark.points.tolist()) for mark in record(app.canvas).marks if mark.kind != "shape"]


def test_the_hidden_plot_is_the_same_whatever_the_answer_is(app):
    show(app, soft_scene(), "alpha")
    for name in ("slack", "normal", "sizes"):
        app.state.tools.set_toggle(name, True)
    app.press("T", "N")
    revealed = marks(app), app.result_line
    app.command("Explain", "Hide the answer")
    hidden = marks(app)
    assert hidden != revealed[0]
    assert not record(app.canvas).all("image")
    assert (app.result_line, app.canvas.figure.explanation) == ("The answer is hidden", "")
    assert not {"α", "0.075", "0.2"} & {
        app.panels["alpha"].table.points.index(row, column).data() for row in range(5) for column in range(12)
    }
    app.hover((0.5, 0.5))
    assert app.readout.startswith("(")
    app.hover_over(app.window.status)

    app.state.document.change(machine=SVM(50))
    app.settle()
    assert marks(app) == hidden
    app.press("Ctrl+Z")
    app.click_on("Reveal")
    assert (marks(app), app.result_line) == revealed


def test_no_panel_keeps_or_finds_the_answer(app):
    show(app, scene_of(SOFT[:3], SOFT[3:]), "perceptron")
    app.click_on("Show on plot")
    app.press("A")
    assert not app.state.overlays.shown
    for name in PANELS.keys() - {"gram", "by-hand", "costs"}:
        app.window.workspace.show_panels([name])
        assert app.panels[name].view.figure == Placeholder(HIDDEN.message), name
    app.window.workspace.show_panels(["gram", "perceptron"])
    app.settle()
    assert "20" in record(app.panels["gram"].view).texts
    app.press("A")
    assert "Points used" in str(app.panels["perceptron"].view.figure)


def test_that_there_is_no_hard_margin_is_hidden_too(app):
    show(app, scene_of([(0, 0), (2, 0)], [(1, 0)], machine=SVM(np.inf)), "")
    assert "no hard margin" in app.banner
    app.press("A")
    assert app.banner == ""


def test_a_lesson_step_hides_the_answer_and_the_next_reveals_it(app):
    steps = (Step(preset("four-points"), text="Width {width}", toggles=frozenset(on)) for on in (["hide"], []))
    show(app, None, "")
    app.window.player.open(lesson_from_text(lesson_to_text(Lesson("Guess", tuple(steps)))))
    app.settle()
    assert (app.model, app.window.arrangement.lesson_bar.text.text()) == (None, "Width ?")
    app.click_on("Next")
    assert app.window.arrangement.lesson_bar.text.text() == "Width 0.6"


def test_the_legend_names_only_what_is_drawn_and_the_points_stay_put(app):
    show(app, soft_scene(), "")
    app.state.tools.set_toggle("slack", True)
    app.settle()
    narrow, of_the_fit = QRectF(0, 0, 420, 400), {"f = 0", "f = ±1", "free support vector", "misclassified", "slack"}
    revealed = record(app.canvas, narrow)
    app.press("A")
    hidden = record(app.canvas, narrow)
    assert of_the_fit <= set(revealed.texts)
    assert not of_the_fit & set(hidden.texts)
    assert {"+1", "−1"} <= set(hidden.rows[0])
    assert hidden.all("triangle")[0].y == revealed.all("triangle")[0].y


def test_the_exported_worked_solution_is_the_problem_alone(app, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.tex"), ""))
    show(app, "four-points", "")
    app.press("A")
    app.command("File", "Export", "Worked solution…")
    text = (tmp_path / "a.tex").read_text("utf-8")
    assert [words in text for words in ("answer is hidden", "The dual", "no certified", "{50}")] == [1, 1, 0, 0]
