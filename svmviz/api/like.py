"""The settings that give the same f as a scikit-learn estimator. It is known by name, and never imported."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmviz.api.inputs import TrainingInput
from svmviz.learning.kernels import Gaussian, Kernel, Linear, Polynomial, Precomputed, Sigmoid
from svmviz.learning.machines.classifiers import NuSVM
from svmviz.learning.machines.one_class import OneClass
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine
from svmviz.learning.preparation import scaler_for
from svmviz.scene.spec import ModelSpec

_MACHINES: dict[str, type[Machine]] = {"SVC": SVM, "NuSVC": NuSVM, "SVR": SVR, "OneClassSVM": OneClass}
_SEARCHES = ("GridSearchCV", "RandomizedSearchCV", "HalvingGridSearchCV", "HalvingRandomSearchCV")
_TAKEN = "like= takes scikit-learn's SVC, NuSVC, SVR or OneClassSVM, alone or in a Pipeline after a StandardScaler"


@dataclass(frozen=True)
class Estimator:
    name: str
    settings: Mapping[str, Any]
    scaling: str

    @staticmethod
    def of(like: Any) -> "Estimator":
        *before, last = _steps(like) or [like]
        if _name(last) not in _MACHINES:
            raise TypeError(f"{_TAKEN}, not {_name(last)}")
        if [_name(step) for step in before] not in ([], ["StandardScaler"]):
            raise TypeError(f"{_TAKEN}, not after {' and '.join(map(_name, before))}")
        return Estimator(_name(last), last.get_params(), _scaling(before[0]) if before else "none")

    @property
    def kind(self) -> type[Machine]:
        return _MACHINES[self.name]

    def spec(self, given: TrainingInput) -> ModelSpec:
        """What depends on the data is worked out from these points, as the estimator's own `fit` would."""
        kernel, factor = self._kernel(given)
        return ModelSpec(kernel=kernel, machine=self._machine(given, factor), scaling=self.scaling)

    @contextmanager
    def _reproducing(self, *names: str) -> Iterator[None]:
        try:
            yield
        except (ValueError, OverflowError) as error:
            settings = ", ".join(f"{name}={self.settings[name]!r}" for name in names)
            raise ValueError(f"{self.name}({settings}) cannot be reproduced: {error}") from None

    def _gamma(self, given: TrainingInput) -> float:
        gamma, points = self.settings["gamma"], given.points
        with self._reproducing("gamma"):
            if gamma == "scale":
                variance = float(scaler_for(points, self.scaling)(points).var()) if len(points) else 0.0
                return 1 / (points.shape[1] * variance) if variance else 1.0
            if gamma == "auto":
                return 1 / points.shape[1]
            if isinstance(gamma, str) or not 0 < gamma < math.inf:
                raise ValueError("gamma must be 'scale', 'auto' or a number above 0")
            return float(gamma)

    def _kernel(self, given: TrainingInput) -> tuple[Kernel, float]:
        """svmviz's kernel, and what to multiply it by to get scikit-learn's."""
        name, degree, coef0 = (self.settings[key] for key in ("kernel", "degree", "coef0"))
        if name == "linear":
            return Linear(), 1.0
        if name == "precomputed":
            return Precomputed(), 1.0
        with self._reproducing("kernel"):
            if name not in ("rbf", "sigmoid", "poly"):
                raise ValueError("the kernel must be 'linear', 'poly', 'rbf', 'sigmoid' or 'precomputed'")
        gamma = self._gamma(given)
        if name == "rbf":
            with self._reproducing("gamma"):
                return Gaussian(math.sqrt(0.5 / gamma)), 1.0
        if name == "sigmoid":
            with self._reproducing("gamma", "coef0"):
                return Sigmoid(gamma, coef0), 1.0
        # (γ x·z + r)^d = γ^d (x·z + r/γ)^d
        with self._reproducing("kernel", "degree", "gamma", "coef0"):
            return Polynomial(degree, coef0 / gamma), gamma**degree

    def _machine(self, given: TrainingInput, factor: float) -> Machine:
        """A factor on K does to f what it would do on C. The ν-SVM scales its f, so it is not felt there."""
        if self.kind is OneClass and factor != 1:
            with self._reproducing("kernel", "gamma"):
                raise ValueError("svmviz's polynomial has gamma=1, and a one-class SVM has no C to make up for that")
        negative, positive = self._class_weights(given)
        if self.kind in (NuSVM, OneClass):
            with self._reproducing("nu"):
                return self.kind().with_setting("nu", self.settings["nu"])
        causes = ["C", *(["class_weight"] if negative != 1 else []), *(["gamma", "degree"] if factor != 1 else [])]
        with self._reproducing(*causes):
            machine = _priced(self.kind(), self.settings["C"] * negative, factor)
        if self.kind is SVR:
            with self._reproducing("epsilon"):
                return machine.with_setting("epsilon", self.settings["epsilon"])
        if self._balances:
            return machine.with_setting("balance", True)
        with self._reproducing("class_weight"):
            return machine.with_setting("positive_weight", positive / negative)

    @property
    def _balances(self) -> bool:
        return self.kind is SVM and self.settings["class_weight"] == "balanced"

    def _class_weights(self, given: TrainingInput) -> tuple[float, float]:
        """Of the −1 and the +1 class."""
        asked = self.settings.get("class_weight")
        if asked is None or self._balances or not len(given.labels):
            return 1.0, 1.0
        classes, counts = (part.tolist() for part in np.unique(given.labels, return_counts=True))
        with self._reproducing("class_weight"):
            if asked == "balanced":
                weights = [sum(counts) / (len(counts) * count) for count in counts]
            elif not isinstance(asked, Mapping):
                raise ValueError("it must be 'balanced' or a dict")
            elif (strangers := asked.keys() - classes) and classes - asked.keys():
                raise ValueError(f"y has no class {strangers.pop()!r}")
            else:
                weights = [asked.get(label, 1.0) for label in classes]
            if len(set(weights)) > 1 and (len(weights) > 2 or self.kind is not SVM):
                raise ValueError("svmviz weighs classes only in an SVC, and more than two only as 'balanced'")
        return weights[0], weights[-1]


