"""Training sets of other sizes than the scene's own, for a learning curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from svmviz.analysis.learning_curve import MOST_POINTS, learning_curve, sizes_up_to
from svmviz.analysis.risk import RiskCurves
from svmviz.learning.arrays import Floats
from svmviz.learning.sample import Sample
from svmviz.scene.generators import generate
from svmviz.scene.redrawing import is_as_drawn
from svmviz.scene.sampling import USUAL_SPLIT, split, subsample, with_test_rows
from svmviz.scene.scene import Scene

TEST_DRAWS = 1000
FEWEST_POINTS = 20
FIRST_STREAM = 2  # the scene's own points and its fresh test points have those before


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
