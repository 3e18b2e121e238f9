"""Closing in the middle of a computation, each time in a process of its own, and memory over a very long drag."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import chain, cycle, islice
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
CLOSINGS, FRAMES = 50, 10_000
DELAYS = (0, 0.01, 0.03, 0.1, 0.3)  # seconds into the work, one for each round of them all

# The work, and the number of points that makes it long. What is not a fit or a file is the panel of that name.
WORKS = {
    "fit": 20_000,
    "reading": 200_000,
    "exporting": 1500,
    "map": 400,
    "risk": 400,
    "bounds": 2000,
    "path": 500,
    "shattering": 8,
    "kernel-table": 2000,
    "rivals": 20_000,
    "steps": 2000,
    "perceptron": 2000,
}


def close_during(work, delay):
    """Start svmviz, and quit `delay` seconds into the work. Gives the process's status, its stderr and its report."""
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "tests.benchmarks.closing", work, str(WORKS[work]), str(delay)]
        environment = os.environ | {"SVMVIZ_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        ended = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=120)
        busy, _, asked_at = ended.stdout.partition(" ")
        return {
            "status": ended.returncode,
            "stderr": ended.stderr,
            "busy": busy == "True",
            "drafts": [path.name for path in Path(home).rglob("*.tmp")],
            "seconds": time.time() - float(asked_at or "nan"),
        }


def closings():
    print("\n| Closing during | times | still computing | clean | slowest exit ms |\n|---|---|---|---|---|")
    results = {work: [] for work in WORKS}
    for turn, work in enumerate(islice(cycle(WORKS), CLOSINGS)):
        results[work].append(close_during(work, DELAYS[turn // len(WORKS)]))
    results["all"] = list(chain(*results.values()))
    for work, runs in results.items():
        faulty = [run for run in runs if run["status"] or run["stderr"] or run["drafts"]]
        counts = f"{len(runs)} | {sum(run['busy'] for run in runs)} | {len(runs) - len(faulty)}"
        print(f"| {work} | {counts} | {1000 * max(run['seconds'] for run in runs):,.0f} |", flush=True)
    for run in faulty:
        print(run)


def resident_megabytes():
    """What the process holds now. Its peak would hide any growth below what the start-up needed."""
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) / 1024


def memory():
    from tests.benchmarks.frames import drag_frames, moons_scene

    samples = {}

    def sample(frame):
        if frame % 250 == 0:
            samples[frame] = resident_megabytes(), sys.getallocatedblocks()

    drag_frames(moons_scene(200), FRAMES, sample)
    print("\n| Drag frames, 200 points | resident MB | Python's blocks |\n|---|---|---|")
    for frame in (250, 1000, 2500, 5000, 7500, FRAMES):
        print(f"| {frame:,} | {samples[frame][0]:.1f} | {samples[frame][1]:,} |")
    frames = [frame for frame in samples if frame >= 1000]
    slope = np.polyfit(frames, [samples[frame][0] for frame in frames], 1)[0]
    print(f"\nGrowth after the first 1,000 frames: {1000 * slope:.2f} MB per 1,000 frames")


def run(sizes):
    closings()
    memory()