def _steps(like: Any) -> list[Any]:
    """Those that do something. A search stands for its best estimator."""
    if _name(like) == "Pipeline":
        inner = [step for _, step in like.steps if step not in (None, "passthrough")]
        return [step for each in inner for step in _steps(each)]
    if _name(like) not in _SEARCHES:
        return [like]
    if not hasattr(like, "best_estimator_"):
        raise ValueError(f"this {_name(like)} has no best estimator yet: fit it first, with refit=True")
    return _steps(like.best_estimator_)


def _priced(machine: Machine, price: float, factor: float) -> Machine:
    try:
        return machine.with_setting("C", price * factor)
    except ValueError as error:
        if factor == 1:
            raise
        advice = f"svmviz's polynomial has gamma=1, so C is multiplied by gamma**degree, and {error}. Scale the columns"
        raise ValueError(advice) from None


def _name(value: object) -> str:
    """Any class but scikit-learn's own has its module in front: a subclass or a namesake may do anything."""
    kind = type(value)
    if isinstance(value, type):
        return f"the class {value.__name__} itself"
    is_own = kind.__module__.startswith(("sklearn.", "builtins"))
    return kind.__name__ if is_own else f"{kind.__module__}.{kind.__name__}"


def _scaling(scaler: Any) -> str:
    if scaler.with_mean != scaler.with_std:
        setting = "with_std" if scaler.with_mean else "with_mean"
        raise ValueError(
            f"StandardScaler({setting}=False) cannot be reproduced: svmviz both centres and scales, or neither"
        )
    return "standard" if scaler.with_std else "none"
