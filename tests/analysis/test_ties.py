import numpy as np
import pytest

from svmviz.analysis.ties import alpha_may_vary
from svmviz.io.presets import preset
from svmviz.learning.kernels import Gaussian, Sigmoid
from svmviz.learning.machines.ranking import Ranking
from svmviz.learning.machines.svm import SVM
from svmviz.scene.edits import added


def test_a_saturated_sigmoid_leaves_alpha_open():
    """K is 1 everywhere, so only Σαy counts, and the +1 class's weight can be shared out in any way."""
    scene = preset("four-points").but(kernel=Sigmoid(1, 100), machine=SVM(1, 1.9, no_bias=True))
    assert alpha_may_vary(scene.train().model)


@pytest.mark.parametrize("repeats", [0, 1])
def test_the_gaussian_kernel_leaves_alpha_open_only_between_repeated_points(repeats):
    scene = preset("xor").but(kernel=Gaussian(), machine=Ranking())
    scene = added(scene, np.tile(scene.projection.points[0], (repeats, 1)))
    assert alpha_may_vary(scene.train().model) == bool(repeats)
