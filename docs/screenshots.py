"""Regenerates the manual's screenshots and the README's animation:  python docs/screenshots.py

With a folder as its argument it instead writes every layout and task there, in both themes at two screen sizes.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider, QWidget

import svmviz
from svmviz.figures.charts.style import Style
from svmviz.figures.pages.gif import gif_of
from svmviz.io.presets import preset
from svmviz.scene.dataset import Dataset
from svmviz.scene.picture import with_picture_wanted
from svmviz.scene.sampling import redrawn, split
from svmviz.scene.scene import Scene
from svmviz.ui.shell.application import application
from svmviz.ui.shell.window import Window
from svmviz.ui.state.worker import Worker


def ten_classes() -> Scene:
    labels = np.arange(200) % 10
    angles = labels * 2 * np.pi / 10
    points = np.column_stack([np.cos(angles), np.sin(angles)]) + np.random.default_rng(0).normal(0, 0.16, (200, 2))
    data = Dataset(points, labels, np.zeros_like(labels), classes=tuple(map(str, range(10))))
    return Scene(data).but(multiclass="ovo", machine=svmviz.SVM(C=10))


IRIS, SPECIES, ALL_FOUR = preset("iris"), preset("iris-species"), preset("iris-all")
FOUR, OVERLAP, MOONS, CIRCLES = preset("four-points"), preset("overlap"), preset("moons"), preset("circles")
TABLE = with_picture_wanted(ALL_FOUR.but(data=replace(ALL_FOUR.data, changes=np.zeros(150, dtype=int)), note=""))
# A scene, a layout, and the panels' own controls as a lesson's step would set them.
SHOTS: dict[str, tuple[Any, ...]] = {
    "empty": (Scene(), "Margins"),
    "window": (IRIS, "Margins"),
    "compare": (MOONS.comparing().but(kernel=svmviz.Gaussian(0.12)), "Margins"),
    "four-points": (FOUR, "Margins"),
    "columns": (ALL_FOUR.but(mode="margin"), "Margins"),
    "slice": (ALL_FOUR.but(along="components"), "Margins"),
    "rows": (split(ALL_FOUR, 0.3, 0), "Rows"),
    "scores": (split(OVERLAP, 0.3, 0), "Scores"),
    "table": (TABLE, "Table"),
    "row": (TABLE, "This row"),
    "tuning": (TABLE.but(kernel=svmviz.Gaussian()), "Tuning"),
    "scores-regression": (split(preset("sinc"), 0.3, 0), "Scores"),
    "scores-classes": (split(SPECIES, 0.3, 0), "Scores"),
    "why": (OVERLAP, "Why"),
    "kernels": (CIRCLES.but(kernel=svmviz.Polynomial(2, 0)), "Kernels"),
    "eigenvalues": (MOONS.but(kernel=svmviz.Sigmoid()), "Kernels", {"gram": {"mode": "spectrum"}}),
    "feature-table": (preset("xor"), "Kernels", {"feature-space": {"view": "table"}}),
    "formula": (MOONS.but(kernel=svmviz.Formula("exp(-dist/0.8) + 0.1*(dot + 1)^2")), "Kernels"),
    "number-line": (preset("on-a-line"), "Kernels"),
    "precomputed": (preset("sequences"), "Margins"),
    "perceptron": (FOUR, "Perceptron", {"rivals": {"ticked": ["perceptrons", "fisher", "logistic"]}}),
    "generalisation": (MOONS, "Generalisation"),
    "generalisation-linear": (split(OVERLAP, 0.3, 0), "Generalisation"),
    "path": (OVERLAP, "Path"),
    "shattering": (preset("xor").but(kernel=svmviz.Linear(), machine=preset("blobs").machine), "Shattering"),
    "solving": (FOUR, "Solving"),
    "solving-smo": (OVERLAP, "Solving", {"steps": {"method": "smo", "step": 5}}),
    "by-hand": (FOUR, "By hand"),
    "by-hand-dual": (FOUR, "By hand", {"by-hand": {"side": "dual"}}),
    "pair": (FOUR, "Solving", {"programme": {"mode": "pair"}}),
    "learning-curve": (OVERLAP, "Generalisation", {"risk": {"against": "n", "all_": True}}),
    "weights-plane": (OVERLAP.but(machine=svmviz.OneNorm(C=0.03)), "Sparsity"),
    "two-class-problem": (SPECIES.but(opened=(2, 1)), "Classes"),
    "lanes": (ALL_FOUR.but(multiclass="ovo", mode="margin"), "Classes"),
    "structured-tags": (preset("tags").but(machine=svmviz.Structured(C=10)), "Tags"),
    "solution": (FOUR, "Worked solution"),
    "classes": (SPECIES, "Classes"),
    "ten-classes": (ten_classes(), "Classes"),
    "tags": (preset("tags"), "Tags"),
    "costs": (SPECIES.but(machine=svmviz.Structured()), "Costs"),
    "sparsity": (CIRCLES.but(kernel=svmviz.Polynomial(3), machine=svmviz.OneNorm()), "Sparsity"),
    "zero-norm": (redrawn(preset("blobs"), noise_columns=8).but(machine=svmviz.ZeroNorm()), "Sparsity"),
    "squared": (OVERLAP.but(machine=svmviz.SquaredSVM()), "Margins"),
    "nu": (OVERLAP.but(machine=svmviz.NuSVM()), "Why"),
    "least-squares": (OVERLAP.but(machine=svmviz.LeastSquares()), "Margins"),
    "logistic": (OVERLAP.but(machine=svmviz.Logistic()), "Why"),
    "perceptron-machine": (preset("blobs").but(machine=svmviz.Perceptron()), "Margins"),
    "neighbours": (MOONS.but(machine=svmviz.Neighbours()), "Margins"),
    "regression": (preset("sinc"), "Margins"),
    "ridge": (preset("sinc").but(machine=svmviz.Ridge()), "Generalisation"),
    "ranking": (SPECIES.but(machine=svmviz.Ranking()), "Margins"),
    "one-class": (MOONS.but(machine=svmviz.OneClass()), "Margins"),
}
POINTER = (0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)
EASED = (1 - np.cos(np.linspace(0, np.pi, 16))) / 2
DROPPED_AT = np.array([0.55, 1.2])
IN_THE_MANUAL = ("window", "compare", "columns", "row", "why", "kernels", "generalisation", "classes")


def settle(window: Window, quiet: float = 0.4) -> None:
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < quiet:
        application().processEvents()
        time.sleep(0.02)
        unfitted = not all(fitter.up_to_date for fitter in window.state.fitters)
        if unfitted or any(worker.busy for worker in window.findChildren(Worker)):
            quiet_since = time.monotonic()


def shoot(name: str, size: tuple[int, int], dark: bool, path: Path) -> None:
    scene, layout, *options = SHOTS[name]
    window = Window(scene)
    window.state.theme.set_style(Style(dark))
    window.workspace.show_layout(layout)
    window.resize(*size)
    window.show()
    for panel, values in dict(*options).items():
        window.panels[panel].restore(replace(window.panels[panel].panel, **values))
    if layout == "This row":
        window.state.selection.select(np.array([70]))
    if layout == "Why":
        window.state.selection.set_probe(scene.projection.points.mean(axis=0).round(1) + 0.8)
    settle(window)
    window.grab().save(str(path))
    window.close()
    window.deleteLater()


def drag(window: Window, widget: QWidget, path: list[QPoint]) -> Iterator[QImage]:
    """The window at each place on the path, with the pointer drawn in."""
    for step, position in enumerate([path[0], *path, path[-1]]):
        at = widget.mapTo(window, position)
        if step in (1, len(path) + 1):
            event = QTest.mousePress if step == 1 else QTest.mouseRelease
            event(window.windowHandle(), Qt.MouseButton.LeftButton, pos=at)
        else:
            QTest.mouseMove(window.windowHandle(), at)
        settle(window, 0.2)
        image = window.grab().toImage()
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Style().pen("white", 1.5))
            painter.setBrush(Qt.GlobalColor.black)
            painter.drawPolygon([at + QPoint(*corner) for corner in POINTER])
        yield image


def film(path: Path) -> None:
    """A point is dragged among the other class, and then σ is narrowed, by real mouse events."""
    window = Window(MOONS.but(recipe=None))
    window.resize(1180, 720)
    window.show()
    settle(window)
    start = MOONS.projection.points[np.argmax(MOONS.projection.points[:, 0])]
    places = start + EASED[:, None] * (DROPPED_AT - start) + np.sin(np.pi * EASED)[:, None] * (0, 0.5)
    pixels = [QPointF(*pixel).toPoint() for pixel in window.canvas.frame.to_pixels(places)]
    frames = list(drag(window, window.canvas.viewport(), pixels))
    slider = next(each for each in window.findChildren(QSlider) if each.accessibleName() == "σ slider")
    handle = slider.rect().center() + QPoint(round((slider.value() / slider.maximum() - 0.5) * slider.width()), 0)
    frames += drag(window, slider, [handle - QPoint(round(26 * share), 0) for share in EASED])
    pauses = {0: 700, len(frames) // 2 - 1: 700, len(frames) - 1: 1800}
    path.write_bytes(gif_of(frames, [pauses.get(position, 90) for position in range(len(frames))]))
    for worker in window.findChildren(Worker):
        worker.close()


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    review = Path(sys.argv[1]) if sys.argv[1:] else None
    everything = product(SHOTS, ((1366, 768), (1920, 1080)), (False, True))
    for name, size, dark in everything if review else product(IN_THE_MANUAL, [(1366, 768)], [False]):
        path = Path(__file__).parent / "images" / f"{name}.png"
        with tempfile.TemporaryDirectory() as home:
            os.environ["SVMVIZ_HOME"] = home
            theme = "dark" if dark else "light"
            shoot(name, size, dark, review / f"{size[0]}-{theme}-{name}.png" if review else path)
    if not review:
        with tempfile.TemporaryDirectory() as home:
            os.environ["SVMVIZ_HOME"] = home
            film(Path(__file__).parent / "images" / "drag.gif")


if __name__ == "__main__":
    main()
