"""Test points, and seeded subsamples."""

from dataclasses import replace

import numpy as np

from svmviz.analysis.folds import deal_groups
from svmviz.learning.arrays import Floats, Ints
from svmviz.learning.plurals import counted
from svmviz.scene.dataset import Names, Part
from svmviz.scene.generators import generate
from svmviz.scene.scene import InputError, Scene

FRESH_DRAWS = 500
USUAL_SPLIT = 0.3  # the share that is held out for testing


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
