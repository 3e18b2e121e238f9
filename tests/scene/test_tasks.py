import io

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file
from sklearn.svm import SVR

from svmviz.io.presets import preset
from svmviz.io.writing.tables import as_libsvm
from svmviz.scene.sampling import with_fresh_draws


def test_libsvm_text_keeps_every_class_and_the_targets():
    species, sinc = preset("iris-species"), preset("sinc")
    for scene, labels in ((species, species.labels + 1), (sinc, sinc.projection.points[:, 1])):
        X, y = load_svmlight_file(io.BytesIO(as_libsvm(scene).encode()), zero_based=False)
        assert (X.toarray().tolist(), y.tolist()) == (scene.inputs.tolist(), labels.tolist())


def test_regression_is_scored_on_its_test_points():
    scene = with_fresh_draws(preset("sinc"))
    reference = SVR(C=10, gamma=scene.kernel.gamma, tol=1e-8).fit(scene.inputs, scene.projection.points[:, 1])
    errors = reference.predict(scene.projection.test_points[:, :1]) - scene.projection.test_points[:, 1]
    assert scene.test_error(scene.train().model) == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-4)
