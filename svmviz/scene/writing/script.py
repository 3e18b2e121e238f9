"""A standalone script that reproduces the fit in scikit-learn. Users' text enters it only through repr."""

import math
import textwrap

from svmviz.learning.kernels import Gaussian, Kernel, Linear, Polynomial, Sigmoid
from svmviz.learning.model import Model
from svmviz.learning.svm import SVM
from svmviz.scene.scene import InputError, Scene

_SCALERS = {"standard": "StandardScaler()", "range": "MinMaxScaler(feature_range=(-1, 1))"}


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


def as_script(scene: Scene, model: Model | None) -> str:
    if model is None:
        raise InputError("there is no fit to reproduce")
    if not isinstance(scene.machine, SVM) or not scene.machine.plain or scene.multiclass:
        raise InputError("a script is written only for the plain two-class SVM")
    penalty = f"C = {scene.machine.C!r}"
    if math.isinf(scene.machine.C):
        penalty = f"C = {1000 * model.alpha.max():.1g}  # any C above the largest alpha gives the hard margin"
    if not model.convex:
        penalty += "\n# The dual is not known to be concave, so scikit-learn may stop at another stationary point."
    scaler = _SCALERS.get(scene.scaling)
    imports = f"from sklearn.preprocessing import {scaler.partition('(')[0]}\n" if scaler else ""
    return f'''"""Reproduces a fit from svmviz with scikit-learn."""

import numpy as np
from sklearn.pipeline import make_pipeline
{imports}from sklearn.svm import SVC

features = {scene.axis_names!a}
negative, positive = {scene.side_names!a}
X = {_array([repr(point) for point in scene.points.tolist()])}
y = {_array([f"{sign:.0f}" for sign in scene.signs])}

{penalty}
model = make_pipeline({scaler + ", " if scaler else ""}SVC({_kernel_arguments(scene.kernel)}, C=C, tol=1e-8))
decision = model.fit(X, y).decision_function(X)
print("accuracy:", model.score(X, y))
print("decision values:", decision.tolist())
'''
