"""What to change when a fit goes wrong. Only what the model has, and has not been tried, is named."""

import math

from svmviz.learning.kernels import Gaussian, Precomputed
from svmviz.learning.machines.machine import Machine
from svmviz.learning.sample import Sample


def _either(sample: Sample, first: list[str], last: list[str]) -> str:
    unscaled = not sample.scaler.shift.any() and (sample.scaler.unit == 1).all()
    scalable = bool(unscaled) and not isinstance(sample.kernel, Precomputed)
    options = [*first, *["scale the axes"] * scalable, *last] or ["try another kernel"]
    text = " or ".join(filter(None, (", ".join(options[:-1]), options[-1])))
    return f"{text[0].upper()}{text[1:]}."


def against_rounding(sample: Sample, machine: Machine | None = None) -> str:
    """Without a machine, for the kernel's own values."""
    degree = ["lower the degree"] if getattr(sample.kernel, "degree", 1) > 1 else []
    setting = ["lower C"] if hasattr(machine, "C") else ["raise ν"] if hasattr(machine, "nu") else []
    return _either(sample, [], [*setting, *degree])


def against_one_class(sample: Sample, machine: Machine) -> str:
    setting = ["raise C"] if getattr(machine, "C", math.inf) < math.inf else []
    if isinstance(sample.kernel, Precomputed):
        return _either(sample, setting, [])
    return _either(sample, setting, ["lower σ" if isinstance(sample.kernel, Gaussian) else "try the Gaussian kernel"])
