"""The errors and bounds against the number of training points."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from svmviz.analysis.bounds import Generalisation, estimates_for
from svmviz.analysis.risk import RiskCurves
from svmviz.learning.arrays import Floats
from svmviz.learning.model import Machine
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.sample import Sample
from svmviz.learning.training import train_on

SIZE = "n"
DRAWS = 5
MOST_POINTS = 1000
SIZES = (10, 20, 50, 100, 200, 500, MOST_POINTS)
# These estimate the error on new points, which each draw's own test points measure.
NOT_DRAWN = ("loo_error", "cv_error", "span_estimate")

# From a size and a draw's number to its training points, and its test points with their targets.
Draw = Callable[[int, int], tuple[Sample, tuple[Floats, Floats]]]


def learning_names(machine: Machine) -> list[str]:
    return [name for name in estimates_for(machine) if name not in NOT_DRAWN]


def sizes_up_to(most: int) -> list[int]:
    most = min(most, MOST_POINTS)
    return [*(size for size in SIZES if 1.2 * size < most), most]


def learning_curve(draw: Draw, sizes: Sequence[int], machine: Machine, names: Sequence[str]) -> RiskCurves:
    """Means over the draws. A value that one draw lacks is left out, since the rest would be the easy ones."""
    table = np.full((len(names), len(sizes), DRAWS), math.nan)
    for position, size in enumerate(sizes):
        for number in range(DRAWS):
            checkpoint((sum(sizes[:position]) + size * number / DRAWS) / sum(sizes))
            sample, test = draw(size, number)
            with as_substep():
                outcome = train_on(sample, machine)
                if not (outcome.model and outcome.sound):
                    break
                found = Generalisation(outcome.model, outcome.model.error_on(*test))
                table[:, position, number] = [estimate.value for estimate in found.estimates(names).values()]
    return RiskCurves.of(SIZE, np.array(sizes, dtype=float), names, table.mean(axis=2))
