"""A Scene as versioned, readable JSON. docs/files.md describes the format."""

import json
import math
from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter
from typing import Any

import numpy as np

from svmviz.learning.capabilities import Capability
from svmviz.scene.dataset import Change, Dataset, Part, as_names, is_coordinate
from svmviz.scene.fields import Changes, JsonObject, are_among, entry
from svmviz.scene.matrix import as_matrix
from svmviz.scene.projection import Plane
from svmviz.scene.scene import FIELDS, InputError, Scene
from svmviz.scene.spec import ModelSpec

FORMAT = "svmviz-scene"
VERSION = 3
MAX_NUMBER = 10**15
# Above a table's limit, as its ten million cells may take 26 bytes each here, and its labels come on top.
MAX_DOCUMENT_BYTES = 500_000_000
# What a lesson's step may set on a preset; what a pinned boundary may have of its own; and its own points.
PRESET_KEYS = tuple(own.key for own in FIELDS.values() if own.changes is not Changes.NOTHING)
PIN_KEYS = tuple(own.key for own in FIELDS.values() if own.changes in (Changes.SAMPLE, Changes.MODEL, Changes.BOUNDARY))
POINT_KEYS = ("classes", "numbers", "rows")
_PART_NAMES = {Part.HELD_OUT: "held-out", Part.TEST: "test"}
_CHANGE_NAMES = {Change.ADDED: "added", Change.EDITED: "edited"}


def scene_to_json(scene: Scene) -> dict[str, Any]:
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    for path, own in FIELDS.items():
        value = attrgetter(path)(scene)
        document[own.key] = None if value is None else own.form.write(value, scene.data)
    return document | _dataset_to_json(scene.data)


def _dataset_to_json(data: Dataset) -> dict[str, Any]:
    rows = [
        [*data.row_to_json(values), data.classes[label]] + ([_PART_NAMES[part]] if part else [])
        for values, label, part in zip(data.values.tolist(), data.labels.tolist(), data.parts.tolist(), strict=True)
    ]
    changes = {name: data.numbers[data.changes == change].tolist() for change, name in _CHANGE_NAMES.items()}
    return {
        "columns": list(data.columns),
        "levels": {data.columns[column]: list(levels) for column, levels in data.levels.items()},
        "passed_over": {data.columns[column]: holds for column, holds in data.passed_over.items()},
        "classes": list(data.classes),
        **({"class_values": dict(data.class_values)} if data.class_values else {}),
        **({"grades": list(data.grades)} if data.grades else {}),
        "numbers": None if np.array_equal(data.numbers, np.arange(1, len(rows) + 1)) else data.numbers.tolist(),
        "label_column": data.label_column,
        "name_column": data.name_column,
        "names": None if data.names is None else data.names.tolist(),
        "changes": None if data.changes is None else changes,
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
        document = {"axes": [0, 1]} | {key: value for key, value in document.items() if value is not None}
        parts: dict[str, dict[str, Any]] = {"": {}, "spec": {}, "plane": {}}
        for path, own in FIELDS.items():
            if own.required or own.key in document:
                parts[path.rpartition(".")[0]][own.name] = own.form.read(document, own.key, data)
        scene = Scene(data, ModelSpec(**parts["spec"]), Plane(**parts["plane"]), **parts[""])
        if document["version"] < 3:
            scene = _as_prepared_before_version_3(scene)
        if not scene.has_coordinates:
            scene = as_matrix(scene, scene.spec.train_on or (), mend=False)[0]
        if (components := scene.plane.components) and len(components.centre) != len(scene.numeric_inputs):
            raise ValueError('"components" must have an entry for each input of numbers')
        return scene.but()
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


def _names(document: JsonObject, key: str, least: int) -> tuple[str, ...]:
    names = tuple(entry({key: name}, key, str) for name in entry(document, key, list))
    if len(set(names)) < max(len(names), least):
        raise ValueError(f'"{key}" must hold at least {least} names, all different')
    return names


def _dataset(document: JsonObject) -> Dataset:
    columns, classes = _names(document, "columns", 1), _names(document, "classes", 1)
    width, rows, texts = len(columns), entry(document, "rows", list), entry(document, "levels", dict, {})
    if not texts.keys() <= set(columns):
        raise ValueError('"levels" must name some of "columns"')
    levels = {columns.index(name): _names(texts, name, 1) for name in texts}
    empty, label_of = Dataset(columns=columns, levels=levels), {name: index for index, name in enumerate(classes)}
    part_of = {(): Part.TRAINING} | {(name,): part for part, name in _PART_NAMES.items()}
    values, labels, parts = [], [], []
    for number, row in enumerate(rows, 1):
        try:
            values.append(empty.row_from_json(row))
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


def _with_particulars(data: Dataset, document: JsonObject) -> Dataset:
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
            if numbers and not are_among(numbers, set(data.numbers.tolist())):
                raise ValueError(f'"{name}" in "changes" must hold the numbers of rows')
            changes[np.isin(data.numbers, numbers)] = change
    values = entry(document, "class_values", dict, {})
    if not all(isinstance(value, str | int) or is_coordinate(value) for value in values.values()):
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
