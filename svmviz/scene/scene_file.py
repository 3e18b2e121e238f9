"""A Scene as versioned, readable JSON. docs/files.md describes the format."""

import json
import math
from collections.abc import Collection, Mapping
from dataclasses import asdict, astuple
from typing import Any, TypeVar

import numpy as np

from svmviz.learning.arrays import MAX_COORDINATE
from svmviz.learning.committee import REST, SCHEMES, Sides
from svmviz.learning.kernels import KERNELS
from svmviz.learning.parameters import Configurable, parameters_of
from svmviz.learning.perceptron import SEED
from svmviz.learning.scaling import SCALINGS
from svmviz.learning.training import MACHINES
from svmviz.scene.generators import GENERATORS, NOISE, SIZE
from svmviz.scene.scene import Dataset, InputError, Part, Recipe, Scene
from svmviz.scene.view import View

FORMAT = "svmviz-scene"
VERSION = 1
_PART_NAMES = {Part.HELD_OUT: "held-out", Part.TEST: "test"}

_JSON_TYPES: dict[type, str] = {str: "text", list: "a list", dict: "an object"}

_Kind = TypeVar("_Kind", bound=Configurable)


def settings_to_json(value: Configurable) -> dict[str, Any]:
    """JSON has no infinity, so the hard margin's C is written "inf"."""
    return {"name": value.name} | {key: "inf" if item == math.inf else item for key, item in asdict(value).items()}


def scene_to_json(scene: Scene) -> dict[str, Any]:
    data = scene.data
    rows = [
        [*(None if math.isnan(value) else value for value in values), data.classes[label]]
        + ([_PART_NAMES[part]] if part else [])
        for values, label, part in zip(data.values.tolist(), data.labels.tolist(), data.parts.tolist(), strict=True)
    ]
    return {
        "format": FORMAT,
        "version": VERSION,
        "title": scene.title,
        "note": scene.note,
        "kernel": settings_to_json(scene.kernel),
        "machine": settings_to_json(scene.machine),
        "scale": scene.scaling,
        "order_seed": scene.order_seed,
        "generator": asdict(scene.recipe) if scene.recipe else None,
        "view": list(astuple(scene.view)) if scene.view else None,
        "columns": list(data.columns),
        "axes": list(scene.axes),
        "classes": list(data.classes),
        "positive": data.classes[scene.positive],
        "multiclass": scene.multiclass or None,
        "opened": list(scene.opened) if scene.opened else None,
        "rows": rows,
    }


