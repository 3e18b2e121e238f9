"""A standalone script that hands the SVM's dual to cvxopt. Users' text enters it only through repr."""

import math

from svmviz.io.writing.raw_rows import array_literal, needs_preparing, preparation_lines, rows_literal
from svmviz.learning.kernels import Kernel
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Model
from svmviz.learning.sample import Sample
from svmviz.scene.scene import InputError, Scene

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
_HARD_BIAS = """\
# The nearest point of each class lies on its margin.
bias = -(sums[y > 0].min() + sums[y < 0].max()) / 2"""


def _point_lines(scene: Scene) -> list[str]:
    names, points = scene.input_names, scene.inputs
    if not scene.has_coordinates:  # a two-class problem has only some of the columns
        names, points = [names[index] for index in scene.indices], scene.kernel(points, points)
    lines = [
        f"features = {tuple(names)!a}",
        f"negative, positive = {scene.labelling.side_names!a}",
        *(
            [*preparation_lines(scene), f"rows = {rows_literal(scene, scene.rows)}", "X = prepared(rows)"]
            if needs_preparing(scene)
            else [f"X = {array_literal(points)}"]
        ),
        f"y = {array_literal(scene.signs)}",
        "n = len(y)",
    ]
    if scene.scaling in _SCALINGS:
        among = ", over the points of all the classes" if scene.parent else ""
        lines += [
            f"\n# Each feature is scaled to {_SCALINGS[scene.scaling]}{among}.",
            f"shift = {array_literal(scene.scaler.shift)}",
            f"unit = {array_literal(scene.scaler.unit)}",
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


def _weight_lines(scaled: bool) -> list[str]:
    if not scaled:
        return ["w = (alpha * y) @ X"]
    return ["w = (alpha * y) @ Z / unit  # w and the bias go back to the units of X", "bias -= w @ shift"]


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
        *(_weight_lines(scaled) if linear else []),
        *(_deciding_lines(scene.kernel, scaled) if needs_preparing(scene) else []),
        '\nprint("status:", solution["status"])',
        'print("W:", -solution["primal objective"])',
        'print("alpha:", alpha)',
        'print("bias:", bias)',
        *(['print("w:", w)'] if linear else []),
    ]
    return "\n".join(lines) + "\n"
