"""A Scene as versioned, readable JSON. docs/files.md describes the format."""

import json
import math
from collections.abc import Collection, Mapping
from dataclasses import asdict, astuple, fields, replace
from typing import Any, TypeVar

import numpy as np

from svmviz.learning.arrays import MAX_COORDINATE, Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import ALL_KERNELS
from svmviz.learning.machines.multiclass import SCHEMES
from svmviz.learning.machines.perceptron import SEED
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.model import REST, Sides
from svmviz.learning.parameters import Configurable
from svmviz.learning.scaling import SCALINGS
from svmviz.learning.tasks.tags import MAX_TAGS, tags_in
from svmviz.scene.dataset import Change, Dataset, Part, as_names
from svmviz.scene.generators import GENERATORS, NOISE, NOISE_COLUMNS, SIZE
from svmviz.scene.matrix import as_matrix
from svmviz.scene.plane import ALONG, MODES, Components, Plane
from svmviz.scene.scene import InputError, Recipe, Scene
from svmviz.scene.spec import GAPS, SOLVERS, Compared, ModelSpec
from svmviz.scene.tagging import holds_tag_sets
from svmviz.scene.view import View

FORMAT = "svmviz-scene"
VERSION = 3
MAX_NUMBER = 10**15
# Above a table's limit, as its ten million cells may take 26 bytes each here, and its labels come on top.
MAX_DOCUMENT_BYTES = 500_000_000
SIDES = ("left", "right")
_PART_NAMES = {Part.HELD_OUT: "held-out", Part.TEST: "test"}
_CHANGE_NAMES = {Change.ADDED: "added", Change.EDITED: "edited"}

_JSON_TYPES: dict[type, str] = {str: "text", list: "a list", dict: "an object", bool: "true or false"}

_Kind = TypeVar("_Kind", bound=Configurable)


def settings_to_json(value: Configurable) -> dict[str, Any]:
    """JSON has no infinity, so the hard margin's C is written "inf"."""
    return {"name": value.name} | {key: "inf" if item == math.inf else item for key, item in asdict(value).items()}


def scene_to_json(scene: Scene) -> dict[str, Any]:
    data, spec, plane = scene.data, scene.spec, scene.plane
    rows = [
        [*_cells(data, values), data.classes[label]] + ([_PART_NAMES[part]] if part else [])
        for values, label, part in zip(data.values.tolist(), data.labels.tolist(), data.parts.tolist(), strict=True)
    ]
    in_order = np.array_equal(data.numbers, np.arange(1, len(rows) + 1))
    return {
        "format": FORMAT,
        "version": VERSION,
        "title": scene.title,
        "note": scene.note,
        "kernel": settings_to_json(scene.kernel),
        "machine": settings_to_json(scene.machine),
        "scale": scene.scaling,
        **({"compared": _compared_to_json(scene.other)} if scene.compared else {}),
        "order_seed": scene.order_seed,
        "generator": _recipe_to_json(scene.recipe) if scene.recipe else None,
        "view": list(astuple(scene.view)) if scene.view else None,
        "stretched": bool(scene.view and scene.stretched),
        "columns": list(data.columns),
        "levels": {data.columns[column]: list(levels) for column, levels in data.levels.items()},
        "passed_over": {data.columns[column]: holds for column, holds in data.passed_over.items()},
        **({"grades": list(data.grades)} if data.grades else {}),
        "gaps": spec.gaps,
        **({"every_value": True} if spec.every_value else {}),
        "grouped": spec.grouped,
        "groups": spec.groups,
        "train_on": None if spec.train_on is None else list(spec.train_on),
        "target": spec.target,
        "axes": list(plane.axes),
        "mode": plane.mode,
        "along": plane.along,
        "held": None if plane.held is None else _cells(data, plane.held.tolist()),
        "components": np.vstack(astuple(plane.components)).tolist() if plane.components else None,
        "classes": list(data.classes),
        **({"class_values": dict(data.class_values)} if data.class_values else {}),
        "positive": data.classes[spec.positive],
        "multiclass": spec.multiclass or None,
        "tags": bool(spec.tags),
        "solver": spec.solver,
        "opened": list(scene.opened) if scene.opened else None,
        "numbers": None if in_order else data.numbers.tolist(),
        "label_column": data.label_column,
        "name_column": data.name_column,
        "names": None if data.names is None else data.names.tolist(),
        "changes": None
        if data.changes is None
        else {name: data.numbers[data.changes == change].tolist() for change, name in _CHANGE_NAMES.items()},
        "rows": rows,
    }


