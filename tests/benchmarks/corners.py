"""The awkward problems: a cold fit, a refit after a drag, and peak memory, each in a process of its own."""

import math
import multiprocessing
import time

import numpy as np

from svmviz import SVM, Gaussian, Linear, Polynomial, fit
from tests.benchmarks.shapes import Case, table
from tests.benchmarks.timing import SIGMA, C, moons, peak_megabytes

CORNERS = {
    "linear": (Linear(), C),
    "cubic": (Polynomial(3), C),
    "σ = 0.1": (Gaussian(0.1), C),
    "σ = 0.02": (Gaussian(0.02), C),
    "C = 10⁶": (Gaussian(SIGMA), 1e6),
    "hard margin": (Gaussian(SIGMA), math.inf),
    "hard margin, linear": (Linear(), math.inf),
    "random labels": (Gaussian(SIGMA), C),
}
TABLES = [
    (1000, 7000, 2, "linear"),
    (1000, 7000, 10, "gaussian"),
    (10_000, 50, 2, "gaussian"),
    (20_000, 16, 26, "gaussian"),
]


def measure(name, count):
    (X, y), (kernel, penalty) = moons(count), CORNERS[name]
    if name == "random labels":
        y = np.random.default_rng(0).integers(2, size=count)
    fit(X[:20], y[:20])  # loads the solver
    began = time.perf_counter()
    cold = fit(X, y, kernel, SVM(penalty))
    cold_seconds, drag = time.perf_counter() - began, "–"
    if cold.status == "optimal":
        X[np.argmax((cold.alpha > 0) & (cold.alpha < penalty)), 0] += 0.01
        began = time.perf_counter()
        assert fit(X, y, kernel, SVM(penalty), start=cold).status == "optimal"
        drag = f"{1000 * (time.perf_counter() - began):,.0f}"
    peak = peak_megabytes()
    return f"| {name} | {count:,} | {cold.status} | {1000 * cold_seconds:,.0f} | {drag} | {peak} |"


def measure_table(rows, columns, classes, kernel):
    case = Case(*table(rows, columns, classes), kernel, C=10)
    began = time.perf_counter()
    status = case.ours()().status
    return f"| {case} | | {status} | {1000 * (time.perf_counter() - began):,.0f} | | {peak_megabytes()} |"


def run(sizes):
    print("\n| Corner | n | status | cold ms | drag ms | peak MB |\n|---|---|---|---|---|---|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for count in (size for size in sizes if size >= 1000):
            for name in CORNERS:
                print(pool.apply(measure, (name, count)), flush=True)
        for shape in TABLES:
            print(pool.apply(measure_table, shape), flush=True)
