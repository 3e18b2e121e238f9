"""Test points, and seeded subsamples."""

from dataclasses import replace

import numpy as np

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


def _stratified(scene: Scene, count: int, seed: int) -> Ints:
    """The table rows of `count` training points, with each class in its proportion."""
    shuffled = np.random.default_rng(seed).permutation(len(scene.rows))
    by_class = shuffled[np.argsort(scene.labels[shuffled], kind="stable")]
    return scene.rows[by_class[((np.arange(count) + 0.5) * len(by_class) / max(count, 1)).astype(np.intp)]]


def split(scene: Scene, share: float, seed: int) -> Scene:
    """Hold out a share of the points for testing."""
    scene = without_test_points(scene)
    count = round(share * len(scene.rows))
    if not 0 < count < len(scene.rows):
        points = counted(len(scene.rows), "point")
        raise InputError(f"holding out {share:.0%} of {points} leaves no test or no training points")
    parts = scene.data.parts.copy()
    parts[_stratified(scene, count, seed)] = Part.HELD_OUT
    return replace(scene, data=replace(scene.data, parts=parts))


def subsample(scene: Scene, count: int, seed: int) -> Scene:
    """Keep `count` of the training points, in their order."""
    if count >= len(scene.rows):
        return scene
    kept = scene.data.parts != Part.TRAINING
    kept[_stratified(scene, count, seed)] = True
    return replace(scene, data=scene.data.only(kept))
