import numpy as np
import pytest
from scipy.io import savemat

from svmviz.io.reading import read
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.importing import imported
from svmviz.learning.tasks import ONE_CLASS, REGRESSION, TWO_CLASSES


@pytest.mark.parametrize("task", [TWO_CLASSES, REGRESSION, ONE_CLASS])
def test_every_task_keeps_a_file_s_own_test_points(task, tmp_path):
    points, labels = np.array([[0.5, 1.5], [2.5, 0.25], [1.25, 3.5]]), np.array([[0], [1], [1]])
    savemat(tmp_path / "a.mat", {"X": points, "y": labels, "Xval": points + 7, "yval": labels})
    scene = imported(read(tmp_path / "a.mat"), Choice(task=task)).scene
    np.testing.assert_array_equal(scene.test[0], points + 7)
