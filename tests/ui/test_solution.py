"""The worked solution in the window, and the α panel's line on ties."""

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QFileDialog

from svmviz.figures.charts.style import Style
from svmviz.io.presets import preset
from svmviz.learning.kernels import Linear
from svmviz.learning.machines.registry import MACHINES
from svmviz.report.documents.text import as_text
from tests.ui.recording import record, show


def test_it_scrolls_and_keeps_its_place_as_it_follows_an_edit(app):
    app.open("four-points").choose("Layout", "Worked solution")
    view = app.panels["solution"].view
    assert "50/9" in as_text(view.figure.typeset.document)
    top = view.grab().toImage()
    app.click_on(view)
    app.press("PgDown")
    place = view.bar.value()
    assert place > view.height() / 2
    assert view.grab().toImage() != top
    app.click((0, 0.8))
    app.press("Delete")
    assert "50/9" not in as_text(view.figure.typeset.document)
    assert view.bar.value() == place


def test_nothing_is_drawn_outside_a_narrow_column_in_large_type(app):
    view = show(app, preset("xor"), "solution")
    view.figure_style, column = Style(dark=True, scale=1.6), QRectF(0, 0, 360, 20_000)
    drawing = record(view, column)
    assert "Are the multipliers unique?" in drawing.prose
    assert max(mark.right for mark in drawing.marks if mark.kind != "text") <= column.right()
    assert {mark.fill for mark in drawing.all("shape")} == {view.figure_style.ink}


def test_it_is_exported_without_being_open(app, monkeypatch, tmp_path):
    def export(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        app.command("File", "Export", "Worked solution…")
        return tmp_path / name

    app.open("four-points")
    assert export("a.pdf").read_bytes().startswith(b"%PDF")
    assert "<mn>50</mn>" in export("a.html").read_text("utf-8")
    assert r"\frac{50}{9}" in export("a.tex").read_text("utf-8")
    app.state.document.edit(app.scene.but(machine=MACHINES["perceptron"]()))
    app.settle()
    assert not export("b.tex").exists()
    assert "not for this machine" in app.window.notices.shown["news"].text


def test_the_alpha_panel_says_when_alpha_is_not_unique(app):
    show(app, preset("iris").but(kernel=Linear()), "alpha")
    tie = app.panels["alpha"].tie
    assert (tie.isVisible(), tie.text()) == (True, "α is not unique: 100 points share the margin.")
    app.state.document.load(preset("four-points"))
    app.settle()
    assert not tie.isVisible()
