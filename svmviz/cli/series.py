"""The scenes that --grid and --sweep ask for."""

import argparse
import math
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from svmviz.analysis.tuning_grid import tuned_settings
from svmviz.cli.arguments import flag, scene_from, warn
from svmviz.learning.kernels import KERNELS, Formula, Gaussian, Kernel
from svmviz.learning.parameters import Parameter, parameters_of, switched
from svmviz.report.captions import KERNEL
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.sweep import sweepable, usual_values, values_between, with_setting

MOST_PLOTS = 36
STANDARD = {name: kind for name, kind in KERNELS.items() if kind is not Formula}


def sweep_from(options: argparse.Namespace, count: int) -> tuple[Scene, str, list[float]]:
    """With the setting and its values."""
    name, start, end = options.sweep
    name = _setting_named(name)
    scene = _scene_with(options, [name], "--sweep")
    values = values_between(sweepable(scene)[name], f"--sweep {name}", _number(start), _number(end), count)
    return scene, name, values


def grid_from(options: argparse.Namespace) -> tuple[list[Scene], list[str], int]:
    """Row by row; the settings that vary; and the number of columns."""
    words = list(options.grid)
    if words and not (options.file or options.preset) and Path(words[-1]).is_file():
        options.file = Path(words.pop())  # a list of settings does not end by itself
    axes = {
        _setting_named(name): listed if sign else None for name, sign, listed in (word.partition("=") for word in words)
    }
    if len(words) > 2 or len(axes) < len(words):
        raise InputError("--grid takes one setting, or two that differ")
    of_kernels = _take_kernel_flags(options) if KERNEL in axes else {}
    scene = _scene_with(options, list(axes), "--grid")
    if not axes:
        if not (scene.kernel.tunable() or options.kernel or options.formula or not scene.has_coordinates):
            scene = scene.but(kernel=Gaussian())
        axes = dict.fromkeys(
            name for name in tuned_settings(scene.kernel, scene.machine) if _given(options, name) is None
        )
        if not axes:
            raise InputError("--grid has no setting left to vary. Try --grid kernel")
    values: list[Sequence[Kernel | float]] = [
        _kernels(scene, listed, of_kernels) if name == KERNEL else _values(scene, name, listed)
        for name, listed in axes.items()
    ]
    cells = list(product(*values))
    if len(cells) > MOST_PLOTS:
        raise InputError(f"--grid draws up to {MOST_PLOTS} plots, and this one has {len(cells):,}")
    scenes = [_with(scene, list(axes), cell) for cell in cells]
    square = len(cells) if len(cells) < 4 else math.ceil(math.sqrt(len(cells)))
    return scenes, list(axes), len(values[1]) if len(values) > 1 else square


def _setting_named(name: str) -> str:
    return {"σ": "sigma", "c": "C", "kernels": KERNEL}.get(name, name.replace("-", "_"))


def _number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def _given(options: argparse.Namespace, name: str) -> object:
    return getattr(options, name, None)


def _scene_with(options: argparse.Namespace, names: Sequence[str], asking: str) -> Scene:
    """One that has these settings. As with --sigma, to name sigma is enough to ask for the Gaussian."""
    scene = scene_from(options)
    of_kernel = [name for name in names if name not in scene.machine.parameters() and name != KERNEL]
    if KERNEL in names and asking == "--grid":
        if not scene.has_coordinates or options.formula:
            raise InputError("--grid kernel compares the standard kernels, and this one is precomputed or a formula")
        if of_kernel:
            raise InputError(f"--grid kernel goes only with a setting of the machine, and {of_kernel[0]!r} is none")
    elif not (options.kernel or options.formula or not scene.has_coordinates):
        kinds = (type(scene.kernel), *STANDARD.values())
        kind = next((kind for kind in kinds if set(of_kernel) <= parameters_of(kind).keys()), kinds[0])
        scene = scene.but(kernel=switched(scene.kernel, kind))
    offered = [*sweepable(scene), KERNEL] if asking == "--grid" else list(sweepable(scene))
    for name in names:
        if name not in offered:
            rest = f"it can vary {', '.join(offered)}" if offered else "it has no setting to vary"
            raise InputError(
                f"{asking} cannot vary {name!r}: with {scene.machine.name} and the {scene.kernel.name} kernel, {rest}"
            )
        if _given(options, name) is not None:
            raise InputError(f"{asking} varies {name}, so {flag(name)} does not apply")
    return scene


def _take_kernel_flags(options: argparse.Namespace) -> dict[str, float]:
    """Removes them from `options`, where --sigma would choose the Gaussian for every plot."""
    taken = {}
    for kind in STANDARD.values():
        for name, parameter in parameters_of(kind).items():
            if (value := _given(options, name)) is not None:
                taken[name] = _checked(parameter, flag(name), value)
    vars(options).update(dict.fromkeys(taken))
    return taken


def _checked(parameter: Parameter, name: str, value: object) -> float:
    try:
        return parameter.checked(name, value)
    except ValueError as error:
        raise InputError(str(error)) from error


def _kernels(scene: Scene, listed: str | None, settings: dict[str, float]) -> list[Kernel]:
    kernels = []
    for name in STANDARD if listed is None else listed.split(","):
        if name not in STANDARD:
            raise InputError(f"--grid kernel takes any of {', '.join(STANDARD)}, not {name!r}")
        kernel = scene.kernel if scene.kernel.name == name else STANDARD[name]()
        for setting, value in settings.items():
            kernel = kernel.with_setting(setting, value)
        kernels.append(kernel)
    for setting in settings.keys() - {name for kernel in kernels for name in kernel.parameters()}:
        warn(f"{flag(setting)} is ignored: none of these kernels has such a setting")
    return kernels


def _values(scene: Scene, name: str, listed: str | None) -> list[float]:
    if listed is not None:
        return [_checked(sweepable(scene)[name], f"--grid {name}", _number(text)) for text in listed.split(",")]
    usual = usual_values(scene, name)  # three of them, each to one digit
    return list(dict.fromkeys(float(f"{usual[round(share * (len(usual) - 1))]:.1g}") for share in (0.2, 0.45, 0.7)))


def _with(scene: Scene, names: Sequence[str], values: Sequence[Kernel | float]) -> Scene:
    for name, value in zip(names, values, strict=True):
        scene = scene.but(kernel=value) if isinstance(value, Kernel) else with_setting(scene, name, value)
    return scene
