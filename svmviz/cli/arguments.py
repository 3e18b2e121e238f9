"""The arguments that commands share: where the points come from, and the model."""

import argparse
import sys
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import NoReturn, TypeVar

from svmviz.learning.kernels import KERNELS
from svmviz.learning.parameters import Configurable, Parameter, parameters_of
from svmviz.learning.scaling import SCALINGS
from svmviz.learning.training import MACHINES
from svmviz.scene.presets import PRESETS, preset
from svmviz.scene.reading import read_scene
from svmviz.scene.scene import InputError, Scene

_Kind = TypeVar("_Kind", bound=Configurable)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None, epilog: str | None = None) -> None:
        # An abbreviation that works today would break when a later flag shares its start.
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, None, description, epilog, formatter_class=formatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def warn(message: str) -> None:
    print("svmviz: note:", message, file=sys.stderr)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _all_parameters(kinds: Mapping[str, type[Configurable]]) -> dict[str, Parameter]:
    return {name: parameter for kind in kinds.values() for name, parameter in parameters_of(kind).items()}


def add_scene_arguments(parser: Parser) -> None:
    source = parser.add_argument_group("points")
    source.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a file of x1,x2,label rows")
    source.add_argument("--preset", choices=PRESETS, metavar="NAME", help=", ".join(PRESETS))
    model = parser.add_argument_group("model (flags override a preset's settings)")
    model.add_argument("--scale", choices=SCALINGS, help="scale the axes before training")
    for choice, kinds in (("--kernel", KERNELS), ("--machine", MACHINES)):
        model.add_argument(choice, choices=kinds)
        for name, parameter in _all_parameters(kinds).items():
            also = f"; inf is the {parameter.infinite}" if parameter.infinite else ""
            model.add_argument(flag(name), type=float, metavar="X", help=parameter.meaning + also)


def scene_from(options: argparse.Namespace, required: bool = True) -> Scene:
    if options.file and options.preset:
        raise InputError("give a FILE or --preset, not both")
    if options.file:
        scene = read_scene(options.file)
    elif options.preset:
        scene = preset(options.preset)
    elif required:
        raise InputError("give a FILE, or --preset with one of " + ", ".join(PRESETS))
    else:
        scene = Scene()
    return replace(
        scene,
        kernel=_configured(scene.kernel, options.kernel, KERNELS, options),
        machine=_configured(scene.machine, options.machine, MACHINES, options),
        scaling=options.scale or scene.scaling,
    )


def _configured(
    current: _Kind, chosen: str | None, kinds: Mapping[str, type[_Kind]], options: argparse.Namespace
) -> _Kind:
    """The kernel or machine that the flags ask for. --sigma alone is enough to ask for the Gaussian."""
    given = {}
    for name, parameter in _all_parameters(kinds).items():
        if getattr(options, name) is not None:
            try:
                given[name] = parameter.checked(flag(name), getattr(options, name))
            except ValueError as error:
                raise InputError(str(error)) from error
    fitting = (kind for kind in (type(current), *kinds.values()) if given.keys() <= parameters_of(kind).keys())
    kind = kinds[chosen] if chosen else next(fitting, type(current))
    for name in sorted(given.keys() - parameters_of(kind).keys()):
        warn(f"{flag(name)} is ignored: {kind.name} has no such setting")
    settings = asdict(current) | given
    return kind(**{name: settings[name] for name in parameters_of(kind) if name in settings})
