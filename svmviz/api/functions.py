"""The three ways to a Fit: from arrays, from the window, and from a file or a table."""

import warnings
from dataclasses import replace
from os import PathLike
from types import UnionType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmviz.api.inputs import TrainingInput
from svmviz.api.like import Estimator
from svmviz.api.result import Fit
from svmviz.learning.arrays import frozen
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel, Linear
from svmviz.learning.kernels.precomputed import checked_matrix
from svmviz.learning.machines.multiclass import SCHEMES
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine
from svmviz.learning.preparation import scaler_for
from svmviz.learning.training import train
from svmviz.scene.spec import ModelSpec

_LINEAR, _SVM = Linear(), SVM()


def fit(
    X: ArrayLike,
    y: ArrayLike | None = None,
    kernel: Kernel = _LINEAR,
    machine: Machine = _SVM,
    *,
    scale: str = "none",
    multiclass: str = "ovo",
    gaps: str = "fill",
    groups: ArrayLike | None = None,
    start: Fit | None = None,
    like: object = None,
) -> Fit:
    """Train on points X of shape (n, d) with n labels y. Of two kinds of label, the larger is +1.

    More kinds are told apart by the `multiclass` scheme, "ovo" or "ovr". For regression y holds the targets, for
    ranking the grades, and for one class it is not needed. A y of shape (n, 2) to (n, 5) holds tags, as 0 and 1.
    With `kernel=Precomputed()`, X is the n × n matrix of the kernel's values.
    A column of text becomes indicators. Dates and durations count in days, and a sparse matrix is written out.
    A gap (NaN, None, pd.NA, NaT or a masked cell) is filled with its column's median, and in text is
    a value of its own; `gaps="skip"` leaves its row out. Rows that agree in `groups`, which is a value for each row or
    the name of a column of X, stay on one side of every fold.
    `scale` is "none", "standard" or "range". `start` is an earlier fit to go on from: after a small change
    to the points or the settings that is much faster, and gives the same f.
    `like` takes the kernel, machine and scale from a scikit-learn SVC, NuSVC, SVR or OneClassSVM, alone or in a
    Pipeline after a StandardScaler, or from a fitted search's best estimator. Sample weights cannot be read back.
    """
    _check_kind("start", start, Fit | None, "the result of svmviz.fit")
    if multiclass not in SCHEMES:
        raise ValueError(f"multiclass must be one of {', '.join(SCHEMES)}, not {multiclass!r}")
    if like is not None and multiclass != "ovo":
        raise ValueError("like= sets one class against one, as scikit-learn does: leave out multiclass")
    given, spec = _asked(X, y, kernel, machine, scale, like, gaps, groups)
    targets, classes = spec.learner.task.encode(given.labels)
    if len(classes) > 2 and spec.learner.has(Capability.TWO_SIDES):
        spec = replace(spec, multiclass=multiclass)
        targets, classes = spec.learner.task.encode(given.labels)
    earlier = start._finished.model if start and start._finished else None
    is_ranked_by_name = spec.learner.has(Capability.GRADES) and given.grades is not None
    if is_ranked_by_name and given.scene(spec).lacks_grades:
        raise ValueError("the labels in y do not tell their order: give numbers, or an ordered pandas Categorical")
    if given.is_plain and not is_ranked_by_name:
        inputs = spec.kernel.training_inputs(given.points)
        outcome = train(inputs, targets, spec.kernel, spec.learner, spec.scaling, earlier)
    else:
        outcome = given.scene(spec).train(earlier)
    return Fit(given.points, given.labels, classes, spec, given, outcome)


def explore(
    X: ArrayLike,
    y: ArrayLike | None = None,
    kernel: Kernel = _LINEAR,
    machine: Machine = _SVM,
    *,
    scale: str = "none",
    gaps: str = "fill",
    groups: ArrayLike | None = None,
    block: bool = True,
    like: object = None,
) -> Fit | None:
    """Open the window on what `fit` would train: every column of X, against y. A DataFrame's names are used.

    When the window is closed, it returns the Fit as the user left it.
    Where a Qt event loop is running, as after %gui qt, pass `block=False`, which returns None at once.
    If PyQt is installed too, `import PySide6.QtCore` before %gui qt, which would otherwise choose PyQt.
    """
    try:
        from svmviz.ui.shell import application
    except ImportError as error:
        error.add_note(
            "svmviz needs PySide6, and Python can hold only one Qt. Where PyQt is installed too, "
            "start Python again and run `import PySide6.QtCore` first, before %gui qt or pyqtgraph."
        )
        raise

    given, spec = _asked(X, y, kernel, machine, scale, like, gaps, groups)
    scaler_for(given.points, spec.scaling)  # an unknown scaling raises here, before there is a window
    left = application.explore(given.scene(spec), block)
    return Fit._of_scene(*left) if left else None


def load(path: str | PathLike[str] | Any, *, label: object = None) -> Fit:
    """Train a saved scene; or the first model of a data file or a DataFrame, as the window and `svmviz fit` do.

    `label` names the column to predict. It is needed only where that is unclear, and then a ValueError says so.
    Notes on how the table was read are warnings.
    """
    from svmviz.api.loading import first_scene

    scene, notes = first_scene(path, None if label is None else str(label))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return Fit._of_scene(scene, scene.train())


def _asked(
    X: ArrayLike,
    y: ArrayLike | None,
    kernel: Kernel,
    machine: Machine,
    scale: str,
    like: object,
    gaps: str,
    groups: ArrayLike | None,
) -> tuple[TrainingInput, ModelSpec]:
    if like is None:
        _check_kind("kernel", kernel, Kernel, "svmviz.Gaussian(sigma=0.5)")
        _check_kind("machine", machine, Machine, "svmviz.SVM(C=100)")
        given = TrainingInput.of(X, y, machine, gaps, groups)
        if kernel.unset:
            kernel = kernel.suited_to(scaler_for(given.points, scale)(given.points))
        spec = ModelSpec(kernel=kernel, machine=machine, scaling=scale, tags=given.tags, gaps=gaps, grouped=True)
        return _checked(given, spec)
    passed = {"kernel": kernel is not _LINEAR, "machine": machine is not _SVM, "scale": scale != "none"}
    if name := next(filter(passed.get, passed), None):
        raise ValueError(f"like= sets the kernel, the machine and the scale: leave out {name}")
    estimator = Estimator.of(like)
    given = TrainingInput.of(X, y, estimator.kind(), gaps, groups)
    if given.tags:
        raise ValueError(
            "like= takes one label for each point, as scikit-learn's estimator does: leave it out for tags"
        )
    return _checked(given, replace(estimator.spec(given), gaps=gaps, grouped=True))


def _checked(given: TrainingInput, spec: ModelSpec) -> tuple[TrainingInput, ModelSpec]:
    """With a precomputed kernel, X must be its matrix."""
    if spec.kernel.has_coordinates:
        return given, spec
    if spec.scaling != "none":
        raise ValueError("a precomputed kernel's values are used as they are, so they cannot be scaled")
    if given.levels or np.isnan(given.cells).any():
        raise ValueError("a precomputed kernel's matrix needs a number in every cell")
    matrix = checked_matrix(given.cells, lambda row, column: f"X[{row}, {column}]")
    if matrix.note:
        warnings.warn(matrix.note, stacklevel=4)
    return replace(given, cells=frozen(matrix.values)), replace(spec, kernel=matrix.kernel)


def _check_kind(name: str, value: object, kind: type | UnionType, example: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be something like {example}, not {value!r}")
