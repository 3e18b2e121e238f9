"""Tags and costs, in files, on the command line and in Python."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, hamming_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

import svmviz
from svmviz.io.presets import preset
from svmviz.io.scene_file import scene_from_json, scene_to_json
from svmviz.io.writing.script import as_script
from svmviz.io.writing.tables import as_csv, as_libsvm, point_cells
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.tasks.labels import Brush
from svmviz.scene import edits
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError

X = np.random.default_rng(0).normal(size=(40, 2)).round(3)
Y = np.column_stack([X[:, 0] > 0, X[:, 1] > 0.3, np.hypot(*X.T) < 1]).astype(int)
FRAME = pd.DataFrame({"red": Y[:, 0], "u": X[:, 0], "v": X[:, 1], "tall": Y[:, 1], "near": Y[:, 2]})
TAGS = "--tags", "red", "tall", "near"


@pytest.fixture
def table(tmp_path):
    FRAME.to_csv(tmp_path / "tags.csv", index=False)
    return tmp_path / "tags.csv"


def fitted(run, *words):
    done = run("fit", *words, "--json")
    assert done.status == 0, done.err
    return done.json


def test_each_tag_has_scikit_learn_s_boundary_and_scores(run, table):
    report = fitted(run, *TAGS, table, "--sigma", 1, "--test", table)
    theirs = OneVsRestClassifier(SVC(gamma=0.5, tol=1e-9)).fit(X, Y)
    assert np.array(report["decision"]) == pytest.approx(theirs.decision_function(X), abs=1e-5)
    scores = {"hamming_loss": hamming_loss(Y, theirs.predict(X)), "exact_match": accuracy_score(Y, theirs.predict(X))}
    assert report["scores"] == report["test_scores"] == pytest.approx(scores)
    assert 0 < report["hamming_loss"] == report["scores"]["hamming_loss"]
    assert (report["tags"], report["features"], report["notes"]) == (list(TAGS[1:]), ["u", "v"], [])
    assert report["predicted"] == [np.compress(row, TAGS[1:]).tolist() for row in theirs.predict(X)]


@pytest.mark.parametrize("name", [name for name, kind in MACHINES.items() if kind().has(Capability.TWO_SIDES)])
def test_any_two_class_machine_fits_one_tag_at_a_time(name):
    together = svmviz.fit(X, Y, svmviz.Gaussian(), MACHINES[name]()).decision_function(X)
    apart = [svmviz.fit(X, column, svmviz.Gaussian(), MACHINES[name]()).decision_function(X) for column in Y.T]
    assert together == pytest.approx(np.transpose(apart), abs=1e-7)


def test_tags_are_read_however_they_are_spelled_and_by_position(run, table, tmp_path):
    spelled = FRAME.assign(red=np.where(Y[:, 0], "Yes", "no"), tall=2.0 * Y[:, 1] - 1, near=Y[:, 2] > 0)
    spelled.to_csv(tmp_path / "spelled.csv", index=False)
    FRAME.to_csv(tmp_path / "bare.csv", index=False, header=False)
    clean = fitted(run, table, *TAGS)["decision"]
    assert fitted(run, tmp_path / "spelled.csv", *TAGS)["decision"] == clean
    bare = fitted(run, tmp_path / "bare.csv", "--tags", 1, 4, 5, "--features", 2, 3, "--test", tmp_path / "bare.csv")
    assert bare["decision"] == clean
    assert np.array(bare["test_decision"]) == pytest.approx(np.array(clean))


def test_a_row_with_a_missing_tag_is_skipped_and_a_tag_on_every_row_is_always_given(run, tmp_path):
    FRAME.assign(red=[None, *Y[1:, 0]], near=1).to_csv(tmp_path / "gaps.csv", index=False)
    report = fitted(run, tmp_path / "gaps.csv", *TAGS)
    assert (report["skipped_lines"], {row[2] for row in report["decision"]}) == ([2], {1})


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--tags", "red", "u"), "line 2: the tag 'u' must be 0 or 1"),
        (("--tags", "blue"), "no column 'blue'"),
        ((*TAGS, "--features", "u", "red"), "both a feature and a tag"),
        ((*TAGS, "--label", "red"), "--label does not apply"),
        ((*TAGS, "--machine", "svr"), "needs a machine that classifies"),
        (("--label", "red", "--cost", 0, 0, 2), "two different classes"),
        (("--label", "red", "--cost", 0, 1, "much"), "must end in a number"),
        (("--label", "red", "--cost", 0, 7, 2), "no class '7'"),
    ],
)
def test_a_refusal_names_its_cause(run, table, words, cause):
    done = run("fit", table, *words)
    assert (done.status, cause in done.err) == (2, True), done.err


def test_costs_by_name_are_python_s_table_and_are_saved(run, tmp_path):
    words = "--preset", "iris-species", "--cost", "virginica", "versicolor", 5, "--save", tmp_path / "iris.svmviz"
    report, loaded = fitted(run, *words), svmviz.load(tmp_path / "iris.svmviz")
    assert loaded.machine == svmviz.Structured(10, [[0, 1, 1], [1, 0, 1], [1, 5, 0]])
    again = svmviz.fit(loaded.X, loaded.y, loaded.kernel, loaded.machine, scale=loaded.scale)
    assert np.array(report["decision"]) == pytest.approx(again.decision_function(loaded.X))
    assert report["confusion"][2][1] == 0
    assert fitted(run, tmp_path / "iris.svmviz")["machine"] == report["machine"]


def test_a_data_frame_of_tags_is_saved_loaded_and_predicts_a_file(run, table, tmp_path):
    fit = svmviz.fit(FRAME[["u", "v"]], FRAME[list(TAGS[1:])], machine=svmviz.Structured())
    fit.save(tmp_path / "tags.svmviz")
    assert svmviz.load(tmp_path / "tags.svmviz").y.tolist() == Y.tolist()
    rows = list(csv.DictReader(io.StringIO(run("predict", tmp_path / "tags.svmviz", table).out)))
    decision = [[float(row[f"decision {tag}"]) for tag in TAGS[1:]] for row in rows]
    assert np.array(decision) == pytest.approx(fit.decision_function(X))
    assert [row["predicted"] for row in rows] == [
        " + ".join(np.compress(on, TAGS[1:])) or "no tag" for on in fit.predict(X)
    ]


@pytest.mark.parametrize("y", [2 * Y, np.tile(Y, 2)])
def test_python_refuses_what_are_no_tags(y):
    with pytest.raises(ValueError, match="0 and 1 in a column for each of up to 5 tags"):
        svmviz.fit(X, y)


def test_learning_dependent_tags_together_beats_one_svm_for_each(run):
    apart, together = (fitted(run, "--preset", "tags", "--machine", name) for name in ("svm", "structured"))
    assert together["hamming_loss"] < apart["hamming_loss"] / 2


def test_exports_give_the_same_fit_again(run, tmp_path, capsys):
    scene, script = preset("tags"), {}
    result = Result.of(scene, scene.train())
    exec(as_script(scene, result.model), script)
    capsys.readouterr()
    assert script["decision"] == pytest.approx(result.model.decision, abs=1e-3)
    (tmp_path / "out.csv").write_text(as_csv(point_cells(result)), "utf-8")
    again = fitted(run, tmp_path / "out.csv", "--tags", *scene.tags, "--features", "heat", "humidity", "--C", 10)
    assert np.array(again["decision"]) == pytest.approx(result.model.decision)
    assert {line.split(" ")[0] for line in as_libsvm(scene).splitlines()} == {"", "1", "2", "1,2,3"}


def test_a_scene_whose_classes_are_no_sets_of_tags_is_damaged():
    with pytest.raises(InputError, match="all the sets"):
        scene_from_json(scene_to_json(preset("iris")) | {"tags": True})


def test_the_working_of_an_error_counts_tags_and_not_points(run, table):
    wrong = np.count_nonzero((np.array(fitted(run, *TAGS, table)["decision"]) >= 0) != Y)
    assert f"wrong = {wrong}/120\n" in run("bounds", table, *TAGS).out


@pytest.mark.parametrize("command", ["explain", "solve"])
def test_a_command_for_two_classes_says_how_to_get_one_tag(run, table, command):
    assert "one tag's column of a file to --label" in run(command, table, *TAGS).err


def test_a_tag_with_no_values_is_named(run, table):
    FRAME.assign(tall="").to_csv(table, index=False)
    assert "the tag 'tall' is empty in every row" in run("fit", table, *TAGS).err


@pytest.mark.parametrize("machine", [svmviz.OneClass(), svmviz.Ranking(), svmviz.SVR()], ids=str)
def test_tags_that_another_task_has_added_a_class_to_still_save(machine):
    scene = edits.added(preset("tags").but(machine=machine), np.zeros((1, 2)), Brush(side=False, label=8))
    again = scene_from_json(scene_to_json(scene.but(machine=svmviz.SVM())))
    assert (again.data.classes, again.labels.tolist()) == (scene.data.classes, scene.labels.tolist())
