"""Every machine's refit after a drag at 200 points, against the plain SVM's whole frame."""

import time
from dataclasses import replace

import numpy as np

from svmviz import SVM
from svmviz.learning.machines.committee import SCHEMES
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.parameters import switched
from tests.benchmarks.frames import drag_frames, moons_scene
from tests.benchmarks.timing import heading, report

COUNT, FRAMES = 200, 3


def refits(scene, steps):
    """Take a point that has weight round a circle, in steps of about two pixels."""
    model, times = scene.train().model, []
    free = np.flatnonzero(model.roles == 1)
    index, first = free[0] if len(free) else model.support[0], scene.data.values
    for step in range(1, steps + 1):
        values = first.copy()
        values[index] += 0.1 * np.array([np.sin(step / 10), 1 - np.cos(step / 10)])
        scene = replace(scene, data=replace(scene.data, values=values))
        began = time.perf_counter()
        model = scene.train(model).model
        times.append(time.perf_counter() - began)
        assert model.certified or scene.machine.name == "perceptron"
    return times


def run(_sizes):
    plain = moons_scene(COUNT)
    scenes = {name: plain.but(machine=switched(plain.machine, kind)) for name, kind in MACHINES.items()}
    scenes["svm, no bias"] = plain.but(machine=SVM(plain.machine.C, no_bias=True))
    scenes["svm, weighted"] = plain.but(machine=SVM(plain.machine.C, positive_weight=3))
    three = replace(plain.data, labels=np.where(plain.points[:, 0] > 1.3, 2, plain.labels), classes=("a", "b", "c"))
    scenes |= {f"three classes, {scheme}": plain.but(data=three, multiclass=scheme) for scheme in SCHEMES}
    allowed = FRAMES * np.array(drag_frames(plain, 100))
    heading("Refit after a drag", f"{FRAMES} plain frames")
    for name, scene in scenes.items():
        report(name, COUNT, refits(scene, 30), allowed, 1)
