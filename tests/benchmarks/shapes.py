"""Tables of random shapes, kernels and machines, and some that are known to be hard, against scikit-learn.

Another sample:  SVMVIZ_SEED=11 python -m tests.benchmarks shapes"""

import math
import os
import time
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn import svm
from sklearn.datasets import load_digits, make_classification
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import scale

import svmviz
from svmviz.learning.progress import Cancelled, watched_by
from tests.benchmarks.timing import milliseconds, times_faster

SEED, TABLES = int(os.environ.get("SVMVIZ_SEED", 10)), 40
PATIENCE = 60  # seconds
# A larger draw is drawn again, since LIBSVM would take minutes over it, or kernel ridge gigabytes.
MOST_WORK, MOST_KERNEL_RIDGE_ROWS = 4e9, 8000
MOST_CROSS_VALIDATED, SLOWEST_CROSS_VALIDATED = 5000, 5  # rows, and seconds for one fit by scikit-learn
KERNELS = ("linear", "polynomial", "gaussian", "sigmoid")
MACHINES = ("svm", "svm", "svm", "nu-svm", "svr", "one-class", "ridge")
WORKS = ("cold fit", "refit", "predict", "five folds")


@dataclass
class Case:
    X: np.ndarray
    y: np.ndarray
    kernel: str
    machine: str = "svm"
    C: float = 1.0
    gamma: float | None = None  # by default scikit-learn's
    name: str = ""

    def __str__(self):
        classes = f", {len(np.unique(self.y))} classes" if self.machine.endswith("svm") else ""
        return (
            f"{len(self.X):,} × {self.X.shape[1]:,}{self.name}{classes}, {self.kernel} {self.machine}, C = {self.C:g}"
        )

    @property
    def width(self):
        return self.gamma or 1 / (self.X.shape[1] * self.X.var())

    def theirs(self):
        # The sigmoid is kept gentle, as its users keep it. Steeper, it has no optimum for either solver to agree on.
        name = {"gaussian": "rbf", "polynomial": "poly"}.get(self.kernel, self.kernel)
        kernel = {"kernel": name, "gamma": self.width / (10 if name == "sigmoid" else 1), "coef0": name == "poly"}
        if self.machine == "ridge":
            return Ridge(0.5 / self.C) if name == "linear" else KernelRidge(0.5 / self.C, **kernel)
        kind = {
            "svm": partial(svm.SVC, C=self.C),
            "nu-svm": partial(svm.NuSVC, nu=0.5),
            "svr": partial(svm.SVR, C=self.C),
            "one-class": partial(svm.OneClassSVM, nu=0.1),
        }
        return kind[self.machine](**kernel | {"coef0": float(kernel["coef0"])})

    def ours(self, X=None, start=None):
        """svmviz's polynomial has no γ, so the points are multiplied by √γ."""
        kernel = {
            "linear": svmviz.Linear(),
            "polynomial": svmviz.Polynomial(3, 1),
            "gaussian": svmviz.Gaussian(math.sqrt(0.5 / self.width)),
            "sigmoid": svmviz.Sigmoid(self.width / 10),
        }[self.kernel]
        machine = {
            "svm": svmviz.SVM(self.C),
            "nu-svm": svmviz.NuSVM(0.5),
            "svr": svmviz.SVR(self.C),
            "one-class": svmviz.OneClass(0.1),
            "ridge": svmviz.Ridge(self.C),
        }[self.machine]
        return partial(svmviz.fit, self.scaled(self.X if X is None else X), self.y, kernel, machine, start=start)

    def scaled(self, X):
        return X * math.sqrt(self.width) if self.kernel == "polynomial" else X


