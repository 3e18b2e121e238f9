"""Edits to the points. Each takes a Scene and returns a new one."""

from dataclasses import replace
from itertools import count

import numpy as np

from svmviz.learning.arrays import MAX_COORDINATE, Floats, Ints
from svmviz.scene.scene import Dataset, Part, Scene

# The class of a point added to "the rest", which is of none of the table's classes in particular.
OTHER = "other"


def _with_side(scene: Scene, positive: bool) -> tuple[Dataset, int]:
    """The class that stands for a side, in a table that has it."""
    data = scene.data
    if positive:
        return data, scene.positive
    if len(data.classes) == 2:
        return data, 1 - scene.positive
    name = OTHER if data.classes[scene.positive] != OTHER else f"not {OTHER}"
    if name not in data.classes:
        data = replace(data, classes=(*data.classes, name))
    return data, data.classes.index(name)


def with_rows(data: Dataset, values: Floats, labels: Ints, part: Part) -> Dataset:
    return replace(
        data,
        values=np.concatenate([data.values, values]),
        labels=np.concatenate([data.labels, labels]),
        parts=np.concatenate([data.parts, np.full(len(labels), part)]),
    )


def only_rows(data: Dataset, kept: np.ndarray) -> Dataset:
    return replace(data, values=data.values[kept], labels=data.labels[kept], parts=data.parts[kept])


def as_rows(scene: Scene, places: Floats) -> Floats:
    """Table rows for places on the plot. The columns that are not on an axis are missing."""
    values = np.full((len(places), len(scene.data.columns)), np.nan)
    values[:, scene.axes] = np.clip(places, -MAX_COORDINATE, MAX_COORDINATE)
    return values


def _with_class(scene: Scene, label: int) -> tuple[Dataset, int]:
    """A label past the last makes a new class."""
    classes = scene.data.classes
    if label < len(classes):
        return scene.data, label
    name = next(str(number) for number in count(len(classes) + 1) if str(number) not in classes)
    return replace(scene.data, classes=(*classes, name)), len(classes)


def added(scene: Scene, places: Floats, positive: bool = True, label: int | None = None) -> Scene:
    """Points of the class `label`, or without one, of a side."""
    data, label = _with_side(scene, positive) if label is None else _with_class(scene, label)
    return replace(scene, data=with_rows(data, as_rows(scene, places), np.full(len(places), label), Part.TRAINING))


def moved(scene: Scene, indices: Ints, places: Floats) -> Scene:
    values = scene.data.values.copy()
    values[scene.rows[indices, None], scene.axes] = np.clip(places, -MAX_COORDINATE, MAX_COORDINATE)
    return replace(scene, data=replace(scene.data, values=values))


def deleted(scene: Scene, indices: Ints) -> Scene:
    kept = np.ones(len(scene.data.labels), dtype=bool)
    kept[scene.rows[indices]] = False
    return replace(scene, data=only_rows(scene.data, kept))


def relabelled(scene: Scene, indices: Ints) -> Scene:
    """Each of the points goes over to the other side, or on to the next class."""
    if scene.shows_each_class:
        labels = scene.data.labels.copy()
        labels[scene.rows[indices]] = (scene.labels[indices] + 1) % len(scene.data.classes)
        return replace(scene, data=replace(scene.data, labels=labels))
    was_positive = scene.labels[indices] == scene.positive
    data, negative = _with_side(scene, not was_positive.any())
    labels = data.labels.copy()
    labels[scene.rows[indices]] = np.where(was_positive, negative, scene.positive)
    return replace(scene, data=replace(data, labels=labels))


def cleared(scene: Scene) -> Scene:
    """No points; the axes, the classes and the settings stay."""
    return replace(scene, data=only_rows(scene.data, np.arange(0)), recipe=None)


def keeping_boundary(scene: Scene, support: Ints) -> Scene:
    """Only the support vectors, and the points that a range scaling hangs on."""
    extremes = [scene.inputs.argmin(axis=0), scene.inputs.argmax(axis=0)] if scene.scaling == "range" else []
    return deleted(scene, np.setdiff1d(np.arange(len(scene.rows)), np.concatenate([support, *extremes])))
