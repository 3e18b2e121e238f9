"""The program as it ships, made to quit in the middle of some work:  closing.py WORK POINTS DELAY

It prints whether the work was still going on, and when it was asked to quit.
"""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from PySide6.QtCore import QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QFileDialog

from svmviz import SVM
from svmviz.io.presets import preset
from svmviz.scene.generators import generate
from svmviz.ui.shell import application
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets import dialogs


def begin(window, work, count):
    """Set the work going, and give the worker that does it."""
    home = Path(os.environ["SVMVIZ_HOME"])
    if work == "fit":
        window.state.document.load(moons(count))
        return window.state.fitter.worker
    if work == "reading":
        rows = np.random.default_rng(0).integers(0, 1000, (count, 3)) % (1000, 1000, 2)
        (home / "table.csv").write_text("".join(f"{x},{y},{label}\n" for x, y, label in rows.tolist()))
        window.opener.open_file(home / "table.csv")
        return window.opener.findChild(Worker)
    if work == "exporting":
        with mock.patch.object(QFileDialog, "getSaveFileName", return_value=(str(home / "gram.csv"), "")):
            window.menus.actions["Gram matrix as a table…"].trigger()
        return next(worker for worker in window.findChildren(Worker) if worker.busy and worker.parent() is window)
    for check in window.panels["rivals"].checks.values():
        check.setChecked(True)
    window.workspace.show_panels([work])
    return window.panels[work].scheduler.worker


def moons(count):
    scene = preset("moons")
    return scene.but(data=generate(replace(scene.recipe, size=count, noise=0.3)), machine=SVM(100))


def script(window, work, count, delay):
    def wait_for_the_fit():
        if not window.state.fitter.up_to_date:
            QTimer.singleShot(5, wait_for_the_fit)
            return
        worker = begin(window, work, count)
        QTimer.singleShot(round(1000 * delay), lambda: leave(worker))

    def leave(worker):
        print(worker.busy, time.time(), flush=True)
        window.menus.actions["Quit"].trigger()

    window.workspace.show_panels([])
    wait_for_the_fit()
    return window


def print_qt_message(kind, context, message):
    if not message.startswith("This plugin does not support"):  # the offscreen platform's own remarks
        print(message, file=sys.stderr)


def main(work, count, delay):
    application.application()
    qInstallMessageHandler(print_qt_message)
    open_window = application.open_window
    application.open_window = lambda scene: script(open_window(scene), work, count, delay)
    dialogs.ask = lambda *_: dialogs.Answer.Discard
    return application.run_window(moons(20 if work in ("fit", "reading") else count), None, [])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3])))