def table(rows, columns, classes=2, seed=0):
    informative = min(columns, max(columns // 4, 6), 40)
    if 2**informative < 2 * classes:  # too few corners for make_classification's clusters
        random = np.random.default_rng(seed)
        y = np.arange(rows) % classes
        return scale(random.normal(size=(classes, columns))[y] * 2 + random.normal(size=(rows, columns))), y
    X, y = make_classification(
        rows, columns, n_informative=informative, n_redundant=0, n_classes=classes, random_state=seed
    )
    return scale(X), y


def drawn(random):
    while True:
        rows, columns, classes = (
            round(math.exp(random.uniform(*np.log(ends)))) for ends in ((100, 2e4), (2, 5000), (2, 26))
        )
        kernel, machine = random.choice(KERNELS), random.choice(MACHINES)
        if kernel == "sigmoid" and machine != "svm":  # only the plain SVM has an answer without Mercer's condition
            continue
        if rows**2 * columns <= MOST_WORK and (
            machine != "ridge" or kernel == "linear" or rows <= MOST_KERNEL_RIDGE_ROWS
        ):
            break
    X, y = table(
        rows, columns, classes if machine.endswith("svm") and random.random() < 0.5 else 2, random.integers(2**31)
    )
    if machine in ("svr", "ridge"):
        y = scale(
            np.sin(X[:, 0]) + X @ random.normal(size=columns) / math.sqrt(columns) + 0.3 * random.normal(size=rows)
        )
    if flags := columns >= 20 and random.random() < 0.3:
        X = (X > 0.8).astype(float)
    return Case(X, y, str(kernel), str(machine), random.choice([0.1, 1, 1, 10]), name=" of 0 and 1" * bool(flags))


def known():
    pixels, digits = load_digits(return_X_y=True)
    for kernel in ("gaussian", "polynomial", "linear"):
        yield Case(pixels / 16, digits, kernel, name=" (digits)")
    yield Case(*table(100, 2000), "linear")
    yield Case(*table(72, 7129), "linear")
    yield Case(*table(6000, 10), "gaussian", C=10, gamma=0.5, name=", σ = 1")
    yield Case(*table(2000, 10), "polynomial")
    yield Case(*table(10_000, 50), "gaussian", C=10)
    yield Case(*table(600, 4, 100), "linear")


def timed(work):
    """The least processor time of a few runs, and the result. It is infinite if that took too long."""
    times, began = [], time.process_time()

    def watch(_):
        if time.process_time() - began > PATIENCE:
            raise Cancelled

    while len(times) < 5 and sum(times) < 0.3:
        began = time.process_time()
        try:
            with watched_by(watch):
                result = work()
        except Cancelled:
            return math.inf, None
        times.append(time.process_time() - began)
    return min(times), result


def measured(case, works=WORKS):
    """The fit's status, and for each work the seconds of scikit-learn and of svmviz."""
    (theirs, estimator), (ours, fit) = timed(lambda: case.theirs().fit(case.X, case.y)), timed(case.ours())
    times = {"cold fit": (theirs, ours)}
    if fit is None or fit.status not in ("optimal", "not-convex"):
        return (fit.status if fit else "unfinished"), times
    random = np.random.default_rng(0)
    if "refit" in works:
        moved = case.X.copy()
        moved[random.choice(fit.support) if fit.support is not None and len(fit.support) else 0] += 0.01 / math.sqrt(
            moved.shape[1]
        )
        times["refit"] = theirs, timed(case.ours(moved, fit))[0]
    if "predict" in works:
        new = case.X[random.integers(len(case.X), size=2000)]
        times["predict"] = timed(partial(estimator.predict, new))[0], timed(partial(fit.predict, case.scaled(new)))[0]
    is_quick = len(case.X) <= MOST_CROSS_VALIDATED and theirs <= SLOWEST_CROSS_VALIDATED
    if "five folds" in works and case.machine != "one-class" and is_quick:
        folds = partial(cross_val_score, case.theirs(), case.X, case.y)
        times["five folds"] = timed(folds)[0], timed(partial(type(fit).cv_scores.func, fit))[0]
    return fit.status, times


def report(title, cases, works=WORKS):
    print(f"\n| {title} | scikit-learn ms | ms | {' | '.join(works)} | status |\n|{'---|' * (4 + len(works))}")
    ratios = {work: [] for work in works}
    for case in cases:
        status, times = measured(case, works)
        for work, (theirs, ours) in times.items():
            ratios[work].append(theirs / min(ours, PATIENCE))
        cells = [times_faster(ratios[work][-1]) if work in times else "" for work in works]
        print("|", " | ".join([str(case), *map(milliseconds, times["cold fit"]), *cells, status]), "|", flush=True)
    for name, summary in (("worst", min), ("geometric mean", lambda some: math.exp(np.log(some).mean()))):
        print(f"| **{name}** | | | {' | '.join(times_faster(summary(ratios[work])) for work in works)} | |")


def run(sizes):
    random = np.random.default_rng(SEED)
    report("Table", known())
    report(f"Table drawn with seed {SEED}", (drawn(random) for _ in range(TABLES)))
