"""svmviz's kernels and machines as scikit-learn estimators. It needs scikit-learn:  pip install 'svmviz[sklearn]'"""

from copy import deepcopy
from dataclasses import fields, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from svmviz.api.functions import fit
from svmviz.api.result import Fit
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel, Linear
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine

__all__ = ["Classifier", "Regressor"]


class _Wrapper(BaseEstimator):
    """A setting of the kernel or the machine is a parameter too, as in `kernel__sigma` and `machine__C`."""

    _usual_machine: ClassVar[Machine]
    _needs: ClassVar[Capability]
    kernel: Kernel | None
    machine: Machine | None
    scale: str
    fit_: Fit

    def _parts(self) -> dict[str, Any]:
        kernel = Linear() if self.kernel is None else self.kernel
        return {"kernel": kernel, "machine": self._usual_machine if self.machine is None else self.machine}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        parameters: dict[str, Any] = super().get_params(deep)
        for name in self._parts() if deep else ():
            if isinstance(part := parameters[name], Kernel | Machine):
                parameters |= {f"{name}__{each.name}": getattr(part, each.name) for each in fields(part) if each.init}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        super().set_params(**{key: value for key, value in parameters.items() if "__" not in key})
        for key, value in parameters.items():
            name, nested, setting = key.partition("__")
            part = self._parts().get(name) if nested else None
            if nested and (part is None or setting not in {each.name for each in fields(part)}):
                raise ValueError(f"Invalid parameter {key!r} for {self!r}")
            if part is not None:
                setattr(self, name, replace(part, **{setting: value}))
        return self

    def _train(self, X: ArrayLike, y: ArrayLike, **options: Any) -> Self:
        parts = deepcopy(self._parts())  # they cache what they work out, and a parameter must stay as it was
        if isinstance(machine := parts["machine"], Machine) and not machine.has(self._needs):
            raise ValueError(f"{type(self).__name__} cannot take {type(machine).__name__}, which is for {machine.task}")
        found = fit(X, y, scale=self.scale, **parts, **options)
        found.decision_function(found.X[:1])  # without a model, it raises with the reason
        self.fit_ = found
        return self

    def _rows(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False, dtype=float))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        rows = self._rows(X)
        return self.fit_.predict(rows)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = isinstance(self.kernel, Kernel) and not self.kernel.has_coordinates
        return tags


class Classifier(ClassifierMixin, _Wrapper):
    """By default the linear SVM. With `probability` it has `predict_proba`, which near the boundary can favour another
    class than `predict` does, as in `SVC`. `fit_` is the `svmviz.Fit`, whose labels are positions in `classes_`."""

    _usual_machine, _needs = SVM(), Capability.CLASSIFIES

    def __init__(
        self,
        kernel: Kernel | None = None,
        machine: Machine | None = None,
        *,
        scale: str = "none",
        multiclass: str = "ovo",
        probability: bool = False,
    ) -> None:
        self.kernel, self.machine, self.scale = kernel, machine, scale
        self.multiclass, self.probability = multiclass, probability

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = validate_data(self, X, y, dtype=float)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        return self._train(X, labels, multiclass=self.multiclass)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        labels = super().predict(X)
        return np.asarray(self.classes_[labels])

    def decision_function(self, X: ArrayLike) -> NDArray[Any]:
        rows = self._rows(X)
        scores = self.fit_.decision_function(rows)
        return np.diff(scores)[:, 0] if scores.shape[1:] == (2,) else scores  # the structured SVM scores both classes

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: ArrayLike) -> NDArray[Any]:
        rows = self._rows(X)
        return self.fit_.predict_proba(rows)


class Regressor(RegressorMixin, _Wrapper):
    """By default linear support vector regression. `fit_` is the `svmviz.Fit`."""

    _usual_machine, _needs = SVR(), Capability.TARGET

    def __init__(self, kernel: Kernel | None = None, machine: Machine | None = None, *, scale: str = "none") -> None:
        self.kernel, self.machine, self.scale = kernel, machine, scale

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._train(*validate_data(self, X, y, dtype=float, y_numeric=True))
