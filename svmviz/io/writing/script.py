"""Standalone scripts that reproduce a fit in scikit-learn or in cvxopt. Users' text enters them only through repr."""

import math
import textwrap

import numpy as np

from svmviz.io.reading.table import MISSING, is_missing
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel
from svmviz.learning.machines.classifiers import NuSVM
from svmviz.learning.machines.one_class import OneClass
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Machine, Model
from svmviz.learning.preparation import GAP, POOLED
from svmviz.learning.sample import Sample
from svmviz.learning.tasks.tags import carried
from svmviz.scene.scene import InputError, Scene

_LEARNED = """\
# What each column learned from the training rows. For numbers it is the median, which fills a gap. For text it is
# the indicator that each value turns on, if any: "" stands for a gap, and None for every other value."""
_INPUTS = '''

def inputs_of(cell, known):
    is_text = isinstance(cell, str)
    text = "" if cell is None else cell.strip() if is_text else str(cell).removesuffix(".0")
    if text.lower() in gaps and not (is_text and isinstance(known, dict) and text in known):
        {on_gap}
    if not isinstance(known, dict):
        return [float(cell) if text else known]
    if text not in known:
        text = next((value for value in known if value is not None and value.casefold() == text.casefold()), None)
    return [float(known[text] == at) for at in range(1 + max(at or 0 for at in known.values()))]


def prepared(rows):
    """From a DataFrame, dicts, or lists in the order of `columns`, to a number for each of `features`."""
    rows = rows[list(columns)].to_numpy(object) if hasattr(rows, "columns") else rows
    rows = [[row[name] for name in columns] if isinstance(row, dict) else row for row in rows]
    return np.array([[x for pair in zip(row, learned, strict=True) for x in inputs_of(*pair)] for row in rows])

'''
_FILLING, _REFUSING = 'text = ""', 'raise ValueError("this model leaves out rows with a gap")'

_SCHEMES = {"ovo": "OneVsOneClassifier", "ovr": "OneVsRestClassifier"}
_SCALERS = {"standard": "StandardScaler()", "range": "MinMaxScaler(feature_range=(-1, 1))"}
_STOP = (
    "# scikit-learn keeps K in single precision, so it may never reach tol. It warns if max_iter stops it.",
    'stop = {"tol": 1e-6, "max_iter": 10_000_000}',
)
_TAKES_RAW = ('    """It takes raw rows, as `prepared` does."""', "    rows = prepared(rows)")
BALANCED = 'class_weight="balanced"'

_SCALINGS = {"standard": "mean 0 and standard deviation 1", "range": "the range [-1, 1]"}
_OPTIONS = 'options = {"show_progress": False, "abstol": 1e-14, "reltol": 1e-10, "feastol": 1e-8}'
_NOT_CONCAVE = "# The dual is not known to be concave, so cvxopt may fail, or stop at another stationary point."
_BIAS = """\
# Each point would lie on its margin if the bias were y - sums. A free vector does lie there.
wanted = y - sums
tiny = 1e-6 * alpha.max()
above_0, below_C = alpha > tiny, alpha < caps - tiny
if (above_0 & below_C).any():
    bias = np.median(wanted[above_0 & below_C])
else:  # the KKT conditions leave an interval: take its middle
    floors = np.where(y > 0, below_C, above_0)
    bias = (wanted[floors].max() + wanted[~floors].min()) / 2"""
_SCALED_W = "w = (alpha * y) @ Z / unit  # w and the bias go back to the units of X\nbias -= w @ shift"
_HARD_BIAS = """\
# The nearest point of each class lies on its margin.
bias = -(sums[y > 0].min() + sums[y < 0].max()) / 2"""


def _needs_preparing(scene: Scene) -> bool:
    """False for a table of plain numbers, whose script can do without."""
    if not scene.has_coordinates:
        return False
    cells = scene.data.values[scene.all_rows][:, scene.input_columns]
    return bool(scene.preparation.text or np.isnan(cells).any() or np.isnan(scene.preparation.cells).any())


def _preparation_lines(scene: Scene) -> list[str]:
    """They define `columns` and `prepared(rows)`."""
    names = tuple(scene.data.columns[column] for column in scene.input_columns)
    return [
        f"columns = {names!a}",
        _LEARNED,
        "learned = [",
        *(f"    {_learned(scene, at)!a},  # {name!a}" for at, name in enumerate(names)),
        "]",
        f"gaps = {tuple(sorted(MISSING))!a}",
        _INPUTS.format(on_gap=_FILLING if scene.spec.gaps == "fill" else _REFUSING),
    ]


