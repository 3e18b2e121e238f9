"""What is on show but is no part of the scene, as plain JSON values that a lesson's step can keep."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True)
class Knob:
    """`write` is given only the default, or a value that `accepts` has passed."""

    default: Any
    read: Callable[[], Any]
    write: Callable[[Any], Any]
    accepts: Callable[[Any], bool]


Knobs: TypeAlias = Mapping[str, "Knob | Knobs"]


def recorded(knobs: Knobs) -> dict[str, Any]:
    """Only what differs from the defaults."""
    values = {}
    for name, knob in knobs.items():
        value, default = (knob.read(), knob.default) if isinstance(knob, Knob) else (recorded(knob), {})
        if value != default:
            values[name] = value
    return values


def restore(knobs: Knobs, values: Mapping[str, Any]) -> list[str]:
    """Every knob is set, to its default if need be. Returns the keys whose values were of no use."""
    unused = [name for name in values if name not in knobs]
    for name, knob in knobs.items():
        value = values.get(name)
        usable = value is not None and (knob.accepts(value) if isinstance(knob, Knob) else isinstance(value, dict))
        unused += [name] * (value is not None and not usable)
        if isinstance(knob, Knob):
            knob.write(value if usable else knob.default)
        else:
            unused += [f"{name}.{inner}" for inner in restore(knob, values[name] if usable else {})]
    return unused


def is_flag(value: Any) -> bool:
    return isinstance(value, bool)


def among(options: Collection[Any]) -> Callable[[Any], bool]:
    return lambda value: any(type(value) is type(option) and value == option for option in options)


def between(low: float = -1e300, high: float = 1e300) -> Callable[[Any], bool]:
    return lambda value: type(value) in (int, float) and low <= value <= high


def whole(low: int = 0, high: float = math.inf) -> Callable[[Any], bool]:
    return lambda value: type(value) is int and low <= value <= high


def list_of(accepts: Callable[[Any], bool], length: int | None = None) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and length in (None, len(value)) and all(map(accepts, value))


def attribute(owner: object, name: str, default: Any, accepts: Callable[[Any], bool]) -> Knob:
    return Knob(default, lambda: getattr(owner, name), lambda value: setattr(owner, name, value), accepts)
