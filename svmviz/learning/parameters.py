"""Settings that describe themselves: controls, flags, validation and files derive from these."""

import math
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from numbers import Real
from typing import Any, ClassVar, Self, TypeVar


class Unit(Enum):
    """What of the data a setting is measured in."""

    NONE = auto()
    SPREAD = auto()  # the points' root-mean-square distance from their mean
    PER_PRODUCT = auto()  # one over the mean of x·x
    TARGET = auto()  # the targets' standard deviation


@dataclass(frozen=True)
class Tuning:
    """How a setting is searched."""

    between: tuple[float, float] | None = None  # in `unit`s and in equal ratios; None runs along the slider
    unit: Unit = Unit.NONE
    smooths: bool = False  # more of it makes a simpler model


@dataclass(frozen=True)
class Parameter:
    label: str
    meaning: str
    limits: tuple[float, float]
    slider: tuple[float, float]
    log: bool = False
    whole: bool = False
    infinite: str = ""  # what ∞ is called, where it is allowed
    switch: bool = False  # on or off, and no number
    quiet: bool = False  # left out of captions while it has its default
    tuning: Tuning | None = Tuning()  # None for one that is never searched, nor is a switch or a quiet one

    def checked(self, name: str, value: object) -> float:
        """Return `value` as a plain number, or raise a ValueError that says what is allowed."""
        low, high = self.limits
        if self.switch:
            if isinstance(value, bool):
                return value
            raise ValueError(f"{name} must be true or false, not {value!r}")
        if isinstance(value, (float, int, Real)) and not isinstance(value, bool):
            number = float(value)
            if self.infinite and number == math.inf:
                return number
            if low <= number <= high and (number.is_integer() or not self.whole):
                return int(number) if self.whole else number
        kind = "a whole number" if self.whole else "a number"
        also = f", or inf for the {self.infinite}" if self.infinite else ""
        raise ValueError(f"{name} must be {kind} from {low:g} to {high:g}{also}, not {value!r}")


class FromData(float):
    """A value that nobody gave, so it may be worked out again when the data change."""


class Unset(FromData):
    """A default that gives way to a value from the data, as soon as there are data."""


def rounded(value: float, parameter: Parameter) -> float:
    """Short to read, and within its limits."""
    low, high = parameter.limits
    return min(max(float(f"{value:.3g}"), low), high)


def setting(default: float, parameter: Parameter) -> Any:
    return field(default=default, metadata={"parameter": parameter})


_known: dict[type, dict[str, Parameter]] = {}


def parameters_of(kind: type) -> dict[str, Parameter]:
    if kind not in _known:
        _known[kind] = {entry.name: entry.metadata["parameter"] for entry in fields(kind) if entry.metadata}
    return _known[kind]


@dataclass(frozen=True)
class Configurable:
    """A kernel or a machine: a frozen dataclass whose numbers are made by `setting`.

    Any other field, such as a table, is saved with them, and is the class's own to check and to offer."""

    name: ClassVar[str]
    title: ClassVar[str]

    def __post_init__(self) -> None:
        for name, parameter in parameters_of(type(self)).items():
            if not isinstance(value := getattr(self, name), FromData):
                object.__setattr__(self, name, parameter.checked(name, value))

    def parameters(self) -> dict[str, Parameter]:
        """The numeric settings that affect it. A subclass may leave out one that it does not use."""
        return parameters_of(type(self))

    def particulars(self) -> dict[str, str]:
        """What a caption says of the fields that are no numbers: label → text."""
        return {}

    def tunable(self) -> dict[str, Parameter]:
        """The settings that can be searched, in the order of their fields."""
        parameters = self.parameters().items()
        return {name: each for name, each in parameters if each.tuning and not (each.switch or each.quiet)}

    def with_setting(self, name: str, value: float) -> Self:
        """A copy with that setting changed, if it has it."""
        return replace(self, **{name: value}) if name in parameters_of(type(self)) else self


_Kind = TypeVar("_Kind", bound=Configurable)


def switched(current: Configurable, kind: type[_Kind]) -> _Kind:
    """Another kernel or machine, with the settings that mean the same to both, such as a finite C."""
    if type(current) is kind:
        return current
    old, kept = parameters_of(type(current)), {}
    for name, parameter in parameters_of(kind).items():
        if name in old and old[name].limits == parameter.limits:
            value = getattr(current, name)
            if value != math.inf or parameter.infinite:
                kept[name] = value
    return kind(**kept)
