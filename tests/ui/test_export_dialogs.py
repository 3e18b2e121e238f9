"""Figures and animations, as the window exports them."""

import re
import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

from svmviz import SVM
from svmviz.analysis import risk, tuning
from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.pages import embedded
from svmviz.figures.pages.captioned import CaptionedFigure
from svmviz.figures.pages.subjects import captioned_panel
from svmviz.figures.panels import PANELS
from svmviz.io.writing.figures import Page
from svmviz.ui.export import dialogs as export_dialogs
from svmviz.ui.export.dialogs import remember_page, remembered_page
from svmviz.ui.state.preferences import preferences
from svmviz.ui.state.worker import Exporter
from tests.ui.recording import Axes, read_svg, record, show, soft_scene

AS_ON_SCREEN = Page(dpi=96)
HINT = re.compile(r"\b(drag|click|select|point at|choose|press|scroll|hover|add a)\b", re.IGNORECASE)


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(export_dialogs, "PREVIEW_FINENESS", 1)
    remember_page("figure_page", AS_ON_SCREEN)
    remember_page("animation_page", Page(80, 60, 7, 60))


def open_dialog(app, command):
    app.command("File", "Export", command)
    (dialog,) = [each for each in app.window.findChildren(QDialog) if each.isVisible()]
    return dialog


def type_in(app, name, text):
    app.control(name).selectAll()
    QTest.keyClicks(app.control(name), text)
    app.settle()


def finish(app):
    app.wait_until(lambda: not any(each.busy for each in app.window.findChildren(Exporter)))
    return app.window.notices.shown["news"].text


