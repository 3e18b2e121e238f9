"""`svmviz.fit`, warm and cold, against `SVC.fit`. The two take turns, so that both meet the same load."""

from functools import partial

import numpy as np
from sklearn.svm import SVC

import svmviz
from tests.benchmarks.timing import SIGMA, C, heading, moons, report, seconds


def certified_fit(X, y, sigma=SIGMA, penalty=C, start=None):
    result = svmviz.fit(X, y, svmviz.Gaussian(sigma), svmviz.SVM(penalty), start=start)
    assert result.status == "optimal", result.message
    return result


def run(sizes):
    heading("Fit")
    for count in sizes:
        X, y = moons(count)
        start = certified_fit(X, y)
        fit, random = partial(certified_fit, y=y), np.random.default_rng(0)
        drags = []
        for index in np.flatnonzero((start.alpha > 0) & (start.alpha < C)):
            moved, angle = X.copy(), random.uniform(0, 2 * np.pi)
            moved[index] += 0.01 * np.array([np.cos(angle), np.sin(angle)])
            drags.append(partial(fit, moved, start=start))
        works = {
            "free support vector moves by 0.01": drags,
            "C changes by 5%": [partial(fit, X, penalty=C * step, start=start) for step in (1.05, 0.95)],
            "σ changes by 2%": [partial(fit, X, sigma=SIGMA * step, start=start) for step in (1.02, 0.98)],
            "cold": [partial(fit, X)],
        }
        compare(count, works, C, rounds=2 if count > 5000 else 15)
        if count == 2000:
            for penalty in (5000, 1):
                compare(count, {f"cold, C = {penalty}": [partial(fit, X, penalty=penalty)]}, penalty, rounds=7)


def compare(count, works, penalty, rounds):
    ours, theirs = {name: [] for name in works}, []
    libsvm = partial(SVC(C=penalty, gamma=1 / (2 * SIGMA**2)).fit, *moons(count))
    for _ in range(rounds):
        theirs += [seconds(libsvm) for _ in range(3 if count < 1000 else 1)]
        for name, calls in works.items():
            ours[name] += map(seconds, calls)
    for name, times in ours.items():
        report(name, count, times, theirs)
