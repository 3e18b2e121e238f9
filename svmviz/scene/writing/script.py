"""A standalone script that reproduces the fit in scikit-learn. Users' text enters it only through repr."""

import math
import textwrap

from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Gaussian, Kernel, Linear, Polynomial, Sigmoid
from svmviz.learning.machines.classifiers import NuSVM
from svmviz.learning.machines.machine import Machine
from svmviz.learning.machines.one_class import OneClass
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model
from svmviz.scene.scene import InputError, Scene

_SCHEMES = {"ovo": "OneVsOneClassifier", "ovr": "OneVsRestClassifier"}
_SCALERS = {"standard": "StandardScaler()", "range": "MinMaxScaler(feature_range=(-1, 1))"}
_STOP = (
    "# scikit-learn keeps K in single precision, so it may never reach tol. It warns if max_iter stops it.",
    'stop = {"tol": 1e-6, "max_iter": 10_000_000}',
)


def _kernel_arguments(kernel: Kernel) -> str:
    match kernel:
        case Linear():
            return 'kernel="linear"'
        case Polynomial():
            return f'kernel="poly", degree={kernel.degree}, gamma=1, coef0={kernel.coef0!r}'
        case Gaussian():
            return f'kernel="rbf", gamma=1 / (2 * {kernel.sigma!r}**2)'
        case Sigmoid():
            return f'kernel="sigmoid", gamma={kernel.slope!r}, coef0={kernel.coef0!r}'
    raise InputError(f"scikit-learn has no {kernel.title} kernel")


def _array(items: list[str]) -> str:
    lines = textwrap.wrap(" ".join(item.replace(" ", "\0") + "," for item in items), 96, break_on_hyphens=False)
    return "np.array([\n" + "".join(f"    {line}\n" for line in lines).replace("\0", " ") + "])"


def _estimator(machine: Machine, model: Model) -> tuple[str, dict[str, str], list[str]]:
    """scikit-learn's class, the settings that get a line of their own, and any other arguments."""
    match machine:
        case SVM(no_bias=False, C=math.inf):
            hard = f"{1000 * model.alpha.max():.1g}  # any C above the largest alpha gives the hard margin"
            return "SVC", {"C": hard}, []
        case SVM(no_bias=False):
            weights = [] if machine.positive_weight == 1 else [f"class_weight={{1: {machine.positive_weight!r}}}"]
            return "SVC", {"C": repr(machine.C)}, weights
        case NuSVM():
            return "NuSVC", {"nu": repr(machine.nu)}, []
        case SVR():
            return "SVR", {"C": repr(machine.C), "epsilon": repr(machine.epsilon)}, []
        case OneClass():
            return "OneClassSVM", {"nu": repr(machine.nu)}, []
    raise InputError(
        "scikit-learn has no such machine: a script is written for the SVM with a bias, the ν-SVM, "
        "support vector regression and the one-class SVM"
    )


def _task_lines(scene: Scene) -> tuple[list[str], list[str]]:
    """The lines that give y, and those that fit and report."""
    accuracy, decision = 'print("accuracy:", model.score(X, y))', 'print("decision values:", decision.tolist())'
    if not scene.has(Capability.CLASSES) and not scene.has(Capability.TARGET):
        return [], ["decision = model.fit(X).decision_function(X)", decision]
    if scene.has(Capability.TARGET):
        targets = _array([repr(target) for target in scene.sample.targets.tolist()])
        return [f"y = {targets}"], ["decision = model.fit(X, y).predict(X)", decision]
    if scene.has(Capability.EACH_CLASS):
        given = [f"classes = {scene.data.classes!a}", f"y = {_array([str(label) for label in scene.labels])}"]
        return given, [
            "predicted = [classes[label] for label in model.fit(X, y).predict(X)]",
            accuracy,
            'print("predicted:", ascii(predicted))',
        ]
    given = [
        f"negative, positive = {scene.labelling.side_names!a}",
        f"y = {_array([f'{sign:.0f}' for sign in scene.signs])}",
    ]
    return given, ["decision = model.fit(X, y).decision_function(X)", accuracy, decision]


def as_script(scene: Scene, model: Model | None) -> str:
    if model is None:
        raise InputError("there is no fit to reproduce")
    kind, settings, extras = _estimator(scene.machine, model)
    arguments = [_kernel_arguments(scene.kernel), *(f"{name}={name}" for name in settings), *extras, "**stop"]
    steps = [f"{kind}({', '.join(arguments)})"]
    imports = ["pipeline import make_pipeline", f"svm import {kind}"]
    if scene.has(Capability.MEMBERS):
        steps = [f"{_SCHEMES[scene.spec.multiclass]}({steps[0]})"]
        imports.append(f"multiclass import {_SCHEMES[scene.spec.multiclass]}")
    if scaler := _SCALERS.get(scene.scaling):
        steps.insert(0, scaler)
        imports.append(f"preprocessing import {scaler.partition('(')[0]}")
    given, fitting = _task_lines(scene)
    caution = "# The dual is not known to be concave, so scikit-learn may stop at another stationary point."
    lines = [
        '"""Reproduces a fit from svmviz with scikit-learn."""\n',
        "import numpy as np",
        *(f"from sklearn.{line}" for line in sorted(imports)),
        f"\nfeatures = {tuple(scene.input_names)!a}",
        f"X = {_array([repr(point) for point in scene.inputs.tolist()])}",
        *given,
        "",
        *(f"{name} = {value}" for name, value in settings.items()),
        *_STOP,
        *([] if model.convex else [caution]),
        f"model = make_pipeline({', '.join(steps)})",
        *fitting,
    ]
    return "\n".join(lines) + "\n"
