"""What to change when a fit goes wrong. Only what the model has, and has not been tried, is named."""

import math

import numpy as np

from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Gaussian
from svmviz.learning.model import Machine
from svmviz.learning.sample import Sample

RARE = 2  # a class is rare beside one that has this many times its points


def _either(sample: Sample, first: list[str], last: list[str]) -> str:
    unscaled = not sample.scaler.shift.any() and (sample.scaler.unit == 1).all()
    scalable = bool(unscaled) and sample.kernel.has_coordinates
    options = [*first, *["scale the axes"] * scalable, *last] or ["try another kernel"]
    return _sentence(options)


def _sentence(options: list[str]) -> str:
    text = " or ".join(filter(None, (", ".join(options[:-1]), options[-1])))
    return f"{text[0].upper()}{text[1:]}."


def against_rounding(sample: Sample, machine: Machine | None = None) -> str:
    """Without a machine, for the kernel's own values."""
    degree = ["lower the degree"] if getattr(sample.kernel, "degree", 1) > 1 else []
    setting = ["lower C"] if hasattr(machine, "C") else ["raise ν"] if hasattr(machine, "nu") else []
    return _either(sample, [], [*setting, *degree])


def against_one_class(sample: Sample, machine: Machine) -> str:
    setting = ["raise C"] if getattr(machine.base, "C", math.inf) < math.inf else []
    kernel = "lower σ" if isinstance(sample.kernel, Gaussian) else "try the Gaussian kernel"
    others = [kernel] if sample.kernel.has_coordinates else []
    return _either(sample, [*_against_imbalance(sample, machine), *setting], others)


def against_flat(sample: Sample, machine: Machine) -> str:
    return _sentence([*_against_imbalance(sample, machine), "try another kernel"])


def _against_imbalance(sample: Sample, machine: Machine) -> list[str]:
    """Where one class costs far less in all than the other, giving it up can be cheapest with any kernel."""
    base = machine.base
    if getattr(base, "C", math.inf) == math.inf or getattr(base, "balance", False):
        return []
    if not machine.has(Capability.CLASSIFIES) or machine.has(Capability.TAGS):
        return []
    weights = machine.point_weights(sample)
    costs = [weights[sample.targets == target].sum() for target in np.unique(sample.targets)]
    if max(costs) < RARE * min(costs):
        return []
    return ["balance the classes" if hasattr(base, "balance") else "use the plain SVM with balanced classes"]
