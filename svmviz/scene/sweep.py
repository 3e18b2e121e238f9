"""A scene at other values of one of its settings, for animations and small multiples."""

import numpy as np

from svmviz.analysis.obstacles import Unavailable
from svmviz.analysis.tuning import steps_of
from svmviz.learning.parameters import Parameter
from svmviz.scene.scene import InputError, Scene

FRAMES = Parameter("Frames", "The most pictures to make", (2, 500), (2, 500), whole=True)
USUAL_FRAMES = 40


def sweepable(scene: Scene) -> dict[str, Parameter]:
    """The machine's settings, and then the kernel's."""
    machine, kernel = scene.machine, scene.kernel
    return machine.tunable() | (kernel.tunable() if machine.heeds_settings_of(kernel) else {})


def setting_of(scene: Scene, name: str) -> float | None:
    owners = (part for part in (scene.machine, scene.kernel) if name in part.parameters())
    return next((getattr(owner, name) for owner in owners), None)


def with_setting(scene: Scene, name: str, value: float) -> Scene:
    return scene.but(machine=scene.machine.with_setting(name, value), kernel=scene.kernel.with_setting(name, value))


def usual_values(scene: Scene, name: str) -> list[float]:
    """Those that tuning would try on these points, in rising order."""
    parameter = sweepable(scene)[name]
    try:
        return list(steps_of(name, parameter, scene.sample).values.tolist() if len(scene.rows) else parameter.slider)
    except Unavailable:
        return list(parameter.slider)


def values_between(parameter: Parameter, name: str, start: object, end: object, count: int) -> list[float]:
    """Evenly spread on the setting's slider, and short enough that a label gives each in full.

    There are fewer than `count` where there are fewer whole numbers. `name` is for the InputError."""
    try:
        first, last = (parameter.checked(name, value) for value in (start, end))
    except ValueError as error:
        raise InputError(str(error).replace(f", or inf for the {parameter.infinite}", "")) from error
    if np.inf in (first, last):
        raise InputError(f"{name} must run between finite numbers. A large one is close to the {parameter.infinite}")
    if parameter.whole:
        count = min(count, int(abs(last - first)) + 1)
    spread = (np.geomspace if parameter.log and min(first, last) > 0 else np.linspace)(first, last, count)
    for digits in range(3, 7):
        between = [round(value) if parameter.whole else float(f"{value:.{digits}g}") for value in spread[1:-1]]
        values = [float(f"{first:.6g}"), *between, float(f"{last:.6g}")]
        if (np.diff(values) * (last - first) > 0).all():
            return values
    raise InputError(f"{name} must run between two numbers that are further apart")
