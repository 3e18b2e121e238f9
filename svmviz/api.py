"""The public functions: they check what callers pass, and show only what is promised."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmviz.learning.arrays import MAX_COORDINATE, Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel, Linear
from svmviz.learning.machines.committee import SCHEMES, Committee
from svmviz.learning.machines.machine import Machine
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model, Outcome
from svmviz.learning.scaling import scaler_for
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
    def support(self) -> Ints | None:
        """The indices of the points with α ≠ 0; None for a machine that singles out no points."""
        return self._model.support if self._model.machine.singles_out_points else None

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
        return self._model.dual.value

    def decision_function(self, X: ArrayLike) -> Floats:
        """f at each row of X. The class is the larger label where f ≥ 0; with more classes, a column for each."""
        points, width = _points(X, self._model.machine), self._model.sample.points.shape[1]
        if len(points) and points.shape[1] != width:
            raise ValueError(f"X has {points.shape[1]} columns, but the fit was made with {width}")
        return self._model.decide(points.reshape(-1, width))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """A label for each row of X; for one class +1, or −1 for an outlier; for regression and ranking, f."""
        task = self._model.task
        return task.decode(task.predict(self._model, self.decision_function(X)), self._classes)

    @property
    def _single(self) -> Model:
        if self._model.members:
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
    points = _points(X, machine)
    y = _labels(y, len(points), machine)
    targets, classes = machine.task.encode(y)
    if len(classes) > 2 and machine.has(Capability.TWO_SIDES):
        machine = Committee(machine, multiclass)
        targets, classes = machine.task.encode(y)
    return Fit(train(points, targets, kernel, machine, scale, start._outcome.model if start else None), classes)


def explore(
    X: ArrayLike,
    y: ArrayLike | None = None,
    kernel: Kernel = _LINEAR,
    machine: Machine = _SVM,
    *,
    scale: str = "none",
    block: bool = True,
) -> None:
    """Open the window on what `fit` would train: every column of X, against y. A DataFrame's names are used.

    It returns when the window is closed. Where a Qt event loop is running, as after %gui qt, pass `block=False`.
    If PyQt is installed too, `import PySide6.QtCore` before %gui qt, which would otherwise choose PyQt.
    """
    from svmviz.scene.from_arrays import scene_from_arrays
    from svmviz.scene.spec import ModelSpec

    try:
        from svmviz.ui.shell import application
    except ImportError as error:
        error.add_note(
            "svmviz needs PySide6, and Python can hold only one Qt. Where PyQt is installed too, "
            "start Python again and run `import PySide6.QtCore` first, before %gui qt or pyqtgraph."
        )
        raise

    _check_kinds(kernel, machine, None)
    points, spec = _points(X, machine), ModelSpec(kernel=kernel, machine=machine, scaling=scale)
    scaler_for(points, scale)  # an unknown scaling raises here, before there is a window
    names = getattr(X, "columns", None), getattr(y, "name", None)
    application.explore(scene_from_arrays(points, _labels(y, len(points), machine), spec, *names), block)


def _points(X: ArrayLike, machine: Machine, name: str = "X") -> Floats:
    # A copy, so that the caller may change X and pass this fit as `start`.
    points = np.array(X, dtype=float, order="F")
    if points.ndim == 1 and machine.has(Capability.TARGET):
        points = points[:, None]
    if points.shape == (0,):
        return points.reshape(0, 2)
    if points.ndim != 2 or not points.shape[1]:
        raise ValueError(f"X must have one row per point, as in shape (n, 2), not shape {points.shape}")
    if np.count_nonzero(np.abs(points) <= MAX_COORDINATE) < points.size:
        row = int((np.abs(points) <= MAX_COORDINATE).all(axis=1).argmin())
        raise ValueError(f"{name}[{row}] is {points[row].tolist()}: values must be numbers within ±{MAX_COORDINATE:g}")
    return points


def _labels(y: ArrayLike | None, count: int, machine: Machine) -> NDArray[Any]:
    labels = np.asarray(y)
    if not machine.has(Capability.CLASSES) and not machine.has(Capability.TARGET):
        return labels if labels.shape == (count,) else np.ones(count)
    if labels.shape not in ((count,), (count, 1)):
        raise ValueError(f"y must hold one label for each of the {count} points, not shape {labels.shape}")
    missing = labels != labels
    if np.count_nonzero(missing):
        raise ValueError(f"y[{int(missing.argmax())}] is NaN: every point needs a label")
    return (
        _points(labels.reshape(count, 1), machine, "y")[:, 0]
        if machine.has(Capability.TARGET)
        else labels.reshape(count)
    )


def _check_kinds(kernel: object, machine: object, start: object) -> None:
    for name, value, kind, example in (
        ("kernel", kernel, Kernel, "svmviz.Gaussian(sigma=0.5)"),
        ("machine", machine, Machine, "svmviz.SVM(C=100)"),
        ("start", start, Fit | None, "the result of svmviz.fit"),
    ):
        if not isinstance(value, kind):
            raise TypeError(f"{name} must be something like {example}, not {value!r}")
