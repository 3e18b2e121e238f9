"""The errors and bounds as one setting varies and the rest stay, or as the number of training points does."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.analysis.bounds import Caveat, Estimate, Generalisation, estimates_for
from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine
from svmviz.learning.parallel import in_parallel
from svmviz.learning.parameters import Parameter
from svmviz.learning.sample import Sample
from svmviz.learning.training import train_on

SWEPT = ("C", "nu", "k", "sigma", "degree")
# The first three that apply tell the story: the fit, its error on other points, and what theory promises.
BY_IMPORTANCE = ("training_error", "test_error", "vc_bound", "loo_error", "cv_error")
SIZE = "n"
RUNS = 6  # of stops, which the cores can share
DRAWS = 5
MOST_POINTS = 1000
SIZES = (10, 20, 50, 100, 200, 500, MOST_POINTS)
# These estimate the error on new points, which each draw's own test points measure.
NOT_DRAWN = ("loo_error", "cv_error", "span_estimate")

# From a size and a draw's number to its training points, and its test points with their targets.
Draw = Callable[[int, int], tuple[Sample, tuple[Floats, Floats]]]


def sweepable(*parts: Any) -> dict[str, Parameter]:
    """The settings of a machine and a kernel that a curve can run along."""
    return {name: each for part in parts for name, each in part.parameters().items() if name in SWEPT}


def stops(name: str, sample: Sample) -> Floats:
    if name == "degree":
        return np.arange(1.0, 11)
    if name == "k":
        return np.arange(1.0, 30, 2)
    if name == "nu":
        return np.arange(1, 20) / 20
    if name == "C":
        return 10 ** np.linspace(-2, 4, 19)
    # From a thirtieth of the points' spread to ten times it, in whatever units they have.
    spread = float(sample.scaled.std(axis=0).max()) or 1.0
    middle = np.clip(round(6 * math.log10(spread)), -60, 60)
    return np.asarray(10 ** ((middle + np.arange(-9, 7)) / 6))


@dataclass(frozen=True, eq=False)
class RiskCurves:
    setting: str
    stops: Floats
    values: dict[str, Floats]  # NaN where a quantity does not apply; one that never does is left out
    tipped: bool = False  # at some stop, leave-one-out only measures how even the classes are

    @staticmethod
    def of(setting: str, stops: Floats, names: Sequence[str], table: Floats, tipped: bool = False) -> "RiskCurves":
        values = {name: row for name, row in zip(names, table, strict=True) if not np.isnan(row).all()}
        return RiskCurves(setting, stops, values, tipped)

    def lowest(self, name: str) -> int:
        """The first stop at which a quantity is least."""
        return int(np.nanargmin(self.values[name]))


def curve_names(machine: Machine, has_test_points: bool) -> list[str]:
    # One curve of held-out error is enough. Leave-one-out is the quicker where few points are in doubt.
    # Balanced classes are left out by way of fixed weights.
    fixed = replace(machine, balance=False) if isinstance(machine, SVM) else machine
    by_folds = not fixed.has(Capability.LEAVE_ONE_OUT | Capability.SUM_OF_LOSSES | Capability.SUPPORT_VECTORS)
    by_folds &= not machine.has(Capability.NEIGHBOURS)
    unwanted = {"loo_error" if by_folds else "cv_error", *["test_error"] * (not has_test_points)}
    return [name for name in estimates_for(machine) if name not in unwanted]


def main_curves(names: Sequence[str]) -> list[str]:
    return [name for name in BY_IMPORTANCE if name in names][:3]


def risk_curves(
    sample: Sample, machine: Machine, setting: str, test: tuple[Floats, Floats], names: Sequence[str]
) -> RiskCurves:
    """`test` holds the test points and their targets, and may be empty."""
    along, tipped = stops(setting, sample), False
    table, runs = np.full((len(names), len(along)), np.nan), np.array_split(np.arange(len(along)), RUNS)
    tasks = [
        (sample, machine, setting, dict(zip(run.tolist(), along[run].tolist(), strict=True)), test, names)
        for run in runs
    ]
    for _, (position, estimates) in in_parallel(_along, tasks):
        table[:, position] = [estimate.value for estimate in estimates]
        tipped |= any(estimate.caveat is Caveat.TIPPED for estimate in estimates)
    return RiskCurves.of(setting, along, names, table, tipped)


def _along(
    sample: Sample,
    machine: Machine,
    setting: str,
    values: dict[int, float],
    test: tuple[Floats, Floats],
    names: Sequence[str],
) -> Iterator[tuple[int, list[Estimate]]]:
    """At some neighbouring stops, each going on from the last."""
    model, sphere = None, None
    for position, value in values.items():
        kernel, tried = sample.kernel.with_setting(setting, value), machine.with_setting(setting, value)
        outcome = train_on(replace(sample, kernel=kernel), tried, model)
        model = outcome.model
        if model and outcome.sound:
            found = Generalisation(model, model.error_on(*test) if len(test[0]) else None)
            if setting == "C" and model.has(Capability.TEXTBOOK):  # C leaves the feature space as it is
                sphere = found.sphere = sphere or found.sphere
            yield position, list(found.estimates(names).values())


def learning_names(machine: Machine) -> list[str]:
    return [name for name in estimates_for(machine) if name not in NOT_DRAWN]


def sizes_up_to(most: int) -> list[int]:
    most = min(most, MOST_POINTS)
    return [*(size for size in SIZES if 1.2 * size < most), most]


def learning_curve(draw: Draw, sizes: Sequence[int], machine: Machine, names: Sequence[str]) -> RiskCurves:
    """Means over the draws. A value that one draw lacks is left out, since the rest would be the easy ones."""
    table = np.full((len(names), len(sizes), DRAWS), math.nan)
    tasks = [(*draw(size, number), machine, names) for size in sizes for number in range(DRAWS)]
    for index, values in in_parallel(_estimates_of, tasks):
        table[:, *divmod(index, DRAWS)] = values
    return RiskCurves.of(SIZE, np.array(sizes, dtype=float), names, table.mean(axis=2))


def _estimates_of(
    sample: Sample, test: tuple[Floats, Floats], machine: Machine, names: Sequence[str]
) -> Iterator[list[float | None]]:
    outcome = train_on(sample, machine)
    if outcome.model and outcome.sound:
        found = Generalisation(outcome.model, outcome.model.error_on(*test))
        yield [estimate.value for estimate in found.estimates(names).values()]
