"""What is worth telling someone about their data before they wonder why the fit looks wrong."""

from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import PENALTY, SVM
from svmviz.learning.parameters import switched
from svmviz.learning.remedies import RARE
from svmviz.scene.scene import Scene
from svmviz.scene.spec import near

LOPSIDED = 20
LEAST_REACH = 0.1  # the share of the target's range that a curve must be able to span


@dataclass(frozen=True)
class Advice:
    text: str
    remedy: str  # as a button names it
    flags: str  # as the command line does
    followed: Scene


def advice_for(scene: Scene) -> Advice | None:
    if len(scene.rows) < 3:
        return None
    return _on_scale(scene) or _on_target_units(scene)


def on_balance(scene: Scene) -> Advice | None:
    """Weights that make both classes cost as much in all, as scikit-learn's class_weight="balanced" does."""
    if not scene.has(Capability.TWO_SIDES):
        return None
    negatives, positives = np.bincount(scene.signs > 0, minlength=2).tolist()
    few, many = sorted((negatives, positives))
    is_svm = isinstance(scene.machine, SVM)
    svm = scene.machine if isinstance(scene.machine, SVM) else switched(scene.machine, SVM)
    if not few or many < RARE * few or svm.positive_weight != 1 or np.inf == svm.C:
        return None
    weight, price = negatives / positives, svm.C * (few + many) / (2 * negatives)
    balanced = replace(svm, positive_weight=weight, C=min(max(price, PENALTY.limits[0]), PENALTY.limits[1]))
    rare = scene.labelling.side_names[positives == few]
    return Advice(
        f"Only {few:,} of {few + many:,} points {'is' if few == 1 else 'are'} {rare}.",
        "Balance the classes" if is_svm else "Use a balanced SVM",
        " ".join([*["--machine svm"] * (not is_svm), f"--C {balanced.C:g}", f"--positive-weight {weight:g}"]),
        scene.but(machine=balanced),
    )


def _on_scale(scene: Scene) -> Advice | None:
    """If one unscaled input spans so much more than another that the kernel hardly sees that one."""
    if scene.precomputed:
        return None
    spans = np.ptp(scene.inputs, axis=0)
    wide, narrow = spans.argmax(), np.where(spans > 0, spans, np.inf).argmin()
    if scene.scaling != "none" or not 0 < LOPSIDED * spans[narrow] < spans[wide]:
        return None
    names, ratio = scene.input_names, spans[wide] / spans[narrow]
    text = f"{names[wide]} spans {ratio:,.0f} times as much as {names[narrow]}, which the kernel will hardly see."
    return Advice(text, "Scale the axes", "--scale standard", scene.but(scaling="standard"))


def _on_target_units(scene: Scene) -> Advice | None:
    """A tube's ε and its C are in the target's units, which no scaling of the inputs touches."""
    machine, sample = scene.machine, scene.sample
    if not isinstance(machine, SVR) or sample.overflows or not (span := float(np.ptp(sample.targets))):
        return None
    spread, largest = float(sample.targets.std()), sample.gram.largest
    if 2 * machine.epsilon >= span:
        part = "" if machine.epsilon > span else "half "
        text = f"ε = {machine.epsilon:g} exceeds {part}the target's range of {span:.3g}, so the curve is flat."
        name, symbol, value = "epsilon", "ε", spread / 10
    elif 0 < machine.C * len(scene.rows) * largest < LEAST_REACH * span:  # no |α| exceeds C, so nor |f − b| this
        text = f"C = {machine.C:g} is too small for the target's units: the curve cannot span its range of {span:.3g}."
        name, symbol, value = "C", "C", spread / largest
    else:
        return None
    mended = near(machine, **{name: value})
    value = getattr(mended, name)
    return Advice(text, f"Use {symbol} = {value:g}", f"--{name} {value:g}", scene.but(machine=mended))
