"""Other draws of a scene's points: from a changed recipe, or of other sizes for a learning curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.analysis.learning_curve import MOST_POINTS, learning_curve, sizes_up_to
from svmviz.analysis.risk import RiskCurves
from svmviz.learning.arrays import Floats
from svmviz.learning.sample import Sample
from svmviz.scene.dataset import Part
from svmviz.scene.generators import generate
from svmviz.scene.plane import Plane
from svmviz.scene.sampling import USUAL_SPLIT, split, subsample, with_fresh_draws, with_test_rows
from svmviz.scene.scene import InputError, Scene

TEST_DRAWS = 1000
FEWEST_POINTS = 20
FIRST_STREAM = 2  # the scene's own points and its fresh test points have those before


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


@dataclass(frozen=True, eq=False)
class Draws:
    """From the generator, if the points are as it drew them. Otherwise they are subsamples."""

    scene: Scene

    @cached_property
    def generated(self) -> bool:
        return is_as_drawn(self.scene)

    @property
    def possible(self) -> bool:
        return self.generated or len(self.scene.rows) >= FEWEST_POINTS

    def draw(self, size: int, number: int) -> tuple[Sample, tuple[Floats, Floats]]:
        """Each is scaled by its own training points."""
        scene = self.scene
        if self.generated and scene.recipe:
            stream = FIRST_STREAM + 2 * number
            test = generate(replace(scene.recipe, size=TEST_DRAWS), stream + 1)
            scene = replace(scene, data=generate(replace(scene.recipe, size=size), stream))
            scene = with_test_rows(scene, test.values, test.labels)
        else:
            scene = subsample(self._with_test_points(number), size, number)
        return scene.sample, scene.test

    def _with_test_points(self, number: int) -> Scene:
        return self.scene if len(self.scene.test_rows) else split(self.scene, USUAL_SPLIT, number)

    def curves(self, names: Sequence[str]) -> RiskCurves:
        most = MOST_POINTS if self.generated else len(self._with_test_points(0).rows)
        return learning_curve(self.draw, sizes_up_to(most), self.scene.spec.learner, names)
