"""How a scene's field is declared: its default, its form in a file, and what a change of it changes.

Saving, loading, presets in lessons, pins and the need to refit all follow from that."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields, replace
from enum import Enum, auto
from typing import Any, TypeVar

from svmviz.learning.model import REST, Sides
from svmviz.learning.parameters import Configurable, Parameter
from svmviz.scene.dataset import Dataset

JsonObject = Mapping[str, Any]

_JSON_TYPES: dict[type, str] = {str: "text", list: "a list", dict: "an object", bool: "true or false"}

_Kind = TypeVar("_Kind", bound=Configurable)


class Changes(Enum):
    COLUMNS = auto()  # which are learned from, though only `Scene.needed_columns` can tell
    SAMPLE = auto()  # the points, their targets or their scaling
    MODEL = auto()
    BOUNDARY = auto()  # which is drawn, of the same fit
    PICTURE = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Form:
    """In a file. `read` gets the object, a key that has a value in it, and the table; it raises ValueError.

    None is null in a file, and null or a missing key is the default."""

    read: Callable[[JsonObject, str, Dataset], Any]
    write: Callable[[Any, Dataset], Any] = lambda value, _: value
    examples: tuple[Any, ...] = ()  # values that suit any table


@dataclass(frozen=True)
class SceneField:
    form: Form
    changes: Changes
    key: str  # in a file
    required: bool
    name: str = ""


def saved(default: Any, form: Form, changes: Changes = Changes.MODEL, key: str = "", required: bool = False) -> Any:
    """Declares a field of a `Scene`, a `ModelSpec` or a `Plane`. Its key is its name, unless one is given."""
    return field(default=default, metadata={"saved": SceneField(form, changes, key, required)})


def unsaved(factory: Any = MISSING) -> Any:
    """Declares a field that a file has in another way, or that does not outlast the run. Its default is None."""
    return field(default=None if factory is MISSING else MISSING, default_factory=factory, metadata={"saved": None})


def fields_of(kind: type) -> tuple[SceneField, ...]:
    if bare := [each.name for each in fields(kind) if "saved" not in each.metadata]:
        raise TypeError(f"{kind.__name__}.{bare[0]} must be declared with saved() or unsaved()")
    declared = ((each.name, each.metadata["saved"]) for each in fields(kind))
    return tuple(replace(own, name=name, key=own.key or name) for name, own in declared if own)


def entry(document: JsonObject, key: str, kind: type, default: Any = None) -> Any:
    """A value of the given JSON type. Without a `default` it must be there."""
    value = default if document.get(key) is None else document[key]
    if not isinstance(value, kind):
        raise ValueError(f'"{key}" must be {_JSON_TYPES[kind]}')
    if isinstance(value, str):
        value.encode()  # JSON can spell half a surrogate pair, which could never be saved again
    return value


def one_of(document: JsonObject, key: str, choices: Collection[str], default: str | None = None) -> str:
    value = entry(document, key, str, default)
    if value not in choices:
        raise ValueError(f'"{key}" is {value!r}, which is none of {", ".join(map(repr, choices))}')
    return str(value)


def are_among(positions: list[Any], allowed: Collection[int]) -> bool:
    return all(type(at) is int and at in allowed for at in positions) and len(set(positions)) == len(positions)


def settings_to_json(value: Configurable) -> dict[str, Any]:
    """JSON has no infinity, so the hard margin's C is written "inf"."""
    return {"name": value.name} | {key: "inf" if item == math.inf else item for key, item in asdict(value).items()}


def settings_from_json(document: JsonObject, kinds: Mapping[str, type[_Kind]]) -> _Kind:
    kind = kinds[one_of(document, "name", kinds)]
    given = {key: math.inf if value == "inf" else value for key, value in document.items() if key != "name"}
    if unknown := given.keys() - {each.name for each in fields(kind)}:
        raise ValueError(f"{kind.name} has no setting {min(unknown)!r}")
    return kind(**given)


def _sides(document: JsonObject, key: str, data: Dataset) -> Sides | None:
    sides = entry(document, key, list)
    if sides and (len(sides) != 2 or not all(are_among([side], range(REST, len(data.classes))) for side in sides)):
        raise ValueError(f'"{key}" must be the positions of two classes')
    return (sides[0], sides[1]) if sides else None


TWO_SIDES = Form(_sides, lambda sides, _: list(sides))
FLAG = Form(lambda document, key, _: entry(document, key, bool), examples=(False, True))
TEXT = Form(lambda document, key, _: entry(document, key, str), examples=("", "<words>"))


def choice_of(choices: Collection[str]) -> Form:
    return Form(lambda document, key, _: one_of(document, key, choices), examples=tuple(choices))


def number_within(parameter: Parameter) -> Form:
    return Form(lambda document, key, _: parameter.checked(key, document[key]), examples=parameter.slider)


def settings_among(kinds: Mapping[str, type[Configurable]]) -> Form:
    return Form(
        lambda document, key, _: settings_from_json(entry(document, key, dict), kinds),
        lambda value, _: settings_to_json(value),
    )
