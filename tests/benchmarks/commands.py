"""Long commands on one core and on two, and reading a clean CSV against `numpy.loadtxt`. Linux only."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits

from svmviz.io.reading import read
from tests.benchmarks.shapes import table
from tests.benchmarks.timing import heading, report, seconds, times_faster


def written(path, X, y):
    header = ",".join([*(f"x{column}" for column in range(X.shape[1])), "class"])
    np.savetxt(path, np.column_stack([X, y]), "%.6g", ",", header=header, comments="")
    return path


def on_cores(count, *words):
    cores = sorted(os.sched_getaffinity(0))[:count]
    pin = partial(os.sched_setaffinity, 0, cores)
    command = [sys.executable, "-m", "svmviz", *map(str, words)]
    return seconds(partial(subprocess.run, command, check=True, capture_output=True, preexec_fn=pin))


def run(sizes):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        digits = written(folder / "digits.csv", *load_digits(return_X_y=True))
        large = written(folder / "large.csv", *table(10_000, 20))
        print("\n| Command | one core, s | two cores, s | ratio |\n|---|---|---|---|")
        for title, words in {
            "`tune` on digits": ("tune", digits, "--kernel", "gaussian"),
            "`fit --cv` on 10,000 × 20": ("fit", large, "--kernel", "gaussian", "--cv"),
        }.items():
            one, two = on_cores(1, *words), on_cores(2, *words)
            print(f"| {title} | {one:.1f} | {two:.1f} | {times_faster(one / two)} |", flush=True)
        heading("Reading a CSV", "`loadtxt`")
        for rows, columns in ((50_000, 30), (2000, 500), (100, 5000)):
            path = written(folder / "clean.csv", *table(rows, columns))
            theirs = partial(np.loadtxt, path, delimiter=",", skiprows=1)
            pairs = [(seconds(partial(read, path)), seconds(theirs)) for _ in range(5)]
            report(f"{columns:,} columns", rows, *zip(*pairs, strict=True))
