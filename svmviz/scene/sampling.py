"""Other rows for a scene: test points, seeded subsamples, and fresh draws from its generator."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from svmviz.analysis.cross_validation import deal_groups
from svmviz.analysis.risk import MOST_POINTS, RiskCurves, learning_curve, sizes_up_to
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.plurals import counted
from svmviz.learning.sample import Sample
from svmviz.scene.dataset import Names, Part
from svmviz.scene.generators import generate
from svmviz.scene.projection import Plane
from svmviz.scene.scene import InputError, Scene

FRESH_DRAWS = 500
USUAL_SPLIT = 0.3  # the share that is held out for testing
TEST_DRAWS = 1000
FEWEST_POINTS = 20
FIRST_STREAM = 2  # the scene's own points and its fresh test points have those before


def without_test_points(scene: Scene) -> Scene:
    """Points held out by a split go back to training."""
    data = scene.data.only(scene.data.parts != Part.TEST)
    return replace(scene, data=replace(data, parts=np.zeros_like(data.parts)))


def with_test_rows(scene: Scene, values: Floats, labels: Ints, names: Names | None = None) -> Scene:
    scene = without_test_points(scene)
    return replace(scene, data=scene.data.extended(values, labels, Part.TEST, names))


def with_fresh_draws(scene: Scene) -> Scene:
    assert scene.recipe is not None
    drawn = generate(replace(scene.recipe, size=FRESH_DRAWS), stream=1)
    return with_test_rows(scene, drawn.values, drawn.labels)


def _stratified(scene: Scene, rows: Ints, count: int, seed: int) -> Ints:
    """`count` of these rows of the table, with each class in its proportion."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    by_class = shuffled[np.argsort(scene.data.labels[shuffled], kind="stable")]
    return by_class[((np.arange(count) + 0.5) * len(by_class) / max(count, 1)).astype(np.intp)]


def _groups(scene: Scene) -> Ints | None:
    return scene.grouping.groups if scene.grouping else None


def split(scene: Scene, share: float, seed: int) -> Scene:
    """Hold out a share of the points for testing, in whole groups.

    The same share goes of the rows that are skipped for now, since other inputs may bring them back."""
    scene = without_test_points(scene)
    parts, groups = scene.data.parts.copy(), _groups(scene)
    used = np.isin(np.arange(len(parts)), scene.rows)
    if groups is None:
        for rows in (scene.rows, np.flatnonzero(~used)):
            parts[_stratified(scene, rows, round(share * len(rows)), seed)] = Part.HELD_OUT
    else:
        parts[deal_groups(2 * scene.data.labels + used, groups, [1 - share, share], seed) == 1] = Part.HELD_OUT
    if not 0 < np.count_nonzero(parts[used]) < len(scene.rows):
        points = counted(len(scene.rows), "point")
        points += "" if groups is None else f" in {counted(int(groups.max()) + 1, 'group')}"
        raise InputError(f"holding out {share:.0%} of {points} leaves no test or no training points")
    return replace(scene, data=replace(scene.data, parts=parts))


def with_groups(scene: Scene, column: int | None) -> Scene:
    """Rows that agree in `column` belong together, as copies do. A split that would part them is made again."""
    scene = scene.but(grouped=True, groups=column)
    held_out, groups = scene.data.parts == Part.HELD_OUT, _groups(scene)
    if groups is None or not np.isin(groups[held_out], groups[~held_out]).any():
        return scene
    return split(scene, float(held_out.mean()), 0)


def subsample(scene: Scene, count: int, seed: int) -> Scene:
    """Keep `count` of the training points, in their order."""
    if count >= len(scene.rows):
        return scene
    kept = scene.data.parts != Part.TRAINING
    kept[_stratified(scene, scene.rows, count, seed)] = True
    return replace(scene, data=scene.data.only(kept))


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
    chosen = before.spec.train_on or before.projection.plotted_columns
    ticked = (*(column for column in chosen if column < new), *range(old, new))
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
