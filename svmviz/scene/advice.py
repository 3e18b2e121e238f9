"""What is worth telling someone about their data before they wonder why the fit looks wrong."""

from dataclasses import dataclass, replace

import numpy as np

from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.remedies import RARE
from svmviz.learning.machines.svm import SVM
from svmviz.learning.parameters import switched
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
    """If one class is rare beside another, and an SVM could weight them to cost the same."""
    if not scene.has(Capability.CLASSIFIES) or scene.tags or scene.parent:
        return None
    targets, counts = np.unique(scene.sample.targets, return_counts=True)
    is_svm = isinstance(scene.machine, SVM)
    svm = switched(scene.machine, SVM)
    if len(counts) < 2 or counts.max() < RARE * counts.min() or svm.weighs_classes or np.inf == svm.C:
        return None
    few, rare = int(counts.min()), (scene.labelling.names(targets) or [])[counts.argmin()]
    scheme = scene.spec.multiclass or ("ovo" if scene.has(Capability.EACH_CLASS) else "")
    flags = [*["--machine svm"] * (not is_svm), *["--multiclass ovo"] * (scheme != scene.spec.multiclass), "--balance"]
    return Advice(
        f"Only {few:,} of {counts.sum():,} points {'is' if few == 1 else 'are'} {rare}.",
        "Balance the classes" if is_svm else "Use a balanced SVM",
        " ".join(flags),
        scene.but(machine=replace(svm, balance=True), multiclass=scheme),
    )


def _on_scale(scene: Scene) -> Advice | None:
    """If one unscaled input spans so much more than another that the kernel hardly sees that one."""
    if not scene.has_coordinates:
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
