"""A hundred variants of the example homework, from the command's start to its end."""

import subprocess
import sys
import tempfile

from tests.benchmarks.timing import seconds

VARIANTS, ROUNDS = 100, 2


def variants():
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "svmviz", "handout", "homework", "--variants", str(VARIANTS), "-o", folder]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def run(sizes):
    print(f"\n{VARIANTS} variants of `homework` take {min(variants() for _ in range(ROUNDS)):.1f} s.")
