"""The kernel perceptron."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmviz.learning.arrays import EPS, Floats, Ints, frozen, without_noise
from svmviz.learning.capabilities import Capability
from svmviz.learning.functions import FeatureFunction, Function, KernelExpansion
from svmviz.learning.model import DualSolution, Machine, Model, Outcome, Status, Trace
from svmviz.learning.parameters import Parameter, setting
from svmviz.learning.plurals import counted
from svmviz.learning.progress import checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Method

CACHED_ENTRIES = 8_000_000
SEED = Parameter(
    "Seed", "The order of visits: 0 is the listed order", (0, 2**32 - 1), (0, 100), whole=True, tuning=None
)


def pass_limit(count: int) -> int:
    """Fewer passes over more points, so that a run that cannot converge still ends soon."""
    return min(1000, max(5, 200_000 // count))


@dataclass(frozen=True)
class Perceptron(Machine):
    """Visit the points in turn; wherever y·f ≤ 0, add 1 to α and y to b. α counts mistakes."""

    name = "perceptron"
    title = "Perceptron"
    objective = "no objective: correct each mistake, where y·f ≤ 0"
    offers = Capability.ALPHA | Capability.EXPANSION | Capability.MISTAKES | Capability.TRACE
    suits_cvxopt = False
    role_names = ("unused", "in use")

    seed: int = setting(0, SEED)

    def run(self, sample: Sample) -> Trace:
        count = len(sample.signs)
        return _run(sample, np.random.default_rng(self.seed).permutation(count) if self.seed else np.arange(count))

    def loss(self, along: Floats) -> Floats:
        return np.maximum(-along, 0)

    def train(self, sample: Sample, start: Model | None) -> Outcome:
        trace = self.run(sample)
        model, updates, passes = model_after(self, sample, trace), trace.updates, trace.passes
        if trace.converged:
            message = f"Converged: pass {passes} made no mistake, after {counted(len(updates), 'update')}."
            return Outcome(Status.CONVERGED, message, model)
        message = (
            f"Not converged: stopped at the cap of {counted(passes, 'pass')}, after {counted(len(updates), 'update')}. "
            "This kernel may not separate the classes."
        )
        return Outcome(Status.NOT_CONVERGED, message, model)


def _rounding(sample: Sample) -> float:
    """An f that is 0 by hand must count as a mistake, whatever its last bits are."""
    return 16 * EPS * (sample.kernel.largest_value(sample.scaled) + 1)


def _run(sample: Sample, order: Ints) -> Trace:
    points, signs = np.asfortranarray(sample.scaled[order]), sample.signs[order]
    count, limit, zero = len(order), pass_limit(len(order)), _rounding(sample)

    @lru_cache(maxsize=CACHED_ENTRIES // count)
    def effect(index: int) -> Floats:
        return (sample.kernel(points[index : index + 1], points)[0] + 1) * (signs * signs[index])

    margins, zeros = np.zeros(count), np.full(count, zero)
    # One buffer seen two ways: numpy marks the mistakes, and `find`, which costs far less than argmax, seeks the next.
    mistakes = bytearray([1]) * count
    flags = np.frombuffer(mistakes, dtype=bool)
    updates: list[int] = []
    for passes in range(1, limit + 1):
        before, index = len(updates), 0
        while (index := mistakes.find(1, index)) >= 0:
            if not len(updates) % 32:
                checkpoint(passes / limit)
            margins += effect(index)
            np.less_equal(margins, zeros, out=flags)
            updates.append(index)
            index += 1
        if len(updates) == before:
            return Trace(order[updates], passes, True)
    return Trace(order[updates], limit, False)


def model_after(machine: Perceptron, sample: Sample, trace: Trace, steps: int | None = None) -> Model:
    """The perceptron after so many of its updates, or after all."""
    points, kernel = sample.scaled, sample.kernel
    alpha = np.bincount(trace.updates[:steps], minlength=len(points)).astype(float)
    used = alpha > 0
    coefficients = (alpha * sample.signs)[used]
    bias = float(coefficients.sum())
    function: Function = KernelExpansion(kernel, points[used], coefficients, bias)
    decision = function(points)
    if features := kernel.feature_map(points.shape[1]):
        origin = np.zeros(points.shape[1])
        at_origin = bias * (1 + features.constant**2)
        weights = coefficients @ features(points[used], origin)
        function = FeatureFunction(features, origin, weights, at_origin, at_origin - bias)
    resolution = _rounding(sample)
    norm_squared = float(coefficients @ (decision[used] - bias))
    return Model(
        sample,
        function,
        frozen(without_noise(decision, resolution)),
        math.sqrt(norm_squared) if norm_squared > resolution else 0.0,
        resolution,
        machine=machine,
        dual=DualSolution(frozen(alpha), alpha * sample.signs, used.astype(np.intp)),
        method=Method.PERCEPTRON,
        trace=trace,
    )
