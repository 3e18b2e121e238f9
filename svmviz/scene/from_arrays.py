"""A Scene from arrays in memory."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.arrays import Floats
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks import labels
from svmviz.scene.dataset import Dataset
from svmviz.scene.plane import Plane
from svmviz.scene.reading.labels import MAX_CLASSES, class_name
from svmviz.scene.reading.table import distinct_names
from svmviz.scene.scene import Scene
from svmviz.scene.spec import ModelSpec


def scene_from_arrays(
    points: Floats, y: NDArray[Any], spec: ModelSpec, names: Iterable[object] | None = None, target_name: object = None
) -> Scene:
    """A scene that trains on every column of `points`, as `svmviz.fit` does. The largest label is +1."""
    if not len(points):
        return Scene(spec=spec)
    width = points.shape[1]
    columns = [f"x{at + 1}" for at in range(width)] if names is None else [str(name) for name in names]
    axes = (0, 1 if width > 1 else None)
    if spec.machine.has(Capability.TARGET):
        points, y, axes = np.column_stack([points, y]), np.ones(len(y)), (0, width)
        columns.append("y" if target_name is None else str(target_name))
    kinds, codes = np.unique(y, return_inverse=True)
    if len(kinds) > MAX_CLASSES and spec.machine.has(Capability.CLASSES):
        raise ValueError(f"y holds {len(kinds):,} different values, too many for classes")
    classes = distinct_names([class_name(str(kind)) for kind in kinds])
    data = Dataset(points, codes, np.zeros_like(codes), tuple(distinct_names(columns)), tuple(classes))
    scheme = "ovo" if 2 < len(classes) <= labels.MAX_CLASSES and spec.machine.has(Capability.CLASSES) else ""
    scene = Scene(data, spec, Plane(axes), title="Arrays")
    return scene.but(positive=len(classes) - 1, multiclass=scheme, train_on=tuple(range(width)))
