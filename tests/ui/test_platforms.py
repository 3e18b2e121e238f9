"""What differs from one desktop to the next: Qt's platform, save dialogs, trackpads, fonts and other Qt bindings."""

import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication, QFileDialog

from svmviz.cli import main
from svmviz.figures.charts.figure import Placeholder
from svmviz.figures.pages import headless
from svmviz.figures.pages.captioned import CaptionedFigure
from svmviz.io.writing.figures import FORMATS, Page
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.dialogs import ask_save_path

EXPLORE = "import svmviz; svmviz.explore([[0, 0], [1, 1]], [0, 1], block=False)"


@pytest.mark.parametrize(
    ("system", "platform"), [("win32", "windows"), ("darwin", "offscreen"), ("linux", "offscreen")]
)
def test_plot_asks_for_a_platform_that_has_fonts_and_leaves_windows_its_theme(monkeypatch, system, platform):
    application = Mock(instance=lambda: None)
    monkeypatch.setattr(headless, "QGuiApplication", application)
    monkeypatch.setattr(headless, "sys", Mock(platform=system))
    headless.start_without_display()
    (words,) = application.call_args.args
    assert words[words.index("-platform") + 1] == platform
    assert ("-platformtheme" in words) == (system != "win32")


def test_a_panel_is_drawn_on_the_platform_that_the_command_chooses(tmp_path):
    words = ["plot", "--preset", "xor", "--panel", "gram", "-o", "out.pdf"]
    done = subprocess.run([sys.executable, "-m", "svmviz", *words], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


def test_figures_are_drawn_on_any_thread_with_no_widget_and_nothing_of_the_window(tmp_path):
    script = """
import sys
from concurrent.futures import ThreadPoolExecutor
from svmviz.cli import main
from svmviz.figures.pages import headless
headless.start_without_display()
for words in ("--panel steps -o steps.png", "--grid C=1,2 -o grid.svg"):
    assert ThreadPoolExecutor().submit(main, f"plot --preset xor --dpi 50 {words}".split()).result() == 0
print(type(headless.QGuiApplication.instance()).__name__, "svmviz.ui" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("QGuiApplication False\n", "")


@pytest.mark.parametrize(
    ("typed", "saved"), [(None, "plot.pdf"), ("mine.svg", "mine.svg"), ("plot.png", "plot.png"), ("C 0.5", "C 0.5.pdf")]
)
def test_the_chosen_format_is_saved_unless_a_suffix_is_typed(monkeypatch, tmp_path, typed, saved):
    def as_gtk_does(parent, title, suggested, filters):
        return str(tmp_path / (typed or Path(suggested).name)), filters.split(";;")[-1]

    monkeypatch.setattr(QFileDialog, "getSaveFileName", as_gtk_does)
    assert ask_save_path(None, "Export", "plot.png", FORMATS) == tmp_path / saved


def test_a_suffix_that_windows_adds_to_a_typed_one_is_dropped(monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.pdf.png"), ""))
    assert ask_save_path(None, "Export", "plot.png", FORMATS) == tmp_path / "a.pdf"


def test_a_suffix_that_is_not_understood_is_refused_and_asked_for_again(monkeypatch, tmp_path):
    typed = Mock(side_effect=[(str(tmp_path / name), "") for name in ("anim.gif", "a.jpg", "a.svg")])
    asked = Mock(side_effect=[dialogs.Answer.Cancel, dialogs.Answer.Retry])
    monkeypatch.setattr(QFileDialog, "getSaveFileName", typed)
    monkeypatch.setattr(dialogs, "ask", asked)
    assert [ask_save_path(None, "Export", "plot.png", FORMATS) for _ in range(2)] == [None, tmp_path / "a.svg"]
    assert asked.call_args_list[0].args[1] == "anim.gif was not saved: the name must end in .png or .svg or .pdf."


@pytest.mark.parametrize("spread", [0.1, -0.1])
def test_a_pinch_zooms_about_the_fingers(app, spread):
    app.open("xor")
    fingers, other = app.pixel((0.5, 0.5)), app.pixel((-0.5, 0.5))
    on_screen = QPointF(app.canvas.viewport().mapToGlobal(fingers))
    in_window = app.window.mapFromGlobal(on_screen)
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(kind, device, 2, in_window, in_window, on_screen, spread, QPointF())
    QApplication.sendEvent(app.window.windowHandle(), pinch)
    app.settle()
    assert (app.pixel((0.5, 0.5)) - fingers).manhattanLength() <= 2
    assert (fingers - app.pixel((-0.5, 0.5))).x() / (fingers - other).x() == pytest.approx(1 + spread, abs=0.02)


def test_a_control_character_in_a_label_leaves_the_svg_well_formed(qapp, tmp_path):
    (tmp_path / "in.csv").write_text('a,b,class\n1,2,"x\vy"\n3,4,z\n5,1,"x\vy"\n0,0,z\n')
    assert main(["plot", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.svg")]) == 0
    drawing = ElementTree.parse(tmp_path / "out.svg").getroot()
    assert "x\N{REPLACEMENT CHARACTER}y" in "".join(drawing.itertext())
    (families,) = {text.get("font-family") for text in drawing.findall(".//{*}text")}
    assert families.endswith(", sans-serif")


def test_any_text_leaves_an_svg_well_formed(qapp):
    markup = '<a> & font-family="x" ]]>'
    text = markup + "".join(map(chr, [*range(32), 0xD800, 0xFFFE, 0xFFFF]))
    drawing = CaptionedFigure(Placeholder(text), text).encoded(Page(), ".svg")
    title, *rest = (part for part in ElementTree.fromstring(drawing).itertext() if part.strip())
    assert title.startswith(markup)
    assert markup in "".join(rest)


def test_python_exits_quietly_with_a_window_open_and_at_work(tmp_path):
    # pyqtgraph would take this for PyQt6, and prefer it.
    (tmp_path / "PyQt6.py").touch()
    script = f"""
import atexit, threading, PyQt6
atexit.register(lambda: print(threading.active_count()))
{EXPLORE}
from PySide6.QtTest import QTest
while threading.active_count() == 1:
    QTest.qWait(10)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "1\n")
    assert "Traceback" not in done.stderr


def test_explore_says_what_to_do_when_ipython_has_shut_pyside_out():
    script = f"import sys; sys.modules['PySide6'] = None; {EXPLORE}"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "`import PySide6.QtCore` first" in done.stderr.splitlines()[-1]
