"""Regenerates the manual's screenshots:  python docs/screenshots.py

With a folder as its argument it instead writes every layout and task there, in both themes at two screen sizes.
"""

import os
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from svmviz import OneClass, OneNorm, Polynomial, Ranking
from svmviz.scene.presets import preset
from svmviz.scene.sampling import split
from svmviz.scene.scene import Scene
from svmviz.ui.charts.look import Look
from svmviz.ui.shell.application import application
from svmviz.ui.shell.window import Window
from svmviz.ui.state.worker import Worker

SHOTS = {
    "window": (preset("iris"), "Margins"),
    "columns": (preset("iris-all").but(mode="margin"), "Margins"),
    "slice": (preset("iris-all").but(along="components"), "Margins"),
    "scores": (split(preset("overlap"), 0.3, 0), "Scores"),
    "why": (preset("overlap"), "Why"),
    "kernels": (preset("circles").but(kernel=Polynomial(2, 0)), "Kernels"),
    "perceptron": (preset("four-points"), "Perceptron"),
    "generalisation": (preset("moons"), "Generalisation"),
    "path": (preset("overlap"), "Path"),
    "shattering": (
        preset("xor").but(kernel=preset("blobs").kernel, machine=preset("blobs").machine),
        "Shattering",
    ),
    "classes": (preset("iris-species"), "Classes"),
    "sparsity": (preset("circles").but(kernel=Polynomial(3), machine=OneNorm()), "Sparsity"),
    "regression": (preset("sinc"), "Margins"),
    "ranking": (preset("iris-species").but(machine=Ranking()), "Margins"),
    "one-class": (preset("moons").but(machine=OneClass()), "Margins"),
}
IN_THE_MANUAL = ("window", "columns", "scores", "why", "kernels", "generalisation", "classes")


def shoot(scene: Scene, layout: str, size: tuple[int, int], dark: bool, path: Path) -> None:
    window = Window(scene)
    window.state.theme.set_look(Look(dark))
    window.workspace.show_layout(layout)
    window.resize(*size)
    window.show()
    if layout == "Why":
        window.state.selection.set_probe(scene.points.mean(axis=0).round(1) + 0.8)
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.4:
        application().processEvents()
        time.sleep(0.02)
        if any(worker.busy for worker in window.findChildren(Worker)):
            quiet_since = time.monotonic()
    window.grab().save(str(path))
    window.close()
    window.deleteLater()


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
            shoot(*SHOTS[name], size, dark, review / f"{size[0]}-{theme}-{name}.png" if review else path)


if __name__ == "__main__":
    main()
