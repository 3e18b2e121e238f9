"""A hundred variants of the example homework in one process, against a hundred starts of `svmviz fit`."""

import compileall
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import svmviz
from tests.benchmarks.timing import heading, report, seconds

VARIANTS, ROUNDS = 100, 2


def start(*words):
    subprocess.run([sys.executable, "-m", "svmviz", *words], check=True, capture_output=True)


def variants():
    with tempfile.TemporaryDirectory() as folder:
        return seconds(partial(start, "handout", "homework", "--variants", str(VARIANTS), "-o", folder))


def fits():
    return sum(seconds(partial(start, "fit", "--preset", "four-points")) for _ in range(VARIANTS))


def run(sizes):
    compileall.compile_dir(Path(svmviz.__file__).parent, quiet=1)
    heading("Handouts", "starts of `svmviz fit`,")
    pairs = [(variants(), fits()) for _ in range(ROUNDS)]
    report("variants of `homework`", VARIANTS, *zip(*pairs, strict=True))
