"""Starts Qt and runs the window."""

import atexit

# scipy needs this, and a worker may still be loading scipy as Python exits, when this refuses to load.
import concurrent.futures.thread  # noqa: F401
import gc
import os
import platform
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QEventLoop, QMessageLogContext, Qt, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QGuiApplication
from PySide6.QtWidgets import QApplication

from svmviz.course.lesson import Lesson
from svmviz.learning.model import Outcome
from svmviz.scene.scene import InputError, Scene
from svmviz.ui.shell.window import Window
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.state.worker import Worker

WITHOUT_DISPLAY = "These commands need no display: svmviz fit, plot, gram, bounds and tune (see svmviz --help)."

_open_windows: set[Window] = set()  # nothing else refers to those that `explore` opened


@atexit.register
def _stop_workers() -> None:
    """Python may exit with a window open, and Qt is about to delete what its workers report to."""
    for window in _open_windows:
        for worker in window.findChildren(Worker):
            worker.close()


def _has_display() -> bool:
    wanted = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(os.environ.get(name) for name in wanted)


def _explain_fatal(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts when it cannot reach the display, so this is the only place to say so."""
    if kind == QtMsgType.QtFatalMsg:
        cause = "the display cannot be opened, or a library that the README lists is missing"
        print(f"svmviz: {cause}. {WITHOUT_DISPLAY}", file=sys.stderr, flush=True)
        os._exit(2)


class Application(QApplication):
    file_given = Signal(object)

    def event(self, event: QEvent) -> bool:
        """macOS hands over a file that was double-clicked by an event, and not on the command line."""
        if isinstance(event, QFileOpenEvent):
            self.file_given.emit(Path(event.file()))
        return super().event(event)


def application() -> QApplication:
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    if not _has_display():
        raise InputError(f"there is no display to open a window on. {WITHOUT_DISPLAY}")
    qInstallMessageHandler(_explain_fatal)
    app = (Application if sys.platform == "darwin" else QApplication)(["svmviz"])
    qInstallMessageHandler(None)
    app.setStyle("Fusion")
    return app


def report_errors_to(state: WindowState) -> None:
    """Those that nobody foresaw, in a notice and not a dialog: an error in painting would open them without end."""
    last = ""

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        nonlocal last
        details = "".join(traceback.format_exception(kind, error, trace))
        if details == last:
            return
        last = details
        print(details, file=sys.stderr)
        system = f"Python {platform.python_version()} on {platform.platform()}\n"
        offers = {"Copy the details": lambda: QGuiApplication.clipboard().setText(system + details)}
        text = f"Something went wrong inside svmviz. Your points are safe, and can be saved. {kind.__name__}: {error}"
        state.messages.notify(text, offers, "error")

    sys.excepthook = report


def open_window(scene: Scene) -> Window:
    application()
    # A busy worker must hand the interpreter back to the GUI thread well within a frame.
    sys.setswitchinterval(0.001)
    window = Window(scene)
    window.open_on_screen()
    return window


def run_window(
    scene: Scene,
    path: Path | None,
    notes: Sequence[str],
    lesson: Lesson | None = None,
    asks: bool = False,
    kernel_is_chosen: bool = False,
) -> int:
    """With `asks`, the file is opened as the File menu would, so that the user can choose its label, or read
    why it cannot be opened."""
    window = open_window(scene)
    window.state.messages.notify(" ".join(notes))
    if kernel_is_chosen:
        window.kernel_offer.keep_kernel()
    if lesson:
        window.player.open(lesson, path)
    elif path and asks:
        window.opener.open_file(path)
    elif path:
        window.scene_file.came_from(path)
    if isinstance(app := application(), Application):
        app.file_given.connect(window.opener.open_file)
    report_errors_to(window.state)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()  # what start-up made is never garbage, and scanning it would cost a frame
    status = app.exec()
    window.deleteLater()
    return status


def explore(scene: Scene, block: bool) -> tuple[Scene, Outcome | None] | None:
    """Open a window from someone else's program. With `block`, give the scene it closed on, and its fit if done."""
    interval = sys.getswitchinterval()
    window = open_window(scene)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _open_windows.add(window)

    def forget() -> None:
        _open_windows.discard(window)
        sys.setswitchinterval(interval)

    window.destroyed.connect(forget)
    if not block:
        return None
    left: tuple[Scene, Outcome | None] = scene, None

    def remember() -> None:
        nonlocal left
        fitter = window.state.fitter
        left = window.scene_file.snapshot(), fitter.answer.outcome if fitter.answer and fitter.up_to_date else None

    window.closing.connect(remember)
    loop = QEventLoop()
    window.destroyed.connect(loop.quit)
    loop.exec()
    return left