def _learned(scene: Scene, at: int) -> float | dict[str | None, int | None]:
    preparation = scene.preparation
    if at not in preparation.text:
        return float(preparation.medians[at])
    levels = scene.data.levels[scene.input_columns[at]]
    own = {code: position for position, code in enumerate(preparation.indicators[at])}
    spellings = {levels[code].casefold() for code in own if code >= 0}
    # A value with no indicator is listed only if it could pass for one that has, or for a gap.
    listed = [(code, level) for code, level in enumerate(levels) if level.casefold() in spellings or is_missing(level)]
    return {value: own.get(code, own.get(POOLED)) for code, value in [*listed, (GAP, ""), (POOLED, None)]}


def _rows_literal(scene: Scene, rows: Ints) -> str:
    """The cells as the user knows them, with None for a gap."""
    data, columns = scene.data, scene.input_columns
    cells = (map(data.cell, columns, row) for row in data.values[rows][:, columns].tolist())
    return _list_literal([ascii([None if cell == "" else cell for cell in row]) for row in cells])


def _list_literal(items: list[str]) -> str:
    """Lines break only between items, however long one is."""
    text = " ".join(item.replace(" ", "\0") + "," for item in items)
    lines = textwrap.wrap(text, 96, break_long_words=False, break_on_hyphens=False)
    return "[\n" + "".join(f"    {line}\n" for line in lines).replace("\0", " ") + "]"


def _array_literal(values: Floats | Ints) -> str:
    return f"np.array({_list_literal([repr(each) for each in values.tolist()])})"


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
    if _needs_preparing(scene):
        lines = [f"{prefix}rows = {_rows_literal(scene, rows)}", f"X{suffix} = prepared({prefix}rows)"]
    else:
        lines = [f"X{suffix} = {_array_literal(scene.kernel.as_given(inputs))}"]
    if scene.has(Capability.TARGET):
        lines.append(f"y{suffix} = {_array_literal(targets)}")
    elif scene.tags:
        lines.append(f"y{suffix} = {_array_literal(carried(targets, len(scene.tags)).astype(int))}")
    elif scene.has(Capability.CLASSES):
        lines.append(f"y{suffix} = {_array_literal(targets.astype(np.intp))}")
    if scene.data.names is not None:
        lines.append(f"{prefix}names = {_list_literal([ascii(name) for name in scene.data.names[rows]])}")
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
        if scene.threshold and scene.has(Capability.TWO_SIDES):
            called = "[positive if f >= threshold else negative for f in model.decision_function(rows)]"
            return [sides, f"threshold = {scene.threshold!r}  # for predict; model.score keeps 0"], called
        return [sides], "[positive if sign > 0 else negative for sign in model.predict(rows)]"
    return [], "model.predict(rows).tolist()"


