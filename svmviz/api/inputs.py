"""What callers pass as X and y: arrays, lists or DataFrames, checked and copied."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmviz.learning.arrays import MAX_COORDINATE, Floats, frozen
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.machine import Machine
from svmviz.learning.tasks.tags import MAX_TAGS
from svmviz.report.words import counted
from svmviz.scene.spec import ModelSpec

if TYPE_CHECKING:
    from svmviz.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Given:
    """Points and labels, with the names that a DataFrame and a Series gave them."""

    points: Floats
    labels: NDArray[Any]
    columns: Any
    index: Any
    label_name: object
    tag_names: Any

    @staticmethod
    def of(X: ArrayLike, y: ArrayLike | None, machine: Machine) -> Given:
        points, index = frozen(points_of(X, machine)), getattr(X, "index", None)
        labels = frozen(_labels(y, len(points), machine))
        index = None if callable(index) else index  # a list has a method of that name
        return Given(
            points, labels, getattr(X, "columns", None), index, getattr(y, "name", None), getattr(y, "columns", None)
        )

    @property
    def tags(self) -> int:
        """How many there are; 0 if each point has one label."""
        return self.labels.shape[1] if self.labels.ndim == 2 else 0

    def scene(self, spec: ModelSpec) -> Scene:
        from svmviz.scene.from_arrays import scene_from_arrays, scene_of_tags, with_row_names

        if self.tags:
            scene = scene_of_tags(self.points, self.labels, spec, self.columns, self.tag_names)
        else:
            scene = scene_from_arrays(self.points, self.labels, spec, self.columns, self.label_name)
        return scene if self.index is None else with_row_names(scene, self.index, getattr(self.index, "name", None))


def points_of(X: ArrayLike, machine: Machine, name: str = "X") -> Floats:
    try:
        # A copy, so that the caller may change X and pass this fit as `start`.
        points = np.array(X, dtype=float, order="F")
    except (TypeError, ValueError):
        if hasattr(X, "columns"):  # to say which one
            for column, cells in zip(X.columns, np.asarray(X).T, strict=True):
                numbers_of(cells, column)
        raise
    if points.ndim == 1 and machine.has(Capability.TARGET):
        points = points[:, None]
    if points.shape == (0,):
        return points.reshape(0, 2)
    if points.ndim != 2 or not points.shape[1]:
        raise ValueError(f"X must have one row per point, as in shape (n, 2), not shape {points.shape}")
    if np.count_nonzero(np.abs(points) <= MAX_COORDINATE) < points.size:
        row = int((np.abs(points) <= MAX_COORDINATE).all(axis=1).argmin())
        raise ValueError(f"{name}[{row}] is {points[row].tolist()}: values must be numbers within ±{MAX_COORDINATE:g}")
    return points


def numbers_of(cells: NDArray[Any], column: object) -> Floats:
    try:
        return cells.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the column {column!r} of X must hold a number in every row ({error})") from None


def _labels(y: ArrayLike | None, count: int, machine: Machine) -> NDArray[Any]:
    labels = np.array(y)
    if not machine.has(Capability.CLASSES) and not machine.has(Capability.TARGET):
        return labels if labels.shape == (count,) else np.ones(count)
    if labels.ndim == 2 and labels.shape[0] == count and labels.shape[1] > 1 and machine.has(Capability.CLASSIFIES):
        if labels.shape[1] > MAX_TAGS or not np.isin(labels, (0, 1)).all():
            raise ValueError(
                f"y must hold one label for each point, or 0 and 1 in a column for each of up to {MAX_TAGS} tags"
            )
        return labels.astype(int)
    if labels.shape not in ((count,), (count, 1)):
        raise ValueError(f"y must hold one label for each of the {counted(count, 'point')}, not shape {labels.shape}")
    missing = labels != labels
    if np.count_nonzero(missing):
        raise ValueError(f"y[{int(missing.argmax())}] is NaN: every point needs a label")
    return (
        points_of(labels.reshape(count, 1), machine, "y")[:, 0]
        if machine.has(Capability.TARGET)
        else labels.reshape(count)
    )
