"""The Gaussian SVM from a narrow σ to a wide one, and on many columns, against `SVC.fit`."""

import math
from functools import partial

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, make_classification
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from tests.benchmarks.fits import certified_fit
from tests.benchmarks.timing import milliseconds, moons, peak_megabytes, seconds, times_faster

DRAGS = 9


def problems(sizes):
    """On tables, σ is scikit-learn's default."""
    for count in (size for size in sizes if size >= 1000):
        for sigma in (0.02, 0.1, 0.5):
            for penalty in (1, 100):
                yield f"moons, σ = {sigma}, C = {penalty}", *moons(count), sigma, penalty
    wide, sides = make_classification(2000, 20, n_informative=10, random_state=0)
    (pixels, digits), (cells, diagnoses) = load_digits(return_X_y=True), load_breast_cancer(return_X_y=True)
    tables = {
        "20 features": (scale(wide), sides),
        "digits, odd or even": (pixels / 16, digits % 2),
        "breast cancer": (scale(cells), diagnoses),
    }
    for name, (X, y) in tables.items():
        yield f"{name}, C = 10", X, y, math.sqrt(X.shape[1] * X.var() / 2), 10


def measure(X, y, sigma, penalty):
    """Median seconds for LIBSVM, a cold fit, a drag and a step of σ. They take turns, so all meet the same load."""
    fit, fits, times = partial(certified_fit, y=y, sigma=sigma, penalty=penalty), [], ([], [], [], [])
    random = np.random.default_rng(0)
    for _ in range(1 if len(y) > 5000 else 5):
        times[0].append(seconds(partial(SVC(C=penalty, gamma=0.5 / sigma**2).fit, X, y)))
        times[1].append(seconds(lambda: fits.append(fit(X))))
        start = fits.pop()
        for index in random.choice(np.flatnonzero((start.alpha > 0) & (start.alpha < penalty)), DRAGS):
            moved, direction = X.copy(), random.normal(size=X.shape[1])
            moved[index] += 0.01 * direction / np.linalg.norm(direction)
            times[2].append(seconds(partial(fit, moved, start=start)))
        times[3].extend(seconds(partial(fit, X, sigma=sigma * step, start=start)) for step in (1.02, 0.98))
        del start
    return np.array([np.median(some) for some in times])


def run(sizes):
    print(
        "\n| Problem | n | `SVC.fit` ms | cold ms | ratio | drag ms | ratio | σ step ms | ratio |\n" + "|---" * 9 + "|"
    )
    ratios = []
    for name, X, y, sigma, penalty in problems(sizes):
        theirs, *ours = measure(X, y, sigma, penalty)
        ratios.append(theirs / np.array(ours))
        cells = " | ".join(f"{milliseconds(time)} | {times_faster(theirs / time)}" for time in ours)
        print(f"| {name} | {len(y):,} | {milliseconds(theirs)} | {cells} |", flush=True)
    for name, summary in (("worst", np.min(ratios, axis=0)), ("geometric mean", np.exp(np.log(ratios).mean(axis=0)))):
        print(f"| **{name}** | | | " + " | ".join(f"| {times_faster(ratio)}" for ratio in summary) + " |")
    print(f"\nPeak memory, with scikit-learn's: {peak_megabytes()} MB.")
