"""Which settings of a model are tuned, and the values that are tried."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.analysis.obstacles import Obstacle, Unavailable
from svmviz.learning.arrays import Floats
from svmviz.learning.kernels import Kernel
from svmviz.learning.model import Machine
from svmviz.learning.parameters import Parameter, Unit
from svmviz.learning.sample import Sample

SIDE = 15


def tuned_settings(kernel: Kernel, machine: Machine) -> dict[str, Parameter]:
    """The machine's first and the kernel's first. Where one has none, the other gives two if it can."""
    of_machine = list(machine.tunable().items())
    of_kernel = list(kernel.tunable().items()) if machine.heeds_settings_of(kernel) else []
    return dict((of_machine[:1] + of_kernel[:1] + of_machine[1:] + of_kernel[1:])[:2])


@dataclass(frozen=True, eq=False)
class Steps:
    """One setting's values, in rising order."""

    name: str
    parameter: Parameter
    values: Floats
    log: bool  # they are in equal ratios, and not equally far apart
    smooths: bool  # the last is the simplest, and not the first


def grid_for(sample: Sample, machine: Machine) -> tuple[Steps, ...]:
    """Raises Unavailable."""
    return tuple(steps_of(name, each, sample) for name, each in tuned_settings(sample.kernel, machine).items())


def steps_of(name: str, parameter: Parameter, sample: Sample) -> Steps:
    tuning = parameter.tuning
    assert tuning
    with np.errstate(all="ignore"):
        size = _size_of(tuning.unit, sample)
    low, high = (size * end for end in tuning.between or parameter.slider)
    if not parameter.limits[0] <= low < high <= parameter.limits[1]:
        raise Unavailable(Obstacle.SPREAD_OUT_OF_RANGE)
    log = parameter.log or (tuning.between is not None and not parameter.whole)
    values = np.geomspace(low, high, SIDE) if log else np.linspace(low, high, SIDE)
    # To three figures, so that the setting that is printed is the very one that was tried.
    rounded = values.round() if parameter.whole else [float(f"{value:.3g}") for value in values]
    return Steps(name, parameter, np.unique(rounded), log, tuning.smooths)


def _size_of(unit: Unit, sample: Sample) -> float:
    if unit == Unit.NONE:
        return 1.0
    if unit == Unit.TARGET:
        return float(sample.targets.std()) if np.ptp(sample.targets) else 1.0
    points = sample.scaled
    if (points == points[0]).all():
        raise Unavailable(Obstacle.ONE_PLACE)
    if unit == Unit.SPREAD:
        return math.sqrt(points.var(axis=0).sum())
    return float(1 / (points**2).sum(axis=1).mean())
