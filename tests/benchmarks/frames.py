"""From a mouse move to the painted boundary, in the real window with its default panels."""

import time

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEventLoop, QPoint, Qt
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from svmviz import SVM, Formula, Gaussian
from svmviz.learning.model import Role
from svmviz.scene.dataset import Dataset
from svmviz.scene.scene import Scene
from svmviz.ui.shell.application import application, open_window
from tests.benchmarks.timing import SIGMA, C, heading, moons, report, seconds

FORMULAS = {
    "a formula proven to meet Mercer's condition": "exp(-dist/0.8) + 0.1*(dot + 1)^2",
    "a formula that is checked in each frame": "exp(-dist/0.8)*cos(x1 - z1)",
    "a formula that breaks it and stays convex": "exp(-dist) - 1",
    "a formula that is not convex": "exp(-dist^2) - 0.5*dot",
}


def moons_scene(count):
    X, y = moons(count)
    return Scene(Dataset(X, y, np.zeros_like(y))).but(kernel=Gaussian(SIGMA), machine=SVM(C))


def drag_frames(scene, frames, after_each=lambda frame: None):
    """Drag a free support vector round a circle, two pixels a frame, each move sent once the last is painted."""
    app, window = application(), open_window(scene)
    canvas, state = window.canvas, window.state

    def working():
        unfitted = not all(fitter.up_to_date for fitter in state.fitters)
        return unfitted or any(panel.isVisible() and panel.behind for panel in window.panels.made.values())

    while working():
        app.processEvents()
        time.sleep(0.02)  # QTest.qWait would keep the GIL from the workers
    model = state.fitter.result.model
    index = int(np.argmax(model.roles == Role.FREE))
    x, y = canvas.frame.to_pixels(scene.projection.points)[index]

    loop, paint = QEventLoop(), canvas.paint_figure

    def paint_and_tell(*given):
        paint(*given)
        now = state.document.scene
        if now is not before and all(now.is_unchanged(plot.result.scene) for plot in canvas.plots):
            loop.quit()  # the loop returns once the paint has been flushed to the screen

    def at(step):
        return QPoint(round(x + 20 * np.sin(step / 10)), round(y + 20 - 20 * np.cos(step / 10)))

    before, times = scene, []
    QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=at(0))
    canvas.paint_figure = paint_and_tell
    for step in range(4, frames + 4):
        before, began = state.document.scene, time.perf_counter()
        QTest.mouseMove(canvas.viewport(), at(step))
        assert state.document.scene is not before
        loop.exec()
        times.append(time.perf_counter() - began)
        assert state.fitter.result.model.certified or not model.convex
        after_each(len(times))
    QTest.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton, pos=at(step))
    state.document.undo()
    window.close()
    app.processEvents()
    return times


def matplotlib_frames(count, frames):
    """Fit, evaluate a 101² grid, replace the three contours, and redraw a figure of the plot's size."""
    X, y = moons(count)
    figure = Figure(figsize=(7.9, 6.6), dpi=100)
    canvas, axes = FigureCanvasAgg(figure), figure.subplots()
    axes.scatter(*X.T, c=y, s=12)
    xs, ys = np.meshgrid(*(np.linspace(low, high, 101) for low, high in zip(X.min(0), X.max(0), strict=True)))
    canvas.draw()

    def frame():
        model = SVC(C=C, gamma=1 / (2 * SIGMA**2)).fit(X, y)
        f = model.decision_function(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
        lines = axes.contour(xs, ys, f, levels=[-1, 0, 1], colors="k", linestyles=["--", "-", "--"])
        canvas.draw()
        lines.remove()

    return [seconds(frame) for _ in range(frames)]


def run(sizes):
    heading("Whole frame", "scikit-learn + matplotlib")
    for count in sizes:
        large = count > 5000
        ours = drag_frames(moons_scene(count), 60 if large else 300)
        report("drag", count, ours, matplotlib_frames(count, 2 if large else 15))
    heading("Whole frame", "plain frame")
    for count in sizes:
        scene, frames = moons_scene(count), 60 if count > 5000 else 100
        pair = scene.comparing().but(kernel=Gaussian(2 * SIGMA))
        report("drag, two models side by side", count, drag_frames(pair, frames), drag_frames(scene, frames))
    scenes = {"with the points numbered": moons_scene(10)}
    scenes |= {title: moons_scene(200).but(kernel=Formula(text)) for title, text in FORMULAS.items()}
    for title, scene in scenes.items():
        plain = drag_frames(moons_scene(200), 100)
        report(f"drag, {title}", len(scene.rows), drag_frames(scene, 100), plain)
