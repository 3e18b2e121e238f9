"""Tags and the structured SVM: a drag against the plain SVM's, and cold fits near the limit."""

import time

import numpy as np

from svmviz import Gaussian, Linear, Structured, fit
from svmviz.io.presets import preset
from svmviz.scene.sampling import subsample
from tests.benchmarks.frames import drag_frames, moons_scene
from tests.benchmarks.timing import heading, report


def drags():
    heading("Whole frame", "plain SVM")
    plain, tags = drag_frames(moons_scene(100), 150), preset("tags")
    scenes = {
        "one SVM for each of 3 tags": tags,
        "structured, 3 tags, linear": tags.but(machine=Structured(10)),
        "structured, 3 tags, Gaussian": tags.but(machine=Structured(10), kernel=Gaussian()),
        "structured, 3 classes, Gaussian": subsample(preset("iris-species"), 100, 0).but(machine=Structured(10)),
    }
    for name, scene in scenes.items():
        report(name, 100, drag_frames(scene, 150), plain)


def timed(points, labels, kernel):
    began = time.perf_counter()
    status = fit(points, labels, kernel, Structured()).status
    return f"{time.perf_counter() - began:.2f}" + ("" if status == "optimal" else f", {status}")


def cold_fits():
    print("\n| Cold, 500 points, seconds | linear | σ = 1 | σ = 0.15 |\n|---|---|---|---|")
    random = np.random.default_rng(0)
    points = random.uniform(-2, 2, (500, 2))
    for count, kind in ((3, "classes"), (10, "classes"), (3, "tags"), (5, "tags")):
        angles = 2 * np.pi * np.arange(count) / count
        scores = points @ [np.cos(angles), np.sin(angles)] + 0.3 * random.normal(size=(500, count))
        labels = scores > 0.3 if kind == "tags" else scores.argmax(axis=1)
        cells = [timed(points, labels, kernel) for kernel in (Linear(), Gaussian(), Gaussian(0.15))]
        print(f"| {count} {kind} |", " | ".join(cells), "|", flush=True)


def run(_sizes):
    drags()
    cold_fits()
