"""A Scene from arrays in memory."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmviz.learning.arrays import Floats
from svmviz.learning.committee import MAX_CLASSES as MOST_TOGETHER
from svmviz.scene.reading.labels import MAX_CLASSES, class_name
from svmviz.scene.reading.table import distinct_names
from svmviz.scene.scene import Dataset, Scene


def scene_from_arrays(points: Floats, labels: NDArray[Any], names: Iterable[object] | None) -> Scene:
    """The largest label is +1, as in `svmviz.fit`."""
    if points.shape[1] < 2:
        raise ValueError("X must have at least two columns to be plotted")
    if not len(points):
        return Scene()
    kinds, codes = np.unique(labels, return_inverse=True)
    if len(kinds) > MAX_CLASSES:
        raise ValueError(f"y holds {len(kinds):,} different values, too many for classes")
    columns = [f"x{at + 1}" for at in range(points.shape[1])] if names is None else [str(name) for name in names]
    classes = distinct_names([class_name(str(kind)) for kind in kinds])
    data = Dataset(points, codes, np.zeros_like(codes), tuple(distinct_names(columns)), tuple(classes))
    return Scene(
        data, positive=len(classes) - 1, title="Arrays", multiclass="ovo" * (2 < len(classes) <= MOST_TOGETHER)
    )
