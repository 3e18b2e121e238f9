"""Other machines than the plain SVM: cold against scikit-learn's own, and every one's refit after a drag."""

import time
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn import svm

from svmviz import SVM, SVR, Gaussian, NuSVM, OneClass, fit
from svmviz.learning.machines.multiclass import SCHEMES
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.parameters import switched
from tests.benchmarks.frames import moons_scene
from tests.benchmarks.timing import heading, milliseconds, moons, report, seconds

COUNT, COLD_COUNT, NARROW = 200, 2000, 0.1


def refits(scene, steps):
    """Take a point that has weight round a circle, in steps of about two pixels."""
    model, times = scene.train().model, []
    free = np.flatnonzero(model.roles == 1)
    weighted = free if len(free) else model.support
    index = weighted[0] if len(weighted) else 0  # nearest neighbours give no point a weight
    first = scene.data.values
    for step in range(1, steps + 1):
        values = first.copy()
        values[index] += 0.1 * np.array([np.sin(step / 10), 1 - np.cos(step / 10)])
        scene = replace(scene, data=replace(scene.data, values=values))
        began = time.perf_counter()
        model = scene.train(model).model
        times.append(time.perf_counter() - began)
        assert model.certified or scene.machine.name in ("perceptron", "neighbours")
    return times


def cold_fits():
    (X, y), gamma = moons(COLD_COUNT), 0.5 / NARROW**2
    pairs = {
        "SV regression of the class, C = 1, ε = 0.1": (SVR(1, 0.1), svm.SVR(gamma=gamma)),
        "ν-SVM, ν = 0.5": (NuSVM(0.5), svm.NuSVC(nu=0.5, gamma=gamma)),
        "one-class, ν = 0.1": (OneClass(0.1), svm.OneClassSVM(nu=0.1, gamma=gamma)),
        "one-class, ν = 0.5": (OneClass(0.5), svm.OneClassSVM(nu=0.5, gamma=gamma)),
    }

    def certified_fit(machine):
        assert fit(X, y, Gaussian(NARROW), machine).status == "optimal"

    heading(f"Cold, σ = {NARROW}")
    for name, (machine, peer) in pairs.items():
        turns = [(seconds(partial(certified_fit, machine)), seconds(partial(peer.fit, X, y))) for _ in range(5)]
        report(name, COLD_COUNT, *zip(*turns, strict=True))


def run(_sizes):
    cold_fits()
    plain = moons_scene(COUNT)
    scenes = {name: plain.but(machine=switched(plain.machine, kind)) for name, kind in MACHINES.items()}
    scenes["svm, no bias"] = plain.but(machine=SVM(plain.machine.C, no_bias=True))
    scenes["svm, weighted"] = plain.but(machine=SVM(plain.machine.C, positive_weight=3))
    three = replace(
        plain.data, labels=np.where(plain.projection.points[:, 0] > 1.3, 2, plain.labels), classes=("a", "b", "c")
    )
    scenes |= {f"three classes, {scheme}": plain.but(data=three, multiclass=scheme) for scheme in SCHEMES}
    print("\n| Refit after a drag | median ms | 95th pct ms |\n|---|---|---|")
    for name, scene in scenes.items():
        times = refits(scene, 30)
        print(f"| {name} | {milliseconds(np.median(times))} | {milliseconds(np.percentile(times, 95))} |")
