"""A standalone script that reproduces the fit in scikit-learn. Users' text enters it only through repr."""

import math

import numpy as np

from svmviz.io.writing.raw_rows import array_literal, list_literal, needs_preparing, preparation_lines, rows_literal
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.classifiers import NuSVM
from svmviz.learning.machines.one_class import OneClass
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine, Model
from svmviz.learning.tasks.tags import carried
from svmviz.scene.scene import InputError, Scene

_SCHEMES = {"ovo": "OneVsOneClassifier", "ovr": "OneVsRestClassifier"}
_SCALERS = {"standard": "StandardScaler()", "range": "MinMaxScaler(feature_range=(-1, 1))"}
_STOP = (
    "# scikit-learn keeps K in single precision, so it may never reach tol. It warns if max_iter stops it.",
    'stop = {"tol": 1e-6, "max_iter": 10_000_000}',
)
_TAKES_RAW = ('    """It takes raw rows, as `prepared` does."""', "    rows = prepared(rows)")
BALANCED = 'class_weight="balanced"'


def _class_weight(machine: SVM, model: Model) -> list[str]:
    if not machine.balance:
        return [] if machine.positive_weight == 1 else [f"class_weight={{1: {machine.positive_weight!r}}}"]
    if machine.positive_weight == 1 and model.sample.size_ratio == 1:
        return [BALANCED]
    if model.members:
        raise InputError("scikit-learn cannot both balance several classes and weight each problem's +1 side")
    negative, positive = machine.side_weights(model.sample)
    return [f"class_weight={{-1: {negative!r}, 1: {positive!r}}}"]


def _estimator(machine: Machine, model: Model) -> tuple[str, dict[str, str], list[str]]:
    """scikit-learn's class, the settings that get a line of their own, and any other arguments."""
    match machine:
        case SVM(no_bias=False, C=math.inf):
            hard = f"{1000 * model.alpha.max():.1g}  # any C above the largest alpha gives the hard margin"
            return "SVC", {"C": hard}, []
        case SVM(no_bias=False):
            return "SVC", {"C": repr(machine.C)}, _class_weight(machine, model)
        case NuSVM():
            return "NuSVC", {"nu": repr(machine.nu)}, []
        case SVR():
            return "SVR", {"C": repr(machine.C), "epsilon": repr(machine.epsilon)}, []
        case OneClass():
            return "OneClassSVM", {"nu": repr(machine.nu)}, []
    raise InputError(
        "there is no script for this machine, only for the SVM with a bias, the ν-SVM, "
        "support vector regression and the one-class SVM"
    )


def _scaler(scene: Scene) -> str | None:
    if scene.scaling != "range" or np.ptp(scene.inputs, axis=0).all():
        return _SCALERS.get(scene.scaling)
    # MinMaxScaler would put an input that never varies at −1, and not at 0.
    shift, unit = scene.scaler.shift.tolist(), scene.scaler.unit.tolist()
    return f"FunctionTransformer(lambda X: (np.asarray(X) - {shift!r}) / {unit!r})"


def _rows_lines(scene: Scene, prefix: str, suffix: str, rows: Ints, inputs: Floats, targets: Floats) -> list[str]:
    """X, and where there are any, the raw rows, y and the rows' names."""
    if needs_preparing(scene):
        lines = [f"{prefix}rows = {rows_literal(scene, rows)}", f"X{suffix} = prepared({prefix}rows)"]
    else:
        lines = [f"X{suffix} = {array_literal(scene.kernel.as_given(inputs))}"]
    if scene.has(Capability.TARGET):
        lines.append(f"y{suffix} = {array_literal(targets)}")
    elif scene.tags:
        flags = carried(targets, len(scene.tags)).astype(int)
        lines.append(f"y{suffix} = {array_literal(flags)}")
    elif scene.has(Capability.CLASSES):
        lines.append(f"y{suffix} = {array_literal(targets.astype(np.intp))}")
    if scene.data.names is not None:
        lines.append(f"{prefix}names = {list_literal([ascii(name) for name in scene.data.names[rows]])}")
    return lines


