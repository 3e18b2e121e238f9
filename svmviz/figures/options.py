"""Choices that change what is shown and are no part of the scene. Controls and a lesson's stage derive from these."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, Self

from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

Check = Callable[[Any], bool]  # of a JSON value
Choices = Mapping[Any, str]


def among(choices: Collection[Any]) -> Check:
    return lambda value: any(type(value) is type(choice) and value == choice for choice in map(_as_json, choices))


def between(low: float = -1e300, high: float = 1e300) -> Check:
    return lambda value: type(value) in (int, float) and low <= value <= high


def whole(low: int = 0, high: float = math.inf) -> Check:
    return lambda value: type(value) is int and low <= value <= high


def list_of(accepts: Check, length: int | None = None) -> Check:
    return lambda value: isinstance(value, list) and length in (None, len(value)) and all(map(accepts, value))


def with_result(result: Result) -> bool:
    """For a control that is on show whenever its panel has no objection."""
    return True


@dataclass(frozen=True)
class OptionSpec:
    """With a title it gets a control: a list if it has choices, and otherwise a tick box."""

    default: Any  # None stands for the first of the choices
    title: str = ""
    meaning: str = ""
    choices: Choices | Callable[[Scene], Choices] | None = None
    accepts: Check | None = None  # needless for a choice, a switch or a text
    redraws: bool = False  # and nothing need be computed again
    place: Literal["header", "below", "own"] = "header"  # for "own", the panel's widget finds one
    shown: Callable[[Result], bool] | None = None  # None shows the control even without a result
    text: str = ""  # beside a tick box, if not the title
    letters: int = 0  # the least width of a list; 0 fits its longest choice

    def choices_in(self, scene: Scene) -> Choices:
        return self.choices(scene) if callable(self.choices) else self.choices or {}


def option(default: Any, title: str = "", meaning: str = "", **details: Any) -> Any:
    """A field of `Options`. It holds a JSON value, with tuples for lists."""
    spec = OptionSpec(default, title, meaning, **details)
    return field(default_factory=lambda: default, metadata={"option": spec})


@dataclass(frozen=True)
class Options:
    """A frozen dataclass whose fields are made by `option`, or are `Options` themselves."""

    @cached_property
    def specs(self) -> dict[str, OptionSpec]:
        return {entry.name: entry.metadata["option"] for entry in fields(self) if entry.metadata}

    def accepts(self, name: str, value: Any, scene: Scene) -> bool:
        spec = self.specs[name]
        if spec.choices is not None:
            return among(spec.choices_in(scene))(value)
        return spec.accepts(value) if spec.accepts else type(value) is type(spec.default)

    def suited_to(self, scene: Scene) -> Self:
        """Each choice that this scene does not offer gives way to the first that it does."""
        changes = {}
        for name, spec in self.specs.items():
            value = getattr(self, name)
            doubtful = callable(spec.choices) and (value is None or value != spec.default)
            if doubtful and value not in (choices := spec.choices_in(scene)):
                changes[name] = next(iter(choices), None)
        return replace(self, **changes) if changes else self

    def saved(self, scene: Scene, defaults: Self | None = None) -> dict[str, Any]:
        """As JSON, with only what differs from the defaults."""
        own, usual, values = self.suited_to(scene), (defaults or type(self)()).suited_to(scene), {}
        for key, name in self._keys.items():
            value, default = getattr(own, name), getattr(usual, name)
            if value != default:
                values[key] = value.saved(scene, default) if isinstance(value, Options) else _as_json(value)
        return values

    def restored(self, values: Mapping[str, Any], scene: Scene) -> tuple[Self, list[str]]:
        """These defaults with the saved values in their place, and the keys whose values were of no use."""
        names, changes = self._keys, {}
        unusable = [key for key in values if key not in names]
        for key, name in names.items():
            value, default = values.get(key), getattr(self, name)
            if value is None:
                continue
            if isinstance(default, Options) and isinstance(value, dict):
                changes[name], inner = default.restored(value, scene)
                unusable += [f"{key}.{each}" for each in inner]
            elif not isinstance(default, Options) and self.accepts(name, value, scene):
                changes[name] = _from_json(value)
            else:
                unusable.append(key)
        return replace(self, **changes), unusable

    @property
    def _keys(self) -> dict[str, str]:
        """The field for each key. One whose key is a keyword ends in _."""
        return {entry.name.removesuffix("_"): entry.name for entry in fields(self)}


def _as_json(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _from_json(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
