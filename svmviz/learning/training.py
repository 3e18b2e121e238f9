"""The one way in to a fit, for the window, the command line and Python."""

from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.committee import Committee, train_committee
from svmviz.learning.family.classifiers import LeastSquares, NuSVM, SquaredSVM
from svmviz.learning.family.one_class import OneClass
from svmviz.learning.family.ranking import Ranking
from svmviz.learning.family.reduction import Refused
from svmviz.learning.family.regression import SVR, Ridge
from svmviz.learning.family.sparse import OneNorm, ZeroNorm
from svmviz.learning.kernels import Kernel
from svmviz.learning.model import Machine, Model, Outcome, Sample, Status, Task
from svmviz.learning.perceptron import Perceptron
from svmviz.learning.scaling import Scaler, scaler_for
from svmviz.learning.solver.problem import Unbounded
from svmviz.learning.svm import SVM

MACHINES: dict[str, type[Machine]] = {
    kind.name: kind
    for kind in (
        SVM,
        SquaredSVM,
        NuSVM,
        LeastSquares,
        OneNorm,
        ZeroNorm,
        Perceptron,
        SVR,
        Ridge,
        Ranking,
        OneClass,
    )
}
MAX_POINTS = 50_000
# Products of two kernel values must not overflow.
MAX_KERNEL_VALUE = 1e140


def train(
    points: Floats,
    signs: Floats,
    kernel: Kernel,
    machine: Machine,
    scaling: str | Scaler = "none",
    start: Model | None = None,
    targets: Floats | None = None,
    multiclass: str = "",
) -> Outcome:
    """Fit `machine` to finite points of shape (n, d) with labels ±1.

    `targets` are the values for regression, the grades for ranking, and the classes if there is a `multiclass` scheme.
    """
    scaler = scaler_for(points, scaling) if isinstance(scaling, str) else scaling
    sample = Sample(points, signs, kernel, scaler, targets)
    if not len(points):
        return Outcome(Status.NEEDS_TWO_CLASSES, "There are no points yet. Add some of each class.")
    kinds = signs if targets is None else targets
    if machine.task in (Task.CLASSES, Task.RANKING) and not np.count_nonzero(kinds != kinds[0]):
        return Outcome(Status.NEEDS_TWO_CLASSES, "All the points are of one class. Add a point of another.")
    if len(points) > MAX_POINTS:
        message = f"{len(points):,} points are more than the {MAX_POINTS:,} that a fit can take."
        return Outcome(Status.TOO_LARGE, f"{message} Use a random subsample.")
    # Whatever overflows on the way fails the certificate, and is reported there.
    with np.errstate(all="ignore"):
        if not kernel.largest_value(sample.scaled) < MAX_KERNEL_VALUE:
            message = "The kernel's values are too large to compute with. Scale the axes or lower the degree."
            return Outcome(Status.INEXACT, message)
        try:
            if multiclass:
                return train_committee(replace(sample, targets=None), kinds.astype(np.intp), machine, multiclass, start)
            return machine.train(sample, None if isinstance(start, Committee) else start)
        except Refused as refusal:
            return refusal.outcome
        except Unbounded:
            return Outcome(Status.INEXACT, "The weights grew too large to compute with. Scale the axes or lower C.")
