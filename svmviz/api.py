"""The public functions: they check what callers pass, and show only what is promised."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmviz.learning.arrays import MAX_COORDINATE, Floats, Ints
from svmviz.learning.committee import SCHEMES, Committee
from svmviz.learning.kernels import Kernel, Linear
from svmviz.learning.model import Machine, Model, Outcome, Task
from svmviz.learning.scaling import scaler_for
from svmviz.learning.svm import SVM
from svmviz.learning.training import train

_LINEAR, _SVM = Linear(), SVM()


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The result of `fit`. Where no model exists, `status` and `message` say why and the rest raise ValueError."""

    _outcome: Outcome
    _classes: NDArray[Any]  # the labels in order; empty where the task has none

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
        return self._single.alpha

    @property
    def support(self) -> Ints:
        """The indices of the points with α > 0."""
        return self._model.support

    @property
    def bias(self) -> float:
        """b. For the linear kernel it goes with `w`, in the data's units."""
        return self._single.bias

    @property
    def w(self) -> Floats | None:
        """The weight vector of the linear kernel, in the data's units; None for other kernels."""
        return self._model.w

    @property
    def dual(self) -> float | None:
        """The value of the dual objective; None for the perceptron."""
        return self._model.dual

    def decision_function(self, X: ArrayLike) -> Floats:
        """f at each row of X. The class is the larger label where f ≥ 0; with more classes, a column for each."""
        points, width = _points(X, self._model.task), self._model.sample.points.shape[1]
        if len(points) and points.shape[1] != width:
            raise ValueError(f"X has {points.shape[1]} columns, but the fit was made with {width}")
        return self._model.decide(points.reshape(-1, width))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """A label for each row of X; for one class +1, or −1 for an outlier; for regression and ranking, f."""
        decision, task = self.decision_function(X), self._model.task
        if isinstance(self._model, Committee):
            return self._classes[self._model.winners(decision)]
        if task == Task.ONE_CLASS:
            return np.where(decision >= 0, 1, -1)
        return self._classes[(decision >= 0).astype(np.intp)] if task == Task.CLASSES else decision

    @property
    def _single(self) -> Model:
        if self._model.task == Task.MANY_CLASSES:
            raise ValueError("each of a multi-class fit's problems has its own: fit two classes at a time to see them")
        return self._model

    def __repr__(self) -> str:
        return f"<Fit {self.status}: {self.message}>"


def fit(
    X: ArrayLike,
    y: ArrayLike | None = None,
    kernel: Kernel = _LINEAR,
    machine: Machine = _SVM,
    *,
    scale: str = "none",
    multiclass: str = "ovo",
    start: Fit | None = None,
) -> Fit:
    """Train on points X of shape (n, d) with n labels y. Of two kinds of label, the larger is +1.

    More kinds are told apart by the `multiclass` scheme, "ovo" or "ovr". For regression y holds the targets, for
    ranking the grades, and for one class it is not needed.
    `scale` is "none", "standard" or "range". `start` is an earlier fit to go on from: after a small change
    to the points or the settings that is much faster, and gives the same f.
    """
    _check_kinds(kernel, machine, start)
    if multiclass not in SCHEMES:
        raise ValueError(f"multiclass must be one of {', '.join(SCHEMES)}, not {multiclass!r}")
    points = _points(X, machine.task)
    signs, targets, classes = np.ones(len(points)), None, np.arange(0)
    if machine.task == Task.REGRESSION:
        targets = _points(_labels(y, len(points)), machine.task, "y")[:, 0]
    elif machine.task != Task.ONE_CLASS:
        classes, codes = _coded(_labels(y, len(points)))
        signs = np.where(codes == len(classes) - 1, 1.0, -1.0)
        targets = codes.astype(float) if len(classes) > 2 or machine.task == Task.RANKING else None
    scheme = multiclass if len(classes) > 2 and machine.task == Task.CLASSES else ""
    earlier = start._outcome.model if start else None
    return Fit(train(points, signs, kernel, machine, scale, earlier, targets, scheme), classes)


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
    from svmviz.ui.shell import application

    _check_kinds(kernel, machine, None)
    points = _points(X)
    scene = scene_from_arrays(points, _labels(y, len(points)), getattr(X, "columns", None))
    scaler_for(points, scale)  # an unknown scaling raises here, before there is a window
    application.explore(replace(scene, kernel=kernel, machine=machine, scaling=scale), block)


def _points(X: ArrayLike, task: Task = Task.CLASSES, name: str = "X") -> Floats:
    # A copy, so that the caller may change X and pass this fit as `start`.
    points = np.array(X, dtype=float, order="F")
    if points.ndim == 1 and task == Task.REGRESSION:
        points = points[:, None]
    if points.shape == (0,):
        return points.reshape(0, 2)
    if points.ndim != 2 or not points.shape[1]:
        raise ValueError(f"X must have one row per point, as in shape (n, 2), not shape {points.shape}")
    if np.count_nonzero(np.abs(points) <= MAX_COORDINATE) < points.size:
        row = int((np.abs(points) <= MAX_COORDINATE).all(axis=1).argmin())
        raise ValueError(f"{name}[{row}] is {points[row].tolist()}: values must be numbers within ±{MAX_COORDINATE:g}")
    return points


def _labels(y: ArrayLike | None, count: int) -> NDArray[Any]:
    labels = np.asarray(y)
    if labels.shape not in ((count,), (count, 1)):
        raise ValueError(f"y must hold one label for each of the {count} points, not shape {labels.shape}")
    missing = labels != labels
    if np.count_nonzero(missing):
        raise ValueError(f"y[{int(missing.argmax())}] is NaN: every point needs a label")
    return labels.reshape(count)


def _coded(labels: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The kinds of label in order, and each label's position among them. Two kinds need no sorting."""
    if len(labels):
        like_first = labels == labels[0]
        other = int(like_first.argmin())
        if other and np.count_nonzero(like_first | (labels == labels[other])) == len(labels):
            first_is_larger = bool(labels[0] > labels[other])
            return labels[[other, 0] if first_is_larger else [0, other]], (like_first == first_is_larger).astype(
                np.intp
            )
    classes, codes = np.unique(labels, return_inverse=True)
    return classes, codes


def _check_kinds(kernel: object, machine: object, start: object) -> None:
    for name, value, kind, example in (
        ("kernel", kernel, Kernel, "svmviz.Gaussian(sigma=0.5)"),
        ("machine", machine, Machine, "svmviz.SVM(C=100)"),
        ("start", start, Fit | None, "the result of svmviz.fit"),
    ):
        if not isinstance(value, kind):
            raise TypeError(f"{name} must be something like {example}, not {value!r}")