def _report_lines(scene: Scene, prefix: str, suffix: str) -> list[str]:
    title, decide = prefix.replace("_", " "), "predict" if scene.has(Capability.TARGET) else "decision_function"
    given = f"{prefix}rows" if _needs_preparing(scene) else f"X{suffix}"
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
    (naming, prediction), raw = _naming_lines(scene), _needs_preparing(scene)
    tested, supervised = len(scene.test_rows) > 0, scene.has(Capability.CLASSES) or scene.has(Capability.TARGET)
    caution = "# The dual is not known to be concave, so scikit-learn may stop at another stationary point."
    lines = [
        '"""Reproduces a fit from svmviz with scikit-learn."""\n',
        "import numpy as np",
        *(f"from sklearn.{line}" for line in sorted(imports)),
        f"\nfeatures = {tuple(scene.input_names)!a}",
        *naming,
        *(_preparation_lines(scene) if raw else []),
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


def _point_lines(scene: Scene) -> list[str]:
    names, points = scene.input_names, scene.inputs
    if not scene.has_coordinates:  # a two-class problem has only some of the columns
        names, points = [names[index] for index in scene.indices], scene.kernel(points, points)
    lines = [
        f"features = {tuple(names)!a}",
        f"negative, positive = {scene.labelling.side_names!a}",
        *(
            [*_preparation_lines(scene), f"rows = {_rows_literal(scene, scene.rows)}", "X = prepared(rows)"]
            if _needs_preparing(scene)
            else [f"X = {_array_literal(points)}"]
        ),
        f"y = {_array_literal(scene.signs)}",
        "n = len(y)",
    ]
    if scene.scaling in _SCALINGS:
        among = ", over the points of all the classes" if scene.parent else ""
        lines += [
            f"\n# Each feature is scaled to {_SCALINGS[scene.scaling]}{among}.",
            f"shift = {_array_literal(scene.scaler.shift)}",
            f"unit = {_array_literal(scene.scaler.unit)}",
            "Z = (X - shift) / unit",
        ]
    return lines


def _array_lines(machine: SVM, sample: Sample) -> list[str]:
    lines = ["P = matrix(np.outer(y, y) * K)", "q = matrix(-np.ones(n))"]
    if math.inf == machine.C:
        lines += ["G = matrix(-np.eye(n))  # the hard margin puts no cap on alpha", "h = matrix(np.zeros(n))"]
    else:
        negative, positive = ("C" if weight == 1 else f"{weight!r} * C" for weight in machine.side_weights(sample))
        caps = f"np.where(y > 0, {positive}, {negative})" if machine.weighs_classes else "np.full(n, C)"
        lines = [f"C = {float(machine.C)!r}", f"caps = {caps}", *lines]
        lines += ["G = matrix(np.vstack([-np.eye(n), np.eye(n)]))", "h = matrix(np.concatenate([np.zeros(n), caps]))"]
    return lines if machine.no_bias else [*lines, "A = matrix(y[None])", "b = matrix(0.0)"]


def _deciding_lines(kernel: Kernel, scaled: bool) -> list[str]:
    lines = ["\n\ndef decide(rows):", '    """f at new rows, given as `prepared` takes them."""']
    if kernel.is_linear:
        return [*lines, "    return prepared(rows) @ w + bias\n"]
    new, old = ("(prepared(rows) - shift) / unit", "Z") if scaled else ("prepared(rows)", "X")
    return [*lines, f"    new = {new}", f"    return ({kernel.code('new', old)}) @ (alpha * y) + bias\n"]


def as_cvxopt_script(scene: Scene, model: Model | None) -> str:
    machine = scene.machine
    if not isinstance(machine, SVM):
        raise InputError("a cvxopt script is written for the SVM only")
    if model is None:
        raise InputError("there is no fit to reproduce")
    scaled, linear = scene.scaling in _SCALINGS, scene.kernel.is_linear
    seen = "Z" if scaled else "X"
    arrays, equality = ("P, q, G, h", "") if machine.no_bias else ("P, q, G, h, A, b", " and A a = b")
    # cvxopt's usual Cholesky factors need a P with no negative eigenvalue.
    factoring = "" if scene.kernel.always_mercer else ', kktsolver="ldl"'
    bias = "bias = 0.0" if machine.no_bias else _HARD_BIAS if math.inf == machine.C else _BIAS
    lines = [
        '"""Solves the dual of an SVM from svmviz with cvxopt."""\n',
        "import numpy as np",
        "from cvxopt import matrix, solvers\n",
        *_point_lines(scene),
        *scene.kernel.definitions(),
        f"\n# Minimise a'Pa / 2 + q'a over a = alpha, subject to G a <= h{equality}.",
        f"K = {scene.kernel.code(seen, seen)}",
        *_array_lines(machine, scene.sample),
        _OPTIONS,
        *([] if model.convex else [_NOT_CONCAVE]),
        f"solution = solvers.qp({arrays}{factoring}, options=options)",
        'alpha = np.array(solution["x"]).ravel()',
        "sums = K @ (alpha * y)\n",
        bias,
        "decision = sums + bias  # f at each point",
        *([_SCALED_W if scaled else "w = (alpha * y) @ X"] if linear else []),
        *(_deciding_lines(scene.kernel, scaled) if _needs_preparing(scene) else []),
        '\nprint("status:", solution["status"])',
        'print("W:", -solution["primal objective"])',
        'print("alpha:", alpha)',
        'print("bias:", bias)',
        *(['print("w:", w)'] if linear else []),
    ]
    return "\n".join(lines) + "\n"