def readable(value: Any, indent: str = "") -> str:
    """JSON with one setting, or one row, to a line."""
    inner = indent + " "
    if isinstance(value, dict) and any(isinstance(item, list | dict) for item in value.values()):
        lines = [f"{inner}{json.dumps(key)}: {readable(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(inner + readable(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def scene_to_text(scene: Scene) -> str:
    return readable(scene_to_json(scene)) + "\n"


def scene_from_text(text: str) -> Scene:
    return scene_from_json(parsed(text))


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"the file is damaged at line {error.lineno}: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise InputError("the file is damaged: it holds a number too long or a list nested too deep") from error


def check_format(document: Any, name: str, newest: int) -> None:
    if not isinstance(document, dict) or document.get("format") != name:
        raise InputError(f'this is JSON, but it lacks "format": "{name}"')
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise InputError('the file is damaged: "version" must be a whole number from 1')
    if version > newest:
        raise InputError(f"a newer svmviz wrote this file (format {version}; this one reads up to {newest}): upgrade")


def scene_from_json(document: Any) -> Scene:
    check_format(document, FORMAT, VERSION)
    try:
        data = _dataset(document)
        axes = entry(document, "axes", list, [0, 1])
        if (
            len(axes) != 2
            or axes[0] == axes[1]
            or any(type(a) is not int or not 0 <= a < len(data.columns) for a in axes)
        ):
            raise ValueError('"axes" must be the positions of two columns')
        return Scene(
            data,
            (axes[0], axes[1]),
            data.classes.index(_choice(document, "positive", data.classes)),
            _settings(entry(document, "kernel", dict), KERNELS),
            _settings(entry(document, "machine", dict), MACHINES),
            _choice(document, "scale", SCALINGS),
            int(SEED.checked("order_seed", document.get("order_seed", 0))),
            _recipe(entry(document, "generator", dict, {})),
            _view(entry(document, "view", list, [])),
            entry(document, "title", str, ""),
            entry(document, "note", str, ""),
            _choice(document, "multiclass", SCHEMES) if document.get("multiclass") else "",
            _opened(entry(document, "opened", list, []), len(data.classes)),
        )
    except (ValueError, OverflowError) as error:
        raise InputError(f"the file is damaged: {error}") from error


def entry(document: Mapping[str, Any], key: str, kind: type, default: Any = None) -> Any:
    """A value of the given JSON type. Without a `default` it must be there."""
    value = default if document.get(key) is None else document[key]
    if not isinstance(value, kind):
        raise ValueError(f'"{key}" must be {_JSON_TYPES[kind]}')
    if isinstance(value, str):
        value.encode()  # JSON can spell half a surrogate pair, which could never be saved again
    return value


def _choice(document: Mapping[str, Any], key: str, choices: Collection[str]) -> str:
    value = entry(document, key, str)
    if value not in choices:
        raise ValueError(f'"{key}" is {value!r}, which is none of {", ".join(map(repr, choices))}')
    return str(value)


def _names(document: Mapping[str, Any], key: str, least: int) -> tuple[str, ...]:
    names = tuple(entry({key: name}, key, str) for name in entry(document, key, list))
    if len(set(names)) < max(len(names), least):
        raise ValueError(f'"{key}" must hold at least {least} names, all different')
    return names


def _is_coordinate(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= MAX_COORDINATE


def _dataset(document: Mapping[str, Any]) -> Dataset:
    columns, classes = _names(document, "columns", 2), _names(document, "classes", 1)
    width, rows = len(columns), entry(document, "rows", list)
    label_of = {name: index for index, name in enumerate(classes)}
    part_of = {(): Part.TRAINING} | {(name,): part for part, name in _PART_NAMES.items()}
    labels, parts = [], []
    for number, row in enumerate(rows, 1):
        try:
            if not all(value is None or _is_coordinate(value) for value in row[:width]):
                raise TypeError
            labels.append(label_of[row[width]])
            parts.append(part_of[tuple(row[width + 1 :])])
        except (TypeError, LookupError):
            raise ValueError(f'row {number} must be {width} numbers and then one of "classes"') from None
    values = np.array([row[:width] for row in rows], dtype=float).reshape(-1, width)
    return Dataset(values, np.array(labels, dtype=np.intp), np.array(parts, dtype=np.intp), columns, classes)


def _settings(document: Mapping[str, Any], kinds: Mapping[str, type[_Kind]]) -> _Kind:
    kind = kinds[_choice(document, "name", kinds)]
    given = {key: math.inf if value == "inf" else value for key, value in document.items() if key != "name"}
    if unknown := given.keys() - parameters_of(kind).keys():
        raise ValueError(f"{kind.name} has no setting {min(unknown)!r}")
    return kind(**given)


def _recipe(document: Mapping[str, Any]) -> Recipe | None:
    if not document:
        return None
    return Recipe(
        _choice(document, "generator", GENERATORS),
        int(SIZE.checked("size", document.get("size"))),
        NOISE.checked("noise", document.get("noise")),
        int(SEED.checked("seed", document.get("seed"))),
    )


def _opened(sides: list[Any], classes: int) -> Sides | None:
    if sides and (len(sides) != 2 or any(type(side) is not int or not REST <= side < classes for side in sides)):
        raise ValueError('"opened" must be the positions of two classes')
    return (sides[0], sides[1]) if sides else None


def _view(edges: list[Any]) -> View | None:
    if not edges:
        return None
    if len(edges) != 4 or any(type(edge) not in (int, float) for edge in edges) or not View(*edges).usable:
        raise ValueError('"view" must be left, right, bottom and top')
    return View(*map(float, edges))
