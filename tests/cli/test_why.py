"""`svmviz why`, probabilities, a saved threshold, and the picture that a table gets."""

import csv
import io

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris, load_wine

import svmviz
from svmviz.io.reading import read
from svmviz.io.scene_file import scene_from_text, scene_to_text
from svmviz.io.writing.script import as_script
from svmviz.scene import edits
from svmviz.scene.picture import pictured
from svmviz.scene.result import fitted


def written(path, X, y):
    header = [*(f"c{at}" for at in range(len(X[0]))), "class"]
    path.write_text(
        "\n".join(
            ",".join(map(str, row)) for row in [header, *([*row, label] for row, label in zip(X, y, strict=True))]
        )
    )
    return path


@pytest.fixture
def passengers(tmp_path):
    random = np.random.default_rng(0)
    numbers, sex = random.normal(size=(200, 3)).round(2), random.choice(["female", "male"], 200)
    survived = 3.5 * (sex == "female") - 1.3 * numbers[:, 0] + 0.5 * random.normal(size=200) > 1.7
    rows = [[*row, text] for row, text in zip(numbers.tolist(), sex, strict=True)]
    return written(tmp_path / "passengers.csv", rows, np.where(survived, "lived", "died"))


@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
def test_why_names_the_columns_and_its_parts_add_up_to_f(run, passengers, kernel):
    why = run("why", passengers, "--kernel", kernel, "--row", 7, "--json").json
    assert sorted(why["importance"], key=why["importance"].get)[-2:] == ["c0", "c3"]
    decision = run("fit", passengers, "--kernel", kernel, "--json").json["decision"][6]
    assert why["base"] + sum(why["contributions"].values()) == pytest.approx(decision, abs=1e-9)
    assert sum(why["probabilities"].values()) == pytest.approx(1)
    assert "#7 is predicted" in run("why", passengers, "--kernel", kernel, "--row", 7).out


def test_why_refuses_a_row_that_is_not_there_and_a_matrix(run, passengers):
    assert (refused := run("why", passengers, "--row", 201)).status == 2
    assert "#201" in refused.err
    assert "no columns" in run("why", "--preset", "sequences").err
    assert "base" not in run("why", "--preset", "tags", "--json").json
    assert run("why", "--preset", "tags", "--row", 1).status == 0


def test_predict_gives_the_probabilities_that_python_does(run, passengers, tmp_path):
    run("fit", passengers, "--save", saved := tmp_path / "s.svmviz")
    rows = list(csv.DictReader(io.StringIO(run("predict", saved, passengers, "--probabilities").out)))
    fit = svmviz.load(saved)
    written = [[float(row[f"probability {name}"]) for name in fit.classes] for row in rows]
    np.testing.assert_allclose(written, fit.predict_proba(fit.X))
    run("fit", "--preset", "sinc", "--save", saved := tmp_path / "r.svmviz")
    assert run("predict", saved, passengers, "--probabilities").status == 2


def test_a_saved_threshold_is_used_by_every_route(run, passengers, tmp_path):
    run("fit", passengers, "--save", saved := tmp_path / "s.svmviz")
    saved.write_text(scene_to_text(scene := read(saved).but(threshold=1.1)))
    report, fit = run("fit", saved, "--json").json, svmviz.load(saved)
    wanted = np.where(np.array(report["decision"]) >= 1.1, "lived", "died").tolist()
    assert wanted != run("fit", passengers, "--json").json["predicted"]
    assert report["predicted"] == fit.predict(fit.X).tolist() == wanted
    assert report["accuracy"] == report["scores"]["accuracy"] == np.mean(fit.y == wanted)
    assert report["cv_scores"] == fit.cv_scores
    assert [row["predicted"] for row in csv.DictReader(io.StringIO(run("predict", saved, passengers).out))] == wanted
    exec(as_script(scene, scene.train().model), names := {})
    assert names["predicted"] == wanted
    assert edits.trained_on(scene, (0, 1)).threshold == scene.threshold