def _compared_to_json(other: Scene) -> dict[str, Any]:
    return {
        "kernel": settings_to_json(other.kernel),
        "machine": settings_to_json(other.machine),
        "scale": other.scaling,
        "side": SIDES[other.side],
    }


def _recipe_to_json(recipe: Recipe) -> dict[str, Any]:
    return {key: value for key, value in asdict(recipe).items() if value or key != "noise_columns"}


def _cells(data: Dataset, values: list[float]) -> list[float | str | None]:
    cells: list[float | str | None] = [None if math.isnan(value) else value for value in values]
    for column, levels in data.levels.items():
        cells[column] = None if cells[column] is None else levels[int(values[column])]
    return cells


def readable(value: Any, indent: str = "") -> str:
    """JSON with one setting, or one row, to a line."""
    inner = indent + " "
    if isinstance(value, dict) and any(isinstance(item, list | dict) for item in value.values()):
        lines = [f"{inner}{json.dumps(key)}: {readable(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(inner + readable(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def document_text(document: Mapping[str, Any], kind: str) -> str:
    """Refuses what would be too large to open again."""
    text = readable(document) + "\n"
    if (size := len(text.encode(errors="replace"))) > MAX_DOCUMENT_BYTES:
        raise InputError(
            f"The {kind} was not written: it would take {math.ceil(size / 10**6):,} MB, and one of more than "
            f"{MAX_DOCUMENT_BYTES // 10**6} MB cannot be opened again. Keep fewer points"
        )
    return text


def scene_to_text(scene: Scene) -> str:
    return document_text(scene_to_json(scene), "scene")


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
        scene = Scene(
            data,
            _spec(document, data),
            _plane(document, data),
            order_seed=int(SEED.checked("order_seed", document.get("order_seed", 0))),
            recipe=_recipe(entry(document, "generator", dict, {}), data),
            view=_view(entry(document, "view", list, [])),
            stretched=entry(document, "stretched", bool, False),
            title=entry(document, "title", str, ""),
            note=entry(document, "note", str, ""),
            opened=_opened(entry(document, "opened", list, []), len(data.classes)),
            compared=_compared(entry(document, "compared", dict, {})),
        )
        if document["version"] < 3:
            scene = _as_prepared_before_version_3(scene)
        if not scene.has_coordinates:
            scene = as_matrix(scene, scene.spec.train_on or (), mend=False)[0]
        return scene.but(components=_components(document, len(scene.numeric_inputs)))
    except (ValueError, OverflowError) as error:
        raise InputError(f"the file is damaged: {error}") from error


def _as_prepared_before_version_3(scene: Scene) -> Scene:
    """Rows with gaps were left out, each value had an indicator, and grades were in the order of the classes."""
    data = scene.data
    if any(each.has(Capability.GRADES) for each in (scene.machine, scene.compared and scene.compared.machine) if each):
        scene = replace(scene, data=replace(data, grades=data.classes))
    gaps = "skip" if np.isnan(data.values).any() else "fill"
    scene = replace(scene, spec=replace(scene.spec, gaps=gaps, grouped=data.is_table))
    lacking = any(len(np.unique(scene.values[:, at])) < len(data.levels.get(at, ())) for at in scene.input_columns)
    return replace(scene, spec=replace(scene.spec, every_value=lacking))


def entry(document: Mapping[str, Any], key: str, kind: type, default: Any = None) -> Any:
    """A value of the given JSON type. Without a `default` it must be there."""
    value = default if document.get(key) is None else document[key]
    if not isinstance(value, kind):
        raise ValueError(f'"{key}" must be {_JSON_TYPES[kind]}')
    if isinstance(value, str):
        value.encode()  # JSON can spell half a surrogate pair, which could never be saved again
    return value


def one_of(document: Mapping[str, Any], key: str, choices: Collection[str], default: str | None = None) -> str:
    value = entry(document, key, str, default)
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


def _values(cells: list[Any], width: int, codes: Mapping[int, Mapping[str, int]]) -> list[float | None]:
    """A row's first cells as numbers. Raises TypeError or LookupError if they are not what its columns hold."""
    values = cells[:width]
    for column, code in codes.items():
        values[column] = None if values[column] is None else code[values[column]]
    if len(values) < width or not all(value is None or _is_coordinate(value) for value in values):
        raise TypeError
    return values


def _codes(levels: Mapping[int, tuple[str, ...]]) -> dict[int, dict[str, int]]:
    return {column: {name: code for code, name in enumerate(names)} for column, names in levels.items()}


def _dataset(document: Mapping[str, Any]) -> Dataset:
    columns, classes = _names(document, "columns", 1), _names(document, "classes", 1)
    width, rows, texts = len(columns), entry(document, "rows", list), entry(document, "levels", dict, {})
    if not texts.keys() <= set(columns):
        raise ValueError('"levels" must name some of "columns"')
    levels = {columns.index(name): _names(texts, name, 1) for name in texts}
    codes, label_of = _codes(levels), {name: index for index, name in enumerate(classes)}
    part_of = {(): Part.TRAINING} | {(name,): part for part, name in _PART_NAMES.items()}
    values, labels, parts = [], [], []
    for number, row in enumerate(rows, 1):
        try:
            values.append(_values(row, width, codes))
            labels.append(label_of[row[width]])
            parts.append(part_of[tuple(row[width + 1 :])])
        except (TypeError, LookupError):
            kind = "values" if levels else "numbers"
            raise ValueError(f'row {number} must be {width} {kind} and then one of "classes"') from None
    numbers = entry(document, "numbers", list, [])
    whole = all(type(number) is int and 0 < number < MAX_NUMBER for number in numbers)
    if numbers and not (whole and len(set(numbers)) == len(numbers) == len(rows)):
        raise ValueError('"numbers" must hold a different whole number for each row')
    arrays = np.array(values, dtype=float).reshape(-1, width), np.array(labels, np.intp), np.array(parts, np.intp)
    return _with_particulars(Dataset(*arrays, columns, classes, levels, np.array(numbers, dtype=np.intp)), document)


def _with_particulars(data: Dataset, document: Mapping[str, Any]) -> Dataset:
    """The rows' names, what was done to them, the labels that Python gave, and the columns that are passed over."""
    headings = {key: entry(document, key, str, "") for key in ("name_column", "label_column")}
    names, changes = None, None
    if document.get("names") is not None:
        names = as_names(entry({"names": name}, "names", str) for name in entry(document, "names", list))
        if len(names) != len(data.labels):
            raise ValueError('"names" must hold a text for each row')
    if document.get("changes") is not None:
        changes = np.zeros_like(data.parts)
        for change, name in _CHANGE_NAMES.items():
            numbers = entry(entry(document, "changes", dict), name, list, [])
            if numbers and not _are_among(numbers, set(data.numbers.tolist())):
                raise ValueError(f'"{name}" in "changes" must hold the numbers of rows')
            changes[np.isin(data.numbers, numbers)] = change
    values = entry(document, "class_values", dict, {})
    if not all(isinstance(value, str | int) or _is_coordinate(value) for value in values.values()):
        raise ValueError('"class_values" must hold a text, a number, true or false for each class')
    unused = entry(document, "passed_over", dict, {})
    if not unused.keys() <= set(data.columns):
        raise ValueError('"passed_over" must name some of "columns"')
    passed_over = {at: entry(unused, name, str) for at, name in enumerate(data.columns) if name in unused}
    grades = _names(document, "grades", 1) if document.get("grades") else ()
    if not set(grades) <= set(data.classes):
        raise ValueError('"grades" must name some of "classes"')
    data = replace(data, grades=grades)
    return replace(data, names=names, changes=changes, class_values=values, passed_over=passed_over, **headings)


def _are_among(positions: list[Any], allowed: Collection[int]) -> bool:
    return all(type(at) is int and at in allowed for at in positions) and 0 < len(set(positions)) == len(positions)


def _spec(document: Mapping[str, Any], data: Dataset) -> ModelSpec:
    train_on, target = entry(document, "train_on", list, []), document.get("target")
    if train_on and not _are_among(train_on, range(len(data.columns))):
        raise ValueError('"train_on" must be the positions of different columns')
    if target is not None and not (_are_among([target], data.numeric) and len(data.columns) > 1):
        raise ValueError('"target" must be the position of a column of numbers, and not of the only column')
    if (groups := document.get("groups")) is not None and not _are_among([groups], range(len(data.columns))):
        raise ValueError('"groups" must be the position of a column')
    if (tagged := entry(document, "tags", bool, False)) and not holds_tag_sets(data):
        raise ValueError(f'with "tags", "classes" must be all the sets of up to {MAX_TAGS} tags, in order')
    return ModelSpec(
        train_on=tuple(train_on) or None,
        target=target,
        positive=data.classes.index(one_of(document, "positive", data.classes)),
        multiclass=one_of(document, "multiclass", SCHEMES) if document.get("multiclass") else "",
        tags=len(tags_in(data.classes)) if tagged else 0,
        kernel=settings_from_json(entry(document, "kernel", dict), ALL_KERNELS),
        machine=settings_from_json(entry(document, "machine", dict), MACHINES),
        scaling=one_of(document, "scale", SCALINGS),
        solver=one_of(document, "solver", SOLVERS) if "solver" in document else "auto",
        gaps=one_of(document, "gaps", GAPS, "fill"),
        every_value=entry(document, "every_value", bool, False),
        grouped=entry(document, "grouped", bool, False),
        groups=groups,
    )


def _compared(document: Mapping[str, Any]) -> Compared | None:
    if not document:
        return None
    try:
        return Compared(
            settings_from_json(entry(document, "kernel", dict), ALL_KERNELS),
            settings_from_json(entry(document, "machine", dict), MACHINES),
            one_of(document, "scale", SCALINGS),
            one_of(document, "side", SIDES, "right") == "left",
        )
    except ValueError as error:
        raise ValueError(f'in "compared", {error}') from error


def _plane(document: Mapping[str, Any], data: Dataset) -> Plane:
    axes, cells = entry(document, "axes", list, [0, 1]), entry(document, "held", list, [])
    if len(axes) != 2 or not _are_among(axes[:1] if axes[1] is None else axes, data.numeric or [0]):
        raise ValueError('"axes" must be the positions of two columns')
    try:
        held = np.array(_values(cells, len(data.columns), _codes(data.levels)), dtype=float) if cells else None
    except (TypeError, LookupError):
        raise ValueError('"held" must have a value or null for each column') from None
    mode, along = one_of(document, "mode", MODES, "slice"), one_of(document, "along", ALONG, "columns")
    return Plane((axes[0], axes[1]), mode, along, held)


def _components(document: Mapping[str, Any], width: int) -> Components | None:
    if not (rows := entry(document, "components", list, [])):
        return None
    if len(rows) == 4 and all(
        type(row) is list and len(row) == width and all(map(_is_coordinate, row)) for row in rows
    ):
        table: Floats = np.array(rows, dtype=float)
        if (table[1] > 0).all() and np.allclose(table[2:] @ table[2:].T, np.eye(2)):
            return Components(table[0], table[1], table[2:])
    raise ValueError('"components" must be a centre, a unit and two orthonormal directions')


def settings_from_json(document: Mapping[str, Any], kinds: Mapping[str, type[_Kind]]) -> _Kind:
    kind = kinds[one_of(document, "name", kinds)]
    given = {key: math.inf if value == "inf" else value for key, value in document.items() if key != "name"}
    if unknown := given.keys() - {each.name for each in fields(kind)}:
        raise ValueError(f"{kind.name} has no setting {min(unknown)!r}")
    return kind(**given)


def _recipe(document: Mapping[str, Any], data: Dataset) -> Recipe | None:
    noise_columns = int(NOISE_COLUMNS.checked("noise_columns", document.get("noise_columns", 0)))
    # A generator draws two columns and then its noise, so it could not draw another table again.
    if not document or (len(data.columns), data.levels) != (2 + noise_columns, {}):
        return None
    return Recipe(
        one_of(document, "generator", GENERATORS),
        int(SIZE.checked("size", document.get("size"))),
        NOISE.checked("noise", document.get("noise")),
        int(SEED.checked("seed", document.get("seed"))),
        noise_columns,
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
