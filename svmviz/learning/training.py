"""The one way in to a fit, for the window, the command line and Python."""

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels import Kernel
from svmviz.learning.model import Machine, Model, Outcome, Sample, Status
from svmviz.learning.perceptron import Perceptron
from svmviz.learning.scaling import scaler_for
from svmviz.learning.svm import SVM

MACHINES: dict[str, type[Machine]] = {kind.name: kind for kind in (SVM, Perceptron)}
MAX_POINTS = 50_000
# Products of two kernel values must not overflow.
MAX_KERNEL_VALUE = 1e140


def train(
    points: Floats, signs: Floats, kernel: Kernel, machine: Machine, scaling: str = "none", start: Model | None = None
) -> Outcome:
    """Fit `machine` to finite points of shape (n, d) with labels ±1."""
    sample = Sample(points, signs, kernel, scaler_for(points, scaling))
    if not len(points):
        return Outcome(Status.NEEDS_TWO_CLASSES, "There are no points yet. Add some of each class.")
    if not np.count_nonzero(signs != signs[0]):
        return Outcome(Status.NEEDS_TWO_CLASSES, "All the points are of one class. Add a point of another.")
    if len(points) > MAX_POINTS:
        return Outcome(
            Status.TOO_LARGE,
            f"{len(points):,} points are more than the {MAX_POINTS:,} that a fit can take. Use a random subsample.",
        )
    # Whatever overflows on the way fails the certificate, and is reported there.
    with np.errstate(all="ignore"):
        if not kernel.largest_value(sample.scaled) < MAX_KERNEL_VALUE:
            return Outcome(
                Status.INEXACT, "The kernel's values are too large to compute with. Scale the axes or lower the degree."
            )
        return machine.train(sample, start)
