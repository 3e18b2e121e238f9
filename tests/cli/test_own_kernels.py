"""The user's own kernel, typed or given as a matrix, under the machines that are no plain SVM."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import svmviz
from svmviz.analysis.bounds import Generalisation
from svmviz.figures.plot.key import cluster_count
from svmviz.io.scene_file import scene_from_text
from svmviz.learning.machines.registry import MACHINES
from svmviz.scene.result import Result
from svmviz.scene.sampling import Draws

X = np.random.default_rng(0).normal(size=(20, 2)).round(2)
K = np.exp(-(cdist(X, X) ** 2) / 2)
CLASSES = {"label": np.array(list("abc"))[np.digitize(X[:, 0], [-0.5, 0.5])]}
TAGS = {"right": (X[:, 0] > 0).astype(int), "high": (X[:, 1] > 0).astype(int)}
LEARNERS = {
    "structured": (CLASSES, "--machine", "structured", "--cost", "a", "b", 3),
    "neighbours": (CLASSES, "--machine", "neighbours", "--k", 3),
    "tags": (TAGS, "--tags", *TAGS),
    "tags together": (TAGS, "--tags", *TAGS, "--machine", "structured"),
}


@pytest.fixture
def fit(run, tmp_path):
    def fit(values, labels, *words):
        table, saved = tmp_path / "table.csv", tmp_path / "scene.svmviz"
        pd.DataFrame(values).add_prefix("c").assign(**labels).to_csv(table, index=False)
        done = run("fit", table, *words, "--save", saved)
        done.scene, done.files = scene_from_text(saved.read_text("utf-8")), (saved, table)
        return done

    return fit


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_gaussian_typed_or_as_a_matrix_gives_the_same_throughout(run, fit, learner, monkeypatch):
    monkeypatch.setattr("svmviz.analysis.risk.DRAWS", 1)

    def findings(values, *kernel):
        done = fit(values, *LEARNERS[learner], *kernel, "--json")
        rows = list(csv.reader(io.StringIO(run("predict", *done.files).out)))[1:]
        curve = Draws(done.scene).curves(["training_error", "test_error"]).values
        left_out = Generalisation(done.scene.train().model).left_out
        return np.hstack([np.ravel(done.json["decision"]), [float(row[-1]) for row in rows], *curve.values(), left_out])

    expected = findings(X, "--sigma", 1)
    assert findings(X, "--formula", "exp(-dist^2/2)") == pytest.approx(expected, abs=1e-6)
    assert findings(K, "--kernel", "precomputed") == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", MACHINES)
def test_a_formula_and_its_matrix_fail_mercer_alike(name):
    points, labels, machine = X[:10], TAGS["right"][:10], MACHINES[name]()
    near, dots = K[:10, :10], points @ points.T
    for text, matrix in {"exp(-dist^2/2) - 0.9": near - 0.9, "exp(-dist^2/2) - dot": near - dots}.items():
        typed = svmviz.fit(points, labels, svmviz.Formula(text), machine)
        given = svmviz.fit(matrix, labels, svmviz.Precomputed(), machine)
        assert typed.status == given.status != "optimal"


def test_a_refusal_names_the_matrix_whose_eigenvalue_it_gives():
    matrix, centring = K - X @ X.T, np.eye(20) - 1 / 20
    for machine, name, meant in (
        (svmviz.Structured(), "The matrix of k + 1", matrix + 1),
        (svmviz.Logistic(), "The centred Gram matrix", centring @ matrix @ centring),
    ):
        said = svmviz.fit(matrix, TAGS["right"], svmviz.Precomputed(), machine).message
        assert said.startswith(f"{name} has the negative eigenvalue −{-np.linalg.eigvalsh(meant)[0]:.4g},")


def test_neighbours_own_up_to_a_negative_square():
    result = svmviz.fit(X, TAGS["right"], svmviz.Formula("-dot"), svmviz.Neighbours())
    assert result.status == "not-mercer"
    assert f"d² = −{cdist(X, X).max() ** 2:.4g}" in result.message


def test_objects_with_no_coordinates_are_not_clustered(fit):
    words = K, CLASSES, "--kernel", "precomputed", "--machine", "one-class", "--clusters"
    assert "no segment between them" in fit(*words).out
    done = fit(*words, "--json")
    result = Result.of(done.scene, done.scene.train())
    assert (done.json["clusters"], result.awaits_clusters) == (None, False)
    assert cluster_count(done.scene, result) == "no clusters without coordinates"


def test_the_margin_view_of_tags_shows_0_and_a_lane_for_each_count(fit):
    scene = fit(K, *LEARNERS["tags together"], "--kernel", "precomputed", "--C", 1000).scene
    result = Result.of(scene, scene.train())
    assert result.home_view.left < 0 < result.places[:, 0].min()
    assert result.places[:, 1].round().tolist() == sum(TAGS.values()).tolist()
