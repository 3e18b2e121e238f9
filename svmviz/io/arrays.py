"""A Scene from arrays in memory, and its labels as an array again."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.io.reading.labels import class_name
from svmviz.io.reading.table import distinct_names
from svmviz.learning.arrays import MAX_COORDINATE, Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.learning.tasks.tags import labels_of_tags, tag_sets
from svmviz.scene.dataset import Dataset, as_names
from svmviz.scene.picture import with_picture_wanted
from svmviz.scene.projection import Plane
from svmviz.scene.scene import Scene
from svmviz.scene.spec import ModelSpec

Levels = Mapping[int, tuple[str, ...]]  # of the columns of text, whose cells index them


def scene_from_arrays(
    points: Floats,
    y: NDArray[Any],
    spec: ModelSpec,
    names: Iterable[object] | None = None,
    target_name: object = None,
    levels: Levels | None = None,
) -> Scene:
    """A scene that trains on every column of `points`, as `svmviz.fit` does. The largest label is +1."""
    if not len(points):
        return Scene(spec=spec)
    width = points.shape[1]
    columns = [f"x{at + 1}" for at in range(width)] if names is None else [str(name) for name in names]
    levels = levels or {}
    numeric = [at for at in range(width) if at not in levels]
    axes = (numeric[0] if numeric else 0, numeric[1] if len(numeric) > 1 else None)
    if spec.machine.has(Capability.TARGET):
        points, y = np.column_stack([points, y]), np.ones(len(y))
        axes = (numeric[0], width) if numeric else (width, None)
        spec = replace(spec, target=width)
        columns.append("y" if target_name is None else str(target_name))
    kinds, codes = np.unique(y, return_inverse=True)
    if len(kinds) > MAX_CLASSES and spec.machine.has(Capability.CLASSES):
        raise too_many_classes(len(kinds))
    classes = distinct_names([class_name(str(kind)) for kind in kinds])
    data = Dataset(points, codes, np.zeros_like(codes), tuple(distinct_names(columns)), tuple(classes), levels)
    if spec.machine.has(Capability.CLASSES):
        values = {name: kind for name, kind in zip(classes, kinds.tolist(), strict=True) if _can_be_saved(kind)}
        data = replace(data, class_values=values, label_column="" if target_name is None else str(target_name))
    scene = Scene(data, spec, Plane(axes), title="Arrays")
    scheme = spec.multiclass or ("ovo" if len(classes) > 2 and spec.machine.has(Capability.CLASSES) else "")
    scene = scene.but(positive=len(classes) - 1, multiclass=scheme, train_on=tuple(range(width)), kernel=spec.kernel)
    return with_picture_wanted(scene)


def too_many_classes(count: int) -> ValueError:
    return ValueError(
        f"y holds {count:,} different values, too many for classes: {MAX_CLASSES} is the most. "
        "For regression use machine=svmviz.SVR()"
    )


def with_tags(scene: Scene, flags: NDArray[Any], names: Iterable[object] | None) -> Scene:
    """`flags` has a 0/1 column for each tag."""
    count = flags.shape[1]
    classes = tag_sets(tuple(distinct_names([str(tag) for tag in ("ABCDE"[:count] if names is None else names)])))
    data = replace(scene.data, classes=classes, labels=labels_of_tags(flags), class_values={})
    return scene.but(data=data, positive=1, tags=count)


def _can_be_saved(label: object) -> bool:
    return isinstance(label, str | int) or (isinstance(label, float) and abs(label) <= MAX_COORDINATE)


def with_grades(scene: Scene, lowest_first: Iterable[object]) -> Scene:
    """Of these labels, some may not occur."""
    names = (class_name(str(label)) for label in lowest_first)
    return scene.but(data=replace(scene.data, grades=tuple(name for name in names if name in scene.data.classes)))


def with_group_column(scene: Scene, groups: NDArray[np.str_], heading: object) -> Scene:
    """One more column, which is no input. A row whose cell is empty is a group of its own."""
    data, at = scene.data, len(scene.data.columns)
    levels = np.unique(groups[groups != ""])
    if not len(levels):
        return scene
    data = replace(
        data,
        values=np.column_stack([data.values, np.where(groups == "", np.nan, np.searchsorted(levels, groups))]),
        columns=tuple(distinct_names([*data.columns, "group" if heading is None else str(heading)])),
        levels={**data.levels, at: tuple(levels.tolist())},
        passed_over={at: "groups"},
    )
    return scene.but(data=data, grouped=True, groups=at)


def with_row_names(scene: Scene, index: Iterable[object], heading: object) -> Scene:
    """A DataFrame's index names the rows, unless it only counts them."""
    keys = (", ".join(map(str, key)) if isinstance(key, tuple) else key for key in index)
    names = as_names(keys)
    if all(name == str(position) for position, name in enumerate(names)):
        return scene
    return scene.but(data=replace(scene.data, names=names, name_column="" if heading is None else str(heading)))


def labels_of(scene: Scene) -> tuple[NDArray[Any], NDArray[Any]]:
    """The training points' y, and the kinds of label that the task decodes its predictions to."""
    targets = scene.sample.targets
    if not scene.has(Capability.CLASSES):
        return targets, targets[:0]
    if scene.tags:
        return scene.task.decode(targets, targets[:0]), targets[:0]
    if scene.has(Capability.EACH_CLASS):
        kinds = _as_labels(scene.data, scene.data.classes)
        return kinds[scene.labels], kinds
    lone = len(scene.data.classes) == 1  # there is no "rest" to turn its label into text
    kinds = _as_labels(scene.data, scene.data.classes * 2 if lone else scene.labelling.side_names)
    return scene.task.decode(targets, kinds), kinds


def _as_labels(data: Dataset, classes: tuple[str, ...]) -> NDArray[Any]:
    """As Python gave them, or else as it would read them from a table: numbers only if all are."""
    values = [data.class_values.get(name, _read(name)) for name in classes]
    alike = len({isinstance(value, str) for value in values}) == 1
    return np.array(values if alike and len(set(values)) == len(set(classes)) else classes)


def _read(name: str) -> str | float:
    if re.fullmatch(r"[+-]?\d{1,18}(\.\d+)?", name):
        return float(name) if "." in name else int(name)
    return {"true": True, "false": False}.get(name.lower(), name)
