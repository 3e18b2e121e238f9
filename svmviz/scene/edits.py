"""Edits to the points and to the slice. Each takes a Scene and returns a new one."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np

from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.svm import SVM
from svmviz.learning.tasks.labels import Brush
from svmviz.learning.tasks.tags import tag_sets, tags_in
from svmviz.scene.dataset import Change, Columns, Dataset, Part
from svmviz.scene.scene import Scene
from svmviz.scene.spec import near

_FIRST_BRUSH = Brush()
# Clicked points that can be separated get the hard margin's line, and unlike it this still draws one when they cannot.
DRAWING_C = 1000.0


def added(scene: Scene, places: Floats, brush: Brush = _FIRST_BRUSH, other: bool = False) -> Scene:
    """Points on the slice. The columns that the model does not need are missing from them."""
    classes, label = scene.labelling.painted(brush, other)
    rows, labels = scene.projection.slice.rows_at(places), np.full(len(places), label)
    data = replace(scene.data, classes=classes).extended(rows, labels, Part.TRAINING, change=Change.ADDED)
    return replace(scene.projection.steadied(), data=data)


def _with_values(scene: Scene, indices: Ints, rows: Floats) -> Scene:
    values = scene.data.values.copy()
    values[scene.all_rows[indices]] = rows
    return replace(scene.projection.steadied(), data=scene.data.edited(scene.all_rows[indices], values=values))


def moved(scene: Scene, indices: Ints, places: Floats) -> Scene:
    """Parallel to the slice. A point that is not drawn, for want of a plotted value, stays.

    A gap becomes a number only if the point has moved along that column."""
    drawn = ~np.isnan(places).any(axis=1)
    rows = scene.data.values[scene.all_rows[indices[drawn]]]
    after = scene.projection.slice.moved(rows, places[drawn])
    after[np.isnan(rows) & np.isclose(after, scene.projection.slice.filled(rows), rtol=1e-9, atol=0)] = np.nan
    return _with_values(scene, indices[drawn], after)


def with_cell(scene: Scene, index: int, column: int, value: float) -> Scene:
    row = scene.data.values[scene.all_rows[[index]]]
    row[0, column] = value
    return _with_values(scene, np.array([index]), row)


def deleted(scene: Scene, indices: Ints) -> Scene:
    kept = np.ones(len(scene.data.labels), dtype=bool)
    kept[scene.all_rows[indices]] = False
    return replace(scene.projection.steadied(), data=scene.data.only(kept))


def relabelled(scene: Scene, indices: Ints, brush: Brush = _FIRST_BRUSH) -> Scene:
    """Each of the points goes over to the other side, or on to the next class, or takes the brush's tags."""
    labels, rows = scene.data.labels.copy(), scene.all_rows[indices]
    classes, labels[rows] = scene.labelling.relabelled(labels[rows], brush)
    return replace(scene, data=scene.data.edited(rows, labels=labels, classes=classes))


def cleared(scene: Scene) -> Scene:
    """No points; the axes, the classes and the settings stay."""
    return replace(scene.projection.steadied(), data=scene.data.only(np.arange(0)), recipe=None)


def ready_to_draw(scene: Scene) -> Scene:
    """An empty plot's SVM gets a C at which the first picture is the textbook's. A comparison keeps its settings."""
    machine = scene.machine
    if len(scene.data.labels) or scene.compared or type(machine) is not SVM or machine.C >= DRAWING_C:
        return scene
    return scene.but(machine=replace(machine, C=DRAWING_C))


def new_drawing() -> Scene:
    return ready_to_draw(Scene())


def new_number_line() -> Scene:
    empty = new_drawing()
    return empty.but(data=replace(empty.data, values=np.zeros((0, 1)), columns=("x",)), axes=(0, None))