def save(app, monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    app.click_on("Save…")
    finish(app)
    return path


def test_the_figure_has_the_range_on_screen_and_is_painted_off_the_gui_thread(app, monkeypatch, tmp_path):
    threads, paint = set(), CaptionedFigure._paint
    monkeypatch.setattr(CaptionedFigure, "_paint", lambda *all: threads.add(threading.current_thread()) or paint(*all))
    show(app, "four-points", None)
    app.wheel((1, 1), 2)
    view, dialog = app.canvas.frame.view, open_dialog(app, "Figure…")
    assert dialog.size().boundedTo(QSize(900, 480)) == dialog.size()
    stops = []
    for _ in range(7):
        QTest.keyClick(dialog, Qt.Key.Key_Tab)
        stops.append(dialog.focusWidget().accessibleName())
    assert stops == ["Page", "Width", "Height", "Type size", "Resolution", "Title", "Title text"]
    before = dialog.preview.image
    app.click_on("Shading")
    assert dialog.preview.image != before
    type_in(app, "Height", "200")
    type_in(app, "Title text", "Mine")
    drawing = read_svg(save(app, monkeypatch, tmp_path / "a.svg").read_bytes())
    axes = Axes(drawing)
    corners = axes.read([(axes.box.left, axes.box.bottom), (axes.box.right, axes.box.top)])
    np.testing.assert_allclose(corners, [(view.left, view.right), (view.bottom, view.top)], atol=0.01)
    assert (drawing.rows[0], drawing.all("image")) == (["Mine"], [])
    assert threading.main_thread() not in threads

    # The page is remembered, for the clipboard too, but its title is not.
    app.press("Ctrl+Shift+C")
    assert (finish(app), QApplication.clipboard().image().size()) == ("Copied the figure.", QSize(643, 756))
    QApplication.clipboard().clear()
    open_dialog(app, "Figure…")
    assert (app.control("Height").value(), app.control("Title text").text()) == (200, "")
    type_in(app, "Type size", "70")
    assert "type is too large" in app.control("Remark").text()
    assert not app.control("Save…").isEnabled()
    app.choose("Page", "One column")
    assert (app.control("Remark").text(), app.control("Save…").isEnabled()) == ("2,008 × 1,654 pixels", True)


@pytest.mark.parametrize("kept", ["", "[]", '{"width": 1}', '{"width": NaN, "height": 70, "type_size": 7, "dpi": 99}'])
def test_a_spoilt_preference_gives_the_usual_page(kept):
    preferences().setValue("figure_page", kept)
    assert remembered_page("figure_page", Page()) == Page()


def test_an_open_panel_is_offered_without_its_selection(app, monkeypatch, tmp_path):
    show(app, "xor", "alpha")
    plain = captioned_panel(app.panels["alpha"].drawn()).encoded(AS_ON_SCREEN, ".svg")
    app.press("N")
    assert app.selection
    open_dialog(app, "Figure…")
    assert app.control("Subject").count() == 2
    app.choose("Subject", PANELS["alpha"].title)
    assert not app.control("Shading").isEnabled()
    assert save(app, monkeypatch, tmp_path / "a.svg").read_bytes() == plain


def test_no_exported_panel_or_handout_has_a_hint(app, monkeypatch):
    stops = risk.stops
    monkeypatch.setattr(risk, "stops", lambda *both: stops(*both)[::9])
    monkeypatch.setattr(tuning, "COARSE", (7,))
    monkeypatch.setattr(tuning, "ROW_ORDER", ())
    show(app, soft_scene(), None)
    others = [("feature-space", {"view": "table"}), ("by-hand", {"side": "dual"})]
    hinting = set()
    for name, options in [(name, {}) for name, kind in PANELS.items() if kind.fits_a_slide] + others:
        panel = app.panels[name]
        with app.hurried():
            app.window.workspace.show_panels([name])
        if options:
            panel.change(**options)
        app.settle()
        if not isinstance(panel.view.figure, Placeholder):
            hinting |= {name} if HINT.search(record(panel.view).prose) else set()
            assert not HINT.search(read_svg(captioned_panel(panel.drawn()).encoded(AS_ON_SCREEN, ".svg")).prose), name
    assert hinting >= {"kernel-table", "risk", "feature-space", "by-hand"}
    assert embedded.STYLE.printed


def test_a_sweep_is_saved_and_a_stopped_one_leaves_nothing(app, monkeypatch, tmp_path):
    show(app, "xor", None)
    scene = app.scene
    open_dialog(app, "Animation…")
    app.choose("Subject", "Sweep of degree")
    type_in(app, "To", "11")
    assert app.control("Remark").text() == "Degree must be a whole number from 1 to 10, not 11.0."
    type_in(app, "To", "3")
    with Image.open(save(app, monkeypatch, tmp_path / "a.gif")) as gif:
        assert (gif.n_frames, gif.size) == (3, (189, 142))
    assert (finish(app), app.scene) == ("Exported 3 frames to a.gif.", scene)

    open_dialog(app, "Animation…")
    app.choose("Format", "Numbered PNG frames")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "frames"))
    with app.hurried():
        QTest.mouseClick(app.control("Save…"), Qt.MouseButton.LeftButton)
        notices = app.window.notices.shown
        app.wait_until(lambda: re.search(r": [1-9]\d? of 40 frames", notices["export 0"].text))
        QTest.mouseClick(app.control("Stop"), Qt.MouseButton.LeftButton)
    app.settle()
    assert (list(notices), finish(app)) == (["news"], "The export was stopped. Nothing was written.")
    assert [path.name for path in tmp_path.iterdir()] == ["a.gif"]


def test_an_animation_follows_the_open_player_and_never_shows_a_hidden_answer(app):
    show(app, "xor", "steps")
    app.choose("Method", "SMO")
    dialog = open_dialog(app, "Animation…")
    assert (app.control("Subject").currentText(), dialog.preview.image is not None) == ("Steps: SMO", True)
    app.click_on("Cancel")
    app.state.tools.set_toggle("hide", True)
    app.command("File", "Export", "Animation…")
    assert "the answer is hidden" in finish(app)


def test_two_compared_models_are_one_figure_over_the_range_on_screen(app, monkeypatch, tmp_path):
    show(app, soft_scene().comparing().but(machine=SVM(10)), None)
    view = app.canvas.frame.view
    open_dialog(app, "Figure…")
    drawing = read_svg(save(app, monkeypatch, tmp_path / "a.svg").read_bytes())
    left, right = sorted(drawing.all("box", fill=None), key=lambda box: (-round(box.height), box.x))[:2]
    assert [drawing.one(text=text).x for text in ("C = 0.2", "C = 10")] == pytest.approx([left.x, right.x], abs=2)
    assert left.width / left.height == pytest.approx(view.width / view.height, rel=0.01)
    assert drawing.texts.count("f = 0") == 1
