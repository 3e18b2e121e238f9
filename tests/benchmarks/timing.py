import re
import resource
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.datasets import make_moons

SIGMA, C = 0.5, 100.0


def moons(count):
    return make_moons(count, noise=0.3, random_state=0)


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def heading(title, baseline="scikit-learn"):
    print(f"\n| {title} | n | median ms | 95th pct ms | {baseline} ms | ratio |\n|---|---|---|---|---|---|")


def milliseconds(value):
    return f"{1000 * value:,.{2 if value < 0.01 else 1 if value < 1 else 0}f}"


def times_faster(ratio):
    return f"{ratio:,.{2 if ratio < 10 else 0}f}×"


def report(work, count, ours, theirs):
    """One row. The ratio is of the medians, and above 1 where svmviz is faster."""
    times = " | ".join(map(milliseconds, (np.median(ours), np.percentile(ours, 95), np.median(theirs))))
    print(f"| {work} | {count:,} | {times} | {times_faster(np.median(theirs) / np.median(ours))} |", flush=True)


def peak_megabytes():
    """Of this process alone. On Linux, ru_maxrss starts from the parent's."""
    if sys.platform == "linux":
        return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) >> 10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20