def _naming_lines(scene: Scene) -> tuple[list[str], str]:
    """The lines that name the classes, and what `predict` returns."""
    if scene.tags:
        chosen = "[[tag for tag, on in zip(tags, np.ravel(row)) if on] for row in model.predict(rows)]"
        return [f"tags = {scene.tags!a}"], chosen
    if scene.has(Capability.EACH_CLASS):
        return [f"classes = {scene.data.classes!a}"], "[classes[label] for label in model.predict(rows)]"
    if scene.has(Capability.CLASSES):
        sides = f"negative, positive = {scene.labelling.side_names!a}"
        return [sides], "[positive if sign > 0 else negative for sign in model.predict(rows)]"
    return [], "model.predict(rows).tolist()"


def _report_lines(scene: Scene, prefix: str, suffix: str) -> list[str]:
    title, decide = prefix.replace("_", " "), "predict" if scene.has(Capability.TARGET) else "decision_function"
    given = f"{prefix}rows" if needs_preparing(scene) else f"X{suffix}"
    lines = [f"{prefix}decision = model.{decide}(X{suffix})", f"{prefix}predicted = predict({given})"]
    if scene.has(Capability.CLASSES):
        lines.append(f'print("{title}accuracy:", model.score(X{suffix}, y{suffix}))')
    if scene.has(Capability.ONE_FUNCTION):
        lines.append(f'print("{title}decision values:", {prefix}decision.tolist())')
    if scene.has(Capability.CLASSES):
        lines.append(f'print("{title}predicted:", ascii({prefix}predicted))')
    return lines


def as_script(scene: Scene, model: Model | None) -> str:
    if model is None:
        raise InputError("there is no fit to reproduce")
    kind, settings, extras = _estimator(scene.machine, model)
    # OneVsOneClassifier would balance each pair by its own counts. SVC pairs the classes itself, and counts them all.
    pairs_itself = BALANCED in extras and scene.has(Capability.EACH_CLASS) and scene.spec.multiclass == "ovo"
    extras += ["break_ties=True"] * pairs_itself
    arguments = [scene.kernel.sklearn_arguments(), *(f"{name}={name}" for name in settings), *extras, "**stop"]
    steps = [f"{kind}({', '.join(arguments)})"]
    imports = ["pipeline import make_pipeline", f"svm import {kind}"]
    if scene.has(Capability.MEMBERS) and not pairs_itself:
        scheme = _SCHEMES["ovr" if scene.tags else scene.spec.multiclass]
        steps = [f"{scheme}({steps[0]})"]
        imports.append(f"multiclass import {scheme}")
    if scaler := _scaler(scene):
        steps.insert(0, scaler)
        imports.append(f"preprocessing import {scaler.partition('(')[0]}")
    (naming, prediction), raw = _naming_lines(scene), needs_preparing(scene)
    tested, supervised = len(scene.test_rows) > 0, scene.has(Capability.CLASSES) or scene.has(Capability.TARGET)
    caution = "# The dual is not known to be concave, so scikit-learn may stop at another stationary point."
    lines = [
        '"""Reproduces a fit from svmviz with scikit-learn."""\n',
        "import numpy as np",
        *(f"from sklearn.{line}" for line in sorted(imports)),
        f"\nfeatures = {tuple(scene.input_names)!a}",
        *naming,
        *(preparation_lines(scene) if raw else []),
        *_rows_lines(scene, "", "", scene.rows, scene.inputs, scene.sample.targets),
        *(_rows_lines(scene, "test_", "_test", scene.test_rows, *scene.test) if tested else []),
        *scene.kernel.definitions(),
        "",
        *(f"{name} = {value}" for name, value in settings.items()),
        *_STOP,
        *([] if model.convex else [caution]),
        f"model = make_pipeline({', '.join(steps)})",
        "model.fit(X, y)" if supervised else "model.fit(X)",
        "\n\ndef predict(rows):",
        *(_TAKES_RAW if raw else ['    """Each row has a number for each of `features`."""']),
        f"    return {prediction}\n\n",
        *_report_lines(scene, "", ""),
        *(_report_lines(scene, "test_", "_test") if tested else []),
    ]
    return "\n".join(lines) + "\n"
