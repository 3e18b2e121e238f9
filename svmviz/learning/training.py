"""The one way in to a fit, for the window, the command line and Python."""

from dataclasses import replace

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.kernels import Kernel
from svmviz.learning.machines.reduction import MAX_DENSE_POINTS, Refused
from svmviz.learning.machines.remedies import against_one_class, against_rounding
from svmviz.learning.model import Machine, Model, Outcome, Status
from svmviz.learning.preparation import Preparation, scaler_for
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Unbounded

MAX_POINTS = 50_000


def train(
    points: Floats, targets: Floats, kernel: Kernel, machine: Machine, scaling: str = "none", start: Model | None = None
) -> Outcome:
    """Fit `machine` to finite points of shape (n, d), with targets as its task encodes them."""
    sample = Sample(
        points, targets, kernel, scaler_for(points, scaling), machine.task, preparation=Preparation(points, scaling)
    )
    return train_on(sample, machine, start)


def train_on(sample: Sample, machine: Machine, start: Model | None = None, tested: Floats | None = None) -> Outcome:
    """`tested` holds further points, at which the kernel must have values too."""
    count = len(sample.targets)
    if not count:
        return Outcome(Status.NEEDS_TWO_CLASSES, "There are no points yet. Add some of each class.")
    if fault := sample.kernel.fault(sample.scaled, sample.scaled[:0] if tested is None else sample.scaler(tested)):
        return Outcome(Status.BAD_KERNEL, fault)
    if lack := sample.task.lack(sample.targets):
        return Outcome(Status.NEEDS_TWO_CLASSES, lack)
    if count > MAX_POINTS:
        message = f"{count:,} points are more than the {MAX_POINTS:,} that a fit can take."
        return Outcome(Status.TOO_LARGE, f"{message} Use a random subsample.")
    if sample.only_cvxopt and count > MAX_DENSE_POINTS:
        message = f"cvxopt alone solves up to {MAX_DENSE_POINTS:,} points, and there are {count:,}."
        return Outcome(Status.TOO_LARGE, f"{message} Use the automatic solver, or a random subsample.")
    if sample.overflows:
        return Outcome(Status.INEXACT, f"The kernel's values are too large to compute with. {against_rounding(sample)}")
    related = start and start.task is sample.task and _same_kind_of_inputs(start.sample, sample)
    try:
        # Whatever overflows on the way fails the certificate, and is reported there.
        with np.errstate(all="ignore"):
            return _noting_one_class(_unless_useless(machine.train(sample, start if related else None)))
    except Refused as refusal:
        return refusal.outcome
    except Unbounded:
        remedy = against_rounding(sample, machine)
        return Outcome(Status.INEXACT, f"The weights grew too large to compute with. {remedy}")


def _same_kind_of_inputs(one: Sample, other: Sample) -> bool:
    return len({(each.points.shape[1], not each.kernel.has_coordinates) for each in (one, other)}) == 1


def _unless_useless(outcome: Outcome) -> Outcome:
    """An uncertified model that does worse than a constant shows nothing but rounding errors."""
    model = outcome.model
    if outcome.status != Status.INEXACT or not model or model.error <= model.task.constant_error(model.sample.targets):
        return outcome
    remedy = against_rounding(model.sample, model.machine)
    return Outcome(Status.INEXACT, f"Rounding errors left no answer better than a constant. {remedy}")


def _noting_one_class(outcome: Outcome) -> Outcome:
    model = outcome.model
    if outcome.status != Status.OPTIMAL or not model or not model.one_sided or model.flat:
        return outcome
    remedy = against_one_class(model.sample, model.machine)
    return replace(outcome, message=f"The best answer gives every point one class, so no boundary parts them. {remedy}")
