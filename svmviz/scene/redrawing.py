"""Generated points, drawn again from a changed recipe."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.scene.dataset import Part
from svmviz.scene.generators import generate
from svmviz.scene.plane import Plane
from svmviz.scene.sampling import with_fresh_draws
from svmviz.scene.scene import InputError, Scene


def redrawn(scene: Scene, **changes: Any) -> Scene:
    """Any test points are drawn again too."""
    if scene.recipe is None:
        raise InputError("only generated points, such as the preset blobs, can have noise columns")
    recipe = replace(scene.recipe, **changes)
    data = generate(recipe)
    drawn = replace(scene, recipe=recipe, data=data)
    if data.columns != scene.data.columns:
        drawn = _with_other_columns(scene, drawn)
    return with_fresh_draws(drawn) if (scene.data.parts == Part.TEST).any() else drawn


def is_as_drawn(scene: Scene) -> bool:
    """True if the points are the generator's, and none has been edited."""
    if scene.recipe is None:
        return False
    own, drawn = scene.data.only(scene.data.parts != Part.TEST), generate(scene.recipe)
    return np.array_equal(own.values, drawn.values) and np.array_equal(own.labels, drawn.labels)


def _with_other_columns(before: Scene, drawn: Scene) -> Scene:
    """New columns are trained on, and whatever named a column that is gone returns to its default."""
    old, new = len(before.data.columns), len(drawn.data.columns)
    ticked = (
        *(column for column in before.spec.train_on or before.projection.plotted_columns if column < new),
        *range(old, new),
    )
    target = before.target_column if before.target_column in range(new) else 1
    axes = before.plane.axes if max(before.projection.plotted_columns) < new else (0, 1)
    if new == 2:
        spec, plane = replace(before.spec, train_on=None, target=None), Plane(axes)
    else:
        spec = replace(before.spec, train_on=tuple(sorted(ticked)) or (0, 1), target=target)
        plane = Plane(axes, before.plane.mode, before.plane.along)
    changed = replace(drawn, spec=spec, plane=plane)
    return changed if changed.projection.framing == before.projection.framing else replace(changed, view=None)
