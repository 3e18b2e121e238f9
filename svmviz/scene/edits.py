"""Edits to the points. Each takes a Scene and returns a new one."""

from dataclasses import replace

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


def added(scene: Scene, places: Floats, positive: bool) -> Scene:
    data, label = _with_side(scene, positive)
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
    """Each of the points goes over to the other side."""
    was_positive = scene.signs[indices] > 0
    data, negative = _with_side(scene, not was_positive.any())
    labels = data.labels.copy()
    labels[scene.rows[indices]] = np.where(was_positive, negative, scene.positive)
    return replace(scene, data=replace(data, labels=labels))


def cleared(scene: Scene) -> Scene:
    """No points; the axes, the classes and the settings stay."""
    return replace(scene, data=only_rows(scene.data, np.arange(0)), recipe=None)


def keeping_boundary(scene: Scene, support: Ints) -> Scene:
    """Only the support vectors, and the points that a range scaling hangs on."""
    extremes = [scene.points.argmin(axis=0), scene.points.argmax(axis=0)] if scene.scaling == "range" else []
    return deleted(scene, np.setdiff1d(np.arange(len(scene.rows)), np.concatenate([support, *extremes])))