@pytest.mark.parametrize(("data", "kind"), [(load_iris, "columns"), (load_wine, "model"), (load_digits, "margin")])
def test_a_table_gets_the_first_kind_of_picture_that_agrees(run, tmp_path, data, kind):
    X, y = data(return_X_y=True)
    picture = run("fit", written(tmp_path / "t.csv", X[:400], y[:400]), "--kernel", "gaussian", "--json").json[
        "picture"
    ]
    assert picture["kind"] == kind
    assert picture["agreement"] >= 0.9


def test_the_agreement_of_two_named_columns_is_what_a_hand_would_count(run, tmp_path):
    X, y = load_iris(return_X_y=True)
    path = written(tmp_path / "t.csv", X, y)
    fit, feet = (
        svmviz.fit(X, y, scale="standard"),
        np.column_stack([X[:, :2], np.tile(np.median(X[:, 2:], 0), (150, 1))]),
    )
    picture = run("fit", path, "--features", "c0", "c1", "--train-on", "all", "--json").json["picture"]
    assert picture == {"kind": "columns", "agreement": np.mean(fit.predict(feet) == fit.predict(X))}
    assert picture["agreement"] < 0.5


@pytest.mark.filterwarnings("ignore:The label")
def test_the_models_plane_is_exact_for_a_line_names_its_columns_and_is_saved(passengers):
    result = pictured(fitted(svmviz.load(passengers)._scene))
    scene = result.scene
    plane, places = scene.projection.slice, scene.projection.points
    assert plane.names[0].startswith("mostly (c3 = female) − c0")
    np.testing.assert_allclose(result.model.decide(plane.inputs_at(places)), result.model.decision, atol=1e-6)
    np.testing.assert_array_equal(scene_from_text(scene_to_text(scene)).projection.points, places)
    moved = edits.moved(scene, np.array([0]), np.array([[0.5, -0.25]]))
    np.testing.assert_allclose(moved.projection.points, [(0.5, -0.25), *places[1:]], atol=1e-9)
    assert moved.values[0, 3] == scene.values[0, 3]


@pytest.mark.parametrize("seed", range(12))
def test_awkward_tables_get_a_picture_that_agrees(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(30, random.choice([3, 5, 60])))
    X[:, 1 : 1 + seed % 3] = X[:, :1] * (seed % 2)  # copies, or constants
    X *= random.choice([1e-6, 1, 1e6]) if seed > 5 else 1
    machine = [svmviz.SVM(), svmviz.SVR(), svmviz.OneClass(), svmviz.SVM(1e-6)][seed % 4]
    fit = svmviz.fit(X, np.arange(30) % random.choice([2, 3]), svmviz.Gaussian(), machine)
    result = pictured(fitted(fit._scene))
    assert result.with_agreement().agreement >= 0.9
    assert np.isfinite(result.places).all()
    assert not result.scene.projection.awaits_fit


def test_the_crosses_and_the_words_follow_the_threshold(run, passengers, tmp_path):
    run("fit", passengers, "--save", saved := tmp_path / "s.svmviz")
    saved.write_text(scene_to_text(scene := read(saved).but(threshold=1.1)))
    result = fitted(scene)
    np.testing.assert_array_equal(result.wrong, (result.model.decision >= 1.1) != (scene.signs > 0))
    assert result.wrong.sum() > result.model.wrong.sum()
    assert "f ≥ 1.1" in run("why", saved, "--row", 1).out
    assert "f ≥ 1.1" in run("predict", saved, passengers).err


def test_a_skipped_row_keeps_its_number(run, tmp_path):
    table = written(tmp_path / "t.csv", [[0, 1], [1, 5], [2, 0], [5, 3], [7, 1]], ["a", "", "a", "b", "b"])
    assert run("why", table, "--row", 2).status == 2
    assert run("why", table, "--row", 3, "--json").json["decision"] == run("fit", table, "--json").json["decision"][1]
