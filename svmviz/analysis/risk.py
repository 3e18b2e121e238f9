"""Structural risk curves: the errors and bounds as one setting varies and the rest stay."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmviz.analysis.bounds import QUANTITIES, Generalisation
from svmviz.learning.arrays import Floats
from svmviz.learning.model import Sample
from svmviz.learning.parameters import Parameter, parameters_of
from svmviz.learning.progress import as_substep, checkpoint
from svmviz.learning.svm import SVM
from svmviz.learning.training import train

SWEPT = ("C", "sigma", "degree")


def sweepable(*parts: Any) -> dict[str, Parameter]:
    """The settings of a machine and a kernel that a curve can run along."""
    return {name: each for part in parts for name, each in parameters_of(type(part)).items() if name in SWEPT}


def with_setting(part: Any, name: str, value: float) -> Any:
    """The kernel or machine with that setting changed, if it has it."""
    return replace(part, **{name: value}) if hasattr(part, name) else part


def stops(name: str, sample: Sample) -> Floats:
    if name == "degree":
        return np.arange(1.0, 11)
    if name == "C":
        return 10 ** np.linspace(-2, 4, 19)
    # From a thirtieth of the points' spread to ten times it, in whatever units they have.
    spread = float(sample.scaled.std(axis=0).max()) or 1.0
    middle = np.clip(round(6 * math.log10(spread)), -60, 60)
    return np.asarray(10 ** ((middle + np.arange(-9, 7)) / 6))


@dataclass(frozen=True, eq=False)
class Curves:
    setting: str
    stops: Floats
    values: dict[str, Floats]  # NaN where a quantity does not apply; one that never does is left out

    def lowest(self, name: str) -> int:
        """The first stop at which a quantity is least."""
        return int(np.nanargmin(self.values[name]))


def risk_curves(sample: Sample, machine: SVM, setting: str, test: tuple[Floats, Floats]) -> Curves:
    """`test` holds the test points and their signs, and may be empty."""
    along, model, sphere = stops(setting, sample), None, None
    table = np.full((len(QUANTITIES), len(along)), np.nan)
    for position, value in enumerate(along.tolist()):
        checkpoint(position / len(along))
        kernel, tried = with_setting(sample.kernel, setting, value), with_setting(machine, setting, value)
        with as_substep():
            model = train(sample.points, sample.signs, kernel, tried, sample.scaler, model).model
            if model and model.certified:
                accuracy = model.accuracy_on(*test) if len(test[0]) else None
                found = Generalisation(model, tried, accuracy)
                if setting == "C":  # which leaves the feature space as it is
                    sphere = found.sphere = sphere or found.sphere
                table[:, position] = [quantity.value for quantity in found.quantities().values()]
    rows = zip(QUANTITIES, table, strict=True)
    return Curves(setting, along, {name: row for name, row in rows if not np.isnan(row).all()})
