"""The first model of a table, which is the same in the window, on the command line and in Python."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmviz.io.reading.choice import Choice
from svmviz.io.reading.importing import Imported, imported
from svmviz.io.reading.matrix import is_square, with_matrix_header
from svmviz.io.reading.table import Table
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.regression import SVR
from svmviz.learning.model import Machine
from svmviz.learning.parameters import switched
from svmviz.learning.tasks import REGRESSION, TWO_CLASSES
from svmviz.scene.picture import chooses_picture, with_picture_wanted
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.spec import near

LOPSIDED = 10  # two inputs are scaled if one spreads more than so many times as far as the other


def first_model(source: Table | Scene, choice: Choice, title: str = "") -> Imported:
    """Whatever `choice` leaves open is decided here. A scene has its model already."""
    if isinstance(source, Scene):
        return imported(source, choice)
    result = _as_matrix(source, choice, title) or imported(source, choice, title)
    scene = result.scene
    if scene.has_coordinates:
        scene = scene.but(scaling=choice.scaling or _scaling(scene))
        if not choice.features and chooses_picture(scene):
            scene = with_picture_wanted(scene)
        elif not scene.has(Capability.TARGET) and len(scene.numeric_inputs) < min(2, len(scene.input_columns)):
            scene = scene.but(mode="slice" if choice.features else "margin")
    return replace(result, scene=_in_target_units(scene) if scene.has(Capability.TARGET) else scene)


def _as_matrix(table: Table, choice: Choice, title: str) -> Imported | None:
    """Measurements are hardly ever square and symmetric, so such a table is taken for a kernel matrix."""
    if choice.matrix is not None or not choice.takes_all or not is_square(with_matrix_header(table)):
        return None
    for task in (choice.task,) if choice.task else (TWO_CLASSES, REGRESSION):
        with suppress(InputError):
            result = imported(table, replace(choice, task=task, matrix=True), title)
            return replace(result, notes=("The numbers are square and symmetric: a kernel matrix.", *result.notes))
    return None


def _scaling(scene: Scene) -> str:
    if scene.data.is_exercise:
        return "none"
    spreads = np.sort(scene.inputs.std(axis=0))
    return "standard" if len(spreads) > 2 or 0 < LOPSIDED * spreads[0] < spreads[-1] else "none"


def with_machine(scene: Scene, kind: type[Machine]) -> Scene:
    """The settings that both machines have are kept, unless they are in the units of a table's target."""
    if type(scene.machine) is kind or not scene.data.is_table or SVR not in (kind, type(scene.machine)):
        return scene.but(machine=switched(scene.machine, kind))
    scene = scene.but(machine=kind())
    return _in_target_units(scene) if kind is SVR else scene


def _in_target_units(scene: Scene) -> Scene:
    """As if the target had been standardised, and C and ε had then been left at 1 and 0.1."""
    if not len(scene.rows):
        return scene
    spread, price = float(scene.sample.targets.std()) or 1.0, 1.0
    if scene.kernel.is_linear and (variance := float(scene.sample.scaled.var(axis=0).sum())):
        price = max(1.0, 10 / (len(scene.rows) * variance))  # inputs in small units need a steep line
    return scene.but(machine=near(SVR(), C=price * spread, epsilon=spread / 10))
