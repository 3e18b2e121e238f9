"""What the window suggests for a table that it has just read: the columns, and a first model worth looking at."""

import math
from dataclasses import replace

from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Gaussian, Linear, Precomputed
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.structured import Structured
from svmviz.learning.machines.svm import SVM
from svmviz.learning.tasks import REGRESSION, TWO_CLASSES, Task
from svmviz.scene.reading.choice import Choice, roles_of
from svmviz.scene.reading.guess import continuous_target, feature_candidates
from svmviz.scene.reading.table import Table
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.spec import ModelSpec, near

FEW_INPUTS = 6


def likely_task(table: Table) -> Task:
    """Regression only where what is to be predicted is plainly continuous."""
    if continuous_target(table) is None:
        return TWO_CLASSES
    try:
        roles_of(table, Choice(task=REGRESSION))
    except InputError:
        return TWO_CLASSES
    return REGRESSION


def first_choice(table: Table, task: Task, label: str | None = None) -> Choice:
    """Every column of numbers. If the plot can show them all, the model follows its axes."""
    choice = Choice(label=label, task=task, all_numbers=True)
    try:
        roles = roles_of(table, choice)
    except InputError:
        return choice
    if label is None and roles.given_label is not None:
        choice = replace(choice, label=table.columns[roles.given_label].name, label_is_a_guess=True)
    return replace(choice, all_numbers=not set(roles.needed) <= set(roles.axes))


def first_choice_of_tags(table: Table, tags: tuple[str, ...]) -> Choice:
    others = [at for at in feature_candidates(table, None) if table.columns[at].name not in tags]
    return Choice(tags=tags, all_numbers=len(others) > 2)


def is_wide(scene: Scene, task: Task) -> bool:
    """True if a slice along the first two columns would say little. A target against one column still says much."""
    return Capability.TARGET not in task.capabilities and len(scene.numeric_inputs) > FEW_INPUTS


def with_first_model(scene: Scene, task: Task, before: ModelSpec) -> Scene:
    """Carries over the kernel and the machine that were in use, as far as they can suit these columns."""
    if Capability.TARGET in task.capabilities:
        scene = scene.but(machine=SVR())
        spread = float(scene.sample.targets.std()) or 1.0
        scene = scene.but(machine=near(SVR(), C=spread, epsilon=spread / 10))
    else:
        suits = before.machine.has(Capability.CLASSIFIES if scene.tags else Capability.CLASSES)
        scene = scene.but(machine=before.machine if suits else SVM())
    if isinstance(scene.machine, Structured):
        scene = scene.but(machine=Structured(scene.machine.C))  # its costs were for other classes
    if isinstance(scene.machine, SVM):
        scene = scene.but(machine=replace(scene.machine, positive_weight=1.0))  # it was for other classes
    if scene.precomputed:
        return scene.but(machine=type(scene.machine)()) if scene.has(Capability.CLASSES) else scene
    if isinstance(before.kernel, Precomputed):
        before = replace(before, kernel=Linear())
    count = len(scene.input_names)
    if count <= 2:
        return scene.but(kernel=before.kernel)
    if scene.has(Capability.CLASSES):
        scene = scene.but(machine=type(scene.machine)())  # a drawing's hard margin would find no answer here
    # With σ² at half the total variance, k between two typical points is e⁻².
    variance = count if scene.scaling == "standard" else float(scene.sample.scaled.var(axis=0).sum()) or 1.0
    gaussian = near(Gaussian(), sigma=math.sqrt(variance / 2))
    return scene.but(kernel=before.kernel if before.kernel == Linear() else gaussian)
