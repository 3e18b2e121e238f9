"""The public functions: they check what callers pass, and show only what is promised."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmviz.learning.arrays import MAX_COORDINATE, Floats, Ints
from svmviz.learning.kernels import Kernel, Linear
from svmviz.learning.model import Machine, Model, Outcome
from svmviz.learning.scaling import scaler_for
from svmviz.learning.svm import SVM
from svmviz.learning.training import train

_LINEAR, _SVM = Linear(), SVM()


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The result of `fit`. Where no model exists, `status` and `message` say why and the rest raise ValueError."""

    _outcome: Outcome

    @property
    def status(self) -> str:
        return self._outcome.status.value

    @property
    def message(self) -> str:
        return self._outcome.message

    @property
    def _model(self) -> Model:
        if self._outcome.model is None:
            raise ValueError(self.message)
        return self._outcome.model

    @property
    def alpha(self) -> Floats:
        """One weight per point, in input order: exactly 0, exactly C, or between."""
        return self._model.alpha

    @property
    def support(self) -> Ints:
        """The indices of the points with α > 0."""
        return self._model.support

    @property
    def bias(self) -> float:
        """b. For the linear kernel it goes with `w`, in the data's units."""
        return self._model.bias

    @property
    def w(self) -> Floats | None:
        """The weight vector of the linear kernel, in the data's units; None for other kernels."""
        return self._model.w

    @property
    def dual(self) -> float | None:
        """The value of the dual objective; None for the perceptron."""
        return self._model.dual

    def decision_function(self, X: ArrayLike) -> Floats:
        """f at each row of X. The class is the larger label where f ≥ 0."""
        points, width = _points(X), self._model.sample.points.shape[1]
        if len(points) and points.shape[1] != width:
            raise ValueError(f"X has {points.shape[1]} columns, but the fit was made with {width}")
        return self._model.decide(points.reshape(-1, width))

    def __repr__(self) -> str:
        return f"<Fit {self.status}: {self.message}>"


def fit(
    X: ArrayLike,
    y: ArrayLike,
    kernel: Kernel = _LINEAR,
    machine: Machine = _SVM,
    *,
    scale: str = "none",
    start: Fit | None = None,
) -> Fit:
    """Train on points X of shape (n, d) with n labels y of two kinds, of which the larger is +1.

    `scale` is "none", "standard" or "range". `start` is an earlier fit to go on from: after a small change
    to the points or the settings that is much faster, and gives the same f.
    """
    _check_kinds(kernel, machine, start)
    points = _points(X)
    signs = _signs(_labels(y, len(points)))
    return Fit(train(points, signs, kernel, machine, scale, start._outcome.model if start else None))


def explore(
    X: ArrayLike,
    y: ArrayLike,
    kernel: Kernel = _LINEAR,
    machine: Machine = _SVM,
    *,
    scale: str = "none",
    block: bool = True,
) -> None:
    """Open the window on points X, with two or more columns, and their labels y. A DataFrame's names are used.

    It returns when the window is closed. Where a Qt event loop is running, as after %gui qt, pass `block=False`.
    """
    from svmviz.scene.from_arrays import scene_from_arrays
    from svmviz.ui import application

    _check_kinds(kernel, machine, None)
    points = _points(X)
    scene = scene_from_arrays(points, _labels(y, len(points)), getattr(X, "columns", None))
    scaler_for(points, scale)  # an unknown scaling raises here, before there is a window
    application.explore(replace(scene, kernel=kernel, machine=machine, scaling=scale), block)


def _points(X: ArrayLike) -> Floats:
    # A copy, so that the caller may change X and pass this fit as `start`.
    points = np.array(X, dtype=float, order="F")
    if points.shape == (0,):
        return points.reshape(0, 2)
    if points.ndim != 2 or not points.shape[1]:
        raise ValueError(f"X must have one row per point, as in shape (n, 2), not shape {points.shape}")
    if np.count_nonzero(np.abs(points) <= MAX_COORDINATE) < points.size:
        row = int((np.abs(points) <= MAX_COORDINATE).all(axis=1).argmin())
        raise ValueError(f"X[{row}] is {points[row].tolist()}: values must be numbers within ±{MAX_COORDINATE:g}")
    return points


def _labels(y: ArrayLike, count: int) -> NDArray[Any]:
    labels = np.asarray(y)
    if labels.shape not in ((count,), (count, 1)):
        raise ValueError(f"y must hold one label for each of the {count} points, not shape {labels.shape}")
    missing = labels != labels
    if np.count_nonzero(missing):
        raise ValueError(f"y[{int(missing.argmax())}] is NaN: every point needs a label")
    return labels.reshape(count)


def _signs(labels: NDArray[Any]) -> Floats:
    if not len(labels):
        return np.zeros(0)
    like_first = labels == labels[0]
    other = labels[like_first.argmin()]
    if np.count_nonzero(like_first | (labels == other)) < len(labels):
        raise ValueError(f"y holds {len(set(labels))} classes, and a fit takes two: pass y == one_of_them")
    return np.where(like_first, 1.0, -1.0) if labels[0] > other else np.where(like_first, -1.0, 1.0)


def _check_kinds(kernel: object, machine: object, start: object) -> None:
    for name, value, kind, example in (
        ("kernel", kernel, Kernel, "svmviz.Gaussian(sigma=0.5)"),
        ("machine", machine, Machine, "svmviz.SVM(C=100)"),
        ("start", start, Fit | None, "the result of svmviz.fit"),
    ):
        if not isinstance(value, kind):
            raise TypeError(f"{name} must be something like {example}, not {value!r}")
