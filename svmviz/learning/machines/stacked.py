"""Many members' f at once. One by one, each point would be read, or its k worked out, once for every rival class."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmviz.learning.arrays import Floats
from svmviz.learning.functions import FeatureFunction, KernelExpansion
from svmviz.learning.model import Member
from svmviz.learning.sample import Sample


@dataclass(frozen=True, eq=False)
class Stacked:
    values: Callable[[Floats], Floats]  # of some points, with a row for each member
    terms: int  # how many numbers it holds for each point


def stacked(sample: Sample, members: tuple[Member, ...]) -> Stacked | None:
    """None unless all are linear, or all are sums over the sample's points."""
    functions = [member.model.function for member in members]
    linear = [each for each in functions if isinstance(each, FeatureFunction) and each.features.linear]
    if len(linear) == len(members):
        return _linear(linear, np.median(sample.scaled, axis=0))
    sums = [each for each in functions if isinstance(each, KernelExpansion)]
    return _sums(sample, members, sums) if len(sums) == len(members) else None


def _linear(functions: list[FeatureFunction], origin: Floats) -> Stacked:
    weights = np.array([each.weights * each.features.factors for each in functions])
    at_origin = np.array([each(origin[None]) for each in functions])
    return Stacked(lambda points: weights @ (points - origin).T + at_origin, len(origin))


def _sums(sample: Sample, members: tuple[Member, ...], functions: list[KernelExpansion]) -> Stacked | None:
    from scipy.sparse import csr_array  # it would delay the first window

    used = []
    for member, function in zip(members, functions, strict=True):
        used.append(member.indices[member.model.dual.coefficients != 0][: len(function.centres)])
        if function.kernel != sample.kernel or not np.array_equal(sample.scaled[used[-1]], function.centres):
            return None
    shared, columns = np.unique(np.concatenate(used), return_inverse=True)
    terms, starts = np.concatenate([each.coefficients for each in functions]), np.cumsum([0, *map(len, used)])
    coefficients = csr_array((terms, columns, starts), shape=(len(members), len(shared)))
    centres, biases = sample.scaled[shared], np.array([[each.bias] for each in functions])
    return Stacked(lambda points: coefficients @ sample.kernel(centres, points) + biases, len(shared))
