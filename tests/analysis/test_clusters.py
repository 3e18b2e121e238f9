import json

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from sklearn.svm import OneClassSVM

import svmviz
from svmviz import Gaussian, OneClass
from svmviz.cli import main

CENTRES = np.array([(0, 0), (3, 0), (1.5, 2.5)])
POINTS = np.random.default_rng(0).normal(size=(36, 2)) * 0.45 + CENTRES[np.arange(36) % 3]


@pytest.mark.parametrize(("sigma", "nu"), [(3, 0.1), (0.8, 0.3), (0.3, 0.1)])
def test_clusters_are_the_components_of_every_segment_under_libsvms_f(sigma, nu):
    oracle = OneClassSVM(gamma=0.5 / sigma**2, nu=nu, tol=1e-9).fit(POINTS)
    shares = np.linspace(0, 1, 101)[:, None, None, None]
    along = oracle.decision_function((shares * POINTS[:, None] + (1 - shares) * POINTS).reshape(-1, 2))
    joined = along.reshape(101, 36, 36).min(axis=0) > -1e-6
    inside, expected = joined.diagonal(), np.full(36, -1)
    expected[inside] = connected_components(joined[inside][:, inside])[1]
    assert svmviz.fit(POINTS, None, Gaussian(sigma), OneClass(nu, clusters=True)).clusters.tolist() == expected.tolist()
    assert (expected.max() > 0) == (sigma < 3)


def test_the_command_gives_clusters_only_on_request(capsys):
    flags = ["fit", "--preset", "blobs", "--machine", "one-class", "--sigma", "1"]
    main([*flags, "--json"])
    assert "clusters" not in json.loads(capsys.readouterr().out)
    main([*flags, "--json", "--clusters"])
    report = json.loads(capsys.readouterr().out)
    assert np.flatnonzero(np.array(report["clusters"]) < 0).tolist() == report["outliers"]
    main([*flags, "--clusters"])
    assert "Clusters         2 (" in capsys.readouterr().out