def keeping_boundary(scene: Scene, support: Ints) -> Scene:
    """Only the support vectors, and the points that set the ends of a range scaling."""
    extremes = [scene.inputs.argmin(axis=0), scene.inputs.argmax(axis=0)] if scene.scaling == "range" else []
    return deleted(scene, np.setdiff1d(np.arange(len(scene.rows)), np.concatenate([support, *extremes])))


def aimed_afresh(scene: Scene) -> Scene:
    """It is on the model's plane once there is a fit."""
    return scene.but(along="model", aim=None)


def held_at(scene: Scene, column: int, value: float) -> Scene:
    """The slice slid along one column."""
    scene = scene.projection.steadied()
    assert scene.plane.held is not None
    return scene.but(held=np.where(np.arange(len(scene.plane.held)) == column, value, scene.plane.held))


def with_settings(scene: Scene, **changes: Any) -> Scene:
    """Another kernel, scaling or choice of inputs. A σ that nobody gave is taken from the data again."""
    scene = scene.but(**changes)
    return scene.but(kernel=scene.kernel.suited_to(scene.sample.scaled))


def trained_on(scene: Scene, columns: Columns | None) -> Scene:
    """None is whatever is plotted. The target stays the target, whichever inputs are chosen."""
    target = scene.target_column
    if columns is None and target is not None and scene.plane.axes[1] != target:
        scene = with_axis(scene, 1, target)
    elif columns is not None and target is not None and target in (scene.spec.train_on or ()):
        columns = tuple(sorted((*columns, target)))  # an input again under another target or machine
    return with_settings(scene, train_on=columns, target=None if columns is None else target)


def with_axis(scene: Scene, which: int, column: int) -> Scene:
    """Another column across (0) or up (1). Choosing the other axis's column swaps the two."""
    axes = list(scene.plane.axes)
    if axes[1 - which] == column:
        axes[1 - which] = axes[which]
    axes[which] = column
    return scene if axes[0] is None else _in_new_units(scene.but(axes=tuple(axes), along="columns"), scene)


def with_target(scene: Scene, column: int) -> Scene:
    """Another column to predict. The old one becomes an input, and if it was plotted, the new one is."""
    old, ticked = scene.target_column, scene.spec.train_on
    if ticked is None:
        return with_axis(scene, 1, column).but(target=column)
    if old is not None and old not in ticked:
        ticked = tuple(sorted((*ticked, old)))
    plotted = with_axis(scene, 1, column) if scene.plane.axes[1] == old else scene
    return _in_new_units(plotted.but(target=column, train_on=ticked), scene)


def _in_new_units(scene: Scene, before: Scene) -> Scene:
    """A tube's ε and its C are in the target's units, so they keep their ratio to the target's spread."""
    if scene.input_columns != before.input_columns:
        scene = with_settings(scene)
    machine = scene.machine
    if scene.target_column == before.target_column or not isinstance(machine, SVR):
        return scene
    new, old = (float(each.sample.targets.std()) if len(each.rows) else 0.0 for each in (scene, before))
    ratio = (new or 1.0) / (old or 1.0)
    return scene.but(machine=near(machine, C=machine.C * ratio, epsilon=machine.epsilon * ratio))


def as_tags(scene: Scene) -> Scene:
    """Each class becomes a tag, unless the classes are sets of tags already."""
    data = scene.data
    if not data.holds_tag_sets:
        names = ("A", "B") if data.classes == Dataset().classes else data.classes
        data = replace(data, classes=tag_sets(names), labels=1 << data.labels, class_values={})
    # A generator draws two classes, and would wipe the tags out.
    return scene.but(data=data, tags=len(tags_in(data.classes)), positive=1, multiclass="", opened=None, recipe=None)


def with_new_tag(scene: Scene) -> Scene:
    """No point carries it yet."""
    tags = (*scene.tags, next(letter for letter in ascii_uppercase if letter not in scene.tags))
    return scene.but(data=replace(scene.data, classes=tag_sets(tags)), tags=len(tags))
